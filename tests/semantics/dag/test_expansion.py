"""The language of meanings: each is given a node, and must compute what the generic nodes do."""

from dataclasses import replace

import pytest

from dagfuzz.formats.dag import read_dag
from dagfuzz.llvm.targets import BACK_ENDS, nodes_of
from dagfuzz.model.facts import Representation, TargetFacts
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.oracles import check_trace
from dagfuzz.semantics.dag.translation.vocabulary import check_nodes

MISFIT = "My::X, whose meaning does not fit its operands"


def dag(lines, stage, type_):
    """%0 and %1 are t1 and t2. The result is t9."""
    text = f"""t0: ch,glue = EntryToken
t1: {type_},ch = CopyFromReg t0, Register:{type_} %0
t2: {type_},ch = CopyFromReg t0, Register:{type_} %1
{lines.replace("; ", chr(10)).replace("T ", type_ + " ")}
t10: ch = CopyToReg t0, Register:{type_} %2, t9
"""
    return replace(read_dag(text), stage=stage)


def verdict(generic, own, nodes, type_="i32", stage="Legalized"):
    dags = [dag(generic, "Initial", type_), dag(own, stage, type_)]
    facts = TargetFacts(nodes=nodes, has_given_nodes=True)
    trace = Trace("f", blocks=[BlockTrace("bb.0", dags=dags)], target=facts)
    trace.representations = (Representation(all_ones=frozenset(["vector"])),)
    trace.is_suspect = True
    return check_trace(trace, ["dag-value"])


def outcome(*arguments, **options):
    found = verdict(*arguments, **options)
    assert found.values.results == 1
    return "differs" if found.violations else next(iter(found.values.obstacles), "same")


BINARY = "t9: T = My::X t1, t2"
SELECTS = "t9: T = select_cc t1, t2, t1, t2, setlt:ch"


@pytest.mark.parametrize(
    ("generic", "type_", "right", "wrong"),
    [
        ("t9: T = sub t1, t2", "i32", "a + ~b + 1", "a + ~b"),
        ("t9: T = sub t1, t2", "v4i8", "-(b - a)", "b - a"),
        (SELECTS, "i32", "a if setlt(a, b) else b", "a if a < b else b"),
        ("t9: T = sra t1, Constant:i32<3>", "i32", "sra(a, 3)", "a >> 3"),
        ("t9: T = setcc t1, t2, setult:ch", "i32", "usubo(a, b)[1]", "ssubo(a, b)[1]"),
        ("t9: T = setcc t1, t2, seteq:ch", "v4i8", "a == b", "1 if a == b else 0"),
        ("t9: T = bswap t1", "i16", "vector_shuffle(reinterpret(a, v2i8), 0, [1, 0])", "a"),
        (
            "t9: T = vector_shuffle<3,2,1,0> t1, t2",
            "v4i8",
            "lookup(a, 3 - step_vector(1, result))",
            "BUILD_VECTOR([a[i] for i in lanes(a)], result)",
        ),
        ("t9: T = fsub t1, t2", "f32", "fadd(a, fneg(b))", "a - b"),
    ],
)
def test_a_meaning_computes_what_it_says(generic, type_, right, wrong):
    assert outcome(generic, BINARY, {"My::X(a, b)": right}, type_) == "same"
    assert outcome(generic, BINARY, {"My::X(a, b)": wrong}, type_) == "differs"


FLAGS = {
    "My::CMP(a, b)": "record(less=setlt(a, b), r1=a)",
    "My::SEL | My::CMOV(a, b, flags)": "a if flags.less else b",
}


def test_flags_reach_their_readers_as_values_as_glue_and_through_a_copy():
    twice = "t3: i32 = My::CMP t1, t2; t4: T = My::SEL t1, t2, t3; t9: T = My::CMOV t1, t4, t3"
    copy = "t3: i32 = My::CMP t1, t2; t4: ch,glue = CopyToReg t0, Register:i32 $f, t3"
    assert outcome(SELECTS, twice, FLAGS) == "same"
    assert outcome(SELECTS, f"{copy}; t9: T = My::SEL t1, t2, t4:1", FLAGS) == "same"
    assert outcome(SELECTS, f"{copy}; t9: T = My::SEL t2, t1, t4:1", FLAGS) == "differs"


def test_a_glued_copy_reads_the_part_that_is_named_like_its_register():
    own = "t3: ch,glue = My::CMP t0, t1, t2; "
    own += "t9: i32,ch,glue = CopyFromReg t3, Register:i32 $r1, t3:1"
    nodes = {"My::CMP(a, b)": "record(r0=b - a, r1=a - b)"}
    assert outcome("t9: T = sub t1, t2", own, nodes) == "same"
    assert outcome("t9: T = sub t2, t1", own, nodes) == "differs"


def test_the_node_that_lacks_a_meaning_is_blamed_and_not_its_reader():
    assert outcome(SELECTS, "t3: i32 = My::BITS t1, t2; t9: T = My::SEL t1, t2, t3", FLAGS) == (
        "My::BITS"
    )


def test_an_instruction_is_not_held_to_the_poison_of_a_generic_node():
    masked = "t3: T = and t2, Constant:i32<31>; t9: T = shl t1, t3"
    for stage, is_reported in ("Legalized", True), ("Selected", False):
        found = verdict(masked, "t9: T = SHL t1, t2", {"SHL(a, b)": "a << b"}, stage=stage)
        assert bool(found.violations) == is_reported


DOUBLING = {f"f{n}(a)": f"f{n + 1}(a) + f{n + 1}(a)" for n in range(40)} | {"f40(a)": "a"}
SQUARING = {f"g{n}(a)": f"g{n + 1}(a * a)" for n in range(40)} | {"g40(a)": "a"}


@pytest.mark.parametrize(
    "meaning",
    [
        "smin(a)",
        "a + truncate(b, i8)",
        "truncate(a, i8)",
        "a.less",
        "[a, b][b]",
        "1 // 0",
        "My.X(a, b)",
        "f0(a)",
        "g0(3)",
        "lanes(1 << 60)",
        "undef(vector(1 << 40, i64))",
        "[[i for i in lanes(9999)] for j in lanes(9999)]",
        "[a] * 9999999999",
        "-" * 150 + "a",
    ],
)
def test_a_meaning_that_cannot_be_worked_out_is_named_and_ends_soon(meaning):
    nodes = {"My::X(a, b)": meaning, **DOUBLING, **SQUARING}
    assert outcome("t9: T = add t1, t2", BINARY, nodes) == MISFIT


@pytest.mark.parametrize("back_end", [name for name in BACK_ENDS if nodes_of(name)])
def test_a_built_in_table_has_no_mistake_that_a_profile_would_be_refused_for(back_end):
    table = nodes_of(back_end)
    check_nodes(table, {})
    assert any("ISD::" in key for key in table)
