"""What a node or a machine instruction does. Every oracle asks here.

The answer comes from the target's description of the instruction, where there is one. Otherwise it
comes from the operands, from LLVM's naming habits, and from the patterns in `TargetFacts`.
"""

import re
from collections.abc import Mapping
from enum import Enum, auto
from functools import lru_cache
from operator import attrgetter

from dagfuzz.formats.syntax.memo import Memo
from dagfuzz.model.dag import Node, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineInstruction

START, END = "start", "end"  # of a call sequence
PLUMBING = frozenset({"TokenFactor", "CopyToReg", "CopyFromReg", "EntryToken"})
VA_OPERATIONS = ("vastart", "vaarg", "vacopy")  # they have no memory operand until expanded

Item = Node | MachineInstruction

# A machine opcode can be spelt in any way, so only a namespace or one of LLVM's own names counts.
_UNSELECTED = (
    r"\w+::\w+|llvm\..+|<<Unknown .*"
    r"|load|store|masked_(?:load|store|gather|scatter)|Atomic(?:Load|Store|Swap|CmpSwap|Fence)\D*"
    r"|callseq_(?:start|end)|br|brcond|brind|br_cc|br_jt|dynamic_stackalloc|stack(?:save|restore)"
    r"|add[ce]?|sub[ce]?|mul|mulh[su]|[su](?:div|rem|divrem|mul_lohi|min|max|addo|subo|mulo)"
    r"|and|or|xor|shl|sr[al]|rot[lr]|fsh[lr]|abs|bswap|bitreverse|ctpop|ct[lt]z(?:_zero_undef)?"
    r"|setcc|v?select|select_cc|(?:sign|zero|any|fp)_extend|sign_extend_inreg|truncate|bitcast"
    r"|f(?:add|sub|mul|div|rem|neg|abs|sqrt|ma|copysign)|fp_round|fp_to_[su]int|[su]int_to_fp"
    r"|strict_\w+|vecreduce_\w+|build_pair|BUILD_VECTOR|vector_shuffle|concat_vectors"
    r"|(?:insert|extract)_(?:vector_elt|subvector)|scalar_to_vector|splat_vector"
)
# The emitter handles these itself.
_NEVER_SELECTED = (
    r"EntryToken|TokenFactor|Copy(?:To|From)Reg|merge_values|inlineasm(?:_br)?"
    r"|(?:eh|annotation)_label|lifetime\.(?:start|end)|pseudoprobe"
)
_CALL = (
    r"\w+ISD::(?:\w*CALL(?!SEQ|EE|_PROTO)|TC_RETURN|TAIL)\w*|STATEPOINT|patchpoint"
    r"|(?i:\w*(?:call(?!ee|_?seq|_proto|_results|stack)|tail|tcret)\w*)"
)
# The usual names of a branch that links, for an unknown back end.
_LINKING_BRANCH = r"(?i:(?:\w+::)?(?:jal|bl$|bl(?:a|r[fb]?)?_|jmpl|bctrl)\w*)"
# A subtraction whose result is unused serves as one too.
_COMPARE = re.compile("CMP|CMN|TEST|TST|COMI|SUB")
# These name a block without ending their own.
_NOT_BRANCHES = ("PHI", "G_PHI", "INLINEASM", "EH_SjLj_Setup", "CLEANUPRET")
_NEVER_TERMINATORS = frozenset({"COPY", "PHI", "INLINEASM", "EH_LABEL"})
_KIND, _OPCODE = attrgetter("kind"), attrgetter("opcode")
_remembered = lru_cache(maxsize=1 << 13)


class Role(Enum):
    PLAIN = auto()  # surely no terminator
    BRANCH = auto()  # to a block that it names; it may fall through
    JUMP = auto()  # the same, and it never falls through
    RETURN = auto()  # or a tail call
    EXIT = auto()  # any other terminator
    UNKNOWN = auto()


@_remembered
def fits(pattern: str, opcode: str) -> bool:
    return re.fullmatch(pattern, opcode) is not None


def needs_selection(node: Node) -> bool:
    # An instruction may be called AtomicFence too, but it takes no ordering and no scope.
    is_instruction = (node.opcode, len(node.operands)) == ("AtomicFence", 1)
    return fits(_UNSELECTED, node.opcode) and not is_instruction


def is_selected_access(node: Node) -> bool:
    """A machine node that accesses memory, as one does that a load was folded into."""
    return bool(node.memory) and not needs_selection(node)


def is_generic(opcode: str) -> bool:
    """Whether this is certainly no machine opcode."""
    return fits(_UNSELECTED, opcode) or fits(_NEVER_SELECTED, opcode)


def sequence_role(opcode: str, facts: TargetFacts) -> str:
    """START or END of a call sequence, or nothing."""
    return sequence_roles(facts)[opcode]


@lru_cache(maxsize=8)
def sequence_roles(facts: TargetFacts) -> Mapping[str, str]:
    starts, ends = ("callseq_start", *facts.sequence_starts), ("callseq_end", *facts.sequence_ends)
    return Memo(lambda op: END if op.startswith(ends) else START if op.startswith(starts) else "")


def is_call(item: Item, facts: TargetFacts, nodes: Mapping[str, Node] | None = None) -> bool:
    """Whatever has a regmask is one. `nodes` holds the leaves that an old dump gives names."""
    if _is_call_opcode(item.opcode, facts):
        return True
    if isinstance(item, Node):
        sources = [(nodes or {}).get(o.node) if isinstance(o, Use) else o for o in item.operands]
        return "RegisterMask" in map(_OPCODE, filter(None, sources))
    return "mask" in map(_KIND, item.operands)


@_remembered
def _is_call_opcode(opcode: str, facts: TargetFacts) -> bool:
    if declared := facts.instructions.get(opcode):
        return declared.is_call
    others = facts.calls if facts.knows_reserved else _LINKING_BRANCH
    return (fits(_CALL, opcode) or fits(others, opcode)) and not sequence_role(opcode, facts)


def is_compare(opcode: str, facts: TargetFacts) -> bool:
    declared = facts.instructions.get(opcode)
    return bool((declared and declared.is_compare) or _COMPARE.search(opcode))


def role_of(instruction: MachineInstruction, facts: TargetFacts) -> Role:
    """How an instruction ends its block, if it does."""
    opcode, targets = instruction.opcode, branch_targets(instruction, facts)
    if declared := facts.instructions.get(opcode):
        if not declared.is_terminator:
            return Role.PLAIN
        if targets:
            return Role.JUMP if declared.is_barrier else Role.BRANCH
        return Role.RETURN if declared.is_return else Role.EXIT
    if opcode in _NEVER_TERMINATORS or sequence_role(opcode, facts):
        return Role.PLAIN
    if fits(facts.returns, opcode):
        return Role.RETURN
    # With a result, an instruction that names a block may only be taking its address.
    has_result = any(each.defines and not each.implicit for each in instruction.operands)
    if targets and not has_result:
        return Role.JUMP if fits(facts.jumps, opcode) else Role.BRANCH
    if targets or names_jump_table(instruction):
        return Role.UNKNOWN
    if fits(facts.terminators, opcode):
        return Role.EXIT
    return Role.PLAIN if has_result or any(m.stores for m in instruction.memory) else Role.UNKNOWN


def may_leave_block(instruction: MachineInstruction, facts: TargetFacts) -> bool:
    """A quick test that most instructions fail, and no known terminator."""
    if declared := facts.instructions.get(instruction.opcode):
        return declared.is_terminator
    return "block" in map(_KIND, instruction.operands) or fits(facts.returns, instruction.opcode)


def branch_targets(instruction: MachineInstruction, facts: TargetFacts) -> list[str]:
    opcode = instruction.opcode
    targets = [operand.text for operand in instruction.operands if operand.kind == "block"]
    if not targets or opcode.startswith(_NOT_BRANCHES) or fits(facts.not_branches, opcode):
        return []
    # The second block of a CATCHRET is the entry of the funclet that the first belongs to.
    return targets[:1] if opcode == "CATCHRET" else targets


def names_jump_table(instruction: MachineInstruction) -> bool:
    return any(each.text.startswith(("%jump-table", "<jt#")) for each in instruction.operands)
