"""How Toy holds a program's types."""

from dagfuzz.model.types import Type

# An `i1` is a byte that holds 0 or 1.
REGISTER_TYPES = {"i1": "i8", "i8": "i8", "i16": "i16", "i32": "i32", "ptr": "i32"}
SCALAR_SIZES = {"i8": 1, "i16": 2, "i32": 4, "ptr": 4}


def size_of(type: Type) -> int:
    """The bytes in a scalar, or an array of them."""
    return type.length * SCALAR_SIZES[type.element]
