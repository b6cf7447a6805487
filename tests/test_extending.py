"""The worked examples of docs/architecture.md, each made in a copy of the source."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from commands import DAGFUZZ, ROOT, needs

PAGE = (ROOT / "docs" / "architecture.md").read_text()
EXAMPLES = dict(re.findall(r"^```\w+\n# (\S+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))


@pytest.fixture
def add(in_empty_folder):
    """Writes an example's file, and puts a row into a table after another."""
    package = shutil.copytree(ROOT / "dagfuzz", Path("dagfuzz"))
    for folder in ("oracles", "strategies"):
        shutil.copytree(ROOT / folder, package / folder)

    def write(name, table=None, after="", row=""):
        (package / name.removeprefix("dagfuzz/")).write_text(EXAMPLES[name])
        if table:
            assert f"`{table}`" in PAGE and f'`"{row}"`' in PAGE
            text = (package / table).read_text()
            (package / table).write_text(text.replace(f'"{after}"', f'"{after}", "{row}"', 1))

    return write


def in_the_copy(*arguments, stdin=None):
    command = [*DAGFUZZ, *map(str, arguments), "--json"]
    environment = os.environ | {"PYTHONPATH": str(Path.cwd())}
    done = subprocess.run(command, input=stdin, env=environment, capture_output=True, timeout=300)
    assert done.returncode in (0, 1), done.stderr.decode()
    return json.loads(done.stdout)


def test_an_oracle(add):
    add("oracles/dag/constant_shift.py", "oracles/__init__.py", "run_acyclic", "constant_shift")
    dump = b"t1: i32 = shl t0, Constant:i32<0>\nt2: i32 = srl t1, Constant:i32<1>\n"
    (finding,) = in_the_copy("check", "-", stdin=dump)["findings"]
    assert (finding["oracle"], finding["nodes"]) == ("constant-shift", ["t1"])


@needs("llc-22")
def test_a_target(add):
    add("dagfuzz/llvm/targets/xtensa.toml")
    result = in_the_copy(
        "run", "--target", "xtensa", "--llc", "llc-22", "--examples", 5, "--seed", 1
    )
    assert result["targets"]["xtensa-unknown-unknown"]["checked"] == 5
    assert not Path("corpus/profiles").exists()


def test_a_feature_of_the_generator(add):
    table = "strategies/features/__init__.py"
    add("strategies/features/values/averages.py", table, "values.vectors", "values.averages")
    Path("p.toml").write_text('triple = "riscv64-unknown-linux-gnu"\nfeatures = ["average"]\n')
    result = in_the_copy("run", "--profile", "p.toml", "--examples", 5, "--seed", 1)
    assert result["targets"]["riscv64-unknown-linux-gnu"]["features"]["average"] > 0
    assert (result["checked"], result["findings"]) == (5, [])
