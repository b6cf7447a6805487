"""What it means when a step of TableGen's matcher table refuses a node."""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple


class Depth(IntEnum):
    """How well a pattern already fitted when it got to a step, since checks come in this order."""

    NONE = 0  # the step cannot fail, or is not known
    SHAPE = 1
    TYPE = 2
    PREDICATE = 3
    FOLD = 4
    MERGE = 5


class Family(NamedTuple):
    names: str  # a pattern for what follows OPC_, less any child number
    depth: Depth
    meaning: str
    fix: str


_FAMILIES = (
    Family(
        "EmitMergeInputChains",
        Depth.MERGE,
        "joins the input chains of the pattern's chained nodes. It runs after every check has "
        "passed, so the pattern fits the node and the chain is what stopped it",
        "Leave the pattern as it is. Mark the chain's user as selected (setNodeId(-1)), or "
        "replace it and remove the dead node (ReplaceNode does both).",
    ),
    Family(
        "CheckFoldableChainNode",
        Depth.FOLD,
        "asks whether a chained operand, usually a load, may be folded: optimisation must be on, "
        "its value must have one use, and no other path may lead to it from the root or its glue",
        "Add a pattern that takes the operand in a register, since folding is never guaranteed.",
    ),
    Family(
        "CheckComplexPat",
        Depth.PREDICATE,
        "calls a ComplexPattern's C++ function, such as an address matcher, which returned false",
        "Make that function accept this operand, if only as a base register with no offset.",
    ),
    Family(
        "CheckPatternPredicate",
        Depth.PREDICATE,
        "tests the pattern's Requires<[...]> list, which is false for this subtarget or function",
        "Turn the feature on with -mcpu or -mattr, or make the operation Expand without it.",
    ),
    Family(
        "CheckPredicate",
        Depth.PREDICATE,
        "runs a PatFrag's or ImmLeaf's code (a range, an extension kind, a memory type, an "
        "alignment, an ordering), which returned false",
        "Add a pattern for the case that the predicate leaves out, or legalize that case away.",
    ),
    Family(
        "CheckType|SwitchType|CheckValueType",
        Depth.TYPE,
        "compares a value type with the pattern's, and they differ",
        "Add a pattern for this type, or Promote or Expand the operation for it.",
    ),
    Family(
        "CheckCondCode",
        Depth.TYPE,
        "compares the condition code with the pattern's, and they differ",
        "Add a pattern for this condition, or Expand it with setCondCodeAction.",
    ),
    Family(
        "CheckSame",
        Depth.TYPE,
        "needs two operands that the pattern gives one name to be the same value, and they are not",
        "Add a pattern with separate operands.",
    ),
    Family(
        "Check(?:And|Or)Imm",
        Depth.SHAPE,
        "needs an and or an or with the pattern's mask, up to bits that are already known",
        "Add a pattern for a general mask.",
    ),
    Family(
        "CheckImmAll(?:Ones|Zeros)V",
        Depth.SHAPE,
        "needs a vector whose lanes are all ones, or all zeros, and this operand is not one",
        "Add a pattern that takes the vector in a register.",
    ),
    Family(
        "CheckInteger",
        Depth.SHAPE,
        "compares a constant operand with the pattern's, and they differ. For an intrinsic, that "
        "constant is its id",
        "Add a pattern for this value. For an intrinsic, rebuild so that the ids agree.",
    ),
    Family(
        "CheckOpcode|SwitchOpcode",
        Depth.SHAPE,
        "compares the opcode of the node or of an operand with the pattern's, and they differ",
        "Add a pattern for this opcode. An ImmArg operand is a TargetConstant, which timm "
        "matches and imm does not.",
    ),
    Family(
        "Move(?:Child|Sibling)|RecordChild",
        Depth.SHAPE,
        "goes to an operand that the node does not have",
        "Make the node's operands agree with its SDNode definition, chain included.",
    ),
    Family(
        "Scope",
        Depth.SHAPE,
        "tries alternatives in turn, and each was ruled out by its first check",
        "Add a pattern for this form of the node.",
    ),
    Family(
        "Record|Capture|MoveParent|Emit|MorphNodeTo|CompleteMatch|Mark(?:Glue|Flag)|Coverage",
        Depth.NONE,
        "cannot fail, so this table is not the one that the compiler was built with",
        "Take the table from the build that printed the trace.",
    ),
)


class RefusingStep(NamedTuple):
    position: int
    name: str  # "OPC_CheckChild1Integer"
    family: Family

    @property
    def asks_for_a_pattern(self) -> bool:
        """Whether it shows only that no pattern takes this form of the node."""
        return self.family.fix.startswith("Add a pattern") and self.family.depth < Depth.FOLD


def intended_step(refused_at: Sequence[int], table: Mapping[int, str]) -> RefusingStep | None:
    """Of the refusals that the table explains, the one whose pattern came closest to matching."""
    steps = [step for index in refused_at if (step := _step(index, table.get(index, "")))]
    return max(reversed(steps), key=lambda step: step.family.depth, default=None)


def _step(index: int, text: str) -> RefusingStep | None:
    name = re.search(r"OPC_(\w+)", text)
    if name is None:
        return None
    plain = re.sub(r"(?<=Check)Child\d", "", name[1])
    family = next((family for family in _FAMILIES if re.match(family.names, plain)), None)
    return RefusingStep(index, name[0], family) if family else None
