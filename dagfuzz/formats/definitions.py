"""The `nodes` table of a profile or a back end's file: what the target's own nodes mean.

A meaning is written in Python's syntax for expressions. It is parsed here, and never run as Python.
docs/nodes.md describes the language.
"""

import ast
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from dagfuzz.formats.toml import BadValue

MAX_CHARACTERS = 4000  # in one meaning, or in its key

_NAME = re.compile(r"[\w:.<>#$ ]+", re.ASCII)
_SYMBOL = re.compile(r"[\w.$]+", re.ASCII)
_ALLOWED = (
    *(ast.Name, ast.Constant, ast.Call, ast.keyword, ast.Attribute, ast.Subscript, ast.IfExp),
    *(ast.Tuple, ast.List, ast.ListComp, ast.comprehension, ast.Load, ast.Store),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.LShift, ast.RShift),
    *(ast.BitAnd, ast.BitOr, ast.BitXor, ast.UnaryOp, ast.USub, ast.Invert),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In),
)
_INSTEAD = {
    ast.Div: "`/` is not allowed: write `//`, sdiv or fdiv",
    ast.And: "`and` is not allowed: write `&`",
    ast.Or: "`or` is not allowed: write `|`",
    ast.Not: "`not` is not allowed: write `~`",
}


class Definition(NamedTuple):
    key: str
    parameters: tuple[str, ...]
    text: str

    @property
    def body(self) -> ast.expr:
        """Parsed when first needed, since a run meets few of a target's nodes. Raises BadValue."""
        return _expression(self.key, self.text)


class Definitions:
    """A later key replaces an earlier one of the same name and count. Raises BadValue."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self.registers: dict[str, int] = {}  # the value of each that never changes: "$xzr"
        self.libcalls: dict[str, str] = {}  # the usual name of each that has its own
        self.nodes: dict[str, dict[int, Definition]] = {}  # by name and count of parameters
        for key, text in table.items():
            if max(len(key), len(text)) > MAX_CHARACTERS:
                raise mistake(key, f"it is longer than {MAX_CHARACTERS} characters")
            if "(" in key:
                names, parameters = _head(key)
                for name in names:
                    by_count = self.nodes.setdefault(name, {})
                    by_count[len(parameters)] = Definition(key, parameters, text)
            elif key.startswith("$"):
                if not re.fullmatch(r"-?[0-9]{1,40}", text):
                    raise mistake(key, "a register that never changes needs a decimal number")
                self.registers[key] = int(text)
            elif _SYMBOL.fullmatch(key) and _SYMBOL.fullmatch(text):
                self.libcalls[key] = text
            else:
                raise mistake(key, 'a node needs its operands, as in "MyISD::NAND(a, b)"')

    def has(self, name: str) -> bool:
        return name in self.nodes

    def find(self, name: str, operands: int) -> Definition | None:
        """The one that names the most of so many operands."""
        counts = [count for count in self.nodes.get(name, ()) if count <= operands]
        return self.nodes[name][max(counts)] if counts else None


def mistake(key: str, cause: str) -> BadValue:
    return BadValue(f"the meaning of {key[:80]}: {cause}", "nodes", key)


def name_of(function: ast.expr) -> str:
    """What a call names. `MyISD.NAND` is `MyISD::NAND`."""
    if isinstance(function, ast.Attribute) and isinstance(function.value, ast.Name):
        return f"{function.value.id}::{function.attr}"
    return function.id if isinstance(function, ast.Name) else ""


def _head(key: str) -> tuple[list[str], tuple[str, ...]]:
    head, _, rest = key.strip().partition("(")
    names = [name.strip() for name in head.split("|")]
    parameters = tuple(rest.removesuffix(")").replace(",", " ").split())
    is_plain = all(map(_NAME.fullmatch, names)) and all(map(str.isidentifier, parameters))
    if not is_plain or not rest.endswith(")"):
        raise mistake(key, 'the key must be a name with its operands, as in "MyISD::NAND(a, b)"')
    if len(set(parameters)) < len(parameters):
        raise mistake(key, "two operands have one name")
    return names, parameters


@lru_cache(maxsize=1 << 13)
def _expression(key: str, text: str) -> ast.expr:
    try:
        tree = ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = error.msg if isinstance(error, SyntaxError) else "it is too deeply nested"
        raise mistake(key, f"it is not an expression: {cause}") from None
    for part in ast.walk(tree):
        if cause := _fault_in(part, f"({text}\n)"):
            raise mistake(key, cause)
    return tree


def _fault_in(part: ast.AST, source: str) -> str:
    match part:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.UnaryOp(op=op) if type(op) in _INSTEAD:
            return _INSTEAD[type(op)]
        case ast.BinOp(op=op) | ast.UnaryOp(op=op) | ast.Compare(ops=[op]):
            is_allowed = isinstance(op, _ALLOWED)
        case ast.Compare():
            return "comparisons cannot be chained: put each in parentheses"
        case ast.Constant(value=value):
            is_allowed = isinstance(value, int)
        case ast.Call(func=ast.Name(id="record"), args=arguments, keywords=keywords):
            is_allowed = not arguments and all(each.arg for each in keywords)
        case ast.Call(func=function, keywords=keywords):
            is_allowed = bool(name_of(function)) and not keywords
        case ast.ListComp(generators=[ast.comprehension(ast.Name(), _, [], 0)]):
            is_allowed = True
        case ast.Tuple(elts=[]):
            return "it is empty"
        case _:
            is_allowed = isinstance(part, _ALLOWED) and not isinstance(part, ast.ListComp)
    if is_allowed:
        return ""
    return f"`{(ast.get_source_segment(source, part) or '')[:40]}` is not allowed"
