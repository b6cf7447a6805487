"""Turns what a probe could not compile into a list for the back end's author, by likely cause."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dagfuzz.model.trace import Diagnostic
from dagfuzz.triage.gaps import complaint

# Most back ends never port these, and then fail late and without saying so.
SELDOM_PORTED = ("invoke", "stackmap", "patchpoint", "statepoint")
_EXAMPLES_SHOWN = 4
_ADMISSION = re.compile(
    r"unsupported|not (?:yet )?(?:supported|implemented)|unimplemented|do(?:n't| not) know how"
    r"|unknown.libcall|unexpected (?:\w+ )?libcall|only (?:supports?|works)"
    r"|unhandled type|cannot handle"
    # An assertion of nothing but the CPU's features: this lowering was written for other CPUs.
    r"|Assertion `(?:[!( ]*(?:Subtarget|STI?)(?:\.|->)\w+\(\)[)&| ]*)+[\"']",
    re.IGNORECASE,
)


class Shortfall(NamedTuple):
    """Something that did not compile alone."""

    name: str  # a construct, or a form of one: "icmp ult"
    type: str  # may be empty
    said: Diagnostic


class GapCause(NamedTuple):
    title: str
    fix: str
    words: str  # a pattern for "NAME: COMPLAINT"
    # Programs of every sort meet it, so there is no one construct to leave out.
    is_shared: bool = False


class Task(NamedTuple):
    cause: str
    fix: str
    says: dict[str, list[str]]  # each complaint, with what drew it


# The first that fits is taken. What most programs need comes first.
_CAUSES = (
    GapCause(
        "An extending load has no pattern",
        "Add a Pat for it (anyext is extloadi8 and its like, and can reuse the zero-extending "
        "instruction), or call setLoadExtAction: Promote for i1, Expand for the rest.",
        r"Cannot select: .* = load (any|s|z)ext from",
        is_shared=True,
    ),
    GapCause(
        "A truncating store has no pattern",
        "Add a Pat for truncstorei8 and its like. For a float, call setTruncStoreAction(Expand).",
        r"Cannot select: .* = store trunc to",
        is_shared=True,
    ),
    GapCause(
        "A condition code is not handled",
        "Add a pattern or a case for it, or call setCondCodeAction(Expand) to have it swapped or "
        "inverted. If no code works, mark the node Expand or Custom with setOperationAction.",
        r"Cannot select: .* = (setcc|br_cc|select_cc)\b|(?i:cond(ition)? ?code|\w+ condition\b)",
        is_shared=True,
    ),
    GapCause(
        "A constant has no pattern",
        "Add a Pat that builds a full-width immediate, or lower it to a constant-pool load.",
        r"Cannot select: .* = Constant(FP)?$",
        is_shared=True,
    ),
    GapCause(
        "A libcall has no name",
        "Name the routine in the target's SystemRuntimeLibrary in RuntimeLibcalls.td, or with "
        "setLibcallImpl (setLibcallName before LLVM 21).",
        r"(?i)libcall|library call|^stack-protector: .*stackguard",
    ),
    GapCause(
        "The calling convention has no rule for a type",
        "Add a CCPromoteToType or CCAssignToStack rule. For results, implement CanLowerReturn.",
        r"unable to allocate function|has unhandled type",
    ),
    GapCause(
        "An address is not lowered",
        "Mark the node Custom, and wrap its Target form in a node that a pattern matches. "
        "Select a FrameIndex in Select. For TLS, LowerToTLSEmulatedModel is the shortest way.",
        r"= (Global(TLS)?Address|JumpTable|ConstantPool|BlockAddress|ExternalSymbol|FrameIndex)$",
    ),
    GapCause(
        "An atomic operation has no pattern",
        "Add a pattern, or have AtomicExpand rewrite it: shouldExpandAtomicRMWInIR, or "
        "setMaxAtomicSizeInBitsSupported(0) for libcalls. Set ATOMIC_FENCE to Expand.",
        r"Cannot select: .* = Atomic",
    ),
    GapCause(
        "An operation has no pattern",
        "Add a pattern, or call setOperationAction for it: Expand, LibCall or Custom.",
        r"Cannot select",
    ),
    GapCause(
        "A memory operand of inline asm is not selected",
        "Override SelectInlineAsmMemoryOperand in the target's SelectionDAGISel.",
        r"Could not match memory address",
    ),
    GapCause(
        "LLVM cannot legalize strict floating point on a 16-bit float",
        "There is nothing to do unless a front end emits it for this target.",
        r"^strict\.\S+: Do not know how to soft promote",
    ),
    GapCause(
        "The type legalizer has no rule for an operation",
        "Mark it Custom for the illegal type, and handle it in ReplaceNodeResults (a result) or "
        "LowerOperation (an operand).",
        r"Do not know how to \w+ (promote )?(this|the result)",
    ),
)
_DECLINED = GapCause(
    "The back end says that it lacks this", "Search its source for these words.", words=""
)
_UNPORTED = GapCause(
    "Exceptions or stack maps seem not to be ported",
    "Few back ends need them. Exceptions start at getExceptionPointerRegister, and stack maps at "
    "the STACKMAP case of the assembly printer.",
    words="",
)
_CRASH = GapCause(
    "It crashes or fails the verifier, which may be a bug",
    "Fuzz without the gap, if one was proposed, to get a small case and its explanation.",
    words="",
)


def is_lack(said: Diagnostic) -> bool:
    """Whether the failure of a lone construct says that it was never implemented."""
    return said.kind in ("error", "fatal", "cannot-select") or bool(_ADMISSION.search(said.summary))


def cause_of(shortfall: Shortfall) -> GapCause:
    if shortfall.name in SELDOM_PORTED:
        return _UNPORTED
    text = f"{shortfall.name}: {complaint(shortfall.said)}"
    causes = () if shortfall.said.kind == "verifier" else _CAUSES
    fitting = (cause for cause in causes if re.search(cause.words, text))
    return next(fitting, _DECLINED if is_lack(shortfall.said) else _CRASH)


def words_of(said: Diagnostic) -> str:
    """Its summary, less the source position and the name of the function."""
    words = re.sub(r".*(?:Assertion `|\bin function \S+ [^:]*: )|' failed\.?$", "", said.summary)
    return re.sub(r"^<unknown>:0:0: |: t\d+: .*", "", words)[:200]


def to_do_list(shortfalls: Iterable[Shortfall]) -> list[Task]:
    grouped: dict[GapCause, dict[str, dict[str, list[str]]]] = {}
    for each in shortfalls:
        words = complaint(each.said) if each.said.kind == "cannot-select" else words_of(each.said)
        names = grouped.setdefault(cause_of(each), {}).setdefault(words, {})
        names.setdefault(each.name, []).append(each.type)
    return [
        Task(cause.title, cause.fix, {words: _examples(n) for words, n in grouped[cause].items()})
        for cause in (*_CAUSES, _DECLINED, _CRASH, _UNPORTED)
        if cause in grouped
    ]


def _examples(types_by_name: dict[str, list[str]]) -> list[str]:
    return [f"{name} {'/'.join(types[:3])}".strip() for name, types in types_by_name.items()]


def print_to_do_list(tasks: Sequence[Task]) -> str:
    lines = []
    for number, task in enumerate(tasks, 1):
        lines.append(f"{number}. {task.cause}")
        for words, examples in task.says.items():
            more = len(examples) - _EXAMPLES_SHOWN
            shown = ", ".join(examples[:_EXAMPLES_SHOWN]) + f" and {more} more" * (more > 0)
            lines.append(f"     {words}  (from {shown})")
        lines.append(f"   Usual fix: {task.fix}")
    return "\n".join(lines)
