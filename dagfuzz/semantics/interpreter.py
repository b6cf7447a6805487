"""The one statement of what a program means.

It refuses an input on which the program has undefined behaviour or does not end, so whatever it
does say is owed by every correct compiler.
"""

from collections.abc import Iterable
from itertools import islice

from dagfuzz.model.program import TRAITS, Block, InlineAsm, Op, Program, Value
from dagfuzz.model.trial import Run
from dagfuzz.model.types import VOID
from dagfuzz.semantics import arithmetic, effects
from dagfuzz.semantics.intrinsics import pure_intrinsic
from dagfuzz.semantics.scenario import InitialState, Scenario
from dagfuzz.semantics.signatures import agrees
from dagfuzz.semantics.state import Meaning, RunState, Values
from dagfuzz.semantics.steering import Comparison, Steering
from dagfuzz.semantics.values import CannotRun, Concrete, Pointer, Undefined, filled

MAX_STEPS = 20_000  # a run that takes more is taken not to end
MAX_DEPTH = 100  # of calls
STEPS = 1000  # once a program has taken this many, it gets no more inputs
_SPARE = 6  # times as many may go to inputs on which it is undefined
_STEERED = 6  # tries for each STEPS that a program is allowed

_PURE = {opcode for opcode, traits in TRAITS.items() if traits.is_pure}
_COMPARES = {opcode for opcode, traits in TRAITS.items() if traits.compares}
_CONTROL = {o for o, t in TRAITS.items() if t.leads_block or (t.terminator and not t.is_call)}


class NeverDefined(CannotRun):
    """No input that was tried gives the program a meaning."""


def expectations(
    scenario: Scenario, starts: Iterable[InitialState], steps: int = STEPS
) -> list[tuple[InitialState, Run]]:
    """The inputs on which a program is defined, each with its run. There is at least one.

    After `starts` come inputs that take a comparison to a side that those have missed.
    """
    found: list[tuple[InitialState, Run]] = []
    refusals: list[Undefined] = []
    steering = Steering(scenario)

    left, spare = steps, _SPARE * steps
    steered = islice(steering.starts(), steps // STEPS * _STEERED)

    def attempt(start: InitialState, must_be_new: bool) -> None:
        nonlocal left, spare
        # Once a random count has run on too long, others get less time to do the same.
        interpreter = Interpreter(scenario, start, steps if refusals else MAX_STEPS)
        try:
            run = interpreter.run()
        except Undefined as undefined:
            refusals.append(undefined)
            spare -= min(interpreter.steps, steps)
        else:
            left -= interpreter.steps
            if steering.note(start, run, interpreter.comparisons) or not must_be_new:
                found.append((start, run))

    for inputs in (starts, steered):
        for start in inputs:
            attempt(start, must_be_new=inputs is steered)
            if left < 0 or spare < 0:
                break
        left = steps // 4
    if not found:
        raise NeverDefined(f"a function that is undefined on every input tried: {refusals[0]}")
    return found


def _meaning(op: Op) -> Meaning | None:
    if op.intrinsic and (pure := pure_intrinsic(op.intrinsic)):
        return lambda state, op, values: pure(state.platform, op, values[:-1])
    return effects.meaning(op)


class Interpreter:
    def __init__(self, scenario: Scenario, start: InitialState, limit: int = MAX_STEPS) -> None:
        self.limit = limit
        self.scenario, self.platform = scenario, scenario.platform
        self.state = RunState(scenario, start)
        self.steps = self.depth = 0
        self.values: dict[str, Concrete] = {}
        self.comparisons: list[Comparison] = []

    def run(self) -> Run:
        """Raises Undefined for this input, or CannotRun for what is not modelled."""
        program, state = self.scenario.program, self.state
        value = self.run_function(program, state.arguments)
        type_ = program.return_type
        result = None if type_ == VOID else self.platform.layout.datum(type_, value)
        return Run(result, state.shared(), tuple(state.log), read=tuple(state.memory.read))

    def run_function(self, function: Program, arguments: Values) -> Concrete:
        names = [value.text for value, _ in function.parameters]
        self.values = dict(zip(names, arguments, strict=False))
        blocks = {block.label: block for block in function.blocks}
        previous, block = "", function.blocks[0]
        while self.steps <= self.limit:
            self.steps += len(block.ops)
            self.run_block(block, previous)
            last = block.ops[-1]
            if last.opcode == "ret":
                return self.value(last.operands[0]) if last.operands else None
            previous, block = block.label, blocks[self.successor(last)]
        raise Undefined(f"it has not returned after {self.limit} operations")

    def call(self, function: Program, op: Op, arguments: Values) -> Concrete:
        if not agrees(op, function):
            raise Undefined("what is called is no function of that type")
        if self.depth == MAX_DEPTH:
            raise Undefined(f"it has not returned from {MAX_DEPTH} nested calls")
        outer = self.values, self.depth
        self.depth += 1
        with self.state.frame(function, arguments) as parameters:
            result = self.run_function(function, parameters)
        self.values, self.depth = outer
        return result if arithmetic.is_exact(op) else filled(op.type, None, self.platform.vscale)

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

    def note_comparison(self, op: Op, values: Values, result: Concrete) -> None:
        lanes = zip(result, *values, strict=True) if op.type.is_vector else [(result, *values)]
        if bits := op.operands[0].type.element.bits:
            made = (Comparison(id(op), holds, op.modifier, bits, a, b) for holds, a, b in lanes)
            self.comparisons += [each for each in made if each.holds is not None]

    def execute(self, op: Op, values: list[Concrete]) -> Concrete:
        if op.opcode in _PURE:
            result = arithmetic.compute(self.platform, op, values)
            if op.opcode in _COMPARES:
                self.note_comparison(op, values, result)
            return result
        if op.call and isinstance(target := values[-1], Pointer) and not target.offset:
            function = self.scenario.callees.defined.get(target.allocation.name)
            if function:
                return self.call(function, op, values[:-1])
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
        return None if isinstance(text, InlineAsm) else self.scenario.constant(operand)
