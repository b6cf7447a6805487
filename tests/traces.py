"""Builds Traces from dump text, for the tests of oracles."""

from textwrap import dedent

from dagfuzz.formats.dag import read_dag
from dagfuzz.formats.dag.node import read_node
from dagfuzz.formats.machine import read_machine_function
from dagfuzz.model.dag import Dag
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.trace import BlockTrace, Schedule, Trace, Unit
from dagfuzz.oracles import check_trace

ENTRY = "t0: ch,glue = EntryToken\n"


def dag_of(text, stage="Initial"):
    """A node a line, root last. t0 is given. It is a fragment if it uses a node that it lacks."""
    dag = read_dag(ENTRY + text)
    return Dag(dag.nodes, dag.root, stage, dag.complete)


def schedule_of(order, dag=None, complete=True):
    """From names in `dag`, as in "t1 t2+t3 copy t4": `+` joins a run, `copy` is a register copy.

    A list may also hold whole node lines, for nodes that the scheduler made or changed.
    """
    units = []
    for unit in order.split() if isinstance(order, str) else order:
        parts = [] if unit == "copy" else unit.split("+") if " = " not in unit else [unit]
        units.append(Unit(len(units), tuple(read_node(p) or dag.nodes[p] for p in parts)))
    return Schedule(tuple(units), complete)


def machine_of(text, complete=True):
    """Blocks as LLVM prints them. Bare instructions make up bb.0."""
    text = dedent(text).strip()
    body = text if "bb.0" in text.partition("\n")[0] else f"bb.0:\n{text}"
    end = "# End machine code for function f." if complete else ""
    return read_machine_function(f"# Machine code for function f: IsSSA\n{body}\n{end}")


def trace_of(initial=None, *, stages=None, selected=None, schedule=None, machine=None, facts=None):
    """One block. `stages` maps the stages in between to their text; `schedule` names nodes."""
    texts = {"Initial": initial, **(stages or {}), "Selected": selected}
    dags = [dag_of(text, stage) for stage, text in texts.items() if text is not None]
    block = BlockTrace("bb.0", "entry", dags)
    if schedule is not None:
        is_built = isinstance(schedule, Schedule)
        block.schedule = schedule if is_built else schedule_of(schedule, dags[-1] if dags else None)
    return Trace(
        "f",
        facts or TargetFacts(),
        [block] if dags or block.schedule else [],
        machine_of(machine) if isinstance(machine, str) else machine,
    )


def violations(oracle, trace):
    """What one oracle finds. It must have had what it needs."""
    verdict = check_trace(trace, [oracle])
    assert verdict.ran == [oracle], f"{oracle} needs {verdict.skipped[oracle]}"
    return verdict.violations


def only(oracle, trace):
    found = violations(oracle, trace)
    assert len(found) == 1, found
    return found[0]
