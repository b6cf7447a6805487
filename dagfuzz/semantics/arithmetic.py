"""What the instructions without effects compute."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial, reduce
from itertools import repeat
from typing import NamedTuple

from dagfuzz.model.program import FAST_MATH, TRAITS, Op
from dagfuzz.model.types import Type, array
from dagfuzz.semantics.floats import Floats
from dagfuzz.semantics.layout import DataLayout, address_of
from dagfuzz.semantics.values import (
    CannotRun,
    Concrete,
    Pointer,
    Undefined,
    Unspecified,
    filled,
    ones,
    signed,
)


class Platform(NamedTuple):
    """All that the meaning of a program owes to its target."""

    layout: DataLayout
    floats: Floats = Floats()
    va_list_size: int = 32
    va_arg_types: tuple[str, ...] = ()  # those that the back end lowers as its convention says
    opaque_intrinsics: frozenset[str] = frozenset()  # the target's own, which act like callees

    @property
    def vscale(self) -> int:
        return self.layout.vscale

    def with_vscale(self, vscale: int) -> "Platform":
        return self._replace(layout=_scaled_layout(self.layout, vscale))


@lru_cache(maxsize=256)
def _scaled_layout(layout: DataLayout, vscale: int) -> DataLayout:
    """Sizes are cached by layout, so each is made once."""
    return layout if layout.vscale == vscale else replace(layout, vscale=vscale)


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


# On unbounded integers. The caller decides the operands' signs and wraps the result.
INTEGER: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "ashr": operator.rshift,
    "udiv": operator.floordiv,
    "urem": operator.mod,
    "sdiv": _quotient,
    "srem": lambda a, b: a - b * _quotient(a, b),
}
FLOAT = {
    "fadd": Floats.add,
    "fsub": Floats.subtract,
    "fmul": Floats.multiply,
    "fdiv": Floats.divide,
    "frem": Floats.remainder,
}


def lanewise(compute: Callable[..., Concrete], type_: Type, values: Sequence[Concrete]) -> Concrete:
    """Applies `compute` to each lane. A lane that may be anything gives one that may be."""
    if type_.is_vector:
        count = next((len(each) for each in values if type(each) is tuple), type_.length)
        spread = [each if type(each) is tuple else repeat(each, count) for each in values]
        return tuple(lanewise(compute, type_.element, lane) for lane in zip(*spread, strict=True))
    if None in values:
        return None
    try:
        return compute(*values)
    except Unspecified:
        return None


def is_exact(op: Op) -> bool:
    """Fast-math flags leave a result to the compiler."""
    return FAST_MATH.isdisjoint(op.modifier.split())


def compute(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    """The result of an operation that is pure."""
    if op.opcode == "addrspacecast":
        raise CannotRun(op.opcode)
    if op.modifier and not is_exact(op):
        return filled(op.type, None, platform.vscale)
    return _PURE.get(op.opcode, _move)(platform, op, op.type, values)


def integer(opcode: str, flags: str, bits: int, a: int, b: int) -> int | None:
    if TRAITS[opcode].shifts and b >= bits:
        return None
    x, y = a, b
    if opcode in ("sdiv", "srem", "ashr"):
        x, y = signed(a, bits), b if opcode == "ashr" else signed(b, bits)
    result = INTEGER[opcode](x, y)
    if flags and not _keeps_promises(opcode, flags, bits, a, b, result):
        return None
    return result & ones(bits)


def _keeps_promises(opcode: str, flags: str, bits: int, a: int, b: int, result: int) -> bool:
    if "nuw" in flags and result != result & ones(bits):
        return False
    if "nsw" in flags:
        exact = INTEGER[opcode](signed(a, bits), b if opcode == "shl" else signed(b, bits))
        return exact == signed(exact & ones(bits), bits)
    if "exact" in flags:
        return (result << b if TRAITS[opcode].shifts else result * b) & ones(bits) == a
    return "disjoint" not in flags or not a & b


def _integer(_: Platform, op: Op, type_: Type, values: Sequence[Concrete]) -> Concrete:
    bits = type_.element.bits
    if op.traits.divides:
        for a, b in zip(*values, strict=True) if type_.is_vector else (values,):
            if not b:
                raise Undefined("a divisor may be zero")
            if op.opcode[0] == "s" and b == ones(bits) and a in (None, 1 << bits - 1):
                raise Undefined("a signed division may overflow")
    return lanewise(partial(integer, op.opcode, op.modifier, bits), type_, values)


def _float(platform: Platform, op: Op, type_: Type, values: Sequence[Concrete]) -> Concrete:
    method = Floats.negate if op.opcode == "fneg" else FLOAT[op.opcode]
    return lanewise(partial(method, platform.floats, type_.element), type_, values)


def compare(predicate: str, bits: int, a: int, b: int) -> int:
    if predicate[0] == "s":
        a, b = signed(a, bits), signed(b, bits)
    return int(getattr(operator, predicate[-2:])(a, b))


def _icmp(platform: Platform, op: Op, type_: Type, values: Sequence[Concrete]) -> Concrete:
    *flags, predicate = op.modifier.split()
    bits = platform.layout.bits(op.operands[0].type.element)

    def on_lane(left: Concrete, right: Concrete) -> int | None:
        a, b = address_of(left), address_of(right)
        if a is None or b is None:
            return _compare_unplaced(predicate, left, right)
        a, b = a & ones(bits), b & ones(bits)
        if flags and (a ^ b) >> bits - 1:  # samesign
            return None
        return compare(predicate, bits, a, b)

    return lanewise(on_lane, type_, values)


def _compare_unplaced(predicate: str, a: Concrete, b: Concrete) -> int | None:
    """What is certain of pointers whose addresses are the compiler's to choose."""
    inside = [p for p in (a, b) if isinstance(p, Pointer) and 0 <= p.offset < p.allocation.size]
    if len(inside) == 2 and a.allocation is b.allocation:
        return int(getattr(operator, predicate[-2:])(a.offset, b.offset))
    alive = sum(pointer.allocation.alive for pointer in inside)
    if predicate in ("eq", "ne") and (alive == 2 or (inside and 0 in (a, b))):
        return int(predicate == "ne")
    return None


def _fcmp(platform: Platform, op: Op, type_: Type, values: Sequence[Concrete]) -> Concrete:
    holds = partial(platform.floats.compare, op.operands[0].type.element, op.modifier)
    return lanewise(lambda a, b: int(holds(a, b)), type_, values)


def _cast(platform: Platform, op: Op, type_: Type, values: Sequence[Concrete]) -> Concrete:
    layout, source = platform.layout, op.operands[0].type
    if op.opcode == "bitcast" and source != type_:
        return layout.unpack(type_, *layout.pack(source, values[0]))
    return lanewise(partial(_convert, platform, op, source.element, type_.element), type_, values)


def _convert(platform: Platform, op: Op, source: Type, target: Type, a: Concrete) -> Concrete:
    floats, bits, width = platform.floats, source.bits, platform.layout.bits(target)
    if "nneg" in op.modifier and signed(a, bits) < 0:
        return None
    match op.opcode:
        case "trunc":
            kept = a & ones(width)
            lost_unsigned = "nuw" in op.modifier and kept != a
            lost_signed = "nsw" in op.modifier and signed(kept, width) != signed(a, bits)
            return None if lost_unsigned or lost_signed else kept
        case "sext":
            return signed(a, bits) & ones(width)
        case "ptrtoint" | "inttoptr":
            address = address_of(a)
            return address and address & ones(min(width, platform.layout.pointer_bits))
        case "fptrunc" | "fpext":
            return floats.convert(source, target, a)
        case "uitofp" | "sitofp":
            return floats.from_integer(target, signed(a, bits) if op.opcode == "sitofp" else a)
        case "fptoui" | "fptosi":
            real = floats.real(source, a)
            low, high = integer_range(width, op.opcode == "fptosi")
            return math.trunc(real) & ones(width) if low - 1 < real < high + 1 else None
    return a


def integer_range(bits: int, is_signed: bool) -> tuple[int, int]:
    return (-1 << bits - 1, ones(bits - 1)) if is_signed else (0, ones(bits))


def _move(platform: Platform, op: Op, type_: Type, values: Sequence[Concrete]) -> Concrete:
    """The operations that only pick or move values, lanes and members."""
    match op.opcode, values:
        case "select", [tuple() as conditions, a, b]:
            lanes = zip(conditions, a, b, strict=True)
            return tuple(None if c is None else x if c else y for c, x, y in lanes)
        case "select", [condition, a, b]:
            return (
                filled(type_, None, platform.vscale) if condition is None else a if condition else b
            )
        case "extractelement", [vector, index]:
            return vector[index] if index is not None and index < len(vector) else None
        case "insertelement", [vector, lane, index]:
            is_inside = index is not None and index < len(vector)
            return (
                _replaced(vector, (index,), lane)
                if is_inside
                else filled(type_, None, platform.vscale)
            )
        case "shufflevector", [a, b, mask]:
            both = a + b
            return tuple(None if index is None else both[index] for index in mask)
        case "extractvalue", [whole]:
            return reduce(operator.getitem, op.indices, whole)
        case "insertvalue", [whole, part]:
            return _replaced(whole, op.indices, part)
    return values[0]  # `freeze`


def _replaced(whole: Concrete, path: Sequence[int], part: Concrete) -> Concrete:
    if not path:
        return part
    return (*whole[: path[0]], _replaced(whole[path[0]], path[1:], part), *whole[path[0] + 1 :])


def _element_pointer(
    platform: Platform, op: Op, type_: Type, values: Sequence[Concrete]
) -> Concrete:
    layout = platform.layout

    def step(base: Concrete, *indices: int) -> Concrete:
        distance = element_offset(layout, op, indices)
        if not isinstance(base, Pointer):
            return None if op.modifier else base + distance & ones(layout.pointer_bits)
        offset = signed(base.offset + distance & ones(layout.pointer_bits), layout.pointer_bits)
        inside = 0 <= base.offset + distance <= base.allocation.size
        if op.modifier and (not inside or ("nuw" in op.modifier and distance < 0)):
            return None
        return Pointer(base.allocation, offset)

    return lanewise(step, type_, values)


def element_offset(layout: DataLayout, op: Op, indices: Sequence[int]) -> int:
    """The bytes that a `getelementptr` adds, for unsigned indices."""
    distance, inside = 0, array(0, op.element)
    for operand, index in zip(op.operands[1:], indices, strict=True):
        if inside.is_structure:
            offset, inside = list(layout.offsets(inside))[index]
        else:
            inside = inside.element
            offset = signed(index, operand.type.element.bits) * layout.size(inside)
        distance += offset
    return distance


_PURE: dict[str, Callable[[Platform, Op, Type, Sequence[Concrete]], Concrete]] = {
    **dict.fromkeys(INTEGER, _integer),
    **{opcode: _cast for opcode, traits in TRAITS.items() if traits.form == "cast"},
    **dict.fromkeys((*FLOAT, "fneg"), _float),
    "icmp": _icmp,
    "fcmp": _fcmp,
    "getelementptr": _element_pointer,
}
