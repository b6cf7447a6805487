"""Operands with no operands of their own, spelt as LLVM prints them.

LLVM makes a node of each, and then keeps those nodes away from the scheduler. Here they are plain
values, which comes to the same and keeps the graph small.
"""

from functools import lru_cache

from dagfuzz.model.dag import CHAIN, Leaf
from dagfuzz.semantics.values import ones, signed

WORD = "i32"  # the type of a full register, and of a pointer
BITS = {"i8": 8, "i16": 16, "i32": 32}

UNINDEXED = Leaf("undef", WORD)  # the last operand of a load or store that updates no pointer
REGISTER_MASK = Leaf("RegisterMask", "Untyped")

_remembered = lru_cache(maxsize=4096)  # most leaves come up again and again


@_remembered
def constant(number: int, type: str = WORD) -> Leaf:
    return Leaf("Constant", type, f"<{signed(number & ones(BITS[type]), BITS[type])}>")


@_remembered
def target_constant(number: int) -> Leaf:
    """A constant that selection leaves alone, so that it ends up inside the instruction."""
    return as_target(constant(number))


@_remembered
def register(name: str, type: str = WORD) -> Leaf:
    return Leaf("Register", type, f" {name}")


def frame_index(index: int) -> Leaf:
    """A stack object. The function's own stack arguments count down from -1."""
    return Leaf("FrameIndex", WORD, f"<{index}>")


def global_address(symbol: str) -> Leaf:
    return Leaf("GlobalAddress", WORD, f"<ptr {symbol}> 0")


def external_symbol(name: str) -> Leaf:
    return Leaf("ExternalSymbol", WORD, f"'{name}'")


def basic_block(name: str) -> Leaf:
    """A branch target. Its type is that of a chain, which it is not."""
    return Leaf("BasicBlock", CHAIN, f"<{name}>")


@_remembered
def as_target(leaf: Leaf) -> Leaf:
    return Leaf("Target" + leaf.opcode, leaf.type, leaf.detail)


@_remembered
def content(leaf: Leaf) -> str:
    """The number or name that a leaf holds."""
    return leaf.detail.removeprefix("<ptr ").removesuffix("> 0").strip("<>' ")
