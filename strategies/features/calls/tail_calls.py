"""Calls that end the function. They wait for the last step, when its parameters are known."""

from dagfuzz.model.program import NO_ATTRIBUTES, Value
from dagfuzz.model.types import VOID, Type
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.construct import anything, construct, constructs
from dagfuzz.strategies.features.calls.boundary import add_byval_parameter
from dagfuzz.strategies.features.calls.call_site import (
    CallSite,
    call_site,
    emit_call,
    function_pointer,
)

# These conventions promise tail calls, and in return forbid some ways of passing arguments.
_GUARANTEED = ("tailcc", "swifttailcc")
_MUST_TAIL = ("musttail", "musttail-stack", "musttail-byval")
_ARGUMENT_REGISTERS = 4  # every target has about this many


@construct("tail", "tail-call", anything)
def tail_call(b: Builder, type_: Type) -> None:
    def ending() -> Value:
        site = call_site(b, type_)
        if not b.may_return():
            site.result, site.result_attributes = VOID, NO_ATTRIBUTES
        if not b.variadic:
            b.convention = site.convention
        return _leave(b, site, "tail")

    b.end_with(ending)


@construct("tail-forward", "tail-call", anything)
def tail_forward(b: Builder, type_: Type) -> None:
    b.end_with(lambda: _leave(b, _forwarding(b, type_, b.pick((1, 0, 2, 10))), "tail"))


@constructs(_MUST_TAIL, "tail-call", anything)
def must_tail(form: str, b: Builder, type_: Type) -> None:
    """Targets differ in what they can pass, so each way of passing is a construct of its own."""

    def ending() -> Value:
        if form == "musttail-byval" and b.has_room():
            add_byval_parameter(b)
        site = _forwarding(b, type_, 10 if form == "musttail-stack" else (1 + b.roll()) % 3)
        return _leave(b, site, "musttail" if _can_promise(b, site) else "tail")

    b.end_with(ending)


def _can_promise(b: Builder, site: CallSite) -> bool:
    """A front end demands a tail call only where it knows that the target can make one."""
    if b.variadic or (b.convention in _GUARANTEED and any(site.attributes)):
        return False
    if any(each.byval for each in site.attributes) and not b.uses("musttail-byval"):
        return False
    types = [value.type for value in site.arguments]
    if not all(type_.is_pointer or b.accepts(type_, "musttail") for type_ in types):
        return False
    words = [-(-b.repertoire.size_of(type_) * 8 // b.profile.pointer_bits) for type_ in types]
    # Anything larger may travel through a pointer into the caller's frame.
    if max(words, default=0) > 2 or site.result.is_vector or site.result.bits > 64:
        return False
    return sum(words) <= _ARGUMENT_REGISTERS or b.uses("musttail-stack")


def _forwarding(b: Builder, type_: Type, more: int) -> CallSite:
    """A call with the function's own signature: its parameters passed on, moved or replaced."""
    by_value = "byval-parameter" in b.repertoire.constructs and (b.uses("byval") or b.one_in(4))
    for _ in range(more):
        if b.has_room() and by_value and b.one_in(2):
            add_byval_parameter(b)
        elif b.has_room() and b.accepts(type_, "parameter"):
            b.add_parameter(type_)
    site = CallSite(convention=b.convention)
    if b.may_return() and b.one_in(2) and b.accepts(type_, "call-result"):
        site.result = type_
    if b.uses("call-pointer") and b.one_in(2):
        site.callee = function_pointer(b)
    fresh = [b.unused.pop()] if b.unused else []
    b.store_unused()
    habit = b.roll() % 3
    for own, attributes in b.parameters:
        alike = [v for v, others in b.parameters if v.type == own.type and others == attributes]
        if not attributes:
            alike += [value for value in fresh if value.type == own.type]
        site.add(b.pick(alike) if habit and b.roll() % 3 < habit else own, attributes)
    return site


def _leave(b: Builder, site: CallSite, marker: str) -> Value:
    b.store_unused()
    # The marker promises that the callee does not touch the caller's frame.
    copies = [value for value, attributes in b.parameters if attributes.byval]
    passes_pointer = any(
        (value.text.startswith("%v") or value in copies) and not attributes.byval
        for value, attributes in zip(site.arguments, site.attributes, strict=True)
        if value.type.element.is_pointer
    )
    site.tail = "" if passes_pointer and (b.has_frame or copies) else marker
    b.return_attributes = site.result_attributes
    return emit_call(b, site)
