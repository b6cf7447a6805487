"""The function's own side of a call: its parameters, its result and its attributes."""

from dagfuzz.model.program import Access, Value, attributes
from dagfuzz.model.types import I8, PTR, VOID, Type, array, pointer
from dagfuzz.strategies.addresses import Buffer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.construct import anything, construct
from dagfuzz.strategies.features.calls.call_site import byval_shape, extension
from dagfuzz.strategies.features.calls.intrinsic import intrinsic, unpack
from dagfuzz.strategies.features.calls.plain_calls import aggregate_type, aggregate_value, promoted
from dagfuzz.strategies.features.memory.buffers import visit
from dagfuzz.strategies.function import NOTHING, REGION

_ATTRIBUTES = (
    ("size", "optsize"),
    ("size", "minsize optsize"),
    ("frame", '"frame-pointer"="all"'),
    ("unwind", "nounwind"),
    ("unwind", "uwtable"),
    ("realign", '"stackrealign"'),
    ("red zone", "noredzone"),
)


@construct("parameter", "parameter", anything, weight=2, scalable=True)
def parameters(b: Builder, type_: Type) -> None:
    """Enough of them, at times, to run out of registers."""
    for index in range(b.pick((1, 2, 4, 9))):
        if b.has_room():
            each = b.type_for() if index else type_
            b.keep(b.add_parameter(each, extension(b, each)), must_use=index == 0 or b.one_in(2))


@construct("return", "parameter", anything, scalable=True)
def returned(b: Builder, type_: Type) -> None:
    def value() -> Value:
        b.return_attributes = extension(b, type_)
        return b.value(type_)

    b.end_with(lambda: value() if b.may_return() else NOTHING)


@construct("aggregate-return", "aggregate", anything)
def aggregate_return(b: Builder, type_: Type) -> None:
    b.end_with(lambda: aggregate_value(b, aggregate_type(b, type_)) if b.may_return() else NOTHING)


@construct("aggregate-parameter", "aggregate", anything)
def aggregate_parameter(b: Builder, type_: Type) -> None:
    if b.has_room():
        unpack(b, b.add_parameter(aggregate_type(b, type_)))


def add_byval_parameter(b: Builder) -> Buffer:
    words, size, align = byval_shape(b)
    address = b.add_parameter(pointer(b.profile.stack_space), words, stem="p")
    return Buffer(address, size, align)


@construct("byval-parameter", "parameter", anything, weight=2)
def byval_parameter(b: Builder, type_: Type) -> Value | None:
    return visit(b, add_byval_parameter(b), type_) if b.has_room() else None


@construct("sret-parameter", "parameter", anything)
def sret_parameter(b: Builder, type_: Type) -> None:
    if b.has_room() and b.may_return():
        address = b.add_parameter(PTR, attributes(sret=REGION, align=16), stem="p")
        b.parameters.insert(0, b.parameters.pop())
        b.store(b.value(type_), Buffer(address, align=16))


def _is_read_by_va_arg(type_: Type) -> bool:
    return promoted(type_) and not type_.is_vector and type_.bits <= 64


@construct("va_arg", "variadic", _is_read_by_va_arg)
def variadic_function(b: Builder, type_: Type) -> None:
    if b.defined and b.variadic:  # the same arguments cannot be read as another type
        return
    b.variadic, b.convention = True, ""
    cursor = b.stack_slot(array(32, I8), 8)
    intrinsic(b, "va_start", VOID, cursor, overloads=[cursor.type])
    for _ in range(1 + b.roll() % 3):
        b.keep(b.emit("va_arg", type_, cursor))
    intrinsic(b, "va_end", VOID, cursor, overloads=[cursor.type])


@construct("va_start", "variadic", defined=False)
def variadic_list(b: Builder, _: Type) -> Value:
    """Most front ends walk the list themselves, and leave only its start and copy to LLVM."""
    b.variadic, b.convention = True, ""
    cursor = b.stack_slot(array(32, I8), 8)
    intrinsic(b, "va_start", VOID, cursor, overloads=[cursor.type])
    if b.one_in(2):
        source, cursor = cursor, b.stack_slot(array(32, I8), 8)
        intrinsic(b, "va_copy", VOID, cursor, source, overloads=[cursor.type])
    field = b.emit("load", b.word, cursor, access=Access(8, 4))
    intrinsic(b, "va_end", VOID, cursor, overloads=[cursor.type])
    return field


@construct("function-attribute", "attribute", weight=3)
def function_attribute(b: Builder, _: Type) -> None:
    topic, attribute = _ATTRIBUTES[(b.theme.habit + b.roll() % 2) % len(_ATTRIBUTES)]
    b.attributes[topic] = attribute
    if b.one_in(2):
        b.attributes.setdefault(*_ATTRIBUTES[b.theme.habit % 2])


@construct("stack-protector", "attribute")
def stack_protector(b: Builder, _: Type) -> None:
    b.attributes["protector"] = "sspreq"
