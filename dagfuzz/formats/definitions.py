"""The `nodes` table of a profile or a back end's file: what the target's own nodes mean.

A meaning is written in Python's syntax for expressions. It is parsed here, and never run as Python.
"""

import ast
import re
from collections.abc import Mapping
from typing import NamedTuple

from dagfuzz.errors import InputError

MAX_CHARACTERS = 4000  # in one meaning

_HEAD = re.compile(r"\s*([\w:.<>#$ ]+?)\s*\(([\w\s,]*)\)\s*")
_SYMBOL = re.compile(r"[\w.$]+")
_ALLOWED = (
    *(ast.Name, ast.Constant, ast.Call, ast.keyword, ast.Attribute, ast.Subscript, ast.IfExp),
    *(ast.Tuple, ast.List, ast.ListComp, ast.comprehension, ast.Load, ast.Store),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.LShift, ast.RShift),
    *(ast.BitAnd, ast.BitOr, ast.BitXor, ast.UnaryOp, ast.USub, ast.Invert),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
)


class Definition(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    body: ast.expr


class Definitions:
    """Raises InputError, which names the key."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self.registers: dict[str, int] = {}  # the value of each that never changes: "$xzr"
        self.libcalls: dict[str, str] = {}  # the usual name of each that has its own
        self.nodes: dict[str, dict[int, Definition]] = {}  # by name and count of parameters
        for key, text in table.items():
            if head := _HEAD.fullmatch(key):
                parameters = tuple(head[2].replace(",", " ").split())
                definition = Definition(head[1], parameters, _expression(key, text))
                self.nodes.setdefault(head[1], {})[len(parameters)] = definition
            elif key.startswith("$") and re.fullmatch(r"-?\d{1,40}", text):
                self.registers[key] = int(text)
            elif _SYMBOL.fullmatch(key) and _SYMBOL.fullmatch(text) and not key.startswith("$"):
                self.libcalls[key] = text
            else:
                raise InputError(
                    f"{key!r} in `nodes` must be a node with its operands, as in "
                    '"MyISD::NAND(a, b)", a register with its value, '
                    "or a libcall with its usual name"
                )

    def has(self, name: str) -> bool:
        return name in self.nodes

    def find(self, name: str, operands: int) -> Definition | None:
        """The one that names the most of so many operands."""
        counts = [count for count in self.nodes.get(name, ()) if count <= operands]
        return self.nodes[name][max(counts)] if counts else None


def _expression(key: str, text: str) -> ast.expr:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the meaning of {key!r} is longer than {MAX_CHARACTERS} characters")
    try:
        tree = ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = error.msg if isinstance(error, SyntaxError) else "it cannot be parsed"
        raise InputError(f"the meaning of {key!r} is no expression: {cause}") from None
    for part in ast.walk(tree):
        is_odd_constant = isinstance(part, ast.Constant) and not isinstance(part.value, int)
        if is_odd_constant or not isinstance(part, _ALLOWED):
            shown = ast.unparse(part) or type(part).__name__.lower()
            raise InputError(f"the meaning of {key!r} cannot hold `{shown[:40]}`")
    return tree
