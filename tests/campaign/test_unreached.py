from pathlib import Path

import pytest
from commands import dagfuzz, dagfuzz_json

from dagfuzz.campaign.unreached import Selectable
from dagfuzz.llvm.opcode_names import bundled_opcodes
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.model.summary import TargetSummary

pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.mark.parametrize(
    ("target", "opcode"),
    [("x86_64", "ADD32rr"), ("powerpc", "BLR8"), ("s390x", "AGR"), ("wasm32", "ADD_I32")],
)
def test_a_back_ends_own_opcodes_are_known_and_the_generic_ones_left_out(target, opcode):
    opcodes = bundled_opcodes(TRIPLES[target])
    assert opcode in opcodes
    assert not {"COPY", "G_ADD"} & set(opcodes)


def test_a_run_says_which_opcodes_it_never_selected():
    flags = ("run", "--target", "bpf", "--examples", 5, "--seed", 1, "--oracle", "hang")
    (target,) = dagfuzz_json(*flags, status=0)["targets"].values()
    never = target["opcodes_never_reached"]
    assert "LD_ABS_W" in never
    assert "RET" not in never
    assert f"{len(never)} of {target['all_opcodes']} on bpf" in " ".join(
        dagfuzz(*flags).stdout.split()
    )


def test_with_its_records_a_back_ends_patterns_are_named(sprout, sources):
    Path("adds.ll").write_text(
        "define i32 @f(i32 %a, i32 %b) {\n%r = add i32 %a, %b\nret i32 %r\n}\n"
    )
    flags = ["run", "--llc", sprout.llc(), "--profile", sprout.profile, "--td", sources.top]
    result = dagfuzz_json(*flags, *sources.flags, "--seeds", "adds.ll", "--examples", 1, status=0)
    (target,) = result["targets"].values()
    names = [each.partition(" at ")[0] for each in target["patterns_never_reached"]]
    assert "SUBrr" in names
    assert "ADDrr" not in names
    assert any(name.startswith("Pat<") for name in names)
    assert len(names) < target["all_patterns"]


def test_shards_together_never_reached_only_what_none_of_them_did():
    selectable = Selectable({"A", "B", "C"}, {"ab": frozenset("AB"), "c": frozenset("C")})
    whole = TargetSummary()
    for selected in {"A", "B"}, {"A"}:
        selectable.note_unreached(selected, shard := TargetSummary())
        whole.add(shard)
    assert (whole.opcodes_never_reached, whole.patterns_never_reached) == (["C"], ["c"])
