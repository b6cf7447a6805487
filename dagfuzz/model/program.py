"""A Program: one typed function in SSA form, with LLVM's opcodes and operand order."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple, TypeAlias

from dagfuzz.model.types import VOID, Type

_MANGLING = re.compile(r"(\.((nx)?v\d+)?(i\d+|b?f\d+|ppcf128|p\d+))+$")
_SYMBOL_OR_STRING = re.compile(r'(@(?:[-\w$.\\]+|"[^"]*"))|"[^"]*"')
# These decide how a value is passed. Any other flag only promises something about it.
_PASSING = frozenset({"signext", "zeroext", "inreg", "nest", "swiftself"})
_SPECIAL_PASSING = ("swifterror", "swiftasync", "inalloca", "preallocated", "byref")


@dataclass(frozen=True, slots=True)
class Traits:
    """What an IR opcode does. Code asks about these, and lists no opcodes of its own."""

    form: str  # its grammar: the name of the printer's and the reader's method for it
    operands: int = 0  # how many, where the form does not say
    address: int | None = None  # the operand through which it accesses memory
    reads: bool = False
    writes: bool = False
    terminator: bool = False
    leads_block: bool = False  # nothing may come before it but another such
    is_call: bool = False
    divides: bool = False
    shifts: bool = False
    compares: bool = False

    @property
    def is_pure(self) -> bool:
        """Whether its result depends on its operands alone."""
        return self.form in ("binary", "cast", "plain", "getelementptr")


def _each(opcodes: str, traits: Traits) -> dict[str, Traits]:
    return dict.fromkeys(opcodes.split(), traits)


# What the reader does not understand is kept as text, and may do anything.
OPAQUE = Traits("opaque", reads=True, writes=True)

TRAITS = {
    **_each("add sub mul and or xor fadd fsub fmul fdiv frem", Traits("binary")),
    **_each("udiv sdiv urem srem", Traits("binary", divides=True)),
    **_each("shl lshr ashr", Traits("binary", shifts=True)),
    **_each("icmp fcmp", Traits("binary", compares=True)),
    **_each("trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp", Traits("cast")),
    **_each("ptrtoint inttoptr bitcast addrspacecast", Traits("cast")),
    **_each("fneg freeze extractvalue", Traits("plain", 1)),
    **_each("extractelement insertvalue", Traits("plain", 2)),
    **_each("select insertelement shufflevector", Traits("plain", 3)),
    "getelementptr": Traits("getelementptr"),
    "alloca": Traits("alloca"),
    "load": Traits("access", 1, address=0, reads=True),
    "store": Traits("access", 2, address=1, writes=True),
    "atomicrmw": Traits("access", 2, address=0, reads=True, writes=True),
    "cmpxchg": Traits("access", 3, address=0, reads=True, writes=True),
    "fence": Traits("fence", reads=True, writes=True),
    "va_arg": Traits("va_arg", reads=True, writes=True),
    "phi": Traits("phi", leads_block=True),
    "landingpad": Traits("landingpad", leads_block=True),
    "call": Traits("call", reads=True, writes=True, is_call=True),
    **_each(
        "invoke callbr", Traits("call", reads=True, writes=True, is_call=True, terminator=True)
    ),
    **_each("br switch", Traits("branch", terminator=True)),
    **_each("ret resume unreachable", Traits("exit", terminator=True)),
    **_each("catchpad cleanuppad", Traits("opaque", leads_block=True)),
    **_each("indirectbr catchswitch catchret cleanupret", Traits("opaque", terminator=True)),
}

FAST_MATH = frozenset({"fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"})


# Like a Type, each of the next four equals its spelling and keeps the parts that it was made of.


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


class Expression(str):
    """A constant expression: `getelementptr (i8, ptr @g, i64 4)`."""

    op: "Op"


def expression(spelling: str, op: "Op") -> Expression:
    made = Expression(spelling)
    made.op = op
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


class Value(NamedTuple):
    """An operand, spelt as in IR: a local (`%v3`), a symbol (`@g0`) or a constant (`7`)."""

    type: Type
    text: str

    @property
    def is_local(self) -> bool:
        return self.text.startswith("%")

    @property
    def is_symbol(self) -> bool:
        return self.text.startswith("@")

    @property
    def is_undefined(self) -> bool:
        return self.text in ("undef", "poison")


class Access(NamedTuple):
    """How a `load`, `store`, `atomicrmw`, `cmpxchg` or `fence` touches memory.

    The address is the pointer operand plus `offset` bytes. A nonzero offset prints as a
    `getelementptr` of the access's own, whose name lets the oracles follow it through LLVM.
    """

    offset: int = 0
    align: int = 1  # 0 leaves it to the data layout
    volatile: bool = False
    ordering: str = ""  # "acquire"; a `cmpxchg` has two: "acq_rel monotonic"
    scope: str = ""  # 'syncscope("agent")'


class Call(NamedTuple):
    """What a `call` or `invoke` needs beyond its operands: the arguments, then the callee.

    Symbols that nothing else declares are declared from their call sites, which must then agree.
    """

    argument_attributes: tuple[Attributes, ...] = ()  # one for each argument, or none at all
    result_attributes: Attributes = NO_ATTRIBUTES
    convention: str = ""
    tail: str = ""  # "tail" or "musttail"
    fixed_arguments: int | None = None  # set when the callee is variadic
    attributes: tuple[str, ...] = ()  # "strictfp"
    bundles: tuple[tuple[str, tuple[Value, ...]], ...] = ()


class Op(NamedTuple):
    """One instruction. An opaque one has its text as `modifier`, to be filled in by `format`."""

    opcode: str
    result: Value | None = None
    operands: tuple[Value, ...] = ()
    modifier: str = ""  # the words after the opcode: a predicate, `nsw`, an `atomicrmw` operation
    access: Access | None = None
    call: Call | None = None
    labels: tuple[str, ...] = ()  # a terminator's targets, or the block of each `phi` operand
    element: Type = VOID  # what `alloca` reserves and `getelementptr` steps over
    indices: tuple[int, ...] = ()  # of `extractvalue` and `insertvalue`
    feature: str = ""  # the generator feature that made it; never printed
    metadata: tuple[str, ...] = ()  # "!tbaa !1"

    @property
    def traits(self) -> Traits:
        return TRAITS.get(self.opcode, OPAQUE)

    @property
    def type(self) -> Type:
        return self.result.type if self.result else VOID

    @property
    def callee(self) -> str:
        return self.operands[-1].text if self.call else ""

    @property
    def intrinsic(self) -> str:
        """The base name of the intrinsic that it calls: "smax" for `@llvm.smax.v4i32`."""
        return _base_name(self.operands[-1].text) if self.call else ""

    @property
    def asm(self) -> InlineAsm | None:
        callee = self.callee
        return callee if isinstance(callee, InlineAsm) else None

    @property
    def calls_function(self) -> bool:
        """Whether it is a call of anything but an intrinsic or inline assembly."""
        return self.call is not None and not self.intrinsic and not self.asm

    @property
    def is_musttail(self) -> bool:
        return self.call is not None and self.call.tail == "musttail"

    @property
    def is_debug(self) -> bool:
        return self.opcode.startswith("#dbg_") or self.intrinsic.startswith("dbg.")

    @property
    def arguments(self) -> list[tuple[Value, Attributes]]:
        given = self.call.argument_attributes if self.call else ()
        return list(zip(self.operands[:-1], chain(given, repeat(NO_ATTRIBUTES)), strict=False))

    @property
    def uses(self) -> tuple[Value, ...]:
        """Its operands, and those of its bundles."""
        if self.call and self.call.bundles:
            return (*self.operands, *(v for _, values in self.call.bundles for v in values))
        return self.operands

    def map_uses(self, change: Callable[[Value], Value]) -> "Op":
        call = self.call
        if call and call.bundles:
            bundles = tuple((tag, tuple(map(change, values))) for tag, values in call.bundles)
            call = call._replace(bundles=bundles)
        return self._replace(operands=tuple(map(change, self.operands)), call=call)


@lru_cache(maxsize=4096)
def _base_name(symbol: str) -> str:
    return _MANGLING.sub("", symbol[len("@llvm.") :]) if symbol.startswith("@llvm.") else ""


class Block(NamedTuple):
    """A basic block. Its last operation is its terminator."""

    label: str
    ops: tuple[Op, ...]


class Parameter(NamedTuple):
    value: Value
    attributes: Attributes = NO_ATTRIBUTES


class Global(NamedTuple):
    symbol: str  # "@g0"
    words: tuple[str, ...]  # all that comes before the type: "external", "constant"
    type: Type
    initializer: str = ""
    align: int = 0

    @property
    def references(self) -> list[str]:
        """The symbols whose addresses it holds."""
        return symbols_in(self.initializer)

    def renamed(self, symbols: Mapping[str, str]) -> "Global":
        text = self.initializer
        if self.references:
            text = _SYMBOL_OR_STRING.sub(lambda found: symbols.get(found[0], found[0]), text)
        return self._replace(symbol=symbols[self.symbol], initializer=text)


def symbols_in(constant: str) -> list[str]:
    return list(filter(None, _SYMBOL_OR_STRING.findall(constant))) if "@" in constant else []


@dataclass(frozen=True, slots=True)
class Program:
    """A generated one lists its blocks so that each definition precedes its uses, phis aside."""

    blocks: tuple[Block, ...]
    parameters: tuple[Parameter, ...] = ()
    return_type: Type = VOID
    return_attributes: Attributes = NO_ATTRIBUTES
    globals: tuple[Global, ...] = ()
    convention: str = ""
    variadic: bool = False
    attributes: tuple[str, ...] = ()  # each phrase after the parameters: "optsize", 'gc "name"'
    name: str = "f"
    linkage: tuple[str, ...] = ()  # "internal", "dso_local"
    # The functions of a user's module that it reaches. They share its `globals`.
    definitions: tuple["Program", ...] = ()

    def ops(self) -> Iterator[Op]:
        for block in self.blocks:
            yield from block.ops

    @property
    def instructions(self) -> int:
        """Its size as IR, less the final return."""
        return sum(instruction_count(block.ops) for block in self.blocks) - 1

    @property
    def size(self) -> int:
        """The number of operations, less the final return."""
        return sum(len(block.ops) for block in self.blocks) - 1

    def map_ops(self, change: Callable[[Op], Op | None]) -> "Program":
        """Changes each operation, and drops those for which `change` gives None."""
        blocks = (Block(b.label, tuple(filter(None, map(change, b.ops)))) for b in self.blocks)
        return replace(self, blocks=tuple(blocks))

    def substitute(self, texts: Mapping[str, str]) -> "Program":
        """Gives each use of one of these locals or symbols another text."""

        def change(value: Value) -> Value:
            return Value(value.type, texts[value.text]) if value.text in texts else value

        def is_affected(op: Op) -> bool:
            return not texts.keys().isdisjoint([text for _, text in op.uses])

        return self.map_ops(lambda op: op.map_uses(change) if is_affected(op) else op)

    def renamed(self, name: str, symbols: Mapping[str, str]) -> "Program":
        """For a module that it shares with others. `symbols` renames all of `symbols()`."""
        inner = {f"@{each.name}": f"@{name}.{n}" for n, each in enumerate(self.definitions)}
        symbols = {**symbols, **inner}
        return replace(
            self.substitute(symbols),
            name=name,
            globals=tuple(each.renamed(symbols) for each in self.globals if each.symbol in symbols),
            definitions=tuple(
                replace(each.substitute(symbols), name=symbol[1:])
                for each, symbol in zip(self.definitions, inner.values(), strict=True)
            ),
        )

    def all_ops(self) -> Iterator[Op]:
        """Those of its `definitions` too."""
        return chain(self.ops(), *(each.ops() for each in self.definitions))

    def symbols(self) -> set[str]:
        """The variables and functions that it names, intrinsics and `definitions` aside."""
        texts = {text for op in self.all_ops() for _, text in op.operands if text[0] == "@"}
        texts.update(symbol for variable in self.globals for symbol in variable.references)
        texts.difference_update(f"@{each.name}" for each in self.definitions)
        return {text for text in texts if not _base_name(text)}


class Entity(NamedTuple):
    """Anything at the top level of a user's module that is not held as a Program."""

    name: str  # "@g", "%T", "$comdat", "#0" or "!0"; empty for what nothing refers to
    text: str
    references: frozenset[str]
    keyword: str = ""  # "define", "declare", "target" and so on, where it starts with one


Module: TypeAlias = tuple[Program | Entity, ...]


def instruction_count(ops: Sequence[Op]) -> int:
    """As IR, where an access with an offset has a `getelementptr` of its own."""
    return len(ops) + len([op for op in ops if op.access and op.access.offset])
