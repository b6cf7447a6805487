"""The `llvm.vp` intrinsics: each takes a mask and an explicit vector length (EVL).

A lane that is masked off or past the EVL is poison. So a result that has to be defined goes
through a `vp.merge` under the same mask and EVL, as a vectorizer's would.
"""

from collections.abc import Callable

from dagfuzz.model.profile import Profile
from dagfuzz.model.program import NO_ATTRIBUTES, Value, attributes
from dagfuzz.model.types import I1, I8, I32, METADATA, VOID, Type, shaped_like
from dagfuzz.strategies.builder import PREDICATES, Builder
from dagfuzz.strategies.constants import number
from dagfuzz.strategies.construct import TypeFilter, Variant, constructs
from dagfuzz.strategies.features.calls.intrinsic import intrinsic
from dagfuzz.strategies.features.values.arithmetic import shift_amount
from dagfuzz.strategies.features.values.scalable import data_vectors, lane_count, number_vectors


def _has_vector_length(profile: Profile) -> bool:
    return any(each.vector_predication and not each.where for each in profile.scalable_vectors)


def _vp(names: str, kind: TypeFilter, weight: int = 1) -> Callable[[Variant], Variant]:
    feature, needs = "vector-predication", _has_vector_length
    return constructs(names, feature, kind, prefix="vp.", weight=weight, needs=needs, scalable=True)


def _float_vectors(type_: Type) -> bool:
    return type_.is_vector and type_.element in ("float", "double")


def _active(b: Builder, type_: Type) -> tuple[Value, Value]:
    """A mask, and an EVL that is at most the number of lanes."""
    mask = b.condition(type_) if b.roll() % 2 else number(shaped_like(type_, I1), 1)
    match b.roll() % 4:
        case 0:
            return mask, number(I32, (1 + b.roll()) % (type_.length + 1))
        case 1:
            return mask, lane_count(b, type_, I32)
    wanted = b.emit("and", I32, b.variable(I32), number(I32, 4 * type_.length - 1))
    return mask, intrinsic(b, "umin", I32, wanted, lane_count(b, type_, I32), overloads=[I32])


def _lane_wise(b: Builder, name: str, type_: Type, *operands: Value, types: list[Type]) -> Value:
    mask, length = _active(b, type_)
    result = intrinsic(b, f"vp.{name}", type_, *operands, mask, length, overloads=types)
    if not b.defined and b.one_in(3):
        return result
    return intrinsic(b, "vp.merge", type_, mask, result, b.value(type_), length, overloads=[type_])


@_vp("add sub mul and or xor smin smax umin umax sadd.sat usub.sat", number_vectors)
@_vp("fadd fsub fmul fdiv", _float_vectors)
def binary(name: str, b: Builder, type_: Type) -> Value:
    return _lane_wise(b, name, type_, b.variable(type_), b.value(type_), types=[type_])


@_vp("shl lshr ashr", number_vectors)
def shift(name: str, b: Builder, type_: Type) -> Value:
    return _lane_wise(b, name, type_, b.variable(type_), shift_amount(b, type_), types=[type_])


@_vp("udiv urem", number_vectors)
def divide(name: str, b: Builder, type_: Type) -> Value:
    divisor = b.emit("or", type_, b.variable(type_), number(type_, 1))
    return _lane_wise(b, name, type_, b.variable(type_), divisor, types=[type_])


@_vp("ctpop", number_vectors)
@_vp("fneg fabs", _float_vectors)
def unary(name: str, b: Builder, type_: Type) -> Value:
    return _lane_wise(b, name, type_, b.variable(type_), types=[type_])


@_vp("zext sext trunc", number_vectors)
def resize(name: str, b: Builder, type_: Type) -> Value | None:
    if not (other := b.counterpart(type_, lambda lane: lane != type_.element)):
        return None
    source, target = sorted((type_, other), key=lambda t: t.element.bits, reverse=name == "trunc")
    return _lane_wise(b, name, target, b.variable(source), types=[target, source])


@_vp("icmp", number_vectors, weight=2)
def compare(name: str, b: Builder, type_: Type) -> Value:
    predicate = Value(METADATA, f'!"{b.pick(PREDICATES)}"')
    operands = b.variable(type_), b.value(type_), predicate
    return _lane_wise(b, name, shaped_like(type_, I1), *operands, types=[type_])


@_vp("merge", data_vectors, weight=2)
def merge(name: str, b: Builder, type_: Type) -> Value:
    mask, length = _active(b, type_)
    name = name if b.defined else b.pick((name, "select"))
    operands = mask, b.variable(type_), b.value(type_), length
    return intrinsic(b, f"vp.{name}", type_, *operands, overloads=[type_])


@_vp("reduce.add reduce.and reduce.or reduce.xor reduce.smax reduce.umin", number_vectors)
def reduce(name: str, b: Builder, type_: Type) -> Value:
    operands = b.value(type_.element), b.variable(type_), *_active(b, type_)
    return intrinsic(b, f"vp.{name}", type_.element, *operands, overloads=[type_])


@_vp("load store", data_vectors, weight=4)
def access(name: str, b: Builder, type_: Type) -> Value:
    base, cell = b.cell(type_)
    address = b.emit("getelementptr", base.type, base, number(I32, cell.offset), element=I8)
    stored = [b.value(type_)] if name == "store" else []
    mask, length = _active(b, type_)
    aligned = attributes(align=min(cell.align, type_.element.bits // 8))
    words = *[NO_ATTRIBUTES] * len(stored), aligned, *[NO_ATTRIBUTES] * 2
    result = intrinsic(
        b,
        f"vp.{name}",
        VOID if stored else type_,
        *(*stored, address, mask, length),
        overloads=[type_, address.type],
        attributes=words,
    )
    if stored:
        return result
    return intrinsic(b, "vp.merge", type_, mask, result, b.value(type_), length, overloads=[type_])
