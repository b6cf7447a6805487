"""The one statement of what a program means.

It refuses an input on which the program has undefined behaviour or does not end, so whatever it
does say is owed by every correct compiler.
"""

from collections.abc import Iterable

from dagfuzz.model.program import TRAITS, Block, InlineAsm, Op, Value
from dagfuzz.model.trial import Run
from dagfuzz.semantics import arithmetic, effects
from dagfuzz.semantics.constants import constant
from dagfuzz.semantics.intrinsics import pure_intrinsic
from dagfuzz.semantics.scenario import InitialState, Scenario
from dagfuzz.semantics.state import Meaning, RunState
from dagfuzz.semantics.values import Allocation, CannotRun, Concrete, Pointer, Undefined, filled

MAX_STEPS = 20_000  # a run that takes more is taken not to end
STEPS = 1000  # once a program has taken this many, it gets no more inputs

_PURE = {opcode for opcode, traits in TRAITS.items() if traits.is_pure}
_CONTROL = {o for o, t in TRAITS.items() if t.leads_block or (t.terminator and not t.is_call)}


class NeverDefined(CannotRun):
    """No input that was tried gives the program a meaning."""


def expectations(
    scenario: Scenario, starts: Iterable[InitialState], steps: int = STEPS
) -> list[tuple[InitialState, Run]]:
    """The inputs on which a program is defined, each with its run. There is at least one."""
    found, refusals = [], []
    for start in starts:
        interpreter = Interpreter(scenario, start)
        try:
            found.append((start, interpreter.run()))
        except Undefined as undefined:
            refusals.append(undefined)
        if (steps := steps - interpreter.steps) < 0:
            break
    if not found:
        raise NeverDefined(f"a function that is undefined on every input tried: {refusals[0]}")
    return found


def _meaning(op: Op) -> Meaning | None:
    if op.intrinsic and (pure := pure_intrinsic(op.intrinsic)):
        return lambda state, op, values: pure(state.platform, op, values[:-1])
    return effects.meaning(op)


class Interpreter:
    def __init__(self, scenario: Scenario, start: InitialState) -> None:
        self.scenario, self.platform = scenario, scenario.platform
        self.state = RunState(scenario, start)
        self.steps = 0
        names = [value.text for value, _ in scenario.program.parameters]
        self.values: dict[str, Concrete] = dict(zip(names, self.state.arguments, strict=False))

    def run(self) -> Run:
        """Raises Undefined for this input, or CannotRun for what is not modelled."""
        blocks = {block.label: block for block in self.scenario.program.blocks}
        previous, block = "", self.scenario.program.blocks[0]
        while self.steps <= MAX_STEPS:
            self.steps += len(block.ops)
            self.run_block(block, previous)
            last = block.ops[-1]
            if last.opcode == "ret":
                results = [self.platform.layout.datum(v.type, self.value(v)) for v in last.operands]
                result, log = next(iter(results), None), tuple(self.state.log)
                return Run(result, self.state.shared(), log, read=tuple(self.state.memory.read))
            previous, block = block.label, blocks[self.successor(last)]
        raise Undefined(f"it has not returned after {MAX_STEPS} operations")

    def run_block(self, block: Block, previous: str) -> None:
        # All phis read before any is written, since one may be another's operand.
        self.values |= {
            op.result.text: self.value(op.operands[op.labels.index(previous)])
            for op in block.ops
            if op.opcode == "phi" and op.result
        }
        for op in block.ops:
            if op.opcode not in _CONTROL:
                result = self.execute(op, [self.value(operand) for operand in op.operands])
                if op.result:
                    self.values[op.result.text] = result

    def execute(self, op: Op, values: list[Concrete]) -> Concrete:
        if op.opcode in _PURE:
            return arithmetic.compute(self.platform, op, values)
        callee = op.callee
        if callee in self.platform.opaque_intrinsics:
            return self.state.call(callee, op, values[:-1])
        if meaning := _meaning(op):
            if op.call and op.result and not arithmetic.is_exact(op):
                meaning(self.state, op, values)
                return filled(op.result.type, None, self.platform.vscale)
            return meaning(self.state, op, values)
        raise CannotRun("inline assembly" if op.asm else callee or op.opcode)

    def successor(self, op: Op) -> str:
        if op.opcode in ("unreachable", "resume"):
            raise Undefined(f"it reaches `{op.opcode}`")
        if op.call or not op.operands:  # no made-up callee unwinds
            return op.labels[0]
        subject, *cases = map(self.value, op.operands)
        if subject is None:
            raise Undefined("a branch depends on a value that may be anything")
        if op.opcode == "br":
            return op.labels[not subject]
        return op.labels[cases.index(subject) + 1 if subject in cases else 0]

    def value(self, operand: Value) -> Concrete:
        text = operand.text
        if text[0] == "%":
            return self.values[text]
        if text[0] == "@":
            symbols = self.scenario.symbols
            return Pointer(
                symbols.get(text) or symbols.setdefault(text, Allocation(text, 1, 1, None))
            )
        return None if isinstance(text, InlineAsm) else constant(operand, self.platform.vscale)
