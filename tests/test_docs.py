import re
import subprocess
import sys

import pytest
from commands import ROOT, dagfuzz

from dagfuzz.store.corpus import Corpus

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_python_examples_run(page, tmp_path):
    # In a process of their own, since they register oracles and instructions.
    script = tmp_path / "examples.py"
    script.write_text("\n".join(blocks(page, "python")))
    command = [sys.executable, script]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr


def test_the_example_case_still_fails(tmp_path):
    (tmp_path / "case.ll").write_text(blocks(ROOT / "docs" / "corpus.md", "llvm")[0])
    assert "still fails" in dagfuzz("replay", tmp_path / "case.ll").stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_table_of_findings_has_every_accepted_case():
    table = (ROOT / "docs" / "findings.md").read_text()
    accepted = [entry.path for entry in Corpus(ROOT / "corpus").entries if entry.case.accepted]
    assert accepted
    assert [path for path in accepted if f"{path.parent.name}/{path.name}" not in table] == []
