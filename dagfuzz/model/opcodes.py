"""The traits of each IR opcode. Code asks about these, and lists no opcodes of its own."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Traits:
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
