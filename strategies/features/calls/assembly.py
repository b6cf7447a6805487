"""Inline asm. The text is empty, since it is the constraints that selection has to honour."""

from dagfuzz.model.program import NO_ATTRIBUTES, Attributes, Call, Value, attributes, inline_asm
from dagfuzz.model.types import I8, PTR, VOID, Type, structure
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number
from dagfuzz.strategies.construct import construct
from dagfuzz.strategies.features.calls.intrinsic import unpack


class _Statement:
    def __init__(self, b: Builder) -> None:
        self.b = b
        self.outputs: list[str] = []
        self.results: list[Type] = []
        self.inputs: list[str] = []
        self.arguments: list[tuple[Value, Attributes]] = []
        self.registers: set[str] = set()  # a named register can be asked for only once

    def register(self) -> tuple[str, Type] | None:
        b = self.b
        code, types = b.pick(b.profile.constraints)
        usable = [type_ for type_ in types if b.repertoire.has(type_)]
        if code in self.registers or not usable:
            return None
        if code.startswith("{"):
            self.registers.add(code)
        return code, b.pick([type_ for type_ in usable if type_ in b.theme.types] or usable)

    def add_registers(self) -> None:
        b = self.b
        if not b.profile.constraints:
            return
        for _ in range(b.pick((1, 0, 1, 2))):
            if chosen := self.register():
                code, type_ = chosen
                tied = b.one_in(3)
                if tied:
                    self.add_input(str(len(self.outputs)), b.value(type_))
                self.outputs.append(f"={'&' * (not tied and b.one_in(4))}{code}")
                self.results.append(type_)
        for _ in range(b.pick((1, 0, 1, 2))):
            if chosen := self.register():
                self.add_input(chosen[0], b.value(chosen[1]))

    def add_input(self, code: str, value: Value, words: Attributes = NO_ATTRIBUTES) -> None:
        self.inputs.append(code)
        self.arguments.append((value, words))

    def emit(self, labels: tuple[str, ...] = ()) -> Value:
        b, results = self.b, self.results
        clobbers = ["~{memory}"] * b.one_in(2)
        if any(output.startswith("={@cc") for output in self.outputs):
            clobbers += [f"~{{{flags}}}" for flags in b.profile.clobbers[:1]]
        elif b.profile.clobbers and not self.registers and b.one_in(2):
            clobbers.append(f"~{{{b.pick(b.profile.clobbers)}}}")
        codes = [*self.outputs, *self.inputs, *["!i"] * bool(labels), *clobbers]
        volatile = not results or labels or b.roll() % 4 < 3
        text = inline_asm(["sideeffect"] * bool(volatile), "", codes)
        result = structure(*results) if len(results) > 1 else results[0] if results else VOID
        call = Call(tuple(a for _, a in self.arguments), attributes=b.theme.call_attributes)
        operands = *(value for value, _ in self.arguments), Value(PTR, text)
        return b.emit("callbr" if labels else "call", result, *operands, call=call, labels=labels)

    def finish(self) -> None:
        _offer(self.b, self.emit())


def _offer(b: Builder, result: Value) -> None:
    if result.type.is_aggregate:
        unpack(b, result)
    else:
        b.keep(result)


@construct("asm-barrier", "inline-asm")
def barrier(b: Builder, _: Type) -> None:
    _Statement(b).finish()


@construct("asm-register", "inline-asm", weight=3, defined=False, needs=lambda p: p.constraints)
def registers(b: Builder, _: Type) -> None:
    statement = _Statement(b)
    statement.add_registers()
    if b.one_in(4):
        statement.add_input("i", number(b.word, b.roll() % 16))
    statement.finish()


@construct("asm-memory", "inline-asm", weight=2, defined=False)
def memory(b: Builder, _: Type) -> None:
    statement, address = _Statement(b), b.address()
    if b.one_in(2):
        offset = number(b.word, b.theme.offset)
        address = b.emit("getelementptr", address.type, address, offset, element=I8)
    cell = address, attributes(f"elementtype({b.word})")
    if b.one_in(2):
        statement.outputs.append("=*m")
        statement.arguments.append(cell)
    if not statement.outputs or b.one_in(2):
        statement.add_input("*m", *cell)
    statement.add_registers()
    statement.finish()


@construct("asm-flags", "inline-asm", weight=2, defined=False, needs=lambda p: p.flag_outputs)
def flags(b: Builder, _: Type) -> None:
    statement = _Statement(b)
    for _index in range(b.pick((1, 1, 2))):
        statement.outputs.append(f"={b.pick(b.profile.flag_outputs)}")
        statement.results.append(b.c_int)
    statement.add_registers()
    statement.finish()


@construct("asm-goto", "inline-asm", defined=False, needs=lambda p: p.constraints)
def goto(b: Builder, _: Type) -> None:
    statement = _Statement(b)
    statement.add_registers()
    fell, taken, join = b.new_label(), b.new_label(), b.new_label()
    result = statement.emit((fell, taken))
    for label, steps in ((fell, 0), (taken, 1)):
        b.start(label)
        with b.scope():
            _offer(b, result)
            b.run(steps)
        b.jump(join)
    b.start(join)
