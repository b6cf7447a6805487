"""A trace as `llc -debug-only=isel,isel-dump,pre-RA-sched` would have printed it."""

from collections.abc import Iterator

from dagfuzz.formats.dag import print_dag, print_node
from dagfuzz.formats.dag.matcher import SELECTION_HEADER
from dagfuzz.formats.dag.schedule import print_schedule
from dagfuzz.formats.machine import print_machine_function
from dagfuzz.model.trace import BlockTrace, Match, Trace


def print_trace(trace: Trace) -> str:
    """Every stage and matcher step, in a text that `read_log` and `dagfuzz check` read back."""
    parts = [f"=== {trace.function}\n"]
    for block in trace.blocks:
        parts += _print_block(block, trace)
    if trace.machine:
        parts += "# After Instruction Selection", print_machine_function(trace.machine)
    parts += [diagnostic.text for diagnostic in trace.diagnostics]
    return "\n".join(parts) + "\n"


def _print_block(block: BlockTrace, trace: Trace) -> Iterator[str]:
    dumps = {d.stage: print_dag(d, trace.function, block.name, block.label) for d in block.dags}
    selected = dumps.pop("Selected", None)
    yield from dumps.values()
    if block.matches:
        yield f"{SELECTION_HEADER}: %{block.name} '{block.label}'"
        for match in block.matches:
            yield from _print_match(match, trace)
    if selected:
        yield "\n===== Instruction selection ends:\n"
        yield selected
    if block.schedule:
        yield print_schedule(block.schedule)


def _print_match(match: Match, trace: Trace) -> Iterator[str]:
    """Where no pattern fits, the steps that refused are spelt out, as in the generated table."""
    yield f"\nISEL: Starting selection on root node: {print_node(match.root)}"
    if match.selected and not match.result:
        return
    yield "ISEL: Starting pattern match"
    yield from (f"  Match failed at index {index}" for index in match.refused_at)
    if not match.selected:
        yield from (f"/*{index}*/ {trace.matcher_table[index]}" for index in match.refused_at)
        return
    for node in match.changed:
        if node.opcode == match.result and node.types[0] == match.root.types[0]:
            yield f"  Morphed node: {print_node(node)}"
            break
    yield "ISEL: Match complete!"
