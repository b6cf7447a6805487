"""The fields of `llvm-tblgen --dump-json` that are read. The decoder skips all the others.

Each class has the name of the TableGen class that it mirrors.
"""

from msgspec import Struct, field


class Init(Struct, gc=False):
    """A reference to a record, or a dag."""

    record: str = field(name="def", default="")
    operator: "Init | None" = None
    args: "tuple[tuple[Value, str | None], ...]" = ()


Value = Init | int | str | tuple[object, ...] | None
Bit = int | None  # None is TableGen's `?`
Inits = tuple[Init, ...]


class Def(Struct, gc=False, kw_only=True):
    name: str = field(name="!name")
    locations: tuple[str, ...] = field(name="!locs", default=())


class SDNode(Def):
    Opcode: str
    Properties: Inits
    TypeProfile: Init


class SDTypeProfile(Def):
    NumResults: int
    NumOperands: int


class Intrinsic(Def):
    RetTypes: Inits
    ParamTypes: Inits
    IntrProperties: Inits
    Properties: Inits


class ImmArg(Def):
    ArgNo: int


class PatFrags(Def):
    Operands: Init
    Fragments: Inits
    PredicateCode: str | None = None
    ImmediateCode: str | None = None
    OperandTransform: Init | None = None
    MemoryVT: Init | None = None
    IsAnyExtLoad: Bit = None
    IsSignExtLoad: Bit = None
    IsZeroExtLoad: Bit = None
    IsNonExtLoad: Bit = None
    IsTruncStore: Bit = None


class ComplexPattern(Def):
    RootNodes: Inits
    Properties: Inits


class Operand(Def):
    MIOperandInfo: Init


class RegisterOperand(Def):
    RegClass: Init


class Pattern(Def):
    PatternToMatch: Init
    ResultInstrs: Inits
    Predicates: Inits = ()
    AddedComplexity: int = 0


class Instruction(Def):
    Namespace: str = ""
    OutOperandList: Init | None = None
    InOperandList: Init | None = None
    Pattern: Inits | None = None
    Predicates: Inits = ()
    AddedComplexity: int = 0
    Uses: Inits = ()
    Defs: Inits = ()
    hasSideEffects: Bit = None
    mayLoad: Bit = None
    mayStore: Bit = None
    mayRaiseFPException: Bit = 0
    isAsmParserOnly: Bit = 0
    isBarrier: Bit = 0
    isBranch: Bit = 0
    isCall: Bit = 0
    isCommutable: Bit = 0
    isCompare: Bit = 0
    isIndirectBranch: Bit = 0
    isReturn: Bit = 0
    isTerminator: Bit = 0
    hasPostISelHook: Bit = 0
    usesCustomInserter: Bit = 0


class Register(Def):
    SubRegs: Inits = ()
    Aliases: Inits = ()
    isConstant: Bit = 0


class RegisterTuples(Def):
    SubRegs: Inits


class RegisterClass(Def):
    MemberList: Init
    RegTypes: Inits
    CopyCost: int = 1
    isAllocatable: Bit = 1


class CalleeSavedRegs(Def):
    SaveList: Init
