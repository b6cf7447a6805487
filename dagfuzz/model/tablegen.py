"""What a target's TableGen files declare, as far as it bears on instruction selection."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

LINT = "lint"  # the oracle that its findings name

# The properties of a node.
CHAIN = "SDNPHasChain"
IN_GLUE = "SDNPInGlue"
OPTIONAL_IN_GLUE = "SDNPOptInGlue"
OUT_GLUE = "SDNPOutGlue"
VARIADIC = "SDNPVariadic"
MAY_LOAD = "SDNPMayLoad"
MAY_STORE = "SDNPMayStore"
SIDE_EFFECT = "SDNPSideEffect"
MEM_OPERAND = "SDNPMemOperand"


class SourceLine(NamedTuple):
    file: str
    line: int
    multiclass: "SourceLine | None" = None  # where this is a `defm`: the `def` that it instantiates

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class DagInit(NamedTuple):
    """A TableGen `dag`, or one of its leaves: `(add GPR:$a, 1)`, `GPR:$a` or `1`."""

    operator: str  # the name of a record, a literal, or nothing for a bare `$a`
    operands: tuple["DagInit", ...] | None = None  # None for a leaf
    name: str = ""

    def walk(self) -> Iterator["DagInit"]:
        pending = [self]
        while pending:
            tree = pending.pop()
            yield tree
            if tree.operands:
                pending += tree.operands

    def __str__(self) -> str:
        text = self.operator
        if self.operands is not None:
            text = f"({text} {', '.join(map(str, self.operands))}".rstrip() + ")"
        return f"{text}:${self.name}".lstrip(":") if self.name else text


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    name: str
    location: SourceLine  # of its `def`, or of the outermost `defm` that makes it


@dataclass(frozen=True, slots=True, eq=False)
class NodeRecord(Record):
    """An SDNode, or an intrinsic with the properties that TableGen derives for it."""

    opcode: str  # "ISD::ADD"; an intrinsic has its own name
    properties: frozenset[str]
    results: int  # without chain and glue
    operands: int  # negative if it takes any number
    is_intrinsic: bool = False
    immediate_operands: frozenset[int] = frozenset()  # ImmArg

    @property
    def is_generic(self) -> bool:
        return self.opcode.startswith("ISD::")

    @property
    def takes_glue(self) -> bool:
        return IN_GLUE in self.properties or OPTIONAL_IN_GLUE in self.properties


@dataclass(frozen=True, slots=True, eq=False)
class Fragment(Record):
    """A PatFrags."""

    parameters: tuple[str, ...]
    alternatives: tuple[DagInit, ...]
    has_predicate: bool  # C++ that narrows what it matches
    access: str  # "extload", "sextload", "zextload", "truncstore", "load", "store" or nothing
    memory_type: str
    has_transform: bool = False  # C++ that changes the operand
    immediate_range: tuple[int, int] | None = None  # all that its predicate asks, if it is so plain


@dataclass(frozen=True, slots=True, eq=False)
class ComplexPatternRecord(Record):
    roots: tuple[str, ...]
    properties: frozenset[str]


@dataclass(frozen=True, slots=True, eq=False)
class OperandRecord(Record):
    parts: tuple[str, ...]  # MIOperandInfo, or the class of a RegisterOperand


@dataclass(frozen=True, slots=True, eq=False)
class InstructionRecord(Record):
    outs: tuple[DagInit, ...]
    ins: tuple[DagInit, ...]
    uses: tuple[str, ...]
    defs: tuple[str, ...]
    flags: frozenset[str]  # the bits that are set, such as "isBranch"
    unset: frozenset[str]  # those of mayLoad, mayStore and hasSideEffects left to inference
    is_generic: bool  # COPY, PHI and the others that every target has

    @property
    def is_variadic(self) -> bool:
        return any(operand.operator == "variable_ops" for operand in (*self.outs, *self.ins))


@dataclass(frozen=True, slots=True, eq=False)
class PatternRecord(Record):
    """A `Pat`, or the pattern of an instruction, whose name it then has."""

    source: DagInit
    result: DagInit
    predicates: tuple[str, ...]
    added_complexity: int


@dataclass(frozen=True, slots=True, eq=False)
class RegisterRecord(Record):
    subregisters: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    is_constant: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class RegisterClassRecord(Record):
    members: tuple[str, ...]
    types: tuple[str, ...]
    is_allocatable: bool
    can_be_copied: bool


@dataclass(frozen=True, eq=False)
class Records:
    target: Record
    nodes: Mapping[str, NodeRecord]
    fragments: Mapping[str, Fragment]
    complex_patterns: Mapping[str, ComplexPatternRecord]
    operands: Mapping[str, OperandRecord]
    instructions: Mapping[str, InstructionRecord]
    patterns: tuple[PatternRecord, ...]  # in the order in which TableGen infers flags from them
    registers: Mapping[str, RegisterRecord]
    register_classes: Mapping[str, RegisterClassRecord]
    callee_saved: Mapping[str, tuple[str, ...]]
    value_types: frozenset[str]
    has_register_convention: bool  # false for a virtual machine, such as WebAssembly


@dataclass(frozen=True, slots=True)
class LintFinding:
    """A mistake in one record."""

    target: str
    rule: str
    record: str
    location: SourceLine
    message: str  # what is wrong, and what will come of it
    fix: str
    is_likely: bool = False  # the records suggest it, but C++ could make it right
    path: Path | None = None  # where its case is saved
    accepted: bool = False
    note: str = ""

    @property
    def signature(self) -> str:
        """Its identity. The line is no part of it, so a finding stays accepted when code moves."""
        return f"{self.target}/{LINT}/{self.rule}/{self.record}"
