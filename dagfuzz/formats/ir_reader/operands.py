"""Reads types, values and attributes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from dagfuzz.formats.ir_reader.outline import Statement
from dagfuzz.formats.ir_reader.tokens import CLOSERS, Tokens, unquoted
from dagfuzz.model.program import (
    NO_ATTRIBUTES,
    TRAITS,
    Attributes,
    Op,
    Value,
    aggregate,
    attributes,
    expression,
)
from dagfuzz.model.types import (
    FLOAT_BITS,
    METADATA,
    PTR,
    VOID,
    Type,
    array,
    pointer,
    structure,
    vector,
)

MAX_NESTING = 32
MAX_TYPE_LENGTH = 10_000  # spelling out named structures can double a type at each level

_LEAF = re.compile(rf"i[1-9]\d{{0,6}}|ptr|void|token|metadata|x86_amx|{'|'.join(FLOAT_BITS)}")
_LITERAL = re.compile(
    r'[-+]?\d.*|[fsu]0x\w+|[-+](?:inf|[qs]?nan.*)|c".*'
    r"|true|false|null|none|undef|poison|zeroinitializer",
    re.DOTALL,
)
_VALUED = ("align", "cc", "!")  # the next word is their argument
_PREFIXES = ("dso_local_equivalent", "no_cfi")
_EXPRESSION_FLAGS = ("inbounds", "nusw", "nuw", "nsw", "inrange")
_EXPRESSIONS = frozenset({*TRAITS, "splat", "blockaddress", "ptrauth", *_PREFIXES})


@lru_cache(maxsize=1024)
def _leaf(word: str) -> Type | None:
    return Type(word) if _LEAF.fullmatch(word) else None


@dataclass
class Scope:
    """What the text of an entity may refer to.

    Read as `self_contained`, a function needs nothing of its module: named types are spelt out,
    metadata is dropped, and whatever would have to stay opaque is an error. Read `to_run`, it also
    brings along what its globals refer to, and leaves unstated alignments to the data layout.
    """

    entities: Mapping[str, Statement]
    self_contained: bool
    to_run: bool = False
    types: dict[str, Type] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)


class OperandReader(Tokens):
    def __init__(self, text: str, line: int, scope: Scope, unnamed: str = "") -> None:
        super().__init__(text, line)
        self.scope = scope
        self.unnamed = unnamed  # goes before the number of a value or block that has no name

    def inside(self, name: str, skipped: int) -> "OperandReader":
        """A reader of another entity, after its first few words."""
        if name not in self.scope.entities:
            self.fail(f"{name} is not defined")
        statement = self.scope.entities[name]
        reader = OperandReader(statement.text, statement.line, self.scope)
        reader.seek(min(skipped, len(reader.words) - 1))
        return reader

    def name(self, sigil: str) -> str:
        if self.word[:1] != sigil or self.word == sigil:
            self.expected(f"a name that starts with {sigil}")
        return self.local(self.next()) if sigil == "%" else unquoted(self.next())

    def local(self, word: str) -> str:
        return f"%{self.unnamed}{word[1:]}" if word[1:].isdigit() else unquoted(word)

    def at_type(self) -> bool:
        word = self.word
        return bool(_leaf(word)) or word in ("[", "{", "<", "target") or word[:1] == "%"

    def type(self, depth: int = 0) -> Type:
        if leaf := _leaf(self.word):
            self.next()
            found = self.address_space() if self.word == "addrspace" and leaf == PTR else leaf
        else:
            self._check_depth(depth)
            found = self._compound_type(depth + 1)
            if self.scope.self_contained and len(found) > MAX_TYPE_LENGTH:
                self.fail(f"a type is longer than {MAX_TYPE_LENGTH} characters when spelt out")
        while self.word in ("*", "addrspace") and "*" in (self.word, self.peek(4)):
            if self.scope.self_contained:
                self.fail("typed pointers are not read; LLVM 15 and later write 'ptr'")
            found = self.address_space()
            self.next()
        return found

    def address_space(self) -> Type:
        """The pointer type of the `addrspace(N)` that may come next."""
        if not self.take("addrspace"):
            return PTR
        self.expect("(")
        space = self.number()
        self.expect(")")
        return pointer(space)

    def _compound_type(self, depth: int) -> Type:
        if not self.at_type():
            self.expected("a type that a Program can have")
        if self.word == "target":
            return Type(self.phrase())
        word = self.next()
        if word[0] == "%":
            named = Type(unquoted(word))
            return self.resolved(named, depth) if self.scope.self_contained else named
        if word == "{" or (word == "<" and self.take("{")):
            found = structure(*self.items(lambda: self.type(depth), "}"), packed=word == "<")
        else:
            scalable = self.take("vscale") and self.take("x")
            length = self.number()
            self.expect("x")
            element = self.type(depth)
            found = array(length, element) if word == "[" else vector(length, element, scalable)
        if word != "{":
            self.expect(CLOSERS[word])
        return found

    def resolved(self, type_: Type, depth: int = 0) -> Type:
        """What a named type stands for."""
        if type_[0] == "%" and type_ not in self.scope.types:
            self.scope.types[type_] = self.inside(type_, 3).type(depth)
        return self.scope.types.get(type_, type_)

    def _check_depth(self, depth: int) -> None:
        if depth >= MAX_NESTING:
            self.fail(f"a type or constant is nested more than {MAX_NESTING} deep")

    def typed_value(self, depth: int = 0) -> Value:
        return self.value(self.type(), depth)

    def value(self, type_: Type, depth: int = 0) -> Value:
        word, start = self.word, self.position
        if word[:1] in ("%", "@"):
            return Value(type_, self.name(word[0]))
        if _LITERAL.fullmatch(word):
            return Value(type_, self.next())
        if type_ == METADATA and word[:1] == "!" and word != "!DIArgList":  # which holds locals
            return Value(type_, self.phrase())
        self._check_depth(depth)
        if self.take("splat") or word in ("<", "[", "{"):
            closer = CLOSERS.get(self.next(), ")")
            packed = word == "<" and self.take("{")
            members = self.items(lambda: self.typed_value(depth + 1), "}" if packed else closer)
            if packed:
                self.expect(closer)
            return Value(type_, aggregate(self.since(start), [text for _, text in members]))
        if word not in _EXPRESSIONS:
            self.expected("a value that a Program can have")
        self.next()
        flags = []
        while self.word in _EXPRESSION_FLAGS:
            flags.append(self.next())
            if flags[-1] == "inrange":
                self.skip()
        if self.scope.self_contained and word in TRAITS and self.take("("):
            op = self._expression(word, type_, depth + 1)
            op = op._replace(modifier=" ".join(flag for flag in flags if flag != "inrange"))
            return Value(type_, expression(self.since(start), op))
        if self.word != "(" and word not in _PREFIXES:
            self.expected("'('")
        self.skip()
        return Value(type_, self.since(start))

    def _expression(self, opcode: str, type_: Type, depth: int) -> Op:
        """From after its opening bracket."""
        element = VOID
        if opcode == "getelementptr":
            element = self.type()
            self.expect(",")
        operands = [self.typed_value(depth)]
        while self.take(","):
            operands.append(self.typed_value(depth))
        if self.take("to"):
            self.type()
        self.expect(")")
        return Op(opcode, Value(type_, ""), tuple(operands), element=element)

    def since(self, start: int) -> str:
        """The text from `start` up to here, with named types spelt out if they must be."""

        def spell(at: int) -> str:
            word = self.words[at]
            is_type = word[0] == "%" and unquoted(word) in self.scope.entities
            return self.resolved(Type(unquoted(word))) if is_type else word

        return self.spelling(start, spell if self.scope.self_contained else None)

    def phrase(self) -> str:
        """One word with its arguments: `nounwind`, `align 4`, `range(i8 0, 2)`, `"a"="b"`."""
        start, word = self.position, self.word
        self.skip()
        if self.position == start + 1 and self.word not in ("(", "=") and word not in _VALUED:
            return word
        if word[0] != '"' and self.take("="):  # as an attribute group spells it
            return f"{word}({self.next()})"
        if self.word == "(" or word in _VALUED or self.take("="):
            self.skip()
        return self.since(start)

    def attributes(self) -> Attributes:
        """Those that come before a type, a value or punctuation."""
        flags: list[str] = []
        types: dict[str, Type] = {}
        align = 0
        while (word := self.word)[:1].isalpha() or word[:1] == '"':
            if self.at_type() or _LITERAL.fullmatch(word) or word in _EXPRESSIONS:
                break
            if word in ("byval", "sret"):
                self.next()
                self.expect("(")
                types[word] = self.type()
                self.expect(")")
            elif word == "align" and self.peek(1) != "(":
                self.next()
                align = self.number()
            else:
                flags.append(self.phrase())
        if not (flags or types or align):
            return NO_ATTRIBUTES
        return attributes(*flags, byval=types.get("byval"), sret=types.get("sret"), align=align)

    def function_attribute(self) -> list[str]:
        """One attribute, or all those of a group."""
        if self.word[:1] != "#":
            return [self.phrase()]
        name, groups = self.next(), self.scope.groups
        if name not in groups:
            found = groups[name] = []
            group = self.inside(name, 4) if name in self.scope.entities else None
            while group and group.word != "}":
                found.append(group.phrase())
        return groups[name]

    def attachment(self) -> str:
        return f"{self.next()} {self.phrase()}"
