"""The words of LLVM IR, and the small phrases made of them: types, values and attributes."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn, TypeVar

from dagfuzz.errors import InputError
from dagfuzz.model.program import Value
from dagfuzz.model.types import FLOAT_BITS, Type

MAX_NESTING = 32
MAX_TYPE_LENGTH = 10_000  # named structures are spelt out, which can double a type at each level

Item = TypeVar("Item")

_TOKEN = re.compile(r';.*|[-+]s?nan\(\w+\)|(?:[%@!#$]|c(?="))?(?:"[^"]*"|[-+\w$.]+):?|\S')
_SCALAR = re.compile(rf"i[1-9]\d{{0,6}}|ptr|void|token|metadata|{'|'.join(FLOAT_BITS)}")
_NUMBER = re.compile(r"-?\d{1,1000}")
_LITERAL = re.compile(
    r'[-+]?\d.*|f0x\w+|[-+](?:inf|[qs]?nan.*)|[%@].+|c".*|true|false|null|none|undef|poison|zeroinitializer',
    re.DOTALL,
)
_CONSTANT_EXPRESSIONS = ("splat", "getelementptr", "inttoptr", "ptrtoint", "addrspacecast")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


def plain_name(token: str) -> str:
    """Numbered values get a name, since their numbers would not survive an edit."""
    return f"%n.{token[1:]}" if token[0] == "%" and token[1:].isdigit() else token


class Tokens:
    """A cursor over a module. Every method either moves past what it names or raises InputError."""

    def __init__(self, text: str) -> None:
        self.words: list[str] = []
        self.lines: list[int] = []
        for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
            found = [word for word in _TOKEN.findall(line) if word[0] != ";"]
            self.words += found
            self.lines += [number] * len(found)
        self.position = 0
        self.type_definitions: dict[str, int] = {}  # where each named type is spelt out
        self.attribute_groups: dict[str, list[str]] = {}
        self._named_types: dict[str, Type] = {}
        self._depth = 0

    @property
    def line(self) -> int:
        return self.lines[min(self.position, len(self.lines) - 1)] if self.lines else 1

    @property
    def starts_line(self) -> bool:
        return not self.peek() or self.lines[self.position - 1] != self.line

    def fail(self, cause: str) -> NoReturn:
        raise InputError(cause, self.line)

    def expected(self, what: str) -> NoReturn:
        found = repr(self.peek()[:40]) if self.peek() else "the end of the text"
        self.fail(f"expected {what}, found {found}")

    def peek(self, ahead: int = 0) -> str:
        position = self.position + ahead
        return self.words[position] if position < len(self.words) else ""

    def next(self) -> str:
        if not self.peek():
            self.fail("the text ends too early")
        self.position += 1
        return self.words[self.position - 1]

    def take(self, *words: str) -> bool:
        """Moves past these words if they come next."""
        found = tuple(self.words[self.position : self.position + len(words)]) == words
        self.position += len(words) * found
        return found

    def expect(self, *words: str) -> None:
        for word in words:
            if not self.take(word):
                self.expected(repr(word))

    def number(self) -> int:
        if not _NUMBER.fullmatch(self.peek()):
            self.expected("a number")
        return int(self.next())

    def name(self, sigil: str) -> str:
        if not self.peek().startswith(sigil) or self.peek() == sigil:
            self.expected(f"a name that starts with {sigil}")
        return plain_name(self.next())

    def items(self, read: Callable[[], Item], closer: str) -> list[Item]:
        """A list with commas, whose opening bracket is already read."""
        found: list[Item] = []
        while not self.take(closer):
            if found:
                self.expect(",")
            found.append(read())
        return found

    def at_type(self) -> bool:
        word = self.peek()
        return word in ("[", "{", "<") or word[:1] == "%" or bool(_SCALAR.fullmatch(word))

    def type(self) -> Type:
        if not self.at_type():
            self.expected("a type that a Program can have")
        with self._nested():
            spelling = self._type_spelling()
        if len(spelling) > MAX_TYPE_LENGTH:
            self.fail(f"a type is longer than {MAX_TYPE_LENGTH} characters when spelt out")
        if self.peek() == "*":
            self.fail("typed pointers are not read; LLVM 15 and later write 'ptr'")
        return Type(spelling)

    def value(self, type_: Type) -> Value:
        if type_ == "metadata" and self.peek().startswith('!"'):
            return Value(type_, self.next())
        if _LITERAL.fullmatch(self.peek()):
            return Value(type_, plain_name(self.next()))
        if self.peek() not in (*_CONSTANT_EXPRESSIONS, "<", "[", "{"):
            self.expected("a value that a Program can have")
        words = []
        while self.peek() not in _CLOSERS:
            words.append(self.next())
        return Value(type_, " ".join([*words, self.bracketed()]))

    def typed_value(self) -> Value:
        return self.value(self.type())

    def bracketed(self) -> str:
        """All up to the matching bracket, spaced as LLVM would, with named types spelt out."""
        with self._nested():
            opener = self.next()
            text = ""
            while not self.take(_CLOSERS[opener]):
                word = self.phrase()
                text += word if word == "," or not text else f" {word}"
        return f"{{ {text} }}" if opener == "{" else opener + text + _CLOSERS[opener]

    def phrase(self) -> str:
        """One word with its arguments, or one bracketed list."""
        if self.peek() in _CLOSERS:
            return self.bracketed()
        if self.peek() in self.type_definitions:
            return self.type()
        word = self.next()
        if self.peek() == "(" and word not in (*_CONSTANT_EXPRESSIONS, "inbounds", "nuw"):
            return word + " " * bool(_SCALAR.fullmatch(word)) + self.bracketed()
        if self.take("="):
            return f"{word}={self.next()}" if word[0] == '"' else f"{word}({self.next()})"
        return f"{word} {self.number()}" if word in ("align", "cc") else word

    def attributes(self) -> list[str]:
        """The attributes that come before a type, a value or punctuation."""
        found = []
        while self.peek()[:1].isalpha() or self.peek()[:1] == '"':
            word = self.peek()
            if self.at_type() or _LITERAL.fullmatch(word) or word in _CONSTANT_EXPRESSIONS:
                break
            found.append(self.phrase())
        return found

    def trailing_attributes(self, *stops: str) -> list[str]:
        """The rest of the line up to any of `stops`, with attribute groups spelt out."""
        found = []
        while not self.starts_line and self.peek() not in stops:
            found += self.attribute()
        return found

    def attribute(self) -> list[str]:
        """One attribute, all those of a group, or none for attached metadata."""
        if self.peek().startswith("#"):
            return self.attribute_groups.get(self.next(), [])
        if self.peek().startswith("!"):
            self.position += 2
            return []
        return [self.phrase()]

    def at_call(self, callee: str) -> bool:
        """Whether a call comes next, of a function whose name starts so."""
        return any(self.peek(n) == "void" and self.peek(n + 1).startswith(callee) for n in (1, 2))

    def skip_brackets(self) -> None:
        """Moves past one word, or one bracketed list however deep."""
        depth = 0
        while True:
            word = self.next()
            depth += (word in _CLOSERS) - (word in _CLOSERS.values())
            if depth <= 0:
                return

    def skip_statement(self) -> None:
        """Moves to the next line that starts outside brackets."""
        self.skip_brackets()
        while not self.starts_line:
            self.skip_brackets()

    def _type_spelling(self) -> str:
        if self.peek().startswith("%"):
            return self._named_type()
        word = self.next()
        if word == "{":
            return f"{{ {', '.join(self.items(self.type, '}'))} }}"
        if word in ("[", "<"):
            if self.peek() in ("{", "vscale"):
                self.fail("a Program has no packed structures or scalable vectors")
            length = self.number()
            self.expect("x")
            element = self.type()
            self.expect(_CLOSERS[word])
            return f"{word}{length} x {element}{_CLOSERS[word]}"
        return f"ptr {self.phrase()}" if word == "ptr" and self.peek() == "addrspace" else word

    def _named_type(self) -> Type:
        name = self.peek()
        if name not in self.type_definitions:
            self.fail(f"the type {name} is not defined")
        after = self.position + 1
        if name not in self._named_types:
            self.position = self.type_definitions[name]
            self._named_types[name] = self.type()
        self.position = after
        return self._named_types[name]

    @contextmanager
    def _nested(self) -> Iterator[None]:
        if self._depth == MAX_NESTING:
            self.fail(f"a type or constant is nested more than {MAX_NESTING} deep")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
