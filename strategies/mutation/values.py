"""New types, constants and addresses, and casts from any number to any other."""

from dagfuzz.model.program import Access, Aggregate, Global, Value, aggregate
from dagfuzz.model.types import I8, I32, PTR, Type, array, integer, shaped_like, vector
from dagfuzz.strategies.constants import constant, interesting_integer, lanes
from dagfuzz.strategies.mutation.editor import Editor, is_number

MAX_LANES = 64
MAX_VECTOR_BITS = 1024
_READ_ONLY = ("readonly", "readnone")
_VARIABLES = {
    "global": (("external",), ("external", "dso_local"), ("dso_local",), ("internal",)),
    "general-dynamic": (("external", "thread_local"),),
    "local-dynamic": (("internal", "thread_local(localdynamic)"),),
    "initial-exec": (("external", "thread_local(initialexec)"),),
}
_SPARE_BYTES = array(1024, I8)


def integer_in(text: str) -> int | None:
    named = {"true": 1, "false": 0, "zeroinitializer": 0}
    return int(text) if text.removeprefix("-").isdecimal() and len(text) < 400 else named.get(text)


def members_of(value: Value) -> list[str]:
    """The text of each lane of a constant; only one where all are alike, or it is a scalar."""
    return list(value.text.members) if isinstance(value.text, Aggregate) else [value.text]


def from_members(type_: Type, members: list[str]) -> Value:
    """Too few are repeated."""
    if not type_.is_vector:
        return Value(type_, members[0])
    if type_.is_scalable:
        return Value(type_, aggregate(f"splat ({type_.element} {members[0]})", members[:1]))
    return lanes(type_, [members[lane % len(members)] for lane in range(type_.length)])


def integer_text(bits: int, value: int) -> str:
    half = 1 << (bits - 1)
    return ("false", "true")[value & 1] if bits == 1 else str((value + half) % (2 * half) - half)


def whole_number(type_: Type, value: int) -> Value:
    return from_members(type_, [integer_text(type_.element.bits, value)])


def new_constant(e: Editor, type_: Type) -> Value:
    count = type_.length if e.one_in(4) else 1
    return from_members(type_, [constant(type_.element, e.roll).text for _ in range(count)])


def nearby_integer(e: Editor, bits: int, old: int) -> int:
    if e.one_in(3):
        return interesting_integer(bits, e.roll)
    bit, width = 1 << e.rng.randrange(bits), e.rng.randrange(bits)
    return e.pick((old + 1, old - 1, old * 2, old >> 1, -old, ~old, old ^ bit, width, bit, -bit))


def new_element(e: Editor, like: Type, shape: Type) -> Type:
    """Another integer for an integer, and another float for a float, as a lane of `shape`."""
    types = scalable_elements(e) if shape.is_scalable else e.profile.types
    if like.is_integer and not shape.is_vector and any(t.bits % 8 > 1 for t in types):
        odd = integer(max(e.pick((like.bits - 1, like.bits + 1, e.rng.randrange(2, 17))), 2))
        types = (*types[:5] * 2, *types, *[odd] * 6)
    elif shape.is_vector:
        types = tuple(t for t in types if t.bits in (8, 16, 32, 64))
    return e.pick([t for t in types if t.is_float == like.is_float and t != like])


def scalable_elements(e: Editor) -> tuple[Type, ...]:
    """Which lanes a scalable vector may have depends on the subtarget, so only proven ones do."""
    programs = (e.original, *e.donors)
    types = [value.type for program in programs for op in program.ops() for value in op.operands]
    return tuple(dict.fromkeys(t.element for t in types if t.is_scalable and is_number(t)))


def new_length(e: Editor, shape: Type) -> int:
    twice, half = shape.length * 2, max(shape.length // 2, 2)
    if shape.is_scalable:
        return e.pick((min(twice, 16), half))
    return e.pick((twice, twice, half, half, 2, 4, 8, 16, 32, 1, 3, shape.length + 1))


def related_type(e: Editor, type_: Type) -> Type:
    """One that a single cast or shuffle makes of `type_`."""
    if type_.is_vector and e.one_in(3):
        length = new_length(e, type_)
        return type_.element if e.one_in(3) else vector(length, type_.element, type_.is_scalable)
    if type_.bits >= 16 and e.one_in(4):
        element = e.pick([t for t in e.profile.types if t.bits > 1 and type_.bits % t.bits == 0])
        return (
            element if element.bits == type_.bits else vector(type_.bits // element.bits, element)
        )
    like = e.pick((type_.element, type_.element, I32, Type("float")))
    return shaped_like(type_, new_element(e, like, type_))


def new_value(e: Editor, type_: Type, may_be_constant: bool = True) -> Value:
    """Mostly one that the function has, so that operations share their operands."""
    if type_.is_pointer:
        return address(e, space=type_)
    alike = e.available(lambda each: each == type_)
    kind = e.rng.randrange(8)
    if kind < 2 and may_be_constant:
        return new_constant(e, type_)
    if kind < 6 and alike:
        return e.near(alike)
    if kind % 2 and (others := e.available(is_number)):
        return converted(e, e.near(others), type_)
    if e.one_in(2) and e.owns_signature:
        return e.add_parameter(type_)
    return e.emit("load", type_, address(e), access=natural_access(type_))


def natural_access(type_: Type) -> Access:
    """A lane's alignment is true of nearly any address."""
    size = max(type_.element.bits // 8, 1)
    return Access(align=min(size & -size, 8))


def address(e: Editor, written: bool = False, space: Type = PTR) -> Value:
    """One that the function already uses in this way, or else fresh memory.

    Nothing else is known to be writable, and a write to constant memory is undefined.
    """
    known = {
        op.operands[slot]
        for op in e.ops()
        if (slot := op.traits.address) is not None and (op.traits.writes or not written)
    }
    known.update(
        value
        for value, words in e.header.parameters
        if not (written and any(flag in _READ_ONLY for flag in words.flags))
    )
    usable = [value for value in e.available(lambda type_: type_ == space) if value in known]
    if usable and (space != PTR or not e.one_in(4)):
        return e.pick(usable)
    e.require(space == PTR)
    return e.add_parameter(PTR) if e.owns_signature and not e.one_in(4) else new_variable(e)


def new_variable(e: Editor, holding: Type | None = None) -> Value:
    kinds = [words for name, each in _VARIABLES.items() if e.has(name) for words in each]
    words = e.pick(kinds)
    start = new_constant(e, holding) if holding else Value(_SPARE_BYTES, "zeroinitializer")
    initializer = "" if "external" in words else start.text
    return e.add_global(Global(e.name("@var"), (*words, "global"), start.type, initializer, 64))


def shuffle_mask(e: Editor, length: int, source: Type) -> Value:
    """Mostly a regular one, since those are what back ends match."""
    count, start = source.length, e.pick((0, 0, 1, e.rng.randrange(source.length)))
    stride, group = e.pick((0, 1, 2, 2, -1, 3, 4)), e.pick((1, 2, 4))
    picked = e.pick(
        (
            [start + stride * lane for lane in range(length)],
            [start + stride * lane for lane in range(length)],
            [lane ^ (2 * group - 1 if start else group) for lane in range(length)],
            [start + lane // 2 + lane % 2 * count for lane in range(length)],
            [lane + e.roll() % 2 * count for lane in range(length)],
            [e.roll() for _ in range(length)],
        )
    )
    texts = [str(lane % (2 * count)) for lane in picked]
    if e.one_in(4):
        texts[length // 2 :] = ["poison"] * (length - length // 2)
    return lanes(vector(length, I32), texts)


def converted(e: Editor, value: Value, type_: Type) -> Value:
    """The same number as another type, by as few instructions as will do."""
    if value.type == type_:
        return value
    e.require(is_number(value.type) and is_number(type_))
    has_shape = shaped_like(type_, value.type.element) == value.type
    if not has_shape and value.type.bits == type_.bits != 0:
        return e.emit("bitcast", type_, value)
    value = value if has_shape else _reshaped(e, value, shaped_like(type_, value.type.element))
    if value.type == type_:
        return value
    if e.is_strict and (value.type.element.is_float or type_.element.is_float):
        # A plain conversion is not allowed there.
        for step in (value.type, type_):
            bits = shaped_like(type_, integer(step.element.bits))
            opcode = "bitcast" if value.type.element.is_float else cast_between(e, value.type, bits)
            value = value if value.type == bits else e.emit(opcode, bits, value)
        return value if value.type == type_ else e.emit("bitcast", type_, value)
    return e.emit(cast_between(e, value.type, type_), type_, value)


def cast_between(e: Editor, source: Type, result: Type, preferred: str = "") -> str:
    """The opcode for two types of one shape."""
    old, new = source.element, result.element
    choices: tuple[str, ...]
    if old.is_float != new.is_float:
        choices = ("fptosi", "fptoui") if old.is_float else ("sitofp", "uitofp")
    elif old.bits == new.bits:
        choices = ("bitcast",)
    elif old.is_float:
        choices = ("fpext",) if old.bits < new.bits else ("fptrunc",)
    else:
        choices = ("zext", "sext") if old.bits < new.bits else ("trunc",)
    return preferred if preferred in choices else e.pick(choices)


def _reshaped(e: Editor, value: Value, type_: Type) -> Value:
    old = value.type
    if old.is_vector and type_.is_vector and not (old.is_scalable or type_.is_scalable):
        first = e.pick((0, 0, old.length // 2))
        picked = [str((first + lane) % old.length) for lane in range(type_.length)]
        mask = lanes(shaped_like(type_, I32), picked)
        return e.emit("shufflevector", type_, value, Value(old, "poison"), mask)
    if old.is_vector:
        lane = whole_number(I32, e.pick((0, e.rng.randrange(old.length))))
        value = e.emit("extractelement", old.element, value, lane)
    if not type_.is_vector:
        return value
    nothing = Value(type_, "poison")
    first_lane = e.emit("insertelement", type_, nothing, value, whole_number(I32, 0))
    zeros = Value(shaped_like(type_, I32), "zeroinitializer")
    return e.emit("shufflevector", type_, first_lane, nothing, zeros)
