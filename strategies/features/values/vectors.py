"""Vectors: lanes, splats, shuffles, reductions and masked accesses."""

from collections.abc import Callable

from dagfuzz.model.program import Value
from dagfuzz.model.types import I1, I8, I32, PTR, VOID, Type, shaped_like, vector
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import constant, lanes, number, zero
from dagfuzz.strategies.construct import (
    construct,
    constructs,
    integer_vectors,
    integers_and_pointers,
    vectors,
)
from dagfuzz.strategies.features.calls.intrinsic import intrinsic
from dagfuzz.strategies.features.values.arithmetic import small_index

_Order = Callable[[int], int]  # from a lane of the result to the lane that it reads


def blank(b: Builder, type_: Type) -> Value:
    """An operand of which nothing is read."""
    return zero(type_) if b.defined else Value(type_, "poison")


def shuffle(b: Builder, first: Value, second: Value, mask: list[int]) -> Value:
    texts = [str(lane) if lane >= 0 else "poison" for lane in mask]
    masks = vector(len(mask), I32, first.type.is_scalable)
    chosen = lanes(masks, texts) if any(mask) else zero(masks)
    return b.emit("shufflevector", shaped_like(masks, first.type.element), first, second, chosen)


def broadcast(b: Builder, type_: Type) -> Value:
    one = b.emit("insertelement", type_, blank(b, type_), b.variable(type_.element), number(I32, 0))
    return shuffle(b, one, blank(b, type_), [0] * type_.length)


def _lane(b: Builder, type_: Type) -> Value:
    return number(I32, b.pick((0, type_.length - 1, b.roll(), b.roll())) % type_.length)


def _variable_lane(b: Builder, type_: Type) -> Value:
    match b.roll() % 4:
        case 1 if b.accepts(b.word, "umin"):  # reaches the last of an odd number of lanes too
            last = number(b.word, type_.length - 1)
            wanted = small_index(b, 2 * type_.length)
            return intrinsic(b, "umin", b.word, wanted, last, overloads=[b.word])
        case 3 if not b.defined:
            return b.variable(b.word)
    return small_index(b, type_.length)


def any_lane(b: Builder, type_: Type) -> Value:
    return _lane(b, type_) if b.one_in(3) else _variable_lane(b, type_)


def _length(b: Builder, type_: Type) -> int:
    """The lanes of a result: as many as the operand has, or a few times more or fewer."""
    count = type_.length
    wanted = b.pick((count, count, count, count * 2, count * 2, count // 2, count // 2, 2, 3))
    return wanted if wanted and b.accepts(vector(wanted, type_.element)) else count


@construct("extractelement", "lane", vectors, weight=2, scalable=True)
def extract(b: Builder, type_: Type) -> Value:
    return b.emit("extractelement", type_.element, b.variable(type_), _lane(b, type_))


@construct("insertelement", "lane", vectors, weight=2, scalable=True)
def insert(b: Builder, type_: Type) -> Value:
    return b.emit("insertelement", type_, b.value(type_), b.value(type_.element), _lane(b, type_))


@construct("extract-variable", "lane", vectors, scalable=True)
def extract_variable(b: Builder, type_: Type) -> Value:
    return b.emit("extractelement", type_.element, b.variable(type_), _variable_lane(b, type_))


@construct("insert-variable", "lane", vectors, scalable=True)
def insert_variable(b: Builder, type_: Type) -> Value:
    operands = b.value(type_), b.value(type_.element), _variable_lane(b, type_)
    return b.emit("insertelement", type_, *operands)


@construct("build-vector", "lane", vectors)
def build_vector(b: Builder, type_: Type) -> Value:
    result = blank(b, type_) if type_.length <= 4 else zero(type_)
    for lane in range(min(type_.length, 4)):
        result = b.emit("insertelement", type_, result, b.value(type_.element), number(I32, lane))
    return result


@construct("splat", "lane", vectors, weight=2, scalable=True)
def splat(b: Builder, type_: Type) -> Value:
    return broadcast(b, type_)


@construct("splat-lane", "shuffle", vectors)
def splat_lane(b: Builder, type_: Type) -> Value:
    lane = b.pick((0, 0, b.roll())) % type_.length
    return shuffle(b, b.variable(type_), blank(b, type_), [lane] * _length(b, type_))


@construct("permute", "shuffle", vectors)
def permute(b: Builder, type_: Type) -> Value:
    count, turn, group = type_.length, b.roll(), b.pick((2, 4, 8))
    order: _Order = b.pick(
        (
            lambda i: i + turn,
            lambda i: -1 - i,
            lambda i: i ^ (group - 1),
            lambda i: i // 2 + turn % 2 * count // 2,
            lambda i: i & ~1 | turn % 2,
            lambda i: i + count // 2 * (turn % 2),
            lambda i: i & ~3 | turn >> i % 4 * 2 & 3,
            lambda i: b.roll(),
        )
    )
    mask = [order(index) % count for index in range(_length(b, type_))]
    return shuffle(b, b.variable(type_), blank(b, type_), _with_holes(b, mask))


@construct("shufflevector", "shuffle", vectors)
def shuffle_two(b: Builder, type_: Type) -> Value:
    count, turn = type_.length, b.roll()
    order: _Order = b.pick(
        (
            lambda i: i,  # concatenate
            lambda i: i // 2 + i % 2 * count + turn % 2 * count // 2,  # interleave
            lambda i: 2 * i + turn % 2,  # take every other
            lambda i: (i & ~1) + i % 2 * count + turn % 2,  # transpose
            lambda i: i + turn % count,  # slide
            lambda i: i + (turn >> i % 8 & 1) * count,  # blend
            lambda i: count if i == turn % count else i,  # replace one
            lambda i: b.roll(),
        )
    )
    mask = [order(index) % (2 * count) for index in range(_length(b, type_))]
    return shuffle(b, b.variable(type_), b.value(type_), _with_holes(b, mask))


@construct("shuffled-operands", "shuffle", integer_vectors)
def shuffled_operands(b: Builder, type_: Type) -> Value:
    """A shuffle may be moved across a lane-wise operation, or joined with the one beyond it."""
    count, first, second = type_.length, b.variable(type_), b.value(type_)
    masks = [[b.roll() % (2 * count) for _ in range(count)] for _ in range(2)]
    masks += [[(2 * lane + odd) % (2 * count) for lane in range(count)] for odd in (0, 1)]
    left, right = (shuffle(b, first, second, b.pick(masks)) for _ in range(2))
    result = b.emit(b.pick(("add", "sub", "and", "or", "xor")), type_, left, right)
    return shuffle(b, result, b.pick((first, left)), b.pick(masks)) if b.one_in(2) else result


@construct("views", "shuffle", vectors, weight=2)
def views(b: Builder, type_: Type) -> None:
    """One vector seen at several widths. Combines try to narrow its load, or to share the work."""
    source = b.load(type_) if b.roll() % 4 < 3 else b.variable(type_)
    count, lane = type_.length, b.pick((0, 0, b.roll()))
    order: _Order = b.pick((lambda i: lane, lambda i: lane, lambda i: i, lambda i: count // 2 + i))
    lengths = [2 * count >> halvings for halvings in range(count.bit_length() + 1)]
    for _ in range(min(b.pick((2, 3, 3, 4)), len(lengths))):
        length = lengths.pop(b.roll() % len(lengths))
        if not b.accepts(vector(length, type_.element)):
            continue
        mask = [order(index) % count for index in range(length)]
        view = shuffle(b, source, blank(b, type_), mask)
        if b.one_in(2) and b.accepts(view.type, "xor"):
            opcode = b.pick(("add", "sub", "and", "or", "xor", "mul"))
            view = b.emit(opcode, view.type, view, constant(view.type, b.roll))
        b.keep(view)
        if b.one_in(2):
            b.store_unused()


def _with_holes(b: Builder, mask: list[int]) -> list[int]:
    return [-1 if b.one_in(5) else lane for lane in mask] if b.uses("undef") else mask


@constructs(
    "add and or xor smin smax umin umax",
    "reduction",
    integer_vectors,
    prefix="reduce.",
    scalable=True,
)
@constructs("mul", "reduction", integer_vectors, prefix="reduce.")
def reduce(operation: str, b: Builder, type_: Type) -> Value:
    name = f"vector.reduce.{operation}"
    return intrinsic(b, name, type_.element, b.variable(type_), overloads=[type_])


@construct("reduce-widened", "reduction", integer_vectors, weight=2, scalable=True)
def reduce_widened(b: Builder, type_: Type) -> Value | None:
    """Sums of extended lanes, dot products, and counts of the lanes that pass a test."""
    wide = b.counterpart(type_, lambda lane: lane.bits > type_.element.bits, "reduce.add")
    if wide is None:
        return None
    extension = b.pick(("zext", "sext"))
    terms = b.emit(extension, wide, b.condition(type_) if b.one_in(4) else b.variable(type_))
    if b.one_in(3):
        terms = b.emit("mul", wide, terms, b.emit(extension, wide, b.variable(type_)))
    return intrinsic(b, "vector.reduce.add", wide.element, terms, overloads=[wide])


@construct("bitcast", "bitcast", lambda type_: bool(type_.element.bits), weight=3, scalable=True)
def bitcast(b: Builder, type_: Type) -> Value | None:
    lane = b.pick([*(other.element for other in b.theme.types), *b.repertoire.scalars])
    bits = type_.length * type_.element.bits
    for element in (lane, *b.repertoire.scalars):
        if element.bits and bits % element.bits == 0:
            count, scalable = bits // element.bits, type_.is_scalable
            if scalable and I1 in (element, type_.element):
                continue
            other = vector(count, element, scalable) if count > 1 or scalable else element
            if other != type_ and b.accepts(other):
                source, target = (other, type_) if b.one_in(2) else (type_, other)
                return b.emit("bitcast", target, b.variable(source))
    return None


@construct("pointer-cast", "bitcast", integers_and_pointers, defined=False)
def pointer_cast(b: Builder, type_: Type) -> Value | None:
    addresses = shaped_like(type_, PTR)
    integers = type_ if type_ != addresses else b.counterpart(type_, lambda lane: lane.is_integer)
    if integers is None or not b.accepts(addresses):
        return None
    if b.one_in(2):
        return b.emit("inttoptr", addresses, b.variable(integers))
    return b.emit("ptrtoint", integers, b.variable(addresses))


def _whole_lanes(type_: Type) -> bool:
    return type_.is_vector and type_.element != I1


@constructs("load store", "masked", _whole_lanes, prefix="masked.", weight=2, scalable=True)
def masked(direction: str, b: Builder, type_: Type) -> Value:
    address, access = b.cell(type_)
    moved = b.emit("getelementptr", address.type, address, number(I32, access.offset), element=I8)
    return _masked(b, direction, type_, moved, access.align)


@constructs(
    "gather scatter", "masked", _whole_lanes, prefix="masked.", defined=False, scalable=True
)
def scattered(direction: str, b: Builder, type_: Type) -> Value | None:
    addresses, lane = shaped_like(type_, PTR), type_.element
    index = b.counterpart(type_, lambda each: each.is_integer and each.bits >= 8, "add")
    if index and b.roll() % 4:
        where = b.emit("getelementptr", addresses, b.address(), b.variable(index), element=lane)
    elif b.repertoire.has(addresses):
        where = b.variable(addresses)
    else:
        return None
    return _masked(b, direction, type_, where, b.repertoire.size_of(lane))


def _masked(b: Builder, direction: str, type_: Type, address: Value, align: int) -> Value:
    # This is the form that every LLVM reads: those that state the alignment otherwise upgrade it.
    name, overloads = f"masked.{direction}", [type_, address.type]
    where = address, number(I32, align), b.condition(type_)
    if direction in ("load", "gather"):
        return intrinsic(b, name, type_, *where, b.value(type_), overloads=overloads)
    return intrinsic(b, name, VOID, b.value(type_), *where, overloads=overloads)


@constructs("expandload compressstore", "masked", _whole_lanes, prefix="masked.")
def packed(direction: str, b: Builder, type_: Type) -> Value:
    name, where = f"masked.{direction}", (b.address(), b.condition(type_))
    if direction == "expandload":
        return intrinsic(b, name, type_, *where, b.value(type_), overloads=[type_])
    return intrinsic(b, name, VOID, b.value(type_), *where, overloads=[type_])
