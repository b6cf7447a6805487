"""One call, put together from parts. Each call feature in the swarm may colour any call."""

from dataclasses import dataclass, field

from dagfuzz.model.profile import Profile
from dagfuzz.model.program import NO_ATTRIBUTES, Attributes, Call, Value, attributes
from dagfuzz.model.types import I8, I16, I32, I64, PTR, VOID, Type, array, pointer, structure
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.features.calls.intrinsic import unpack
from dagfuzz.strategies.features.memory.buffers import any_object
from dagfuzz.strategies.function import REGION_BYTES

_ARGUMENT_COUNTS = (1, 0, 1, 2, 2, 3, 4, 5, 7, 9, 12, 20)
# More than any convention has registers. The scheduler's trace of a call grows with its square.
MAX_ARGUMENT_BULK = 36
_FIELD_BYTES = 8  # the most that a field of a `byval` structure takes, with its padding
_BYVAL_BYTES = (8, 4, 1, 3, 12, 16, 17, 24, 32, 40, 64, 100, 136, 260, 520, REGION_BYTES)


@dataclass
class CallSite:
    result: Type = VOID
    arguments: list[Value] = field(default_factory=list)
    attributes: list[Attributes] = field(default_factory=list)
    result_attributes: Attributes = NO_ATTRIBUTES
    callee: Value | None = None  # a function of its own if there is none
    convention: str = ""
    fixed_arguments: int | None = None
    tail: str = ""
    bundles: tuple[tuple[str, tuple[Value, ...]], ...] = ()

    def add(self, value: Value, words: Attributes = NO_ATTRIBUTES, at: int | None = None) -> None:
        at = len(self.arguments) if at is None else at % (len(self.arguments) + 1)
        self.arguments.insert(at, value)
        self.attributes.insert(at, words)


def flat_code(profile: Profile) -> bool:
    """Whether the address of a function is an ordinary `ptr`."""
    return not profile.code_space


def call_site(b: Builder, type_: Type, spare: int = 0) -> CallSite:
    """A call that passes or returns `type_`, with room for `spare` more arguments."""
    site = CallSite()
    if b.roll() % 3 == 1:
        returned = type_ if b.accepts(type_, "call-result") else b.type_for("call-result")
        site.result, site.result_attributes = returned, extension(b, returned)
    for index in range(min(b.pick(_ARGUMENT_COUNTS), b.profile.max_arguments - spare)):
        if is_full(b, site):
            break
        if b.uses("byval") and b.one_in(5):
            site.add(*byval_argument(b))
        elif not b.defined and b.one_in(5):  # by reference: finding the address may take a call
            site.add(any_object(b))
        else:
            value = argument(b, type_ if index == 0 else b.type_for("call"))
            site.add(value, extension(b, value.type))
    if b.uses("convention") and b.roll() % 4:
        site.convention = themed_convention(b)
    if b.uses("call-pointer") and b.one_in(3):
        site.callee = function_pointer(b)
    return site


def is_full(b: Builder, site: CallSite) -> bool:
    return sum(b.repertoire.bulk[value.type] for value in site.arguments) >= MAX_ARGUMENT_BULK


def argument(b: Builder, type_: Type) -> Value:
    """Whatever was computed last, if it can be passed: any operation may feed a call."""
    if b.unused and b.roll() % 4 < 3 and b.accepts(b.unused[-1].type, "call"):
        return b.unused.pop()
    return b.value(type_ if b.accepts(type_, "call") else b.word)


def extension(b: Builder, type_: Type) -> Attributes:
    if type_.is_integer and type_.bits <= 32 and b.uses("extended-argument"):
        return attributes("zeroext" if type_.bits == 1 else b.pick(("signext", "zeroext", "")))
    return NO_ATTRIBUTES


def themed_convention(b: Builder) -> str:
    return b.profile.conventions[b.theme.habit % len(b.profile.conventions)]


def byval_shape(
    b: Builder, room: int = REGION_BYTES, align: int = 16
) -> tuple[Attributes, int, int]:
    """The attributes of a `byval` pointer, with the size and alignment that they state."""
    size = min(b.pick(_BYVAL_BYTES), room)
    if b.one_in(3) and size >= _FIELD_BYTES <= align and b.uses("byval-structure"):
        return _structure_shape(b, size, align)
    element = b.pick([e for e in (I32, I8, I64, I16) if e == I8 or b.repertoire.has(e)])
    width = element.bits // 8
    if size % width or width > align:
        element, width = I8, 1
    align = min(align, b.pick((width, width, 8, 16)))
    return attributes(byval=array(size // width, element), align=align), size, align


def _structure_shape(b: Builder, room: int, align: int) -> tuple[Attributes, int, int]:
    """Its padding is the target's affair, so the size that is given leaves it out."""
    members = [t for t in b.repertoire.scalars if t.bits in (8, 32, 64) or t in (I16, PTR)]
    fields = [b.pick(members) for _ in range(min(1 + b.roll() % 5, room // _FIELD_BYTES))]
    size = sum(map(b.repertoire.size_of, fields))
    if (spare := room // _FIELD_BYTES - len(fields)) and b.one_in(2):
        length = 1 + b.roll() % spare
        size += length * b.repertoire.size_of(fields[0])
        fields.insert(b.roll() % len(fields), array(length, fields[0]))
    if len(fields) > 2 and b.one_in(4):
        fields[:2] = [structure(*fields[:2])]
    align = min(align, b.pick((_FIELD_BYTES, 16)))
    return attributes(byval=structure(*fields, packed=b.one_in(4)), align=align), size, align


def byval_argument(b: Builder) -> tuple[Value, Attributes]:
    buffer = b.buffer()
    if buffer.pointer.type != PTR:
        return b.address(), byval_shape(b, 1, 1)[0]
    return buffer.pointer, byval_shape(b, buffer.size, buffer.align)[0]


def function_pointer(b: Builder) -> Value | None:
    """A callee that is passed in, loaded, or computed by earlier steps."""
    code = pointer(b.profile.code_space)
    if not b.defined and code == PTR and b.roll() % 4:
        callee = b.load(PTR) if b.one_in(2) else b.variable(PTR)
        if callee.is_local and not b.is_data(callee):
            return callee
    for value, _ in b.parameters:
        if value.text.startswith("%fn") and not b.defined:
            return value
    return b.add_parameter(code, stem="fn") if b.has_room() else None


def emit_call(b: Builder, site: CallSite, labels: tuple[str, ...] = ()) -> Value:
    call = Call(
        tuple(site.attributes), site.result_attributes, site.convention, "", site.fixed_arguments
    )
    callee = site.callee
    if callee is None:
        signature = site.result, call, tuple(value.type for value in site.arguments)
        callee = Value(pointer(b.profile.code_space), b.function_symbol(signature))
    call = call._replace(tail=site.tail, attributes=b.theme.call_attributes, bundles=site.bundles)
    opcode = "invoke" if labels else "call"
    return b.emit(opcode, site.result, *site.arguments, callee, call=call, labels=labels)


def finish_call(b: Builder, site: CallSite) -> None:
    result = emit_call(b, site)
    if result.type.is_aggregate:
        unpack(b, result)
    else:
        b.keep(result, must_use=not b.one_in(4))
