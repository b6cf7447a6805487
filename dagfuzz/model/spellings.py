"""Pieces of IR that, like a Type, equal their spelling and keep the parts that it was made of."""

from collections.abc import Sequence
from functools import lru_cache

from dagfuzz.model.types import Type

# These decide how a value is passed. Any other flag only promises something about it.
_PASSING = frozenset({"signext", "zeroext", "inreg", "nest", "swiftself"})
_SPECIAL_PASSING = ("swifterror", "swiftasync", "inalloca", "preallocated", "byref")


class Attributes(str):
    """Those of a parameter, an argument or a result: `noundef byval([9 x i8]) align 1`."""

    flags: tuple[str, ...] = ()  # each whole: "noundef", "dereferenceable(8)"
    byval: Type | None = None
    sret: Type | None = None
    align = 0
    special = ""  # the name of one that asks for more than a register or a copy

    @property
    def pointee(self) -> Type | None:
        return self.byval or self.sret

    def with_flags(self, *flags: str) -> "Attributes":
        return attributes(*flags, byval=self.byval, sret=self.sret, align=self.align)

    @property
    def passing(self) -> "Attributes":
        """Those that caller and callee have to agree on."""
        flags = (f for f in self.flags if f in _PASSING or f.startswith(_SPECIAL_PASSING))
        align = self.align if self.byval else 0
        return attributes(*flags, byval=self.byval, sret=self.sret, align=align)


@lru_cache(maxsize=1024)
def attributes(
    *flags: str, byval: Type | None = None, sret: Type | None = None, align: int = 0
) -> Attributes:
    valued = (byval and f"byval({byval})", sret and f"sret({sret})", align and f"align {align}")
    made = Attributes(" ".join(word for word in (*flags, *valued) if word))
    made.flags, made.byval, made.sret, made.align = tuple(filter(None, flags)), byval, sret, align
    made.special = next((s for s in _SPECIAL_PASSING for flag in flags if flag.startswith(s)), "")
    return made


NO_ATTRIBUTES = attributes()


class Aggregate(str):
    """A constant vector, array or structure: `<i8 1, i8 2>`."""

    members: Sequence[str]  # the text of each; only one for a `splat`


def aggregate(spelling: str, members: Sequence[str]) -> Aggregate:
    made = Aggregate(spelling)
    made.members = members
    return made


class InlineAsm(str):
    """The callee of an inline assembly statement: `asm sideeffect "", "=r,0"`."""

    flags: Sequence[str]
    template: str
    constraints: Sequence[str]


def inline_asm(flags: Sequence[str], template: str, constraints: Sequence[str]) -> InlineAsm:
    made = InlineAsm(" ".join(["asm", *flags, f'"{template}", "{",".join(constraints)}"']))
    made.flags, made.template, made.constraints = flags, template, constraints
    return made
