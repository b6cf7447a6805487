"""Runs the steps of a recipe, and gives each its operands and addresses.

A step writes its result to one of a few slots, and operands read slots. So deleting a step
renumbers nothing, and a few values are used again and again.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from dagfuzz.model.program import Access, Op, Value
from dagfuzz.model.types import I1, PTR, VOID, Type, shaped_like
from dagfuzz.strategies.addresses import Addresses
from dagfuzz.strategies.constants import constant
from dagfuzz.strategies.function import REGION_ALIGN, REGION_BYTES
from dagfuzz.strategies.recipe import NO_STEP, STEP_BYTES, dice
from dagfuzz.strategies.repertoire import Repertoire
from dagfuzz.strategies.theme import Theme

PREDICATES = ("eq", "ne", "ult", "slt", "ugt", "sgt", "eq", "ne", "ule", "sle", "uge", "sge")
# A trace grows with the square of a DAG, and bugs do not. Steps past this bulk are left out, so a
# program of wide types is short. A large program has this much for each block.
MAX_BULK = 60
_BULK_OF_A_BLOCK = 4
_BLOCK_FOR_EACH_LANE = ("masked", "predicated")  # on a target that has no such instruction
_MAX_DEPTH = 3
_LARGE_BODY = 3
_LIVE_OUT = 6  # results that may wait for a user in a later block
_HISTORY = 4
_HUB, _SPARE = -1, -2  # slots that no step writes
_ONCE_ONLY = ("phi", "va_arg")


class Builder(Addresses):
    def __init__(
        self, repertoire: Repertoire, theme: Theme, steps: Iterable[bytes], bulk: float = MAX_BULK
    ) -> None:
        super().__init__(repertoire, theme)
        self.unused: list[Value] = []
        self.history: deque[Op] = deque(maxlen=_HISTORY)  # what may be done a second time from here
        self.ending: Callable[[], Value] | None = None  # makes the value that is returned
        self._steps = iter(steps)
        self._slots: dict[tuple[Type, int], Value] = {}
        self._inputs: dict[tuple[str, int], Value] = {}
        self._last_operand: Value | None = None
        self._outputs = 0
        self._depth = 0
        self._room = bulk
        self._weighed = 0
        self.instructions = 0  # about as many as the finished steps have added
        self.loops = 0  # how many are around this step

    # Steps

    def run(self, count: int | None = None) -> None:
        """Runs the next steps. A construct calls this to put them inside itself."""
        if self._depth > _MAX_DEPTH or count == 0:
            return
        outer = self.roll, self._slot, self.feature, self.construct
        self._depth += 1
        theme = self.theme
        for step in islice(self._steps, count):
            menu = theme.menu if self._room >= 0 else theme.junctions
            if not menu:
                break
            if step == NO_STEP:
                continue
            step = step.ljust(STEP_BYTES, b"\0")
            construct, types = menu[step[0] % len(menu)]
            self.roll, self._slot = dice(step[2:]), step[1]
            self.feature, self.construct = construct.feature, construct.name
            self._last_operand = None
            if self._room < 0:
                self.store_unused(spare=_LIVE_OUT)
            type_ = types[(step[1] >> 2) % len(types)]
            if step[1] >= 128 and self.unused and self.accepts(self.unused[-1].type):
                type_ = self.unused[-1].type
            if result := construct.build(self, type_):
                self.keep(result)
            self._weigh()
            if construct.feature in _BLOCK_FOR_EACH_LANE:
                self._room -= _BULK_OF_A_BLOCK * type_.length
        self._depth -= 1
        if self._depth:  # at the end, the dice of the last step go on to place the results
            self.roll, self._slot, self.feature, self.construct = outer

    def run_body(self, count: int) -> None:
        """Runs the steps of a branch or a loop, which are more in a large program."""
        self.run(count * _LARGE_BODY if self.theme.junctions else count)

    def start(self, label: str) -> None:
        self._weigh()
        super().start(label)
        self._weighed = 0
        if self.theme.junctions:
            self._room = MAX_BULK

    def _weigh(self) -> None:
        """Counts what has been added to the block since the last time."""
        bulk, added, instructions = self.repertoire.bulk, 0, 0
        for op in self.ops[self._weighed :]:
            made, operands = bulk[op.result.type] if op.result else 1, op.operands
            if op.call:
                added += made + sum([bulk[type_] for type_, _ in operands])
            else:
                taken = bulk[operands[0].type] if operands else 1
                added += made if made > taken else taken
            instructions += 2 if op.access and op.access.offset else 1
        self._weighed = len(self.ops)
        self._room -= added
        self.instructions += instructions

    def end_with(self, ending: Callable[[], Value]) -> None:
        """Puts off the rest of this step until the others are done, unless a later one does too."""
        step = self.roll, self.feature, self.construct

        def resume() -> Value:
            self.roll, self.feature, self.construct = step
            return ending()

        self.ending = resume

    @contextmanager
    def scope(self) -> Iterator[None]:
        """For code that does not dominate what follows it."""
        outer = dict(self._slots), dict(self._buffers), self.history.copy(), self.unused
        self.unused = []
        yield
        self.store_unused()
        self._slots, self._buffers, self.history, self.unused = outer

    # Values

    def keep(self, value: Value, must_use: bool = True) -> None:
        """Offers a result to later steps."""
        if value.type == VOID:
            return
        self._slots[value.type, self._slot % self.theme.slots] = value
        if self.ops and self.ops[-1].result is value and self.ops[-1].opcode not in _ONCE_ONLY:
            self.history.append(self.ops[-1])
        if must_use and value.is_local:
            self.unused.append(value)

    def again(self, op: Op) -> Value:
        """Repeats an operation of the history, with the same operands."""
        assert op.result
        result = self.local(op.result.type)
        self.ops.append(op._replace(result=result))
        if self.is_data(op.result):
            self._data.add(result)
        return result

    def value(self, type_: Type) -> Value:
        """An operand, which may be a constant."""
        choice = self.roll()
        if choice < 192:
            return self.variable(type_)
        if choice >= 248 and self.uses("undef"):
            return Value(type_, "undef" if choice % 2 else "poison")
        return constant(type_, self.roll)

    def variable(self, type_: Type) -> Value:
        """An operand that is not a constant, and seldom the last one again: `x - x` folds away."""
        value = self._variable(type_)
        if value is self._last_operand and not self.one_in(8):
            value = self.input(type_, _SPARE)
        self._last_operand = value
        return value

    def _variable(self, type_: Type) -> Value:
        choice, source, theme = self.roll(), 255 - self.roll(), self.theme
        if source < theme.fan_out and type_ == theme.types[0]:
            return self._hub(type_)
        if choice < 160:
            for index in range(len(self.unused) - 1, -1, -1):
                if self.unused[index].type == type_:
                    return self.unused.pop(index)
        if source < theme.loads and self.accepts(type_, "load"):
            return self.load(type_)
        if type_ == PTR and choice % 4 == 3:
            return self.address()
        slot = choice % self.theme.slots
        if value := self._slots.get((type_, slot)):
            if value in self.unused:
                self.unused.remove(value)
            return value
        return self.input(type_, slot)

    def _hub(self, type_: Type) -> Value:
        if (type_, _HUB) not in self._slots:
            loaded = self.theme.loads and self.accepts(type_, "load")
            self._slots[type_, _HUB] = self.load(type_) if loaded else self.input(type_)
        return self._slots[type_, _HUB]

    def input(self, type_: Type, slot: int = 0) -> Value:
        """A value from outside: a parameter where there can be one more, or else a load."""
        if (type_, slot) not in self._inputs:
            if not self.has_room() or not self.accepts(type_, "parameter"):
                return (
                    self.load(type_) if self.accepts(type_, "load") else constant(type_, self.roll)
                )
            self._inputs[type_, slot] = self.add_parameter(type_)
        return self._inputs[type_, slot]

    def may_return(self) -> bool:
        """A function that returns through memory has no other result."""
        return not any(attributes.sret for _, attributes in self.parameters)

    def condition(self, shape: Type = I1) -> Value:
        """A truth value for each lane of `shape`: an earlier one, or a new comparison."""
        truth = shaped_like(shape, I1)
        for value in reversed(self.unused):
            if value.type == truth:
                self.unused.remove(value)
                return value
        if self.roll() % 2 and (earlier := self._slots.get((truth, 0))):
            return earlier
        if not self.accepts(shape, "icmp") or shape == truth:
            if shape.is_vector:
                other = self.counterpart(shape, lambda lane: lane.bits > 1, "icmp")
                if other is None:
                    return self.input(truth)
                shape = other
            else:
                shape = self.type_for("icmp")
                shape = self.word if shape.is_vector else shape
        operands = self.variable(shape), self.value(shape)
        result = self.emit("icmp", truth, *operands, modifier=self.pick(PREDICATES))
        self._slots[truth, 0] = result
        return result

    def store_unused(self, spare: int = 0) -> None:
        """Stores each result that nothing has used, so that LLVM must compute it."""
        while len(self.unused) > spare:
            value = self.unused.pop(0)
            if value.type == I1 and not self.accepts(I1, "store"):
                value = self.emit("zext", self.word, value)
            elif value.type.is_scalable and value.type.element == I1:
                wider = self.counterpart(value.type, lambda lane: lane.is_integer, "store")
                value = self.emit("zext", wider, value) if wider else value
            if not self.accepts(value.type, "store"):
                continue
            is_padded = self.defined and value.type.bits % 8  # a load would find undefined bits
            if 255 - self.roll() < self.theme.write_back and not is_padded:
                self.store(value)
            else:
                size = self.repertoire.size_of(value.type)
                align = min(1 << (size - 1).bit_length(), REGION_ALIGN)
                offset = (self._outputs // align + 1) * align
                offset = offset if offset + size <= REGION_BYTES else align
                self._outputs = offset + size - 1
                out = self.region(-1).pointer
                self.emit("store", VOID, value, out, access=Access(offset, align))
