"""The types of a Program's values."""

import re
from functools import cache, cached_property, lru_cache

FLOAT_BITS = {
    "half": 16,
    "bfloat": 16,
    "float": 32,
    "double": 64,
    "x86_fp80": 80,
    "fp128": 128,
    "ppc_fp128": 128,
}
_SEQUENCE = re.compile(r"[<\[](\d+) x (.+)[>\]]")


class Type(str):
    """An IR type, equal to its spelling: `i32`, `ptr`, `<4 x float>`, `[9 x i8]`, `{ i8, ptr }`.

    Being a string keeps hashing and printing cheap, which is most of what the generator does.
    """

    @cached_property
    def is_integer(self) -> bool:
        return self[0] == "i" and self[1:].isdigit()

    @cached_property
    def is_float(self) -> bool:
        return self in FLOAT_BITS

    @cached_property
    def is_pointer(self) -> bool:
        return self.startswith("ptr")

    @cached_property
    def is_vector(self) -> bool:
        return self.startswith("<")

    @cached_property
    def is_aggregate(self) -> bool:
        return self.startswith(("[", "{"))

    @cached_property
    def length(self) -> int:
        """Lanes of a vector, items of an array, and 1 for anything else."""
        sequence = _SEQUENCE.fullmatch(self)
        return int(sequence[1]) if sequence else 1

    @cached_property
    def element(self) -> "Type":
        """The lane of a vector, the item of an array, and the type itself for anything else."""
        sequence = _SEQUENCE.fullmatch(self)
        return Type(sequence[2]) if sequence else self

    @cached_property
    def fields(self) -> tuple["Type", ...]:
        """The members of a structure."""
        members, depth = [""], 0
        for part in self[2:-2].split(", ") if self.startswith("{") else ():
            members[-1] += ", " * bool(depth) + part
            depth += part.count("{") - part.count("}")
            members += [""] * (not depth)
        return tuple(Type(member) for member in members if member)

    @cached_property
    def bits(self) -> int:
        """The width of an integer, a float or a vector of them, and 0 where the target decides."""
        if self.is_vector:
            return self.length * self.element.bits
        return int(self[1:]) if self.is_integer else FLOAT_BITS.get(self, 0)


VOID = Type("void")
I1 = Type("i1")
I8 = Type("i8")
I16 = Type("i16")
I32 = Type("i32")
I64 = Type("i64")
PTR = Type("ptr")


# Made once each, so that what their properties have worked out is kept.
@cache
def integer(bits: int) -> Type:
    return Type(f"i{bits}")


@cache
def vector(lanes: int, element: Type) -> Type:
    return Type(f"<{lanes} x {element}>")


@cache
def array(length: int, element: Type) -> Type:
    return Type(f"[{length} x {element}]")


@lru_cache(maxsize=256)
def structure(*fields: Type) -> Type:
    return Type(f"{{ {', '.join(fields)} }}")


@cache
def pointer(address_space: int) -> Type:
    return Type(f"ptr addrspace({address_space})") if address_space else PTR


def shaped_like(shape: Type, element: Type) -> Type:
    """`element`, or a vector of it with as many lanes as `shape` has."""
    return vector(shape.length, element) if shape.is_vector else element
