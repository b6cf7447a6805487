"""Reads IR as Programs: what `print_program` writes, and the same things as others write them."""

import re
from collections import Counter
from dataclasses import dataclass, field

from dagfuzz.errors import InputError
from dagfuzz.formats.ir_reader.instructions import CONVENTION, TERMINATORS, read_instruction
from dagfuzz.formats.ir_reader.tokens import Tokens, plain_name
from dagfuzz.model.program import Block, Global, Op, Parameter, Program, Value
from dagfuzz.model.types import I8, I32, VOID

MAX_CHARACTERS = 32 << 20

_TAG = re.compile(r"%m\d+")
_IGNORED = ("target", "source_filename", "module", "attributes", "uselistorder")
# How a symbol is linked and where it is put do not change the code of its function.
_LINKING = re.compile(
    r"private|internal|external|available_externally|linkonce\w*|weak\w*|dso_\w+|dll\w+|hidden"
    r"|protected|default|\w*unnamed_addr|comdat.*|align \d+"
)


def read_program(text: str) -> Program:
    """The one function that the text defines."""
    functions = read_functions(text)
    if len(functions) != 1:
        raise InputError(f"expected one function definition, found {len(functions)}")
    (function,) = functions.values()
    if isinstance(function, InputError):
        raise function
    return function


def read_functions(text: str) -> dict[str, Program | InputError]:
    """Each function that the text defines, by name, or why it is more than a Program can say."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the IR is longer than {MAX_CHARACTERS >> 20} MB")
    module = _Module(Tokens(text))
    functions: dict[str, Program | InputError] = {}
    for name, position in module.definitions.items():
        module.tokens.position = position
        try:
            functions[name[1:]] = _Function(module).read()
        except InputError as error:
            functions[name[1:]] = error
    return functions


@dataclass
class _Header:
    name: str
    convention: str
    return_value: Parameter
    parameters: list[Parameter] = field(default_factory=list)
    variadic: bool = False


def _read_header(tokens: Tokens) -> _Header:
    def parameter() -> None:
        if tokens.take("..."):
            header.variadic = True
            return
        type_, attributes = tokens.type(), " ".join(tokens.attributes())
        name = tokens.name("%") if tokens.peek().startswith("%") else ""
        header.parameters.append(Parameter(Value(type_, name), attributes))

    tokens.next()
    while tokens.peek().startswith("!"):
        tokens.position += 2
    words = [word for word in tokens.attributes() if not _LINKING.fullmatch(word)]
    convention = " ".join(filter(CONVENTION.fullmatch, words))
    attributes = " ".join(word for word in words if word != convention)
    result = Parameter(Value(tokens.type(), ""), attributes)
    header = _Header(tokens.name("@"), convention, result)
    tokens.expect("(")
    tokens.items(parameter, ")")
    return header


class _Module:
    """Where each symbol is, so that only those which a function uses have to be understood."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.definitions: dict[str, int] = {}
        self.prototypes: dict[str, int] = {}
        self.variables: dict[str, int] = {}
        while tokens.peek():
            self._index_entity()

    def _index_entity(self) -> None:
        tokens = self.tokens
        word, start = tokens.peek(), tokens.position
        if word in ("define", "declare"):
            while not (name := tokens.next()).startswith("@"):
                pass
            self.prototypes[name] = start
            if word == "define":
                self.definitions[name] = start
                self._skip_body()
                return
        elif tokens.take("attributes"):
            group = tokens.name("#")
            tokens.expect("=", "{")
            tokens.attribute_groups[group] = tokens.trailing_attributes("}")
        elif word[0] == "%" and tokens.peek(2) == "type":
            tokens.type_definitions[word] = start + 3
        elif word[0] == "@":
            self.variables[word] = start + 2
        elif word not in _IGNORED and word[0] not in "!$^":
            tokens.expected("a function, a global or a type")
        tokens.skip_statement()

    def _skip_body(self) -> None:
        """Parameters come first, and any brace in them is inside their parentheses."""
        self.tokens.skip_brackets()
        while self.tokens.peek() != "{":
            self.tokens.next()
        self.tokens.skip_brackets()

    def variable(self, symbol: str) -> Global:
        tokens = self.tokens
        tokens.position = self.variables[symbol]
        words = [word for word in tokens.trailing_attributes() if not word.startswith("comdat")]
        if any("@" in word and not word.startswith('c"') for word in words):
            tokens.position = self.variables[symbol]
            tokens.fail(f"{symbol} refers to another symbol, which a Program's globals cannot")
        return Global(symbol, re.sub(r"( ,)+", ",", " ".join(words)).rstrip(","))

    def with_declared_attributes(self, op: Op) -> Op:
        """A call has its callee's parameter attributes, whether it repeats them or not."""
        callee = op.operands[-1].text if op.call else ""
        if op.call is None or callee not in self.prototypes or callee.startswith("@llvm."):
            return op
        self.tokens.position = self.prototypes[callee]
        header = _read_header(self.tokens)
        declared = {slot: attributes for slot, (_, attributes) in enumerate(header.parameters)}
        own = enumerate(op.call.argument_attributes)
        call = op.call._replace(
            argument_attributes=tuple(words or declared.get(slot, "") for slot, words in own),
            result_attributes=op.call.result_attributes or header.return_value.attributes,
        )
        return op._replace(call=call)


class _Function:
    def __init__(self, module: _Module) -> None:
        self._module = module
        self._tokens = module.tokens
        self._number = 0  # of the next value or block that has no name
        self._lines: list[tuple[Op, int]] = []
        self._hoisted: dict[Value, Op] = {}

    def read(self) -> Program:
        tokens, module = self._tokens, self._module
        header = _read_header(tokens)
        parameters = tuple(
            Parameter(Value(value.type, self._named(value.text)), attributes)
            for value, attributes in header.parameters
        )
        attributes = self._function_attributes()
        blocks = [self._block()]
        while not tokens.take("}"):
            blocks.append(self._block())
        self._check_names(parameters, blocks)
        blocks[0] = Block(blocks[0].label, (*self._hoisted.values(), *blocks[0].ops))
        symbols = dict.fromkeys(v.text for b in blocks for op in b.ops for v in op.operands)
        return Program(
            blocks=tuple(
                Block(label, tuple(map(module.with_declared_attributes, ops)))
                for label, ops in _with_offsets(blocks)
            ),
            parameters=parameters,
            return_type=header.return_value.value.type,
            return_attributes=header.return_value.attributes,
            globals=tuple(module.variable(name) for name in symbols if name in module.variables),
            convention=header.convention,
            variadic=header.variadic,
            attributes=attributes,
            name=header.name[1:],
        )

    def _function_attributes(self) -> tuple[str, ...]:
        tokens = self._tokens
        found = []
        while not tokens.take("{"):
            if tokens.take("personality"):
                tokens.typed_value()
            elif tokens.take("section"):
                tokens.next()
            elif tokens.take("gc"):
                found.append(f"gc {tokens.next()}")
            else:
                found += [word for word in tokens.attribute() if not _LINKING.fullmatch(word)]
        return tuple(found)

    def _named(self, name: str) -> str:
        """Follows LLVM's numbering, which goes on from the last number that was written."""
        name = name or plain_name(f"%{self._number}")
        if name.startswith("%n.") and name[3:].isdecimal() and len(name) < 20:
            self._number = int(name[3:]) + 1
        return name

    def _block(self) -> Block:
        tokens = self._tokens
        written = plain_name(f"%{tokens.next()[:-1]}") if tokens.peek().endswith(":") else ""
        label = self._named(written)[1:]
        ops: list[Op] = []
        while not ops or ops[-1].opcode not in TERMINATORS:
            if tokens.peek().startswith("#dbg_") or tokens.at_call("@llvm.dbg."):
                tokens.skip_statement()
                continue
            line = tokens.line
            op = read_instruction(tokens, plain_name(f"%{self._number}"))
            if op.result:
                self._named(op.result.text)
            self._lines.append((op, line))
            ops.append(op._replace(operands=tuple(self._hoist(v, line) for v in op.operands)))
        return Block(label, tuple(ops))

    def _hoist(self, value: Value, line: int) -> Value:
        """Turns the constant address of a part of a global into an operation."""
        if value.is_symbol or "@" not in value.text or value.text.startswith(("asm ", 'c"', "%")):
            return value
        if not value.text.startswith("getelementptr"):
            raise InputError("a Program has no such constant expression", line)
        if value not in self._hoisted:
            op = read_instruction(Tokens(value.text[:-1].replace("(", " ", 1)), "%part")
            operands = tuple(self._hoist(operand, line) for operand in op.operands)
            result = Value(value.type, f"%n.part{len(self._hoisted)}")
            self._hoisted[value] = op._replace(result=result, operands=operands)
        return self._hoisted[value].result or value

    def _check_names(self, parameters: tuple[Parameter, ...], blocks: list[Block]) -> None:
        defined = {value for value, _ in parameters} | {op.result for op, _ in self._lines}
        labels = {block.label for block in blocks}
        module = self._module
        for op, line in self._lines:
            for value in op.operands:
                if value.is_local and value not in defined:
                    raise InputError(f"no {value.type} is called {value.text}", line)
                if value.is_symbol and not (
                    value.text in module.variables
                    or value.text in module.prototypes
                    or value.text.startswith("@llvm.")
                ):
                    raise InputError(f"{value.text} is not declared", line)
            for label in op.labels:
                if label not in labels:
                    raise InputError(f"no block is called %{label}", line)


def _with_offsets(blocks: list[Block]) -> list[Block]:
    """Folds the printer's `%m1 = getelementptr` lines back into their accesses."""
    uses = Counter(value.text for block in blocks for op in block.ops for value in op.operands)
    folded = []
    for label, ops in blocks:
        kept: list[Op] = []
        for op in ops:
            tag = kept[-1].result if kept else None
            if tag and uses[tag.text] == 1 and (merged := _with_offset(op, kept[-1])):
                kept[-1] = merged
            else:
                kept.append(op)
        folded.append(Block(label, tuple(kept)))
    # A name like the printer's that stays would clash with the tags that it makes.
    clash = any(op.result and _TAG.fullmatch(op.result.text) for _, ops in folded for op in ops)
    return blocks if clash else folded


def _with_offset(op: Op, before: Op) -> Op | None:
    slot = int(op.opcode == "store")
    if op.access is None or op.element != VOID or op.operands[slot : slot + 1] != (before.result,):
        return None
    if not _TAG.fullmatch(op.operands[slot].text) or len(before.operands) != 2:
        return None
    base, offset = before.operands
    if (before.opcode, before.modifier, before.element) != ("getelementptr", "", I8):
        return None
    if offset.type != I32 or not re.fullmatch(r"-?[1-9]\d{0,9}", offset.text):
        return None
    operands = (*op.operands[:slot], base, *op.operands[slot + 1 :])
    return op._replace(operands=operands, access=op.access._replace(offset=int(offset.text)))
