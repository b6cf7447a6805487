"""acyclic and run-acyclic."""

import networkx as nx
from hypothesis import given, settings
from hypothesis import strategies as st
from traces import only, trace_of, violations

from dagfuzz.formats.dag.node import read_node
from dagfuzz.model.trace import ChainMerge, Match

UPDATE = """
t1: i32,ch = load<(load (s32) from %ir.a)> t0, FrameIndex:i32<0>, undef:i32
t2: ch = XISD::FENCE t1:1
t3: i32 = add t1, Constant:i32<1>
t4: ch = store<(store (s32) into %ir.a)> t2, t3, FrameIndex:i32<0>, undef:i32
"""
MERGE = ChainMerge("modern", ("t1", "t4"), ("t2",))


def selecting(*edits, selected=None):
    """UPDATE, with a match for each (root, merge, changed lines, removed names)."""
    trace = trace_of(UPDATE, selected=selected)
    nodes = trace.blocks[0].dags[0].nodes
    for root, merge, lines, removed in edits:
        changed = tuple(map(read_node, lines))
        trace.blocks[0].matches.append(Match(nodes[root], True, "INC", (), merge, changed, removed))
    return trace


FOLD = "t4", MERGE, ["t4: ch = INC t2", "t2: ch = XISD::FENCE t4"], ("t1", "t3")


def test_a_node_that_is_its_own_operand():
    found = only("acyclic", trace_of(UPDATE, stages={"Legalized": "t5: ch = TokenFactor t0, t5"}))
    assert (found.nodes, found.stage, found.earlier_stage) == (("t5",), "Legalized", "Initial")


def test_a_dead_cycle_does_not_count():
    assert not violations("acyclic", trace_of("t1: ch = A t2\nt2: ch = B t1\nt3: ch = RET t0"))


def test_a_cycle_in_a_fragment_does():
    assert set(only("acyclic", trace_of("t1: ch = A t2, t9\nt2: ch = B t1")).nodes) == {"t1", "t2"}


def test_the_merge_is_named_with_the_cycle():
    found = only("acyclic", selecting(FOLD, selected="t2: ch = FENCE t4\nt4: ch = INC t2"))
    assert (found.rule, found.stage, found.nodes) == (
        "cycle-after-merge",
        "Selection",
        ("t4", "t2"),
    )
    assert "merged the input chains of t1 and t4 into t2, by the modern" in found.message
    assert "Refuse the merge" in found.fix
    assert any("load<" in line for line in found.earlier_excerpt)


def test_a_cycle_that_a_later_match_hides_is_still_found():
    hide = "t2", None, ["t2: ch = FENCE t0"], ()
    trace = selecting(FOLD, hide, selected="t2: ch = FENCE t0\nt4: ch = INC t2")
    assert only("acyclic", trace).rule == "cycle-after-merge"


def test_a_cycle_through_a_value_is_the_fault_of_the_fold():
    lines = ["t4: ch = INC t2, t0", "t2: i32,ch = XISD::IN t4"]
    found = only("acyclic", selecting(("t4", MERGE, lines, ("t1", "t3"))))
    assert "IsLegalToFold" in found.fix
    assert found.key != only("acyclic", selecting(FOLD)).key


def test_an_edge_that_a_merge_turns_round_is_no_cycle():
    lines = ["t4: ch = INC t0", "t2: ch = XISD::FENCE t4"]
    assert not violations("acyclic", selecting(("t4", MERGE, lines, ("t1", "t3"))))


def test_a_long_cycle_needs_no_recursion_and_gets_a_short_message():
    lines = [f"t{n}: ch = XISD::OP t{n - 1 or 3000}" for n in range(1, 3001)]
    found = only("acyclic", trace_of("\n".join(lines)))
    assert len(found.nodes) == 3000
    assert len(found.message) < 600


def test_a_join_inside_a_run():
    text = """
    t1: ch,glue = CopyToReg t0, Register:i32 $r0, Constant:i32<1>
    t2: ch = TokenFactor t1, t0
    t3: ch = CALLm<Mem:(load (s32))> t2, t1:1
    """
    found = only("run-acyclic", trace_of(selected=text))
    assert found.nodes == ("t1", "t2", "t3")
    assert "Do not merge" in found.fix
    assert not violations("acyclic", trace_of(selected=text))


def test_two_runs_that_need_each_other():
    text = """
    t1: i32,glue = A t0
    t2: i32,glue = B t0
    t3: i32 = C t2, t1:1
    t4: i32 = D t1, t2:1
    t5: ch = RET t3, t4, t0
    """
    assert set(only("run-acyclic", trace_of(text)).nodes) == {"t1", "t2", "t3", "t4"}


def test_forwarding_glue_makes_no_run():
    text = """
    t1: i32,ch,glue = CopyFromReg t0, Register:i32 $r0
    t2: i32 = AssertZext t1, ValueType:ch:i8
    t3: i32,ch,glue = merge_values t2, t1:1, t1:2
    """
    assert not violations("run-acyclic", trace_of(text))


def test_a_run_may_be_used_from_its_middle():
    text = "t1: i32,glue = A t0\nt2: i32 = B t1\nt3: i32 = C t1:1\nt4: ch = RET t2, t3, t0"
    assert not violations("run-acyclic", trace_of(text))


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sets(st.integers(0, 7), max_size=2), st.integers(0, 9)), max_size=8))
def test_run_acyclic_agrees_with_contracting_the_runs(drawn):
    lines, edges, glued = [], nx.DiGraph(), nx.Graph()
    given_away = set()
    for n, (uses, glue) in enumerate(drawn, 1):
        operands = [f"t{used}" for used in sorted(uses) if 0 < used < n] or ["t0"]
        edges.add_edges_from((used, n) for used in uses if 0 < used < n)
        glued.add_node(n)
        if 0 < glue < n and glue not in given_away:
            given_away.add(glue)
            glued.add_edge(glue, n)
            operands.append(f"t{glue}:1")
        lines.append(f"t{n}: i32,glue = OP {', '.join(operands)}")
    lines.append("t99: ch = RET " + ", ".join([*(f"t{n}" for n in glued), "t0"]))
    edges.add_nodes_from(glued)
    units = nx.quotient_graph(edges, list(nx.connected_components(glued)))
    found = violations("run-acyclic", trace_of("\n".join(lines)))
    assert bool(found) != nx.is_directed_acyclic_graph(units)
