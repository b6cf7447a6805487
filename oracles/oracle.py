"""What an oracle is, and the stages that oracles speak of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation

SELECTION = "Selection"  # between the last DAG before selection and the selected one
SELECTED = "Selected"
SCHEDULE = "Schedule"
MACHINE_CODE = "Machine code"

# In the order in which LLVM goes through them.
STAGES = (
    "Initial",
    "Optimized lowered",
    "Type-legalized",
    "Optimized type-legalized",
    "Vector-legalized",
    "Vector/type-legalized",
    "Optimized vector-legalized",
    "Legalized",
    "Optimized legalized",
    SELECTION,
    SELECTED,
    SCHEDULE,
    MACHINE_CODE,
)


@dataclass(frozen=True, slots=True)
class Oracle:
    """An invariant, as a pure function from a Trace to the ways in which it is broken."""

    name: str
    statement: str
    needs: str  # in words, to follow "needs": "a schedule"
    applies: Callable[[Trace], bool]  # whether this trace has what it needs
    check: Callable[[Trace], Iterable[Violation]]  # called only where `applies` holds
    reads_dags: bool = True  # whether it gains from a trace of DAGs and schedules
    # Whether the trace holds anything that the invariant speaks of. Asked only where it applies.
    has_subject: Callable[[Trace], bool] = lambda _: True


def has_dag(trace: Trace) -> bool:
    return any(dag.nodes for block in trace.blocks for dag in block.dags)


def has_schedule(trace: Trace) -> bool:
    return any(block.schedule and block.schedule.units for block in trace.blocks)


def has_machine_code(trace: Trace) -> bool:
    return trace.machine is not None and any(b.instructions for b in trace.machine.blocks)


def has_whole_function(trace: Trace) -> bool:
    return has_machine_code(trace) and trace.machine is not None and trace.machine.complete


def has_code_or_dag(trace: Trace) -> bool:
    return has_dag(trace) or has_schedule(trace) or has_machine_code(trace)
