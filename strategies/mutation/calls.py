"""Mutations of how values cross a call: attributes, conventions and tail calls."""

from dataclasses import replace
from typing import Any

from dagfuzz.model.program import (
    NO_ATTRIBUTES,
    Access,
    Attributes,
    Op,
    Parameter,
    Value,
    attributes,
)
from dagfuzz.model.types import I8, I32, I64, PTR, VOID, Type, array, pointer, structure
from dagfuzz.strategies.mutation.editor import Editor, ends_function, is_plain
from dagfuzz.strategies.mutation.values import new_value

_EXTENSIONS = ("signext", "zeroext")
# These promise tail calls, and in return forbid most attributes.
_GUARANTEED = ("tailcc", "swifttailcc")
_BYVAL_LENGTHS = (1, 2, 3, 4, 5, 8, 9, 16, 17, 33, 64, 65, 128, 257)
_FUNCTION_ATTRIBUTES = (
    "optsize",
    "minsize",
    "nounwind",
    "uwtable",
    '"frame-pointer"="all"',
    '"disable-tail-calls"="true"',
    '"stackrealign"',
)
_ARGUMENT_REGISTERS = 4  # every target has about this many


def true_of(words: Attributes, old: Type, new: Type) -> Attributes:
    """What is left of a value's attributes once it has another type."""
    if new == old:
        return words.with_flags(*(flag for flag in words.flags if flag != "returned"))
    return attributes(*(flag for flag in words.flags if flag in _EXTENSIONS and new.is_integer))


def is_free_call(e: Editor, op: Op) -> bool:
    """Whether it calls an ordinary function, which could as well have another signature."""
    return (
        op.call is not None
        and op.calls_function
        and op.call.convention in ("", "ccc", *e.profile.conventions)
        and not (op.call.bundles or ends_function(op))
        and not any(words.special for _, words in op.arguments)
    )


def new_callee(e: Editor) -> Value:
    return Value(pointer(e.profile.code_space), e.name("@callee"))


def to_new_callee(e: Editor, op: Op, **changes: Any) -> Op:
    """A call has to agree with its callee's declaration, so a changed one gets its own."""
    assert op.call
    callee = op.operands[-1]
    callee = callee if callee.is_local else Value(callee.type, e.name("@callee"))
    # What was said of the old callee's arguments may not fit the new one's.
    kept = tuple(each for each in op.call.attributes if not each.startswith(("alloc", '"alloc')))
    call = op.call._replace(attributes=kept, **changes)
    passed = tuple(true_of(words, VOID, VOID) for words in call.argument_attributes)
    call = call._replace(argument_attributes=passed)
    return op._replace(operands=(*op.operands[:-1], callee), call=call)


def _new_attributes(e: Editor, type_: Type, old: Attributes, is_result: bool = False) -> Attributes:
    choices = [NO_ATTRIBUTES] * bool(old)
    if type_.is_integer and type_.bits < e.profile.pointer_bits and e.has("extended-argument"):
        choices += map(attributes, _EXTENSIONS)
    if type_ == PTR and not is_result and e.has("byval") and not e.profile.stack_space:
        item, length = e.pick((I8, I32, I64, I64)), e.pick(_BYVAL_LENGTHS)
        copied = structure(*[item] * length) if length < 5 else array(length, item)
        choices += [attributes(byval=copied, align=e.pick((0, 0, 4, 8, 16)))] * 3
    if (type_.is_integer or type_ == PTR) and not is_result and e.has("inreg") and e.one_in(2):
        choices.append(attributes("inreg"))
    return e.pick(choices)


def change_parameter(e: Editor) -> None:
    """The attributes of a parameter or of the result."""
    header = e.header
    if forwarding := [op for op in e.ops() if op.is_musttail]:
        _change_forwarded(e, forwarding)
        return
    e.require(e.owns_signature)
    parameters = list(header.parameters)
    if (at := e.rng.randrange(len(parameters) + 1)) == len(parameters):
        words = _new_attributes(e, header.return_type, header.return_attributes, is_result=True)
        e.header = replace(header, return_attributes=words)
        return
    value, old = parameters[at]
    parameters[at] = Parameter(value, _new_attributes(e, value.type, old))
    e.header = replace(header, parameters=tuple(parameters))
    if parameters[at].attributes.byval:
        _untail(e)


def _change_forwarded(e: Editor, calls: list[Op]) -> None:
    """A `musttail` call passes each argument as the function got it."""
    header, parameters = e.header, list(e.header.parameters)
    e.require(e.is_ordinary and len(calls) == 1 and header.convention not in _GUARANTEED)
    op = e.visit(lambda op: op.is_musttail and not op.intrinsic)
    at = e.pick(range(len(parameters)))
    value, old = parameters[at]
    words = _new_attributes(e, value.type, old)
    e.require(not old.special and (not words.byval or e.has("musttail-byval")))
    e.require(op.operands[at].is_local)
    parameters[at] = Parameter(value, words)
    e.header = replace(header, parameters=tuple(parameters))
    passed = [words if slot == at else own for slot, (_, own) in enumerate(op.arguments)]
    e.replace(to_new_callee(e, op, argument_attributes=tuple(passed)))


def _untail(e: Editor) -> None:
    """`tail` promises that the callee does not touch the caller's frame, which now has more."""
    for ops in e.blocks.values():
        for position, op in enumerate(ops):
            if op.call and op.call.tail == "tail" and _may_see_frame(op):
                ops[position] = op._replace(call=op.call._replace(tail=""))


def _may_see_frame(op: Op) -> bool:
    return any(v.type.has_pointer and v.is_local and not words.byval for v, words in op.arguments)


def change_argument(e: Editor) -> None:
    """A call passes one argument in another way, or one more, or one fewer."""
    op = e.visit(lambda op: is_free_call(e, op))
    assert op.call
    arguments, fixed = op.arguments, op.call.fixed_arguments
    at = e.rng.randrange(len(arguments) + 1)
    e.require(not any(words.sret for _, words in arguments[at:]))
    if at == len(arguments) or e.one_in(4):
        e.require(len(arguments) < e.profile.max_arguments)
        for _ in range(e.pick((1, 1, 2, 8))):
            arguments.insert(at, (new_value(e, e.near(e.available()).type), NO_ATTRIBUTES))
    elif e.one_in(4):
        del arguments[at]
    else:
        value, old = arguments[at]
        e.require(value.is_local or value.is_symbol or not value.type.is_pointer)
        arguments[at] = value, _new_attributes(e, value.type, old)
    e.require(fixed is None or at >= fixed)
    op = op._replace(operands=(*(value for value, _ in arguments), op.operands[-1]))
    passed = tuple(words for _, words in arguments)
    e.replace(to_new_callee(e, op, argument_attributes=passed))
    _untail_if_framed(e)


def _has_frame(e: Editor) -> bool:
    has_copies = any(words.byval for _, words in e.header.parameters)
    return has_copies or any(op.opcode == "alloca" for op in e.ops())


def _untail_if_framed(e: Editor) -> None:
    if _has_frame(e):
        _untail(e)


def change_convention(e: Editor) -> None:
    """Of a call, of the function, or of both."""
    convention = e.pick(("", *e.profile.conventions))
    changes_call, changes_own = e.pick(((True, False), (False, True), (True, True)))
    if changes_own:
        e.require(e.owns_signature and not e.header.variadic)
        e.header = replace(e.header, convention=convention)
    if changes_call:
        op = e.visit(lambda op: is_free_call(e, op) and op.call and op.call.fixed_arguments is None)
        e.replace(to_new_callee(e, op, convention=convention))


def change_callee(e: Editor) -> None:
    """A direct call becomes indirect, or its callee is computed in another way."""
    e.require(e.has("call-pointer") and not e.profile.code_space)
    op = e.visit(lambda op: is_free_call(e, op))
    if op.operands[-1].is_local and e.one_in(2):
        e.set_operand(-1, new_callee(e))
        return
    callee = e.add_parameter(PTR)
    if e.one_in(2):
        callee = e.emit("load", PTR, callee, access=Access(align=e.profile.pointer_bits // 8))
    e.set_operand(-1, callee)


def change_tail(e: Editor) -> None:
    op = e.visit(lambda op: op.opcode == "call" and (is_free_call(e, op) or op.is_musttail))
    assert op.call
    e.require(not op.intrinsic and not (op.is_musttail and op.call.fixed_arguments is not None))
    e.require(e.has("tail") and not any(words.special for _, words in op.arguments))
    markers = ["", "tail", *["musttail"] * 2 * _can_promise(e, op)]
    marker = e.pick([each for each in markers if each != op.call.tail])
    e.require(not (marker and _has_frame(e) and _may_see_frame(op)))
    e.replace(op._replace(call=op.call._replace(tail=marker)))


def _can_promise(e: Editor, op: Op) -> bool:
    """A front end demands a tail call only where it knows that the target can make one."""
    assert op.call
    header, following = e.header, e.blocks[e.label][e.position + 1]
    received = [(value.type, words.passing) for value, words in header.parameters]
    return (
        e.has("musttail-byval" if any(words.byval for _, words in received) else "musttail")
        and (following.opcode, following.operands) == ("ret", (op.result,) * bool(op.result))
        and (op.call.convention, op.call.fixed_arguments) == (header.convention, None)
        and op.call.result_attributes.passing == header.return_attributes.passing
        and received == [(value.type, words.passing) for value, words in op.arguments]
        and not (header.variadic or header.convention in _GUARANTEED)
        and len(received) <= _ARGUMENT_REGISTERS
        and all(_fits_register(e, type_) for type_ in (op.type, *dict(received)) if type_ != VOID)
    )


def _fits_register(e: Editor, type_: Type) -> bool:
    return is_plain(type_) and not type_.is_vector and type_.bits <= e.profile.pointer_bits


def toggle_attribute(e: Editor) -> None:
    e.require(e.is_ordinary and e.has("function-attribute"))
    new, old = e.pick(_FUNCTION_ATTRIBUTES), e.header.attributes
    e.require("optnone" not in old and "optdebug" not in old)
    others = tuple(each for each in old if not each.startswith(new.partition("=")[0]))
    # Attributes come before a section, a personality and metadata.
    e.header = replace(e.header, attributes=others if new in old else _with(new, others))


def _with(new: str, others: tuple[str, ...]) -> tuple[str, ...]:
    ahead = sum(each.endswith("unnamed_addr") or each.startswith("addrspace") for each in others)
    return (*others[:ahead], new, *others[ahead:])
