"""Finds writes of a reserved register that fall off the chain.

A mode, a counter or the stack pointer is read by code that the DAG does not show, so no combine may
delete a copy into one. A glued copy only serves its run, and goes when that does.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise

from dagfuzz.model.dag import GLUE, Leaf
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.stages import changed_stages, excerpt


def lost_register_writes(oracle: str, trace: Trace) -> Iterator[Violation]:
    reserved = trace.target.reserved
    for index, block in enumerate(trace.blocks):
        for earlier, later in pairwise(changed_stages(block)):
            before = _writes(earlier, reserved)
            gone = [name for name in before if name not in later.live]
            if not gone or not (earlier.is_sound and later.is_sound):
                continue
            fewer = Counter(before.values()) - Counter(_writes(later, reserved, True).values())
            awaited = earlier.on_chain
            if lost := [name for name in gone if before[name] in fewer and name in awaited]:
                name, register = lost[-1], before[lost[-1]]
                yield Violation(
                    oracle,
                    "lost",
                    f"The write of {register} ({name}) is gone.",
                    later.stage,
                    block=index,
                    earlier_stage=earlier.stage,
                    earlier_nodes=(name,),
                    earlier_excerpt=excerpt(
                        earlier.nodes, [name, *earlier.chain_users.get(name, ())]
                    ),
                    fix="When a chained node is replaced, replace its chain result too: with the "
                    "new node's chain, or with its own input chain if it had no effect.",
                    key=f"{later.stage} write of {register}",
                )
                break


def _writes(graph: Graph, reserved: Collection[str], glued_too: bool = False) -> dict[str, str]:
    """The register of each live copy into a reserved one."""
    writes = {}
    for name in graph.chains:
        _, opcode, types, operands, _, _, _ = graph.nodes[name]
        if opcode == "CopyToReg" and (glued_too or GLUE not in types) and len(operands) > 1:
            register = operands[1]
            if isinstance(register, Leaf) and register.detail[1:] in reserved:
                writes[name] = register.detail[1:]
    return writes
