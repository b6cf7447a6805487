"""Runs one block of IR on the input of a DAG's run, up to its return or its first call."""

from collections.abc import Container, Mapping
from functools import lru_cache

from dagfuzz.model.program import Op, Program
from dagfuzz.model.program import Value as Operand
from dagfuzz.model.trial import NAN
from dagfuzz.model.types import PTR, Type, integer
from dagfuzz.semantics import arithmetic
from dagfuzz.semantics.constants import constant
from dagfuzz.semantics.dag.lanes import Lane, Unknown, Value
from dagfuzz.semantics.dag.state.addresses import UNTAGGED
from dagfuzz.semantics.dag.state.inputs import ENTRY
from dagfuzz.semantics.dag.state.memory import Run, from_bytes, to_bytes
from dagfuzz.semantics.dag.types import OPAQUE, ValueType
from dagfuzz.semantics.floats import canonical
from dagfuzz.semantics.intrinsics import pure_intrinsic
from dagfuzz.semantics.layout import DataLayout
from dagfuzz.semantics.values import CannotRun, Concrete, Undefined, filled

_OPEN = Unknown("a value that IR leaves open")


def dag_type(type_: Type, pointer_bits: int, vscale: int) -> ValueType:
    element = integer(pointer_bits) if type_.element == PTR else type_.element
    if type_.is_aggregate or not element.bits or element == "ppc_fp128":
        return OPAQUE
    lanes = type_.length * (vscale if type_.is_scalable else 1) * type_.is_vector
    return ValueType(element, lanes, type_.is_scalable)


def _up_to_call(program: Program) -> list[Op]:
    ops = program.blocks[0].ops
    return list(ops[: next((n + 1 for n, op in enumerate(ops) if op.calls_function), len(ops))])


def can_run(program: Program, symbols: Container[str]) -> bool:
    """`symbols` are those of the DAG: a pass may have merged or folded away any other."""

    def is_modelled(op: Op) -> bool:
        if op.opcode == "getelementptr":  # any other size is the data layout's to say
            return len(op.operands) == 2 and op.element.bits in (8, 16, 32, 64)
        is_pure = op.traits.is_pure or bool(op.intrinsic and pure_intrinsic(op.intrinsic))
        return is_pure or op.opcode in ("load", "store", "fence", "ret") or op.calls_function

    ops = _up_to_call(program)
    named = [text for op in ops if not op.call for _, text in op.operands if text[0] == "@"]
    constants = {each.symbol for each in program.globals if "constant" in each.words}
    return (
        len(program.blocks) == 1
        and not any(each.attributes.byval or each.attributes.special for each in program.parameters)
        and all(map(is_modelled, ops))
        and all(name in symbols and name not in constants for name in named)
    )


@lru_cache(maxsize=64)
def _platform(pointer_bits: int, big_endian: bool, vscale: int) -> arithmetic.Platform:
    layout = DataLayout(pointer_bits, "big" if big_endian else "little", vscale=vscale)
    return arithmetic.Platform(layout)


class IrRun:
    """Raises Undefined or CannotRun. It reads only memory that the DAG's run was given."""

    def __init__(
        self, program: Program, arguments: Mapping[str, Value], run: Run, pointer_bits: int
    ) -> None:
        self.written: dict[int, Lane] = {}
        self.stores: list[range] = []
        self.loads: list[tuple[int, Value, int]] = []  # the address, the value and its width
        self.returned: tuple[ValueType, Value] | tuple[()] | None = None  # None at a call
        self._run, self._pointer_bits = run, pointer_bits
        self._platform = _platform(pointer_bits, run.dialect.big_endian, run.dialect.vscale)
        self._values: dict[str, Concrete] = {
            value.text: self._concrete(value.type, arguments[value.text])
            for value, _ in program.parameters
            if value.text in arguments
        }
        for op in _up_to_call(program):
            if not op.calls_function:
                result = self._execute(
                    op, list(map(self._value, op.operands[: -1 if op.call else None]))
                )
                if op.result:
                    self._values[op.result.text] = result

    def _type(self, type_: Type) -> ValueType:
        found = dag_type(type_, self._pointer_bits, self._run.dialect.vscale)
        if not found.bits:
            raise CannotRun(f"a value of type {type_}")
        return found

    def _concrete(self, type_: Type, value: Value) -> Concrete:
        if type(value) is tuple:
            return tuple(self._concrete(type_.element, lane) for lane in value)
        if type(value) is not int:
            return None
        return canonical(type_, value) if type_.is_float else value

    def _lanes(self, value: Concrete) -> Value:
        if type(value) is tuple:
            return tuple(map(self._lanes, value))
        return _OPEN if value in (None, NAN) else value

    def _value(self, operand: Operand) -> Concrete:
        text = operand.text
        if text[0] == "@":
            return self._run.addresses.of_symbol(text)
        if text[0] != "%":
            return constant(operand, self._platform.vscale)
        if text not in self._values:
            raise Undefined("the DAG has no use for a parameter")
        return self._values[text]

    def _execute(self, op: Op, values: list[Concrete]) -> Concrete:
        if op.opcode == "ret":
            is_plain = values and not op.operands[0].type.is_aggregate
            self.returned = (
                (self._type(op.operands[0].type), self._lanes(*values)) if is_plain else ()
            )
        elif op.opcode == "load":
            return self._load(op, values[0])
        elif op.opcode == "store":
            type_ = self._type(op.operands[0].type)
            self.stores.append(span := self._span(op, values[1], type_))
            data = to_bytes(self._run.dialect, type_, self._lanes(values[0]))
            self.written.update(zip(span, data, strict=True))
        elif op.call:
            intrinsic = pure_intrinsic(op.intrinsic)
            assert intrinsic
            result = intrinsic(self._platform, op, values)
            return (
                result if arithmetic.is_exact(op) else filled(op.type, None, self._platform.vscale)
            )
        elif op.opcode != "fence":
            return arithmetic.compute(self._platform, op, values)
        return None

    def _span(self, op: Op, pointer: Concrete, type_: ValueType) -> range:
        assert op.access
        if op.operands[-1].type != PTR:
            raise CannotRun("another address space")
        if pointer is None or (pointer + op.access.offset) % (op.access.align or 1):
            raise Undefined("an address is poison, or is not aligned")
        start = pointer + op.access.offset & (1 << self._pointer_bits) - 1 & UNTAGGED
        return range(start, start + (type_.size + 7) // 8)

    def _load(self, op: Op, pointer: Concrete) -> Concrete:
        type_, given = self._type(op.type), self._run.input.memory[ENTRY]
        span = self._span(op, pointer, type_)
        data = [self.written.get(at, given.get(at, _OPEN)) for at in span]
        value = from_bytes(self._run.dialect, type_, data)
        self.loads.append((span[0], value, type_.bits))
        if op.metadata:  # which may make it poison
            return filled(op.type, None, self._platform.vscale)
        return self._concrete(op.type, value)
