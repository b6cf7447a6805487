import random
from collections import Counter

import pytest
from hypothesis import given

from dagfuzz.errors import InputError
from dagfuzz.formats.dag import print_dag, read_dag
from dagfuzz.formats.diagnostics import read_diagnostics
from dagfuzz.formats.log import read_log
from dagfuzz.formats.machine import print_machine_function
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.oracles import check_trace
from dagfuzz.reduce.dag import dag_size, reduce_dag
from dagfuzz.reference import print_trace, run_reference
from dagfuzz.strategies.dags import dags, random_dag, reference_settings

DRAWN = [random_dag(random.Random(seed)) for seed in range(100)]


@given(dags(), reference_settings())
def test_any_dag_compiles_cleanly_and_survives_printing(dag, settings):
    trace = run_reference(dag, settings)
    assert (trace.diagnostics, check_trace(trace).violations) == ([], [])
    stored = read_dag(print_dag(dag))
    assert (stored.nodes, stored.root, stored.complete) == (dag.nodes, dag.root, True)


def test_drawn_dags_take_every_hard_path():
    settings = ReferenceSettings(tie_breaks=b"\1\0\2")
    events = Counter(event for dag in DRAWN for event in run_reference(dag, settings).events)
    assert events.keys() >= {
        "multi-node merge",
        "refused merge",
        "merge refused for glue",
        "refused fold",
        "delayed call",
        "delayed flags writer",
        "cloned flags writer",
        "saved flags",
    }


def test_a_printed_trace_reads_back():
    for dag in DRAWN[:20]:
        trace = run_reference(dag, ReferenceSettings())
        (read,) = read_log(print_trace(trace), matches=True)
        ours, theirs = trace.blocks[0], read.blocks[0]
        assert [(d.stage, d.nodes, d.root, d.complete) for d in theirs.dags] == [
            (d.stage, d.nodes, d.root, True) for d in ours.dags
        ]
        assert [match[:4] for match in theirs.matches] == [match[:4] for match in ours.matches]
        assert (theirs.schedule.units, theirs.schedule.complete) == (ours.schedule.units, True)
        assert print_machine_function(read.machine) == print_machine_function(trace.machine)


def test_a_printed_trace_shows_where_selection_stopped():
    settings = ReferenceSettings("legacy", fault="unselected-call-user")
    trace = next(t for dag in DRAWN if (t := run_reference(dag, settings)).diagnostics)
    text = print_trace(trace)
    assert "OPC_EmitMergeInputChains1_0" in text
    assert read_log(text)[0].blocks[0].matches[-1] == trace.blocks[0].matches[-1]
    assert [each.kind for each in read_diagnostics(text)] == ["cannot-select"]


@pytest.mark.parametrize(
    ("event", "size"), [("delayed call", 2), ("multi-node merge", 3), ("refused fold", 3)]
)
def test_the_reducer_keeps_only_what_the_failure_needs(event, size):
    def fails(dag):
        return event in run_reference(dag, ReferenceSettings(tie_breaks=b"\1")).events

    reduced = [reduce_dag(dag, fails) for dag in list(filter(fails, DRAWN))[:3]]
    assert all(map(fails, reduced))
    assert min(map(dag_size, reduced)) <= size
    assert max(map(dag_size, reduced)) <= size + 2


def test_an_effect_must_be_chained_to_the_return():
    dag = read_dag("""
        t0: ch,glue = EntryToken
        t1: i32,ch = llvm.toy.in t0, TargetConstant:i32<2>
        t2: ch = llvm.toy.out t0, TargetConstant:i32<1>, t1
        t3: ch = ToyISD::RET_GLUE t2""")
    with pytest.raises(InputError, match="no chain leads from t1"):
        run_reference(dag, ReferenceSettings())


@pytest.mark.parametrize(
    ("middle", "complaint"),
    [
        ("t1: ch = TokenFactor t0, t1", "cycle"),
        ("t1: ch = TokenFactor t7", "t7:0, which does not exist"),
        ("t1: ch = brcond t0", "no node like t1"),
        ("t1: ch,glue = callseq_start t0, TargetConstant:i32<0>, TargetConstant:i32<0>", "broken"),
    ],
)
def test_a_damaged_dag_is_refused(middle, complaint):
    dag = read_dag(f"t0: ch,glue = EntryToken\n{middle}\nt2: ch = ToyISD::RET_GLUE t1")
    with pytest.raises(InputError, match=complaint):
        run_reference(dag, ReferenceSettings())
