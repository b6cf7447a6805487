"""Finds writes of a reserved register that fall off the chain.

A mode, a counter or the stack pointer is read by code that the DAG does not show, so no combine may
delete a copy into one. A glued copy goes with its glued sequence.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise

from dagfuzz.model.dag import GLUE
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.register_edges import copied_register
from dagfuzz.oracles.explain.effect_changes import explain_lost_write


def lost_register_writes(trace: Trace) -> Iterator[Violation]:
    reserved = trace.target.reserved
    for index, block in enumerate(trace.blocks):
        for earlier, later in pairwise(analysis_of(trace).graphs[block]):
            before = _writes(earlier, reserved)
            gone = [name for name in before if name not in later.live]
            if not gone or not (earlier.is_sound and later.is_sound):
                continue
            fewer = Counter(before.values()) - Counter(_writes(later, reserved, True).values())
            awaited = earlier.on_chain
            if lost := [name for name in gone if before[name] in fewer and name in awaited]:
                yield explain_lost_write(index, earlier, later, lost[-1], before[lost[-1]])
                break


def _writes(graph: Graph, reserved: Collection[str], glued_too: bool = False) -> dict[str, str]:
    """The register of each live copy into a reserved one."""
    copies = (n for n in map(graph.nodes.__getitem__, graph.chains) if n.opcode == "CopyToReg")
    writes = ((n.name, copied_register(n)) for n in copies if glued_too or GLUE not in n.types)
    return {name: register for name, register in writes if register in reserved}
