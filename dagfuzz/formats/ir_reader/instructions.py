"""Reads one IR instruction as an Op."""

import re
from collections.abc import Callable

from dagfuzz.formats.ir import BINARY, CASTS
from dagfuzz.formats.ir_reader.tokens import Tokens
from dagfuzz.model.program import Access, Call, Op, Value
from dagfuzz.model.types import I1, PTR, VOID, Type

CONVENTION = re.compile(r"\w*cc|cc \d+|\w+_(?:kernel|device|func|pcs|gfx)|intel_ocl_bi")

TERMINATORS = ("ret", "br", "switch", "invoke", "callbr", "resume", "unreachable")

_OPERAND_COUNTS = {
    "fneg": 1,
    "freeze": 1,
    "extractelement": 2,
    "select": 3,
    "insertelement": 3,
    "shufflevector": 3,
    "extractvalue": 1,
    "insertvalue": 2,
}
_ORDERINGS = ("unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst")
_FAST_MATH = ("fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc")

Read = tuple[Op, Type]  # an operation, and the type of the result that it has yet to be given


def read_instruction(tokens: Tokens, unnamed: str) -> Op:
    """A result that the text does not name is called `unnamed`."""
    name = unnamed
    if tokens.peek(1) == "=":
        name = tokens.name("%")
        tokens.expect("=")
    tail = tokens.next() if tokens.peek() in ("tail", "musttail", "notail") else ""
    if tokens.peek() not in _READERS:
        tokens.expected("an instruction that a Program can have")
    opcode = tokens.next()
    op, type_ = _READERS[opcode](tokens, opcode)
    while tokens.peek() == "," and tokens.peek(1).startswith("!"):
        tokens.position += 3
    call = op.call and op.call._replace(tail=tail)
    return op._replace(result=None if type_ == VOID else Value(type_, name), call=call)


def _modifier(tokens: Tokens) -> str:
    words = []
    while tokens.peek()[:1].isalpha() and not tokens.at_type():
        words.append(tokens.next())
    return " ".join(words)


def _operands(tokens: Tokens, count: int) -> tuple[Value, ...]:
    operands = [tokens.typed_value()]
    while len(operands) < count:
        tokens.expect(",")
        operands.append(tokens.typed_value())
    return tuple(operands)


def _label(tokens: Tokens) -> str:
    tokens.expect("label")
    return tokens.name("%")[1:]


def _binary(tokens: Tokens, opcode: str) -> Read:
    modifier, left = _modifier(tokens), tokens.typed_value()
    tokens.expect(",")
    op = Op(opcode, None, (left, tokens.value(left.type)), modifier)
    if opcode.endswith("cmp"):
        return op, Type(f"<{left.type.length} x i1>") if left.type.is_vector else I1
    return op, left.type


def _cast(tokens: Tokens, opcode: str) -> Read:
    modifier, value = _modifier(tokens), tokens.typed_value()
    tokens.expect("to")
    return Op(opcode, None, (value,), modifier), tokens.type()


def _regular(tokens: Tokens, opcode: str) -> Read:
    modifier, operands = _modifier(tokens), _operands(tokens, _OPERAND_COUNTS[opcode])
    indices = []
    while tokens.peek() == "," and tokens.peek(1).isdigit():
        tokens.next()
        indices.append(tokens.number())
    type_ = operands[opcode == "select"].type
    if opcode == "extractelement":
        type_ = type_.element
    elif opcode == "shufflevector":
        type_ = Type(f"<{operands[2].type.length} x {type_.element}>")
    elif opcode == "extractvalue":
        for index in indices:
            if index >= (len(type_.fields) or type_.length):
                tokens.fail(f"{type_} has no member {index}")
            type_ = type_.fields[index] if type_.fields else type_.element
    return Op(opcode, None, operands, modifier, indices=tuple(indices)), type_


def _memory(tokens: Tokens, opcode: str) -> Read:
    words = _modifier(tokens).split() if opcode != "fence" else []
    type_ = VOID
    if opcode == "load":
        type_ = tokens.type()
        tokens.expect(",")
    count = {"fence": 0, "load": 1, "store": 2, "atomicrmw": 2, "cmpxchg": 3}[opcode]
    operands = _operands(tokens, count) if count else ()
    ordering = [tokens.phrase()] if tokens.peek() == "syncscope" else []
    while tokens.peek() in _ORDERINGS:
        ordering.append(tokens.next())
    if opcode == "atomicrmw":
        type_ = operands[1].type
    elif opcode == "cmpxchg":
        type_ = Type(f"{{ {operands[1].type}, i1 }}")
    # Without the data layout, only an atomic's alignment is known: it is its size.
    natural = max((operands[-1].type.bits or 64) // 8, 1) if ordering and operands else 1
    align = tokens.number() if tokens.take(",", "align") else natural
    access = Access(0, align, "volatile" in words, " ".join(ordering))
    modifier = " ".join(word for word in words if word not in ("atomic", "volatile"))
    return Op(opcode, None, operands, modifier, access), type_


def _alloca(tokens: Tokens, opcode: str) -> Read:
    modifier, element = _modifier(tokens), tokens.type()
    operands: tuple[Value, ...] = ()
    access, type_ = None, PTR
    while tokens.peek() == "," and not tokens.peek(1).startswith("!"):
        tokens.next()
        if tokens.take("align"):
            access = Access(align=tokens.number())
        elif tokens.peek() == "addrspace":
            type_ = Type(f"ptr {tokens.phrase()}")
        else:
            operands = (tokens.typed_value(),)
    return Op(opcode, None, operands, modifier, access, element=element), type_


def _getelementptr(tokens: Tokens, opcode: str) -> Read:
    modifier, element = _modifier(tokens), tokens.type()
    operands: list[Value] = []
    while not operands or (tokens.peek() == "," and not tokens.peek(1).startswith("!")):
        tokens.expect(",")
        operands.append(tokens.typed_value())
    type_ = operands[0].type.element
    if lanes := [value.type.length for value in operands if value.type.is_vector]:
        type_ = Type(f"<{lanes[0]} x {type_}>")
    return Op(opcode, None, tuple(operands), modifier, element=element), type_


def _phi(tokens: Tokens, opcode: str) -> Read:
    modifier, type_ = _modifier(tokens), tokens.type()
    operands, labels = [], []
    tokens.expect("[")
    while True:
        operands.append(tokens.value(type_))
        tokens.expect(",")
        labels.append(tokens.name("%")[1:])
        tokens.expect("]")
        if not tokens.take(",", "["):
            return Op(opcode, None, tuple(operands), modifier, labels=tuple(labels)), type_


def _va_arg(tokens: Tokens, opcode: str) -> Read:
    operands = _operands(tokens, 1)
    tokens.expect(",")
    return Op(opcode, None, operands), tokens.type()


def _landingpad(tokens: Tokens, opcode: str) -> Read:
    type_ = tokens.type()
    clauses = ["cleanup"] * tokens.take("cleanup")
    while tokens.take("catch"):
        clauses += ["catch", *tokens.typed_value()]
    if any(word.startswith("@") for word in clauses):
        tokens.fail("a Program's landing pad catches everything or nothing")
    return Op(opcode, modifier=" ".join(clauses)), type_


def _exit(tokens: Tokens, opcode: str) -> Read:
    empty = opcode == "unreachable" or tokens.take("void")
    return Op(opcode, None, () if empty else _operands(tokens, 1)), VOID


def _branch(tokens: Tokens, opcode: str) -> Read:
    if tokens.peek() == "label":
        return Op(opcode, labels=(_label(tokens),)), VOID
    operands, labels = [tokens.typed_value()], []
    for _ in range(2 if opcode == "br" else 1):
        tokens.expect(",")
        labels.append(_label(tokens))
    if opcode == "switch":
        tokens.expect("[")
        while not tokens.take("]"):
            operands.append(tokens.typed_value())
            tokens.expect(",")
            labels.append(_label(tokens))
    return Op(opcode, None, tuple(operands), labels=tuple(labels)), VOID


def _call(tokens: Tokens, opcode: str) -> Read:
    def argument() -> tuple[str, Value]:
        if tokens.take("..."):
            return "...", Value(VOID, "")
        type_ = tokens.type()
        return " ".join(tokens.attributes()), tokens.value(type_)

    words = tokens.attributes()
    type_, fixed = tokens.type(), None
    if tokens.take("("):
        listed = tokens.items(lambda: tokens.take("...") or tokens.type(), ")")
        fixed = len(listed) - 1 if True in listed else None
    space = [word for word in words if word.startswith("addrspace")]
    callee = _callee(tokens, Type(" ".join(["ptr", *space])))
    tokens.expect("(")
    arguments = [each for each in tokens.items(argument, ")") if each[0] != "..."]
    attributes = tokens.trailing_attributes(",", "to", "[", "}", "ret")
    if tokens.peek() == "[":
        tokens.fail("a Program has no operand bundles")
    labels = [_label(tokens)] if tokens.take("to") else []
    if opcode == "invoke":
        tokens.expect("unwind")
        labels.append(_label(tokens))
    elif opcode == "callbr":
        tokens.expect("[")
        labels += tokens.items(lambda: _label(tokens), "]")
    convention = list(filter(CONVENTION.fullmatch, words))
    flags = [word for word in words if word in _FAST_MATH]
    call = Call(
        argument_attributes=tuple(words for words, _ in arguments),
        result_attributes=" ".join(w for w in words if w not in (*convention, *flags, *space)),
        convention=" ".join(convention),
        fixed_arguments=fixed,
        attributes=" ".join(attributes),
    )
    operands = (*(value for _, value in arguments), callee)
    return Op(opcode, None, operands, " ".join(flags), call=call, labels=tuple(labels)), type_


def _callee(tokens: Tokens, type_: Type) -> Value:
    if tokens.peek() != "asm":
        return tokens.value(type_)
    words = [_modifier(tokens), tokens.next()]
    tokens.expect(",")
    return Value(type_, f"{' '.join(words)}, {tokens.next()}")


_READERS: dict[str, Callable[[Tokens, str], Read]] = {
    **dict.fromkeys(BINARY, _binary),
    **dict.fromkeys(CASTS, _cast),
    **dict.fromkeys(_OPERAND_COUNTS, _regular),
    **dict.fromkeys(("load", "store", "atomicrmw", "cmpxchg", "fence"), _memory),
    **dict.fromkeys(("ret", "resume", "unreachable"), _exit),
    **dict.fromkeys(("br", "switch"), _branch),
    **dict.fromkeys(("call", "invoke", "callbr"), _call),
    "alloca": _alloca,
    "getelementptr": _getelementptr,
    "phi": _phi,
    "va_arg": _va_arg,
    "landingpad": _landingpad,
}
