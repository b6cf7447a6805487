"""The types of a Program's values."""

from functools import lru_cache

FLOAT_BITS = {
    "half": 16,
    "bfloat": 16,
    "float": 32,
    "double": 64,
    "x86_fp80": 80,
    "fp128": 128,
    "ppc_fp128": 128,
}

_interned = lru_cache(maxsize=4096)


class Type(str):
    """An IR type: a tree that equals its spelling, so that it hashes and prints as a string does.

    `Type(name)` is a leaf, such as `i32`, `float` or `token`. The functions below build the rest,
    and `formats.ir_reader.read_type` reads a user's spelling.
    """

    is_integer = is_float = is_pointer = False
    is_vector = is_array = is_structure = is_aggregate = False
    is_scalable = False  # a vector of `vscale` times `length` lanes
    is_packed = False
    has_pointer = False  # is one, or holds one
    element: "Type"  # the lane of a vector, the item of an array, and else the type itself
    length = 1  # the lanes of a vector, or the items of an array
    fields: tuple["Type", ...] = ()
    bits = 0  # of an integer, a float or a fixed vector of them; 0 where the target decides
    address_space = 0

    def __init__(self, name: str) -> None:
        if name.startswith(("<", "[", "{", "ptr ")):
            raise ValueError(f"{name} is no leaf: build it from its parts, or use read_type")
        self.element = self
        self.is_integer = name[:1] == "i" and name[1:].isdecimal()
        self.is_float = name in FLOAT_BITS
        self.is_pointer = self.has_pointer = name == "ptr"
        self.bits = int(name[1:]) if self.is_integer else FLOAT_BITS.get(name, 0)


def _node(spelling: str, **parts: object) -> Type:
    node = str.__new__(Type, spelling)
    for name, part in {"element": node, **parts}.items():
        setattr(node, name, part)
    return node


@_interned
def integer(bits: int) -> Type:
    return Type(f"i{bits}")


VOID, PTR, TOKEN, METADATA = map(Type, ("void", "ptr", "token", "metadata"))
I1, I8, I16, I32, I64 = map(integer, (1, 8, 16, 32, 64))


@_interned
def pointer(address_space: int) -> Type:
    if not address_space:
        return PTR
    spelling = f"ptr addrspace({address_space})"
    return _node(spelling, is_pointer=True, has_pointer=True, address_space=address_space)


@_interned
def vector(lanes: int, element: Type, scalable: bool = False) -> Type:
    return _node(
        f"<{'vscale x ' * scalable}{lanes} x {element}>",
        is_vector=True,
        is_scalable=scalable,
        has_pointer=element.has_pointer,
        element=element,
        length=lanes,
        bits=0 if scalable else lanes * element.bits,
    )


@_interned
def array(length: int, element: Type) -> Type:
    return _node(
        f"[{length} x {element}]",
        is_array=True,
        is_aggregate=True,
        has_pointer=element.has_pointer,
        element=element,
        length=length,
    )


@_interned
def structure(*fields: Type, packed: bool = False) -> Type:
    body = f"{{ {', '.join(fields)} }}" if fields else "{}"
    return _node(
        f"<{body}>" if packed else body,
        is_structure=True,
        is_aggregate=True,
        is_packed=packed,
        has_pointer=any(field.has_pointer for field in fields),
        fields=fields,
    )


def shaped_like(shape: Type, element: Type) -> Type:
    """`element`, or a vector of it with as many lanes as `shape` has."""
    return vector(shape.length, element, shape.is_scalable) if shape.is_vector else element


@_interned
def mangled(type_: Type) -> str:
    """How a type is spelt in the name of an overloaded intrinsic."""
    if type_.is_vector:
        return f"{'nx' * type_.is_scalable}v{type_.length}{mangled(type_.element)}"
    if type_.is_float:
        return {"bfloat": "bf16", "ppc_fp128": "ppcf128"}.get(type_, f"f{type_.bits}")
    return f"p{type_.address_space}" if type_.is_pointer else type_
