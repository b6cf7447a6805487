"""Exception handlers as the MSVC runtime has them: each is a funclet, with a frame of its own."""

from dagfuzz.formats.ir import FUNCLET_PERSONALITY
from dagfuzz.model.program import Value
from dagfuzz.model.types import TOKEN, VOID, Type
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.construct import anything, construct
from dagfuzz.strategies.features.calls.call_site import call_site, emit_call
from dagfuzz.strategies.features.calls.plain_calls import start_handler
from dagfuzz.strategies.features.control import merge

_CATCH_ALL = "[ptr null, i32 64, ptr null]"


@construct("funclet", "funclet", anything, defined=False, needs=lambda p: p.funclets is None)
def funclet(b: Builder, type_: Type) -> Value:
    """A call that unwinds to a cleanup, to a catch, or to one and then the other."""
    b.attributes["~~personality"] = f"personality ptr {FUNCLET_PERSONALITY}"
    before, incoming, join = start_handler(b, type_)
    cleans, catches = b.pick(((True, False), (False, True), (True, True)))
    if cleans:
        _cleanup(b, type_, catches)
    if catches:
        incoming.append(_catch(b, before.type, join))
    return merge(b, join, incoming)


def _cleanup(b: Builder, type_: Type, goes_on: bool) -> None:
    token = b.emit("cleanuppad", TOKEN, modifier="cleanuppad within none []")
    _handle(b, type_, token)
    labels = (b.new_label(),) if goes_on else ()
    text = "cleanupret from {value[0]} unwind " + ("label %{label[0]}" if goes_on else "to caller")
    b.emit("cleanupret", VOID, token, modifier=text, labels=labels)
    if goes_on:
        b.start(*labels)


def _catch(b: Builder, type_: Type, join: str) -> tuple[Value, str]:
    handler, caught = b.new_label(), b.new_label()
    text = "catchswitch within none [label %{label[0]}] unwind to caller"
    switch = b.emit("catchswitch", TOKEN, modifier=text, labels=(handler,))
    b.start(handler)
    token = b.emit("catchpad", TOKEN, switch, modifier="catchpad within {value[0]} " + _CATCH_ALL)
    recovered = _handle(b, type_, token)
    text = "catchret from {value[0]} to label %{label[0]}"
    b.emit("catchret", VOID, token, modifier=text, labels=(caught,))
    b.start(caught)
    b.jump(join)
    return recovered, caught


def _handle(b: Builder, type_: Type, token: Value) -> Value:
    """It runs no other steps, since each call in a funclet must name its pad."""
    with b.scope():
        site = call_site(b, b.type_for("call"))
        site.bundles = (('"funclet"', (token,)),)
        b.keep(emit_call(b, site))
        return b.value(type_)
