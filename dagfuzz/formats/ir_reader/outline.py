"""Cuts a module into its top-level entities, without reading what is inside them."""

import re
from collections.abc import Iterator
from functools import cached_property

from dagfuzz.formats.ir_reader.tokens import COMMENT, NAME, references, unquoted
from dagfuzz.model.program import Entity

_DEFINED = rf"[@%$!^]{NAME}(?=\s*+=)"
_KEYWORD = (
    r"(?:define|declare|attributes|source_filename|module(?=\s++asm)"
    r"|target(?=\s++(?:triple|datalayout))|uselistorder(?:_bb)?)(?![-\w$.])"
)
_TO_START = re.compile(
    rf"(?:\s++|{COMMENT}|(?!{_DEFINED}|{_KEYWORD})(?:[@%$!]?{NAME}|[^{{]))*+"
    rf"(?P<start>(?P<defined>{_DEFINED})|(?P<keyword>{_KEYWORD})|\{{)"
)
_TO_BRACE = re.compile(rf'(?:[^{{}}";/]++|"[^"]*+"|{COMMENT}|["/])*+([{{}}]|\Z)')
_OWN_NAME = re.compile(rf'(@{NAME}|#\d++)|"[^"]*+"|{COMMENT}')
_STRING_OR_COMMENT = re.compile(rf'("[^"]*+")|{COMMENT}')
_ALIAS = re.compile(rf'@{NAME}\s*+=[^"]*?\b(?:alias|ifunc)\s')
_BARE_COMDAT = re.compile(r"\scomdat(?![-\w$.(])")
_LINKAGE = re.compile(r"define\s++(?:(?:private|internal|available_ex\w+|linkonce\w*|weak\w*)\s)?")
_NOT_DECLARABLE = re.compile(r"\s(?:comdat\b|(?:personality|prefix|prologue)\s|![a-z]).*", re.S)
# These lists name every type and variable of the source file, and no function needs them.
_UNIT_LISTS = re.compile(r", (?:enums|retainedTypes|globals|imports|macros): !\d++")


class Statement:
    """The text of one entity, up to the start of the next."""

    def __init__(self, start: re.Match[str], end: int, line: int, braces: range) -> None:
        self.offset, self.line = start.start("start"), line
        self.keyword = start["keyword"] or ""
        has_body = self.keyword == "define" and bool(braces)
        if has_body and not _STRING_OR_COMMENT.sub(r"\1", start.string[braces.stop : end]).strip():
            end = braces.stop
        self.text = start.string[self.offset : end].rstrip()
        self.prototype = self.text[: braces.start - self.offset] if has_body else self.text
        name, self._after_name = start["defined"] or "", 0
        if self.keyword in ("define", "declare", "attributes"):
            owns = (found for found in _OWN_NAME.finditer(self.text) if found[1])
            name, self._after_name = next(((own[1], own.end()) for own in owns), ("", 0))
        is_named_metadata = name[:1] == "!" and not name[1:].isdecimal()
        self.name = "" if is_named_metadata or not name else unquoted(name)

    def written(self) -> str:
        return self.text

    @property
    def body(self) -> str:
        return self.text[len(self.prototype) :]

    @property
    def symbol(self) -> str:
        """Its name as the compiler prints it. A numbered function has none."""
        spelt = b"" if self.name[1:].isdigit() else self.name[1:].strip('"').encode()
        raw = re.sub(rb"\\([0-9a-fA-F]{2})", lambda found: bytes([int(found[1], 16)]), spelt)
        return raw.decode(errors="replace")

    @property
    def is_compiled(self) -> bool:
        return "available_externally" not in self.text[: self._after_name].partition("@")[0]

    @property
    def is_alias(self) -> bool:
        return bool(_ALIAS.match(self.text))

    @cached_property
    def entity(self) -> Entity:
        is_unit = self.name[:1] == "!" and "!DICompileUnit(" in self.text
        return self._entity(_UNIT_LISTS.sub("", self.text) if is_unit else self.text)

    @cached_property
    def stub(self) -> Entity:
        return self._entity(f"{self.prototype}{{\n  unreachable\n}}")

    @cached_property
    def declaration(self) -> Entity:
        head = _LINKAGE.sub("declare ", self.prototype[: self._after_name], count=1)
        return self._entity(head + _NOT_DECLARABLE.sub("", self.prototype[self._after_name :]))

    def _entity(self, text: str) -> Entity:
        text = _STRING_OR_COMMENT.sub(r"\1", text).rstrip() if ";" in text else text
        named = references(text)
        if _BARE_COMDAT.search(text):  # the one that is called like its owner
            named |= {f"${self.name[1:]}"}
        return Entity(self.name, text, named, self.keyword)


def statements(text: str) -> Iterator[Statement]:
    starts: list[re.Match[str]] = []
    braces: dict[int, range] = {}  # by entity, its last pair
    at = 0
    while found := _TO_START.match(text, at):
        at = found.end()
        if found["start"] == "{":
            at = _after_braces(text, at)
            braces[len(starts) - 1] = range(found.start("start"), at)
        else:
            starts.append(found)
    offsets = [0, *(start.start("start") for start in starts), len(text)]
    line = 1
    for index, start in enumerate(starts):
        line += text.count("\n", offsets[index], offsets[index + 1])
        yield Statement(start, offsets[index + 2], line, braces.get(index, range(0)))


def _after_braces(text: str, at: int) -> int:
    depth = 1
    while depth and (found := _TO_BRACE.match(text, at)) and found[1]:
        at, depth = found.end(), depth + (1 if found[1] == "{" else -1)
    return len(text) if depth else at
