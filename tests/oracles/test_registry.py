import pytest
from traces import trace_of

from dagfuzz.errors import DagfuzzError
from dagfuzz.model.dag import Dag
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles import ORACLES, Oracle, check_trace, register_oracle
from dagfuzz.oracles.analysis.context import analysis_of


def test_an_empty_trace_is_checked_by_nothing():
    verdict = check_trace(Trace())
    assert verdict.ran == []
    assert verdict.skipped == {name: oracle.needs for name, oracle in ORACLES.items()}


def test_the_earliest_stage_leads_and_the_compilers_words_come_last():
    stages = {"Legalized": "t1: i32 = add t0:1"}
    trace = trace_of("t1: ch = TokenFactor t1", stages=stages)
    trace.diagnostics.append(Diagnostic("fatal", "gave up"))
    found = check_trace(trace, ["crash", "node-shape", "acyclic"]).violations
    assert [each.oracle for each in found] == ["acyclic", "node-shape", "crash"]


def test_an_unknown_oracle_gets_the_nearest_name():
    with pytest.raises(DagfuzzError, match="acyclic"):
        check_trace(Trace(), ["acylic"])


def test_an_oracle_of_ones_own():
    violation = Violation("mine", "rule", "broken")
    oracle = Oracle("mine", "Holds.", "nothing", lambda _: True, lambda _: [violation])
    register_oracle(oracle)
    try:
        assert check_trace(Trace()).violations == [violation]
        with pytest.raises(DagfuzzError, match="already"):
            register_oracle(oracle)
    finally:
        del ORACLES["mine"]


def test_stages_that_share_their_nodes_share_one_walk():
    trace = trace_of("t1: ch = XISD::RET t0")
    [block] = trace.blocks
    block.dags += (Dag(block.dags[0].nodes, "t1", stage) for stage in ("Legalized", "Selected"))
    graphs = analysis_of(trace).graphs[block]
    assert graphs is analysis_of(trace).graphs[block]
    assert [graph.stage for graph in graphs] == ["Initial", "Selected"]


def test_a_trace_that_was_changed_is_analysed_afresh():
    trace = trace_of("t1: ch = XISD::RET t0")
    assert analysis_of(trace).graphs
    trace.blocks[0].dags = trace_of("t1: ch = TokenFactor t1").blocks[0].dags
    assert [each.oracle for each in check_trace(trace).violations] == ["acyclic"]
    assert trace.analysis is None
