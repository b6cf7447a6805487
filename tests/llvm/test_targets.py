import re
import runpy
import shutil
from pathlib import Path

import pytest

from dagfuzz.llvm import targets
from dagfuzz.llvm.targets import BACK_ENDS, DEFAULT_TARGETS, back_end_of, tables_of
from dagfuzz.llvm.targets.facts import facts_for


@pytest.mark.parametrize(
    ("triple", "name"),
    [
        ("i386-pc-windows-msvc", "x86"),
        ("arm64_32-apple-watchos", "aarch64"),
        ("thumbv7m-unknown-none-eabi", "arm"),
        ("ppc64le-unknown-linux-gnu", "powerpc"),
        ("cpu0-unknown-elf", "cpu0"),
    ],
)
def test_a_triple_belongs_to_one_back_end(triple, name):
    assert back_end_of(triple) == name


@pytest.mark.parametrize("name", BACK_ENDS)
def test_a_file_is_complete_and_claims_only_its_own_targets(name):
    own, tables = BACK_ENDS[name].targets, tables_of(name)
    assert set(tables) <= {*BACK_ENDS[name].__struct_fields__, "facts", "profiles", "machines"}
    assert set(tables.get("profiles", ())) == set(own)
    for machine, table in tables.get("machines", {}).items():
        assert table.get("like", machine) in own
    assert back_end_of(name) == name
    assert facts_for(name).name == name
    for target in own.values():
        architecture = target.triple.partition("-")[0]
        claims = [n for n, e in BACK_ENDS.items() if re.fullmatch(e.architectures, architecture)]
        assert claims == [name]


def test_the_default_targets_keep_their_order():
    assert DEFAULT_TARGETS == ("x86_64", "aarch64", "arm", "riscv64", "powerpc64le")


def test_the_example_in_the_manual_adds_a_target_with_one_file(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "profiles.md").read_text()
    folder = shutil.copytree(Path(targets.__file__).parent, tmp_path / "targets")
    (folder / "csky.toml").write_text(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[-1])
    registry = runpy.run_path(str(folder / "__init__.py"))
    assert registry["TRIPLES"]["csky"] == "csky-unknown-linux-gnu"
    assert registry["builtin_profile"]("csky-unknown-elf").pointer_bits == 32
    assert registry["tables_of"]("csky")["facts"]["status"] == "c"
