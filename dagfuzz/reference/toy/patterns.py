"""Patterns: the piece of DAG that an instruction computes, written much as in TableGen.

    (store (add (load:i32 addr:p) i32:a) addr:p)

A node is `(opcode operands...)`, with `:type` where the type matters. Chains and glue are implied.

    i32:a     a value of that type in a register; a name used twice means the same value
    imm:a     a constant
    leaf:a    an operand that is already in its final form, such as a block
    addr:a    an address, which becomes two operands: a base and an offset
    $flags:a  a value that the instruction expects in that physical register
    7         that very number, as an intrinsic's id
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dagfuzz.errors import DagfuzzError
from dagfuzz.reference.dag.leaves import BITS


class Hole(NamedTuple):
    kind: str
    name: str

    @property
    def width(self) -> int:
        """How many of the instruction's explicit operands it fills."""
        return 2 if self.kind == "addr" else 0 if self.kind.startswith("$") else 1


class Tree(NamedTuple):
    opcode: str
    type: str
    children: tuple["Tree | Hole | int", ...]

    def walk(self) -> Iterator["Tree | Hole | int"]:
        yield self
        for child in self.children:
            yield from child.walk() if isinstance(child, Tree) else (child,)


# Patterns are a few nodes deep, so the code that walks them may recurse.
LONGEST_PATTERN = 64

_HEAD = re.compile(r"((?:\w+::)?[\w.]+)(?::(\w+))?")
_HOLE = re.compile(rf"({'|'.join(BITS)}|imm|leaf|addr|\$\w+):(\w+)")


def parse_pattern(text: str) -> Tree:
    tokens = re.findall(r"\(\s*[^\s()]*|\)|[^\s()]+", text)
    if len(tokens) > LONGEST_PATTERN:
        raise DagfuzzError(f"a pattern may have at most {LONGEST_PATTERN} parts: {text!r}")
    open_nodes: list[tuple[str, str, list[Tree | Hole | int]]] = []
    for at, token in enumerate(tokens):
        if token.startswith("(") and (head := _HEAD.fullmatch(token[1:].strip())):
            open_nodes.append((head[1], head[2] or "", []))
        elif open_nodes and token == ")":
            opcode, type, children = open_nodes.pop()
            tree = Tree(opcode, type, tuple(children))
            if open_nodes:
                open_nodes[-1][2].append(tree)
            elif at == len(tokens) - 1:
                return tree
        elif open_nodes and token.isdecimal():
            open_nodes[-1][2].append(int(token))
        elif open_nodes and (hole := _HOLE.fullmatch(token)):
            open_nodes[-1][2].append(Hole(hole[1], hole[2]))
        else:
            raise DagfuzzError(f"unexpected {token!r} in the pattern {text!r}")
    raise DagfuzzError(f"the pattern {text!r} is not one node in balanced parentheses")
