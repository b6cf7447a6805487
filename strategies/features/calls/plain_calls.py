"""Calls: direct and indirect, with every way of passing arguments and results."""

from dagfuzz.model.program import NO_ATTRIBUTES, Access, Value, attributes
from dagfuzz.model.types import I8, I32, PTR, VOID, Type, array, structure, vector
from dagfuzz.strategies.addresses import Buffer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import zero
from dagfuzz.strategies.construct import (
    CONSTRUCTS,
    anything,
    construct,
    constructs,
    scalar_integers,
)
from dagfuzz.strategies.features.calls.call_site import (
    MAX_ARGUMENT_BULK,
    argument,
    byval_argument,
    call_site,
    emit_call,
    extension,
    finish_call,
    flat_code,
    function_pointer,
    is_full,
    themed_convention,
)
from dagfuzz.strategies.features.control import merge
from dagfuzz.strategies.features.values.arithmetic import small_index


@construct("call", "call", anything, weight=3, scalable=True)
def call(b: Builder, type_: Type) -> None:
    finish_call(b, call_site(b, type_))


@construct("call-result", "call", anything, scalable=True)
def call_result(b: Builder, type_: Type) -> Value:
    site = call_site(b, type_)
    site.result, site.result_attributes = type_, extension(b, type_)
    return emit_call(b, site)


@construct("call-pointer", "indirect-call", anything)
def call_pointer(b: Builder, type_: Type) -> None:
    callee = function_pointer(b)
    b.run(b.pick((0, 0, 1)))
    site = call_site(b, type_)
    site.callee = callee
    finish_call(b, site)


@construct("call-chosen", "computed-call", anything)
def call_chosen(b: Builder, type_: Type) -> None:
    site = call_site(b, type_)
    first, second = function_pointer(b), function_pointer(b)
    if first and second:
        site.callee = b.emit("select", first.type, b.condition(), first, second)
    finish_call(b, site)


@construct("call-table", "computed-call", anything, defined=False, needs=flat_code)
def call_table(b: Builder, type_: Type) -> None:
    """The callee is an entry of a table, which is in memory or in a vector."""
    site, length = call_site(b, type_), b.pick((2, 4))
    index = small_index(b, length) if b.one_in(2) else b.variable(b.word)
    if b.one_in(2) and b.accepts(vector(length, PTR), "extractelement"):
        site.callee = b.emit("extractelement", PTR, b.variable(vector(length, PTR)), index)
    else:
        entry = b.emit("getelementptr", PTR, b.address(), index, element=PTR)
        site.callee = b.load(PTR, Buffer(entry, align=b.repertoire.size_of(PTR)))
    finish_call(b, site)


@constructs("byval byval-structure", "byval", anything)
def byval(_: str, b: Builder, type_: Type) -> None:
    """Where the target has the second, any `byval` of the program may be a structure."""
    site = call_site(b, type_, spare=1)
    site.add(*byval_argument(b), at=b.roll())
    finish_call(b, site)


@construct("extended-argument", "call-attribute", scalar_integers)
def extended_argument(b: Builder, type_: Type) -> None:
    site = call_site(b, type_, spare=1)
    site.add(b.value(type_), extension(b, type_), at=b.roll())
    finish_call(b, site)


@construct("inreg", "call-attribute", scalar_integers)
def in_register(b: Builder, type_: Type) -> None:
    site = call_site(b, type_, spare=1)
    site.add(b.value(type_), attributes("inreg"), at=0)
    finish_call(b, site)


@construct("sret", "call-attribute", anything)
def struct_return(b: Builder, type_: Type) -> Value:
    site, memory = call_site(b, type_, spare=1), array(256, I8)
    slot = b.stack_slot(memory, 16)
    site.result, site.result_attributes = VOID, NO_ATTRIBUTES
    site.add(slot, attributes(sret=memory, align=16), at=0)
    emit_call(b, site)
    return b.load(type_, Buffer(slot, 256, 16))


@constructs("swiftself nest", "call-attribute", anything)
def context_pointer(attribute: str, b: Builder, type_: Type) -> None:
    site = call_site(b, type_, spare=1)
    site.convention = "swiftcc" if attribute == "swiftself" else ""
    site.add(b.address(), attributes(attribute), at=0 if attribute == "nest" else None)
    finish_call(b, site)


@construct("swifterror", "call-attribute", anything, defined=False)
def swift_error(b: Builder, type_: Type) -> Value:
    """The slot may only be loaded, stored and passed, so its accesses have no offset."""
    site, access = call_site(b, type_, spare=1), Access(align=b.repertoire.size_of(PTR))
    slot = b.stack_slot(PTR, access.align, "swifterror")
    b.emit("store", VOID, zero(PTR), slot, access=access)
    site.convention = "swiftcc"
    site.add(slot, attributes("swifterror"))
    finish_call(b, site)
    error = b.emit("load", PTR, slot, access=access)
    return b.emit("freeze", PTR, error)


@construct("convention", "convention", anything, needs=lambda profile: profile.conventions)
def convention(b: Builder, type_: Type) -> None:
    site = call_site(b, type_)
    site.convention = themed_convention(b)
    if b.one_in(2) and not b.variadic:
        b.convention = site.convention
    finish_call(b, site)


def promoted(type_: Type) -> bool:
    """The types that C's default promotions leave, which are those that `...` receives."""
    return type_ in ("i32", "i64", "i128", "double", "fp128", "x86_fp80", "ppc_fp128", "ptr") or (
        type_.is_vector and type_.bits in (64, 128) and type_.element.bits >= 8
    )


@construct("variadic-call", "variadic", promoted)
def variadic_call(b: Builder, type_: Type) -> None:
    site = call_site(b, type_, spare=1)
    site.convention, site.fixed_arguments = "", len(site.arguments)
    room = b.profile.max_arguments - len(site.arguments)
    for index in range(min(b.pick((1, 2, 3, 6, 10)), room)):
        site.add(b.value(b.type_for() if index else type_))
        if is_full(b, site):
            break
    finish_call(b, site)


def aggregate_type(b: Builder, type_: Type) -> Type:
    most = max(MAX_ARGUMENT_BULK // b.repertoire.bulk[type_], 1)
    if b.one_in(3):
        return array(min(b.pick((2, 1, 3, 4, 8)), most), type_)
    return structure(type_, *(b.type_for() for _ in range(min(b.pick((1, 1, 2, 3, 5)), most))))


def aggregate_value(b: Builder, type_: Type) -> Value:
    value = zero(type_) if b.defined else Value(type_, "poison")
    for index, member in enumerate(type_.fields or (type_.element,) * type_.length):
        value = b.emit("insertvalue", type_, value, b.value(member), indices=(index,))
    return value


@construct("aggregate-result", "aggregate", anything)
def aggregate_result(b: Builder, type_: Type) -> None:
    site = call_site(b, type_)
    site.result, site.result_attributes = aggregate_type(b, type_), NO_ATTRIBUTES
    finish_call(b, site)


@construct("aggregate-argument", "aggregate", anything)
def aggregate_argument(b: Builder, type_: Type) -> None:
    site = call_site(b, type_, spare=1)
    site.add(aggregate_value(b, aggregate_type(b, type_)), at=b.roll())
    finish_call(b, site)


def start_handler(b: Builder, type_: Type) -> tuple[Value, list[tuple[Value, str]], str]:
    """Emits an invoke and its normal edge, and goes on in the block that it unwinds to.

    Gives a value from before the call, what reaches the join so far, and the join's label.
    """
    site, before = call_site(b, type_), argument(b, type_)
    normal, handler, join = b.new_label(), b.new_label(), b.new_label()
    result = emit_call(b, site, labels=(normal, handler))
    b.start(normal)
    b.jump(join)
    b.start(handler)
    return before, [(result if result.type == before.type else before, normal)], join


@construct("invoke", "invoke", anything, needs=flat_code)
def invoke(b: Builder, type_: Type) -> Value | None:
    if b.uses("funclet"):  # a function has one personality
        return CONSTRUCTS["funclet"].build(b, type_)
    before, incoming, join = start_handler(b, type_)
    resumes = b.one_in(2)
    clause = "cleanup" if resumes else "catch ptr null"
    exception = b.emit("landingpad", structure(PTR, I32), modifier=clause)
    with b.scope():
        b.keep(b.emit("extractvalue", PTR, exception, indices=(0,)))
        b.run(b.roll() % 3)
        recovered = b.value(before.type)
    if resumes:
        b.emit("resume", VOID, exception)
    else:
        incoming.append((recovered, b.label))
        b.jump(join)
    return merge(b, join, incoming)
