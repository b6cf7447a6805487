"""Cases, corpora and tools for the tests of reports."""

import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from dagfuzz.checking.checker import Checker
from dagfuzz.cli import main
from dagfuzz.formats.run_line import read_run_line
from dagfuzz.model.finding import Case
from dagfuzz.model.settings import Settings
from dagfuzz.model.summary import Snapshot, Summary, TargetSummary
from dagfuzz.store.corpus import Corpus
from dagfuzz.store.state import SearchState
from dagfuzz.triage.findings import make_finding

DATA = Path(__file__).parent / "data"
X86 = "x86_64-unknown-linux-gnu"
ARM = "armv7-unknown-linux-gnueabihf"

HOSTILE = (
    "</script><script>document.title='owned'</script><img src=x onerror=alert(1)> ]]> --> "
    "\"q\" 's' \\N &amp; ``` `t` [link](other.html) @someone #12 | *b* \x1b[31m\x00\x08\u202e"
)


def tool(name):
    """The path of a program, or else the test is skipped. Debian keeps LLVM's tools off PATH."""
    folders = sorted(Path("/usr/lib").glob("llvm-[2-9][0-9]/bin"), reverse=True)
    found = shutil.which(name) or shutil.which(name, path=":".join(map(str, folders)))
    return found or pytest.skip(f"{name} is not installed")


def dagfuzz(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def made_up_case(name, triple=X86, **fields):
    case = Case(
        body="define void @f() {\n  ret void\n}\n",
        settings=Settings(triple),
        oracle="memory-order",
        signature=name,
        summary=f"Summary of {name}.",
        size=1,
    )
    return replace(case, **fields)


def real_case(name):
    """A bug of tests/data/bugs, as a campaign would save it."""
    text = (DATA / "bugs" / f"{name}.ll").read_text()
    body = "".join(line for line in text.splitlines(True) if not line.startswith(";"))
    with Checker() as checker:
        outcome = checker.run(body, read_run_line(text))
        if not outcome.violations:
            pytest.skip(f"{checker.compiler_name} does not have this bug")
        signature = next(iter(outcome.violations))
        return make_finding(outcome, signature, body, 4).case


def campaign(*signatures):
    target = TargetSummary(
        checked=1200,
        oracles=Counter({"acyclic": 1200, "memory-order": 900}),
        features=Counter({"calls": 700}),
        events=Counter({"refused fold": 3}),
        unsupported={"fp128": HOSTILE},
    )
    samples = [Snapshot(second, 40 * second, 100 + second, second // 10) for second in range(1, 31)]
    return Summary(7, "LLVM 22.1.0", 30.0, {X86: target}, samples, list(signatures), 1.7e9)


def write_corpus(root, cases, summary=None):
    root.mkdir(parents=True, exist_ok=True)
    corpus = Corpus(root)
    paths = [corpus.save(case).path for case in cases]
    if summary:
        SearchState(root).save(summary, (1, 1), {})
    return paths
