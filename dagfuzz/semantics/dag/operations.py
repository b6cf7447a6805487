"""The meaning of each generic node that has no effect, vector-predicated ones included."""

from functools import lru_cache, reduce

from dagfuzz.semantics.dag import conditions, floats, integers, vectors
from dagfuzz.semantics.dag.lanes import (
    POISON,
    Lane,
    Loose,
    Unknown,
    Value,
    choose,
    field,
    first_doubt,
    splat,
    widened,
)
from dagfuzz.semantics.dag.types import Kernel, NoMeaning, Shape, require

BUILDERS = integers.BUILDERS | floats.BUILDERS | conditions.BUILDERS | vectors.BUILDERS

_UNPREDICATED = {"ashr": "sra", "lshr": "srl", "fround_to_zero": "ftrunc", "froundtozero": "ftrunc"}
_LOOSE_LENGTH = Unknown("a vector length or mask with undefined bits")


@lru_cache(maxsize=1 << 13)
def kernel_of(shape: Shape) -> Kernel | None:
    """None if the node has no known meaning, or not with operands like these."""
    name = shape.opcode.removeprefix("strict_")  # in the default environment it is the plain one
    build = _predicated if name.startswith("vp_") else BUILDERS.get(name)
    if not build or not all(type_.bits for type_ in (*shape.results, *shape.operands)):
        return None
    try:
        return build(shape._replace(opcode=name))
    except (NoMeaning, LookupError, ValueError):  # a dump can hold any operands at all
        return None


def enabled_lanes(mask: Value, length: Lane) -> Value:
    """The mask of a `vp` node, cut off at its explicit vector length."""
    if type(length) is not int or length > len(mask):
        doubt = _LOOSE_LENGTH if type(length) is Loose else first_doubt([length]) or POISON
        return (doubt,) * len(mask)
    return (*mask[:length], *[0] * (len(mask) - length))


def _predicated(shape: Shape) -> Kernel:
    name = shape.opcode.removeprefix("vp_")
    if name in ("select", "merge"):
        return _predicated_select(name)
    if name.startswith("reduce_"):
        return _predicated_reduction(name.removeprefix("reduce_"), shape)
    plain = shape._replace(opcode=_UNPREDICATED.get(name, name), operands=shape.operands[:-2])
    if plain.opcode[1:] in ("div", "rem"):  # a lane that is off may divide by zero
        plain = plain._replace(dialect=shape.dialect._replace(tracks_undef=False))
    compute, off = kernel_of(plain), splat(shape.result, POISON)
    if not compute:
        raise NoMeaning
    return lambda *v: tuple(map(choose, enabled_lanes(*v[-2:]), compute(*v[:-2]), off))


def _predicated_select(name: str) -> Kernel:
    def select(mask: Value, a: Value, b: Value, length: Lane) -> Value:
        chosen, tail = map(choose, mask, a, b), b if name == "merge" else (POISON,) * len(b)
        return tuple(map(choose, enabled_lanes((1,) * len(b), length), chosen, tail))

    return select


def _predicated_reduction(name: str, shape: Shape) -> Kernel:
    require(name in vectors.REDUCTIONS)
    step, bits = vectors.reduction_step(name, shape, 1), shape.operands[1].bits

    def include(total: Lane, pair: tuple[Lane, Lane]) -> Lane:
        return choose(pair[0], step(total, pair[1]), total)

    def compute(start: Lane, vector: Value, mask: Value, length: Lane) -> Lane:
        first = start if shape.result.bits == bits else field(start, 0, bits)
        total = reduce(include, zip(enabled_lanes(mask, length), vector, strict=True), first)
        return widened(shape.dialect, total, bits, shape.result.bits)

    return compute
