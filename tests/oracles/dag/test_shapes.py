"""node-shape, glue-position, chain-position and glue-user: the rules about single nodes."""

import pytest
from traces import machine_of, only, trace_of, violations

from dagfuzz.model.facts import InstructionFacts, TargetFacts

VALUE = "t1: i32,ch = CopyFromReg t0, Register:i32 %0\n"
COPY = "t2: ch,glue = CopyToReg t0, Register:i32 $r0, t1\n"


@pytest.mark.parametrize(
    ("oracle", "rule", "nodes"),
    [
        ("node-shape", "chain-on-pure-node", "t3: i32,ch = add t0, Register:i32 $r5, t1"),
        ("node-shape", "wrong-signature", "t3: i32 = add t1"),
        ("node-shape", "wrong-signature", "t3: i32 = load<(load (s32))> t0, t1, undef:i32"),
        ("node-shape", "wrong-signature", "t3: ch = TokenFactor t2, t1"),
        ("node-shape", "wrong-signature", "t3: ch = br BasicBlock:ch<a>, t0"),
        ("node-shape", "value-as-chain", "t3: ch = CopyToReg t1, Register:i32 %1, t1"),
        ("node-shape", "value-as-glue", "t3: i32,ch,glue = CopyFromReg t2, Register:i32 $r0, t1"),
        ("node-shape", "mixed-types", "t3: i32 = xor t1, Constant:i64<1>"),
        ("node-shape", "no-such-result", "t3: ch = XISD::RET t1:2"),
        ("node-shape", "missing-operand", "t3: ch = XISD::RET t2, <null>"),
        ("node-shape", "missing-operand", "t3: i32 = <<Deleted Node!>>"),
        ("glue-position", "glue-operand-not-last", "t3: ch = XISD::RET t2, t2:1, t1"),
        ("glue-position", "several-glue-operands", "t3: ch = XISD::RET t2, t0:1, t2:1"),
        ("glue-position", "glue-result-not-last", "t3: glue,i32 = XISD::CMP t1, t1"),
        ("glue-position", "several-glue-results", "t3: glue,glue = XISD::CMP t1, t1"),
        ("chain-position", "several-chain-operands", "t3: ch = XISD::RET t2, t1:1"),
        ("chain-position", "chain-operand-not-first", "t3: ch = XISD::OUT t1, t2"),
        ("chain-position", "chain-operand-not-last", "t3: ch = OUT t1, t2, t1"),
        ("chain-position", "chain-result-not-last", "t3: ch,i32 = XISD::IN t2"),
        ("chain-position", "several-chain-results", "t3: ch,ch = XISD::IN t2"),
    ],
)
def test_bad_node(oracle, rule, nodes):
    found = only(oracle, trace_of(VALUE + COPY + nodes))
    assert (found.rule, found.nodes[0], found.stage) == (rule, "t3", "Initial")
    assert found.excerpt[0].startswith(nodes.removesuffix("<null>"))
    assert found.fix


@pytest.mark.parametrize(
    "nodes",
    [
        "t3: ch = XISD::RET t2, Register:i32 $r0, t2:1",
        "t3: ch = TokenFactor t2, t2, t1:1",
        "t3: ch = brcond t2, t1, BasicBlock:ch<a>",
        "t3: i1 = setcc t1, t1, setlt:ch",
        "t3: i32 = shl t1, Constant:i8<1>",
        "t3: i32 = add t1, MOV32r0:i32,i32",
        "t3: i32,i32,ch = load<(load (s32)), <post-inc>> t0, t1, Constant:i32<4>",
        "t3: ch,glue = stackmap t2, t2:1, TargetConstant:i64<1>",
        "t3: i32 = LOAD_STACK_GUARD t2",
        "t3: i32,ch = MOVrm t1, t2",
        "t3: i8,ch = AtomicLoadOr8 t1, t1, t2",
        "t4: ch,glue = merge_values t2, t2:1\nt3: ch = XISD::RET t4, t2:1",
        "t3: ch,glue = callseq_start t2, TargetConstant:i32<0>",
        "t4: ch = BasicBlock<a 0x1>\nt3: ch = br t2, t4",
        "t4: i32,ch = add t0, t1, t1\nt5: ch = XISD::DEAD t2, t2:1\nt3: ch = XISD::RET t2, t2:1",
    ],
)
@pytest.mark.parametrize("oracle", ["node-shape", "glue-position", "chain-position", "glue-user"])
def test_legal_or_dead_node(oracle, nodes):
    assert not violations(oracle, trace_of(VALUE + COPY + nodes))


def test_after_selection_only_copies_and_their_like_take_the_chain_first():
    assert not violations("chain-position", trace_of(selected=VALUE + COPY + "t3: ch = RET t1, t2"))
    text = VALUE + COPY + "t3: ch = RET t2, t1"
    assert not violations("chain-position", trace_of(text))
    assert only("chain-position", trace_of(selected=text)).rule == "chain-operand-not-last"


def test_the_fix_for_a_chained_add_names_the_register_and_the_copies():
    found = only("node-shape", trace_of(VALUE + "t3: i32,ch = add t0, Register:i32 $r5, t1"))
    assert all(word in found.fix for word in ("$r5", "CopyFromReg", "CopyToReg"))
    assert found.llvm_says == "Update with wrong number of operands"


def test_a_fragment_is_judged_on_what_it_shows():
    assert not violations("node-shape", trace_of("t5: i32 = add t9, t8\nt6: i32 = sub t0:1"))
    assert only("node-shape", trace_of("t5: i32,ch = add t7, t8, t9")).rule == "chain-on-pure-node"


def test_the_first_broken_stage_is_named_with_the_one_before():
    good, bad = VALUE + "t3: i32 = add t1, t1", VALUE + "t3: i32 = add t1"
    stages = {"Optimized lowered": good, "Type-legalized": bad, "Legalized": bad}
    found = only("node-shape", trace_of(good, stages=stages))
    assert (found.stage, found.earlier_stage) == ("Type-legalized", "Optimized lowered")
    assert found.earlier_excerpt == ("t3: i32 = add t1, t1",)


def test_shared_glue():
    users = "t3: ch,glue = CopyToReg t2, Register:i32 $r1, t1, t2:1\nt4: ch = XISD::CALL t3, t2:1"
    found = only("glue-user", trace_of(VALUE + COPY + users))
    assert found.nodes == ("t2", "t3", "t4")
    assert "fresh glue" in found.fix
    assert "Wrong topological sorting" in found.llvm_says


def test_a_key_survives_names_and_widths_but_not_another_opcode():
    def key(name, opcode):
        return only("chain-position", trace_of(f"{name}: ch,i32 = {opcode} t0")).key

    assert key("t3", "IN32r") == key("t77", "IN16r") != key("t3", "POP32r")


@pytest.mark.parametrize(
    ("code", "rules"),
    [
        ("CALLr %1, <regmask $r4>, implicit $r0", []),
        ("CALLr %1, <mcsymbol .L1>, <regmask $r4>", ["extra-operand"]),
        ("CALLr implicit $r0", ["too-few-operands"]),
        ("PUSH $r0, $r1, $r2\nOTHER 1, 2", []),
    ],
)
def test_an_instruction_has_the_operands_that_it_is_declared_with(code, rules):
    described = {"CALLr": InstructionFacts(operands=1), "PUSH": InstructionFacts(variadic=True)}
    trace = trace_of(machine=machine_of(code), facts=TargetFacts(instructions=described))
    found = violations("node-shape", trace)
    assert [each.rule for each in found] == rules
    assert all("second instruction" in each.fix for each in found if each.rule == "extra-operand")
