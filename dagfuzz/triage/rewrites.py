"""Names the one rewrite of the combiner that made a value wrong, by bisecting its visits.

`-debug-counter=dagcombine=0-N` lets the combiner visit only its first nodes. The stage that it was
working on is then the DAG as it stood at that moment, and `dag-value` says whether it is still
right. That takes about eight compiles, once for each finding.
"""

import re
from bisect import bisect_left
from dataclasses import replace
from functools import cache

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.errors import DagfuzzError
from dagfuzz.formats.case import print_subject
from dagfuzz.formats.dag import DAG_HEADER, print_node
from dagfuzz.formats.dag.node import read_node
from dagfuzz.llvm import Compiler, read_output
from dagfuzz.model.dag import Node
from dagfuzz.model.engine import Detail, Subject
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.analysis.graph import graph_of
from dagfuzz.oracles.values.dag_value.explanation import NAME, REWRITE

MAX_SHOWN = 6  # nodes on each side
NOTHING_NEW = "a value that it had"

_EVENT = re.compile(rf"^Combining: (?P<node>.*)|^=== (?P<function>.*)|^{DAG_HEADER.pattern}", re.M)
# These only carry the operands of the nodes that matter.
_FILLERS = frozenset({"BUILD_VECTOR", "splat_vector", "bitcast", "TokenFactor"})


def with_rewrite_named(subject: Subject, outcome: Outcome, checker: Checker) -> Outcome:
    """The same outcome, with more to say if a combine made a value wrong. Its places stay."""
    violations, settings = outcome.verdict.violations, outcome.settings
    wrong = next((each for each in violations if each.oracle == NAME), None)
    if not wrong or wrong.rewrite or not wrong.stage.startswith("Optimized"):
        return outcome
    if not isinstance(settings, Settings):
        return outcome
    try:
        with checker.unhurried():
            bisection = _Bisection(
                print_subject(subject), outcome.trace, wrong, settings, checker.compiler
            )
            named = bisection.named()
    except DagfuzzError:  # the compiler has no such counter, which takes nothing from the finding
        return outcome
    violations = [named if each is wrong else each for each in violations]
    return replace(outcome, verdict=replace(outcome.verdict, violations=violations))


class _Bisection:
    def __init__(
        self, ir: str, trace: Trace, wrong: Violation, settings: Settings, compiler: Compiler
    ) -> None:
        self._ir, self._trace, self._wrong, self._compiler = ir, trace, wrong, compiler
        self._settings = replace(settings, whole_pipeline=False, stop_at="")
        self._block = wrong.block or 0
        self._after = cache(self._stopped_after)

    def named(self) -> Violation:
        visits = self._visits()
        numbers = list(visits)
        at = bisect_left(numbers, True, key=self._is_wrong_after)
        if at == len(numbers) or self._is_wrong_after(numbers[at] - 1):
            return self._wrong  # it is the legalizer, which the last combiner also calls
        number, visited = numbers[at], visits[numbers[at]]
        before, after = self._nodes(number - 1), self._nodes(number)
        gone = [node for node in before.values() if _is_new(node, after)]
        made = [node for node in after.values() if _is_new(node, before)]
        opcodes = sorted({node.opcode for node in made} - _FILLERS)
        lines = [
            f"{REWRITE}  the combiner's visit {number}, to {_shown(visited)}",
            *(f"  - {_shown(node)}" for node in gone[-MAX_SHOWN:]),
            *(f"  + {_shown(node)}" for node in made[-MAX_SHOWN:]),
            f"without:  -debug-counter=dagcombine={_first(number - 1)}",
        ]
        rewrite = f"{visited.opcode} into {', '.join(opcodes) or NOTHING_NEW}"
        message = f"{self._wrong.message} The combiner does it when it rewrites {rewrite}."
        return replace(
            self._wrong, message=message, rewrite=rewrite, proof=(*self._wrong.proof, *lines)
        )

    def _compile(self, option: str) -> tuple[str, list[Trace]]:
        """The counter runs on from one compile to the next, so each needs a process of its own."""
        settings = replace(self._settings, arguments=(*self._settings.arguments, option))
        self._compiler.restart()
        output = self._compiler.compile(self._ir, settings, Detail.FULL)
        return output.log, read_output(output, settings)

    def _visits(self) -> dict[int, Node]:
        """The node of each visit that leads up to the stage, by its number."""
        visits: dict[int, Node] = {}
        number, block, function = 0, -1, ""
        for event in _EVENT.finditer(self._compile("-debug-only=dagcombine")[0]):
            if event["node"]:
                visits |= {number: node} if (node := read_node(event["node"])) else {}
                number += 1
            elif event["function"]:
                block, function = -1, event["function"]
            else:
                block += event["stage"] == "Initial"
                here = function, block, event["stage"]
                if here == (self._trace.function, self._block, self._wrong.stage):
                    return visits
                visits = {}
        return {}

    def _stopped_after(self, number: int) -> Trace:
        """With the one block, as far as the stage."""
        traces = self._compile(f"-debug-counter=dagcombine={_first(number)}")[1]
        own = (each.blocks for each in traces if each.function == self._trace.function)
        blocks = next(own, [])[: self._block + 1]
        for at, block in enumerate(blocks):
            stages = [dag.stage for dag in block.dags]
            has_stage = at == self._block and self._wrong.stage in stages
            block.dags = block.dags[: stages.index(self._wrong.stage) + 1 if has_stage else 0]
        return replace(self._trace, blocks=blocks, is_suspect=True)

    def _is_wrong_after(self, number: int) -> bool:
        found = check_trace(self._after(number), [NAME]).violations
        return any(
            (each.stage, each.rule) == (self._wrong.stage, self._wrong.rule) for each in found
        )

    def _nodes(self, number: int) -> dict[str, Node]:
        dags = [dag for block in self._after(number).blocks for dag in block.dags]
        return graph_of(dags[-1]).live if dags else {}


def _first(number: int) -> str:
    """The visits up to this one. No visit has the largest number, so that range is empty."""
    return f"0-{number}" if number > 0 else "0" if number == 0 else str(2**31 - 1)


def _is_new(node: Node, others: dict[str, Node]) -> bool:
    """A user of what was replaced is the same node, with another operand."""
    other = others.get(node.name)
    return other is None or (other.opcode, other.detail) != (node.opcode, node.detail)


def _shown(node: Node) -> str:
    return print_node(node._replace(order=None))
