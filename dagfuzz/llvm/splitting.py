"""Cuts some functions out of a module, with all that they need.

The work is done on the text, which thus stays readable by whichever LLVM wrote it.
"""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from dagfuzz.formats.ir_reader.effects import NAME

_DEFINE = re.compile(rf"[ \t]*+define\s[^@]*+@({NAME})")
_DEFINE_LINE = re.compile(f"^{_DEFINE.pattern}", re.MULTILINE)
_HEADER_TOKEN = re.compile(r'"[^"]*+"|;.*+|[(){]')
_BODY_TOKEN = re.compile(r'"[^"]*+"|;.*+|[{}]')
_REFERENCE = re.compile(rf'c"[^"]*+"|;.*+|([@%$]{NAME}|[!#]\d++|\bcomdat\b(?!\s*+\())|"[^"]*+"')
_BLOCK_ADDRESS = re.compile(rf"blockaddress\s*+\(\s*+(@{NAME})")
_DEFINITION = re.compile(
    rf"[ \t]*+(?:([@%$]{NAME}|!\d++)\s*+=|declare\s[^@]*+(@{NAME})|attributes\s++(#\d++))"
)
_STATEMENT = re.compile(
    r"^[ \t]*+[^;\s].*+"
    rf"(?:\n(?![ \t]*+(?:[@%$!]{NAME}\s*+=|(?:declare|attributes|target|module)\s|source_f)).*+)*+",
    re.MULTILINE,
)
_IGNORED_LINE = re.compile(r"^[ \t]*+(?:;|uselistorder).*+", re.MULTILINE)
_ALIAS = re.compile(r'[^"=]*+(?:"[^"]*+")?\s*+=[^"]*?\b(?:alias|ifunc)\s')
# These lists name every type and variable of the source file, and no function needs them.
_UNIT_LISTS = re.compile(r", (?:enums|retainedTypes|globals|imports|macros): !\d++")
_LINKAGE = re.compile(
    r"define\s++(?:(?:private|internal|available_externally|linkonce\w*|weak\w*)\s)?"
)
_ONLY_ON_DEFINITIONS = re.compile(
    r"\s(?:comdat\b|personality\s|prefix\s|prologue\s|![a-z]).*", re.S
)


class Function(NamedTuple):
    name: str  # as the IR spells it: `@"a b"`
    start: int
    header: str  # up to the brace
    body: str

    @property
    def text(self) -> str:
        return self.header + self.body

    @property
    def symbol(self) -> str:
        """Its name as the compiler prints it. A numbered function has none."""
        if self.name[1:].isdigit():
            return ""
        spelt = self.name[1:].strip('"').encode()
        raw = re.sub(rb"\\([0-9a-fA-F]{2})", lambda found: bytes([int(found[1], 16)]), spelt)
        return raw.decode(errors="replace")

    @property
    def is_compiled(self) -> bool:
        return "available_externally" not in self.header.partition("@")[0]

    @property
    def stub(self) -> str:
        return f"{self.header}{{\n  unreachable\n}}"

    @property
    def declaration(self) -> str:
        before, name, attributes = self.header.partition(self.name)
        before = _LINKAGE.sub("declare ", before, count=1)
        return before + name + _ONLY_ON_DEFINITIONS.sub("", attributes)


class Module:
    def __init__(self, ir: str) -> None:
        self.ir = ir
        self.functions = {function.name: function for function in _functions(ir)}
        self._shared: list[str] = []  # the triple, the module's flags, and so on
        self._definitions: dict[str, tuple[int, str]] = {}  # each with its place in the module
        for found in _STATEMENT.finditer(_IGNORED_LINE.sub("", self.edited(lambda _: ""))):
            statement = found[0].rstrip()
            if "!DICompileUnit(" in statement:
                statement = _UNIT_LISTS.sub("", statement)
            if defined := _DEFINITION.match(statement):
                self._definitions[defined[defined.lastindex or 0]] = found.start(), statement
            else:
                self._shared.append(statement)
        self.has_numbered_types = any(re.fullmatch(r"%\d+", name) for name in self._definitions)
        self.has_block_addresses = set(_BLOCK_ADDRESS.findall(ir))
        self._aliased = {
            target
            for name, (_, text) in self._definitions.items()
            if name[0] == "@" and _ALIAS.match(text)
            for target in _references(text, name)
        }

    @property
    def has_variables(self) -> bool:
        return any(text.lstrip().startswith("@") for _, text in self._definitions.values())

    def edited(self, edit: Callable[[Function], str]) -> str:
        """The whole module, with another text for each function."""
        parts: list[str] = []
        position = 0
        for function in self.functions.values():
            parts += self.ir[position : function.start], edit(function)
            position = function.start + len(function.text)
        return "".join([*parts, self.ir[position:]])

    def cut_out(
        self,
        functions: Collection[Function],
        edit: Callable[[Function], str] = lambda function: function.text,
        stubs: bool = True,
    ) -> str:
        """A module of these functions.

        Calls are lowered differently when the callee is only declared, so with `stubs` a function
        that these name keeps an empty body. One that only a variable names is always declared.
        """
        texts = {function.name: edit(function) for function in functions}
        waiting = [each for name, text in texts.items() for each in _references(text, name)]
        defined = self._aliased | (set(waiting) if stubs else set())
        waiting += (each for text in self._shared for each in _references(text, ""))
        while waiting:
            name = waiting.pop()
            if name not in texts and (text := self._needed_of(name, name in defined)):
                texts[name] = text
                waiting += _references(text, name)
        ordered = [texts[name] for name in sorted(texts, key=self._place)]
        return "\n".join([*self._shared, *ordered, ""])

    def _needed_of(self, name: str, must_be_defined: bool) -> str:
        function = self.functions.get(name)
        if function is None:
            return self._definitions.get(name, (0, ""))[1]
        if name in self.has_block_addresses:
            return function.text
        return function.stub if must_be_defined else function.declaration

    def _place(self, name: str) -> tuple[bool, int]:
        function = self.functions.get(name)
        return (True, function.start) if function else (False, self._definitions[name][0])


def _functions(ir: str) -> Iterator[Function]:
    position = 0
    while found := _DEFINE.match(ir, position) or _DEFINE_LINE.search(ir, position):
        opening = _outside_brackets(_HEADER_TOKEN.finditer(ir, found.end()), "()", "{")
        closing = opening and _outside_brackets(_BODY_TOKEN.finditer(ir, opening), "{}", "}")
        if not closing:
            return
        header, body = ir[found.start() : opening - 1], ir[opening - 1 : closing]
        yield Function(f"@{found[1]}", found.start(), header, body)
        position = closing


def _outside_brackets(tokens: Iterator[re.Match[str]], brackets: str, wanted: str) -> int:
    """Where the first `wanted` that no brackets enclose ends, or 0."""
    depth = 0
    for token in tokens:
        if token[0] == wanted and not depth:
            return token.end()
        depth += (token[0] == brackets[0]) - (token[0] == brackets[1])
    return 0


def _references(text: str, owner: str) -> Iterator[str]:
    """A bare `comdat` names the one that is called like its owner."""
    for word in set(_REFERENCE.findall(text)):
        yield f"${owner[1:]}" if word == "comdat" else word
