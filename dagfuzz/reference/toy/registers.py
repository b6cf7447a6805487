"""The registers, types and calling convention of Toy, the reference target.

Toy is a 32-bit machine with the traits of x86 that make selection hard: parts of registers have
names, most arithmetic can read or update memory, and nearly all of it overwrites the flags.
"""

from dagfuzz.model.types import Type
from dagfuzz.reference.dag.leaves import WORD

GENERAL = ("$r0", "$r1", "$r2", "$r3", "$r4", "$r5")
FLAGS = "$flags"
STACK_POINTER = "$sp"
COUNTER = "$count"  # what `llvm.toy.count` adds to
PORT = "$r2"  # where `SEND` expects its port number

RESERVED = frozenset({STACK_POINTER, COUNTER})

# The first arguments go in registers and the others on the stack, a word each. A `byval` argument
# is the address of a copy that the caller makes.
ARGUMENTS = GENERAL[:4]
RESULT = "$r0"
CALLEE_SAVED = GENERAL[4:]
STACK_SLOT = 4

# An `i1` is a byte that holds 0 or 1.
REGISTER_TYPES = {"i1": "i8", "i8": "i8", "i16": "i16", "i32": "i32", "ptr": "i32"}
SCALAR_SIZES = {"i8": 1, "i16": 2, "i32": 4, "ptr": 4}

_SUFFIXES = {"i8": "b", "i16": "w", WORD: ""}


def size_of(type: Type) -> int:
    """The bytes in a scalar, or an array of them."""
    return type.length * SCALAR_SIZES[type.element]


def part(register: str, type: str) -> str:
    """The low part of a general register that holds a value of this type: `$r0b`."""
    return register + _SUFFIXES[type]


# The register that each part belongs to, and the part's type.
PARTS = {part(whole, type): (whole, type) for whole in GENERAL for type in _SUFFIXES}

ALIASES = {
    name: frozenset(part(whole, type) for type in _SUFFIXES) - {name}
    for name, (whole, _) in PARTS.items()
}

# What a call's register mask keeps, and what it does not.
PRESERVED = tuple(name for name, (whole, _) in PARTS.items() if whole in CALLEE_SAVED)
CALL_CLOBBERED = (FLAGS, *(name for name in PARTS if name not in PRESERVED))
