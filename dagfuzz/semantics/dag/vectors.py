"""The generic nodes that build, take apart and rearrange vectors.

A scalar operand may be wider than the lane that it goes into, and a scalar result wider than the
lane that it came from.
"""

from functools import partial, reduce
from itertools import chain

from dagfuzz.semantics.dag import floats, integers
from dagfuzz.semantics.dag.lanes import (
    Lane,
    Loose,
    Unknown,
    Value,
    field,
    first_doubt,
    joined,
    may_be_poison,
    on_bits,
    regrouped,
    undefined,
    widened,
)
from dagfuzz.semantics.dag.types import Builder, Kernel, Shape, require
from dagfuzz.semantics.values import signed

_FLOAT_STEPS = {"fmax": "fmaxnum", "fmin": "fminnum"}
REDUCTIONS = (
    *("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"),
    *("fmax", "fmin", "fmaximum", "fminimum", "seq_fadd", "seq_fmul"),
)


def _into_lane(shape: Shape, operand: int = 0) -> Kernel:
    source, bits = shape.operands[operand], shape.result.bits
    require(shape.result.lanes and not source.lanes and source.bits >= bits)
    return (lambda lane: lane) if source.bits == bits else partial(field, shift=0, bits=bits)


def _bitcast(shape: Shape) -> Kernel:
    (source,), target = shape.operands, shape.result
    require(source.size == target.size)

    def cast(value: Value) -> Value:
        lanes = value if source.lanes else (value,)
        lanes = regrouped(shape.dialect, lanes, source.bits, target.bits)
        return tuple(lanes) if target.lanes else lanes[0]

    return cast


def _build(shape: Shape) -> Kernel:
    require(len(shape.operands) == shape.result.lanes)
    narrow = _into_lane(shape)
    return lambda *lanes: tuple(map(narrow, lanes))


def _splat(shape: Shape) -> Kernel:
    narrow = _into_lane(shape)
    return lambda lane: (narrow(lane),) * shape.result.lanes


def _splat_parts(shape: Shape) -> Kernel:
    bits, count = shape.operands[0].bits, shape.result.lanes
    return lambda *parts: (joined(shape.dialect, parts, bits),) * count


def _scalar_to_vector(shape: Shape) -> Kernel:
    narrow, rest = _into_lane(shape), undefined(shape.dialect, shape.result, is_poison=True)[1:]
    return lambda lane: (narrow(lane), *rest)


def _extract_lane(shape: Shape) -> Kernel:
    source, bits = shape.operands[0], shape.result.bits
    require(source.lanes and not shape.result.lanes)
    outside = undefined(shape.dialect, shape.result, is_poison=True)

    def extract(vector: Value, index: Lane) -> Lane:
        if type(index) is int:
            inside = index < len(vector)
            return widened(shape.dialect, vector[index], source.bits, bits) if inside else outside
        return first_doubt([index]) or may_be_poison(extract(vector, index.bits))

    return extract


def _insert_lane(shape: Shape) -> Kernel:
    require(shape.operands[0] == shape.result)
    narrow, outside = _into_lane(shape, 1), undefined(shape.dialect, shape.result, is_poison=True)

    def insert(vector: Value, lane: Lane, index: Lane) -> Value:
        if type(index) is int:
            inside = index < len(vector)
            return (*vector[:index], narrow(lane), *vector[index + 1 :]) if inside else outside
        if type(index) is Loose:
            return tuple(map(may_be_poison, insert(vector, lane, index.bits)))
        return (first_doubt([index]),) * len(vector)

    return insert


def _concatenate(shape: Shape) -> Kernel:
    require(sum(operand.lanes for operand in shape.operands) == shape.result.lanes)
    return lambda *parts: tuple(chain.from_iterable(parts))


def _extract_subvector(shape: Shape) -> Kernel:
    """The index counts in `vscale` lanes only if the subvector is scalable."""
    count, scale = shape.result.lanes, shape.dialect.vscale if shape.result.is_scalable else 1
    outside = undefined(shape.dialect, shape.result, is_poison=True)

    def extract(vector: Value, index: int) -> Value:
        part = vector[index * scale : index * scale + count]
        return part if len(part) == count else outside

    return extract


def _insert_subvector(shape: Shape) -> Kernel:
    scale = shape.dialect.vscale if shape.operands[1].is_scalable else 1
    outside = undefined(shape.dialect, shape.result, is_poison=True)

    def insert(vector: Value, part: Value, index: int) -> Value:
        start, end = index * scale, index * scale + len(part)
        return (*vector[:start], *part, *vector[end:]) if end <= len(vector) else outside

    return insert


def _shuffle(shape: Shape) -> Kernel:
    """In a meaning of a target's node, the operands may have more or fewer lanes than the mask."""
    mask = shape.detail.rpartition("<")[2].rstrip(">").split(",")
    total = sum(operand.lanes for operand in shape.operands)
    picks = [total + at if each == "u" else int(each) for at, each in enumerate(mask)]
    require(len(picks) == shape.result.lanes)
    unset = undefined(shape.dialect, shape.result, is_poison=True)
    return lambda a, b: tuple(map((*a, *b, *unset).__getitem__, picks))


def _splice(shape: Shape) -> Kernel:
    count, bits = shape.result.lanes, shape.operands[2].bits
    outside = undefined(shape.dialect, shape.result, is_poison=True)

    def splice(a: Value, b: Value, offset: int) -> Value:
        start = signed(offset, bits)
        return (*a, *b)[start % count :][:count] if -count <= start < count else outside

    return splice


def _steps(shape: Shape) -> Kernel:
    full = (1 << shape.result.bits) - 1
    return lambda step: tuple(step * index & full for index in range(shape.result.lanes))


def _interleave(shape: Shape) -> Kernel:
    count, ways = shape.result.lanes, range(len(shape.results))

    def interleave(*parts: Value) -> tuple[Value, ...]:
        lanes = tuple(chain.from_iterable(zip(*parts, strict=True)))
        return tuple(lanes[way * count : (way + 1) * count] for way in ways)

    return interleave


def _deinterleave(shape: Shape) -> Kernel:
    ways = len(shape.results)
    return lambda *parts: tuple(sum(parts, ())[way::ways] for way in range(ways))


def _compress(shape: Shape) -> Kernel:
    def compress(vector: Value, mask: Value, rest: Value) -> Value:
        if any(type(lane) is not int for lane in mask):
            return (first_doubt(mask) or Unknown("a mask with undefined bits"),) * len(vector)
        kept = [lane for lane, is_on in zip(vector, mask, strict=True) if is_on & 1]
        return (*kept, *rest[len(kept) :])

    return compress


def _lane_mask(shape: Shape) -> Kernel:
    true = shape.dialect.true(shape.result, shape.result.bits)
    lane = on_bits(lambda index, base, end: true * (base + index < end), shape.result.bits)
    return lambda base, end: tuple(lane(index, base, end) for index in range(shape.result.lanes))


def _extend_low_lanes(shape: Shape) -> Kernel:
    kind, source, count = shape.opcode.partition("_")[0], shape.operands[0], shape.result.lanes
    require(source.lanes >= count > 0)
    extend = integers.extension_lane(shape.dialect, kind, source.bits, shape.result.bits)
    return lambda vector: tuple(map(extend, vector[:count]))


def reduction_step(name: str, shape: Shape, operand: int) -> Kernel:
    """The operation that combines two lanes of that operand."""
    name, lane = _FLOAT_STEPS.get(name, name).removeprefix("seq_"), shape.operands[operand].scalar
    build = integers.BUILDERS.get(name) or floats.BUILDERS[name]
    return build(shape._replace(opcode=name, results=(lane,), operands=(lane, lane)))


def _reduce(shape: Shape) -> Kernel:
    step = reduction_step(shape.opcode.removeprefix("vecreduce_"), shape, -1)
    source, bits = shape.operands[-1].bits, shape.result.bits
    return lambda *v: widened(shape.dialect, reduce(step, (*v[:-1], *v[-1])), source, bits)


BUILDERS: dict[str, Builder] = {
    "bitcast": _bitcast,
    "BUILD_VECTOR": _build,
    "splat_vector": _splat,
    "splat_vector_parts": _splat_parts,
    "scalar_to_vector": _scalar_to_vector,
    "extract_vector_elt": _extract_lane,
    "insert_vector_elt": _insert_lane,
    "concat_vectors": _concatenate,
    "extract_subvector": _extract_subvector,
    "insert_subvector": _insert_subvector,
    "vector_shuffle": _shuffle,
    "vector_splice": _splice,
    "vector_reverse": lambda _: lambda vector: vector[::-1],
    "vector_interleave": _interleave,
    "vector_deinterleave": _deinterleave,
    "vector_compress": _compress,
    "step_vector": _steps,
    "vscale": lambda shape: on_bits(shape.dialect.vscale.__mul__, shape.result.bits),
    "get_active_lane_mask": _lane_mask,
    **{f"{kind}_extend_vector_inreg": _extend_low_lanes for kind in ("any", "sign", "zero")},
    **{f"vecreduce_{name}": _reduce for name in REDUCTIONS},
}
