"""The generic nodes on integers. Those that IR has too take their arithmetic from there."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import repeat
from operator import or_

from dagfuzz.semantics.arithmetic import INTEGER, integer, integer_range
from dagfuzz.semantics.dag.lanes import (
    MAY_BE_POISON,
    POISON,
    Lane,
    Loose,
    Spread,
    Value,
    each_lane,
    everywhere,
    field,
    joined,
    may_be_poison,
    on_bits,
    to_poison,
    widened,
)
from dagfuzz.semantics.dag.types import Builder, Dialect, Kernel, Shape, require, value_type
from dagfuzz.semantics.intrinsics import ON_INTEGERS
from dagfuzz.semantics.values import Undefined, signed

_IR_NAMES = {"ptradd": "add", "srl": "lshr", "sra": "ashr"}
_PROMISES = ("nuw", "nsw", "exact", "disjoint")


def _upwards(_: Sequence[int], masks: Sequence[int]) -> int:
    lowest = reduce(or_, masks)
    return everywhere(_, masks) & -(lowest & -lowest)


_SPREADS: dict[str, Spread] = {
    **dict.fromkeys(("add", "sub", "mul"), _upwards),
    "and": lambda v, m: m[0] & (v[1] | m[1]) | m[1] & v[0],
    "or": lambda v, m: m[0] & (~v[1] | m[1]) | m[1] & ~v[0],
    "xor": lambda v, m: m[0] | m[1],
}


def _moved(compute: Kernel, full: int) -> Spread:
    """For what only moves the bits of its first operand: their marks move the same way."""
    return lambda v, m: MAY_BE_POISON if any(m[1:]) else compute(m[0], *v[1:]) & full


def binary_lane(opcode: str, detail: str, bits: int) -> Kernel:
    name = _IR_NAMES.get(opcode, opcode)
    flags = " ".join(word for word in detail.split() if word in _PROMISES)
    full = (1 << bits) - 1
    if name in _SPREADS and not flags:
        plain = INTEGER[name]
        general = on_bits(plain, bits, _SPREADS[name])
        return lambda a, b: (
            plain(a, b) & full if type(a) is int and type(b) is int else general(a, b)
        )
    compute = partial(integer, name, flags, bits)
    if name[1:] in ("div", "rem"):
        overflow = (1 << bits - 1, full) if name[0] == "s" else None
        return on_bits(
            lambda a, b: compute(a, b) if b and (a, b) != overflow else None, bits, to_poison
        )
    if flags:
        return on_bits(compute, bits, to_poison)
    return on_bits(compute, bits, lambda v, m: _moved(compute, full)(v, m) if v[1] < bits else -1)


def _binary(shape: Shape) -> Kernel:
    require(shape.operands[0] == shape.result and len(shape.operands) == 2)
    return each_lane(shape, binary_lane(shape.opcode, shape.detail, shape.result.bits))


def _division(shape: Shape) -> Kernel:
    """A lane that divides by zero makes the whole operation undefined."""
    divide = _binary(shape)
    if not (shape.result.lanes and shape.dialect.tracks_undef):
        return divide

    def vector(a: Value, b: Value) -> Value:
        lanes = divide(a, b)
        return lanes if all(type(x) is int for x in lanes) else tuple(map(may_be_poison, lanes))

    return vector


def _average(is_signed: bool, carry: int, n: int, a: int, b: int) -> int:
    return (signed(a, n) + signed(b, n) if is_signed else a + b) + carry >> 1


# Each takes the width of its first operand, and then the operands.
_BY_WIDTH: dict[str, Callable[..., int | None]] = {
    **{name: ON_INTEGERS[name] for name in ("smin", "smax", "umin", "umax", "scmp", "ucmp")},
    **{name: ON_INTEGERS[name] for name in ("fshl", "fshr", "ctpop", "clmul")},
    **{name: partial(ON_INTEGERS[name], poison=False) for name in ("abs", "ctlz", "cttz")},
    "rotl": lambda n, a, by: ON_INTEGERS["fshl"](n, a, a, by),
    "rotr": lambda n, a, by: ON_INTEGERS["fshr"](n, a, a, by),
    "parity": lambda n, a: a.bit_count() & 1,
    "mulhu": lambda n, a, b: a * b >> n,
    "mulhs": lambda n, a, b: signed(a, n) * signed(b, n) >> n,
    "abdu": lambda n, a, b: abs(a - b),
    "abds": lambda n, a, b: abs(signed(a, n) - signed(b, n)),
    "avgflooru": partial(_average, False, 0),
    "avgfloors": partial(_average, True, 0),
    "avgceilu": partial(_average, False, 1),
    "avgceils": partial(_average, True, 1),
    **{f"{s}{name}sat": ON_INTEGERS[f"{s}{name}.sat"] for s in "su" for name in ("add", "sub")},
}
_MAY_BE_POISON: dict[str, Callable[..., int | None]] = {
    **{f"{s}shlsat": ON_INTEGERS[f"{s}shl.sat"] for s in "su"},
    **{f"{name}_zero_undef": partial(ON_INTEGERS[name], poison=True) for name in ("ctlz", "cttz")},
}


def named_lane(opcode: str, bits: int, result_bits: int) -> Kernel:
    if opcode in _MAY_BE_POISON:
        return on_bits(partial(_MAY_BE_POISON[opcode], bits), result_bits, to_poison)
    return on_bits(partial(_BY_WIDTH[opcode], bits), result_bits)


def _named(shape: Shape) -> Kernel:
    return each_lane(shape, named_lane(shape.opcode, shape.operands[0].bits, shape.result.bits))


def _rearranged(shape: Shape) -> Kernel:
    bits = shape.result.bits
    require(shape.opcode != "bswap" or bits % 8 == 0)
    compute = partial(ON_INTEGERS[shape.opcode], bits)
    return each_lane(shape, on_bits(compute, bits, _moved(compute, (1 << bits) - 1)))


def extension_lane(dialect: Dialect, kind: str, source: int, target: int) -> Kernel:
    """`kind` is "sign", "zero" or "any"."""
    if kind == "any":
        return lambda lane: widened(dialect, lane, source, target)
    compute = partial(signed, bits=source) if kind == "sign" else int
    return on_bits(compute, target, _moved(compute, (1 << target) - 1))


def _extend(shape: Shape) -> Kernel:
    source, target = shape.operands[0].bits, shape.result.bits
    if "nneg" in shape.detail:
        lane = on_bits(lambda a: None if a >> source - 1 else a, target, to_poison)
    else:
        lane = extension_lane(shape.dialect, shape.opcode.partition("_")[0], source, target)
    extend = each_lane(shape, lane)
    return extend if len(shape.operands) == 1 else lambda value, *_: extend(value)


def _truncate(shape: Shape) -> Kernel:
    source, bits = shape.operands[0].bits, shape.result.bits
    unsigned, is_signed = "nuw" in shape.detail, "nsw" in shape.detail
    if not (unsigned or is_signed):
        return each_lane(shape, lambda lane: field(lane, 0, bits))

    def keep(a: int) -> int | None:
        lost = (unsigned and a >> bits) or (is_signed and not _fits(True, source, bits, a))
        return None if lost else a

    return each_lane(shape, on_bits(keep, bits, to_poison))


def _fits(is_signed: bool, source: int, bits: int, a: int) -> bool:
    low, high = integer_range(bits, is_signed)
    return low <= (signed(a, source) if is_signed else a) <= high


def _truncate_saturated(shape: Shape) -> Kernel:
    source, bits = shape.operands[0].bits, shape.result.bits
    low, high = integer_range(bits, shape.opcode.endswith("_s"))
    read = partial(signed, bits=source) if "ssat" in shape.opcode else int
    return each_lane(shape, on_bits(lambda a: min(max(read(a), low), high), bits))


def named_bits(shape: Shape) -> int:
    """The width of the type that a ValueType operand names."""
    bits = value_type(shape.words[0], shape.dialect.vscale).bits
    require(bits)
    return bits


def _sign_extend_in_register(shape: Shape) -> Kernel:
    narrow = named_bits(shape)
    extend = extension_lane(shape.dialect, "sign", narrow, shape.result.bits)
    return each_lane(shape, lambda lane: extend(field(lane, 0, narrow)))


def _assertion(shape: Shape) -> Kernel:
    bits = shape.result.bits
    if shape.opcode == "AssertAlign":
        align = int(shape.detail.strip("<>"))
        return each_lane(shape, on_bits(lambda a: None if a % align else a, bits, to_poison))
    fits = partial(_fits, shape.opcode == "AssertSext", bits, named_bits(shape))
    return each_lane(shape, on_bits(lambda a: a if fits(a) else None, bits, to_poison))


def together(*kernels: Kernel) -> Kernel:
    """The kernel of a node that has one result from each of these."""
    return lambda *values: tuple([kernel(*values) for kernel in kernels])


def _two_results(first: str, second: str, shape: Shape) -> Kernel:
    one = shape._replace(detail="", results=shape.results[:1])
    return together(*(BUILDERS[name](one._replace(opcode=name)) for name in (first, second)))


def _with_overflow(is_signed: bool, name: str, shape: Shape) -> Kernel:
    """A third operand is a carry or a borrow."""
    result, flag = shape.results
    bits, true = result.bits, shape.dialect.true(result, flag.bits)
    low, high = integer_range(bits, is_signed)
    plain, sign = INTEGER[name], -1 if name == "sub" else 1

    def exact(a: int, b: int, carry: int = 0) -> int:
        a, b = (signed(a, bits), signed(b, bits)) if is_signed else (a, b)
        return plain(a, b) + sign * (carry & 1)

    overflows = on_bits(lambda *v: 0 if low <= exact(*v) <= high else true, flag.bits)
    return together(each_lane(shape, on_bits(exact, bits, _upwards)), each_lane(shape, overflows))


def _shift_parts(shape: Shape) -> Kernel:
    bits = shape.result.bits
    shift = binary_lane(shape.opcode.removesuffix("_parts"), "", 2 * bits)

    def compute(low: Lane, high: Lane, amount: Lane) -> tuple[Lane, Lane]:
        whole = shift(joined(shape.dialect, (low, high), bits), amount)
        return field(whole, 0, bits), field(whole, bits, bits)

    require(not shape.result.lanes)
    return compute


def _build_pair(shape: Shape) -> Kernel:
    half = shape.operands[0]
    require(not half.lanes and 2 * half.bits == shape.result.bits)
    return lambda low, high: joined(shape.dialect, (low, high), half.bits)


def _extract_element(shape: Shape) -> Kernel:
    bits = shape.result.bits
    require(not shape.operands[0].lanes and not shape.result.lanes)
    return lambda whole, index: field(whole, index * bits, bits)


def _fixed_point(shape: Shape) -> Kernel:
    name = f"{shape.opcode[:4]}.fix{'.sat' * shape.opcode.endswith('sat')}"

    def compute(a: int, b: int, scale: int) -> int | None:
        try:
            return ON_INTEGERS[name](shape.result.bits, a, b, scale)
        except Undefined:
            return None

    lane = on_bits(compute, shape.result.bits, to_poison, shape.opcode)
    if not shape.result.lanes:
        return lane
    return lambda a, b, scale: tuple(map(lane, a, b, repeat(scale)))


def _freeze(shape: Shape) -> Kernel:
    full = (1 << shape.result.bits) - 1
    anything = widened(shape.dialect, 0, 0, shape.result.bits)

    def lane(a: Lane) -> Lane:
        if type(a) is Loose:
            return Loose(a.bits, a.mask & full)
        return anything if a is POISON else a

    return each_lane(shape, lane)


BUILDERS: dict[str, Builder] = {
    **dict.fromkeys((*_SPREADS, *_IR_NAMES, "shl"), _binary),
    **dict.fromkeys(("udiv", "sdiv", "urem", "srem"), _division),
    **dict.fromkeys((*_BY_WIDTH, *_MAY_BE_POISON), _named),
    **dict.fromkeys(("bswap", "bitreverse"), _rearranged),
    **dict.fromkeys(("sign_extend", "zero_extend", "any_extend"), _extend),
    **dict.fromkeys(("truncate_ssat_s", "truncate_ssat_u", "truncate_usat_u"), _truncate_saturated),
    **dict.fromkeys(("AssertSext", "AssertZext", "AssertAlign"), _assertion),
    **dict.fromkeys(("shl_parts", "srl_parts", "sra_parts"), _shift_parts),
    **{f"{s}divrem": partial(_two_results, f"{s}div", f"{s}rem") for s in "su"},
    **{f"{s}mul_lohi": partial(_two_results, "mul", f"mulh{s}") for s in "su"},
    **{
        f"{s}{name}o{carry}": partial(_with_overflow, s == "s", name)
        for s in "su"
        for name in ("add", "sub", "mul")
        for carry in ("", "_carry")
    },
    **{name + c: partial(_with_overflow, False, name) for name in ("add", "sub") for c in "ce"},
    **{
        f"{s}{op}fix{sat}": _fixed_point
        for s in "su"
        for op in ("mul", "div")
        for sat in ("", "sat")
    },
    "truncate": _truncate,
    "sign_extend_inreg": _sign_extend_in_register,
    "build_pair": _build_pair,
    "extract_element": _extract_element,
    "freeze": _freeze,
}
