import pytest

from dagfuzz.formats.dag.node import read_node
from dagfuzz.formats.machine.instruction import read_instruction
from dagfuzz.model.facts import InstructionFacts, TargetFacts
from dagfuzz.oracles.analysis.instruction_kinds import Role, is_call, is_compare, role_of

UNDESCRIBED = TargetFacts()
DESCRIBED = TargetFacts(
    instructions={
        "LINK": InstructionFacts(is_call=True),
        "RECALL": InstructionFacts(),
        "ORDER": InstructionFacts(is_compare=True),
        "LEAVE": InstructionFacts(is_terminator=True, is_return=True),
        "ADDRESS": InstructionFacts(),
    }
)


@pytest.mark.parametrize(
    ("opcode", "by_spelling", "by_description"),
    [
        ("LINK", False, True),
        ("RECALL", True, False),
        ("CALL64r", True, True),
        ("tADJCALLSTACKDOWN", False, False),
        ("CALL_RESULTS", False, False),
    ],
)
def test_a_node_and_its_instruction_are_calls_alike(opcode, by_spelling, by_description):
    for item in read_node(f"t1: ch = {opcode} t0"), read_instruction(f"{opcode} @g"):
        assert is_call(item, UNDESCRIBED) is by_spelling
        assert is_call(item, DESCRIBED) is by_description


def test_whatever_has_a_regmask_is_a_call():
    assert is_call(read_instruction("TLS_ADDR @g, <regmask>"), UNDESCRIBED)
    assert is_call(read_node("t1: ch = TLS_ADDR RegisterMask:Untyped, t0"), UNDESCRIBED)


def test_a_description_overrules_the_look_of_an_instruction():
    leave, address = read_instruction("LEAVE"), read_instruction("ADDRESS %bb.1")
    assert [role_of(each, UNDESCRIBED) for each in (leave, address)] == [Role.UNKNOWN, Role.BRANCH]
    assert [role_of(each, DESCRIBED) for each in (leave, address)] == [Role.RETURN, Role.PLAIN]
    assert is_compare("ORDER", DESCRIBED)
    assert not is_compare("ORDER", UNDESCRIBED)
