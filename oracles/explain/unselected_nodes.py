"""Why a node has no pattern, and which hook deals with it, by what the node is.

Each kind of node is legalized under a hook of its own, and some actions are keyed on an operand's
type and not the result's. The rules here follow SelectionDAGLegalize::LegalizeOp.
"""

import re
from collections.abc import Mapping

from dagfuzz.model.dag import CHAIN, GLUE, Leaf, Node, Operand
from dagfuzz.oracles.explain.diagnostics import Advice

PLAIN_OPERATION = "an operation with no pattern"
PREDICATE_OFF = (
    "A pattern for it exists, but its predicate (Requires<...>) is off for this -mcpu or -mattr."
)
USE_A_NODE = (
    "Use a generic (ISD::) or target (<Target>ISD::) node, with a pattern that selects the "
    "instruction; or build the instruction itself with getMachineNode."
)

# Each leaf that a machine instruction can hold, and its name in a pattern.
_PATTERN_LEAVES = {
    "GlobalAddress": "tglobaladdr",
    "GlobalTLSAddress": "tglobaltlsaddr",
    "ExternalSymbol": "texternalsym",
    "BlockAddress": "tblockaddress",
    "ConstantPool": "tconstpool",
    "JumpTable": "tjumptable",
}
_INSTEAD_OF_LEAF = {
    "ExternalSymbol": " If it is the callee of a libcall, convert it in LowerCall instead.",
    "GlobalAddress": " If it is a callee, convert it in LowerCall instead.",
    "JumpTable": " Or turn jump tables off, with setMinimumJumpTableEntries(UINT_MAX).",
}
_EXTENSIONS = {"anyext": "EXTLOAD", "sext": "SEXTLOAD", "zext": "ZEXTLOAD"}
# Where the two values that a node compares start among its operands.
_COMPARED = {"setcc": 0, "select_cc": 0, "br_cc": 2, "strict_fsetcc": 1, "strict_fsetccs": 1}
_KEYED_ON_OPERAND = re.compile(
    r"(?:strict_)?(?:[su]int_to_fp|fp_to_(?:fp|bf)16|l?l(?:round|rint))|extract_vector_elt"
    r"|vecreduce_\w+"
)
_KEYED_ON_OTHER = ("stacksave", "vaarg")
# The legalizer expands other operations into these, and has nothing to expand them into.
_BASIC = re.compile(r"add|and|or|xor|shl|sr[al]|(?:sign|zero|any)_extend|truncate|br|brind")
_ONLY_CUSTOM = re.compile(r"vastart|addrspacecast|(?:init|adjust)_trampoline")
_SIMPLE_WIDTHS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
_LLVM_TYPE = re.compile(r"(?:(?:nx)?v\d+)?(?:i|f|bf|ppcf)\d+|ch|glue|Untyped")


class _Subject:
    """A node, with as much of its operands as the error or the DAG shows."""

    def __init__(self, node: Node, nodes: Mapping[str, Node]) -> None:
        self.node, self.opcode = node, node.opcode
        self.operands = [_described(operand, nodes) for operand in node.operands]
        self.result = next((each for each in node.types if each not in (CHAIN, GLUE)), "")

    def type_of(self, index: int) -> str:
        return self.operands[index].type if index < len(self.operands) else ""

    @property
    def types(self) -> list[str]:
        return [each for each in (*self.node.types, *(o.type for o in self.operands)) if each]


def _described(operand: Operand, nodes: Mapping[str, Node]) -> Leaf:
    """Any operand as if it were printed in place. One that is not shown has no opcode or type."""
    if isinstance(operand, Leaf):
        return operand
    node = nodes.get(operand.node)
    if node is None or operand.result >= len(node.types):
        return Leaf("", "")
    return Leaf(node.opcode, node.types[operand.result], node.detail)


def advise_on_node(opcode: str, node: Node | None, nodes: Mapping[str, Node]) -> Advice:
    """`node` is None where only the opcode is known."""
    subject = _Subject(node or Node("", opcode, ()), nodes)
    if opcode.startswith("llvm.") or opcode == "unknown intrinsic":
        return _intrinsic(opcode)
    if opcode.startswith("<<"):
        return _nameless(opcode)
    if advice := _illegal_type(subject):
        return advice
    if "::" in opcode:
        return _target_node(subject)
    if opcode in ("load", "store"):
        return _access(subject)
    if opcode in _COMPARED:
        return _comparison(subject)
    return _leaf(subject) or _operation(subject)


def _intrinsic(opcode: str) -> Advice:
    if opcode == "unknown intrinsic":
        return Advice(
            "an intrinsic id that LLVM does not have",
            "Its id is past the end of LLVM's table of intrinsics.",
            (
                "The back end was built against another list of intrinsics than its LLVM.",
                "Lowering built an intrinsic node whose id is not its first operand but for chain.",
            ),
        )
    return Advice(
        "an intrinsic",
        likely=(
            PREDICATE_OFF,
            "It belongs to another target, or this one has neither a pattern nor lowering for it.",
            "No pattern has these types, or one uses imm where an ImmArg operand needs timm.",
        ),
        fix="If the target has the intrinsic, turn on its feature with -mcpu or -mattr. If not, "
        "add a pattern for it, or lower it in LowerOperation.",
    )


def _nameless(opcode: str) -> Advice:
    if "Deleted" in opcode:
        return Advice(
            "a deleted node",
            "It was deleted, and then handed to the matcher.",
            ("Select replaced the node, and went on to SelectCode. Return after ReplaceNode.",),
        )
    return Advice(
        "a node with no name",
        likely=(
            "It is a target node with no pattern in this form. Name it in getTargetNodeName to "
            "see which.",
            f"A machine opcode was passed to getNode, where it stands for no node. {USE_A_NODE}",
        ),
    )


def _illegal_type(subject: _Subject) -> Advice | None:
    """Only a type that no target can have is surely illegal."""
    for each in subject.types:
        width = re.fullmatch(r"(?:(?:nx)?v\d+)?i(\d{1,9})", each)
        if width and int(width[1]) not in _SIMPLE_WIDTHS:
            return Advice(
                "an illegal type",
                f"It has the type {each}, which no register class can hold, so it was built or "
                "kept after type legalization.",
                fix=f"In the lowering or combine that makes it, use a legal type for {each} "
                "(getTypeToTransformTo).",
            )
    return None


def _causes(subject: _Subject, *usual: str) -> tuple[str, ...]:
    """The usual causes, after those that the node's types suggest."""
    own = [each for each in subject.types if not _LLVM_TYPE.fullmatch(each)]
    if own:
        return (f"{PREDICATE_OFF} A type of the target's own, as {own[0]} is, often needs one.",)
    late_condition = (
        "If i1 has no register class: lowering built this node after type legalization. Use "
        "getSetCCResultType for a condition."
    )
    return (late_condition,) * ("i1" in subject.types) + usual


def _target_node(subject: _Subject) -> Advice:
    shown = [each for each in subject.operands if each.type not in ("", CHAIN, GLUE)]
    taken = [each.opcode if each.opcode.startswith("Target") else each.type for each in shown]
    form = [f"gives {subject.result}"] * bool(subject.result)
    form += [f"takes {', '.join(taken)}"] * bool(taken)
    kinds = (each.removeprefix("Target") for each in taken if each.startswith("Target"))
    leaves = dict.fromkeys(
        _PATTERN_LEAVES.get(kind) or "timm" * (kind == "Constant") for kind in kinds
    )
    named = " and ".join(filter(None, leaves))
    return Advice(
        "a target node",
        "It is the target's own node, so its lowering built it"
        + (f", in a form that {' and '.join(form)}." if form else "."),
        _causes(subject, "Its patterns take other types or kinds of operand.", PREDICATE_OFF),
        f"Add a pattern for {subject.opcode} in this form{named and f', with {named}'}; or make "
        "lowering build a form that has one.",
    )


def _access(subject: _Subject) -> Advice:
    detail, opcode = subject.node.detail, subject.opcode
    if mode := re.search(r"<(pre|post)-(inc|dec)>", detail):
        return Advice(
            f"an indexed {opcode}",
            f"It is a {mode[1]}-{mode[2]}rement {opcode}, which the combiner makes only where "
            f"setIndexed{opcode.title()}Action allows it.",
            fix="Select it in Select, or have get"
            f"{mode[1].title()}IndexedAddressParts refuse this type and offset.",
        )
    if extension := re.search(r"\b(anyext|sext|zext) from (\w+)", detail):
        return _extending_load(subject, extension[1], extension[2])
    if truncation := re.search(r"\btrunc to (\w+)", detail):
        return _truncating_store(subject, truncation[1])
    value = subject.result if opcode == "load" else subject.type_of(1)
    space = re.search(r"addrspace[ =](\d+)", detail)
    likely = _causes(
        subject,
        *([f"No pattern takes address space {space[1]}."] if space else []),
        f"addRegisterClass made {value or 'the type'} legal, and no {opcode} pattern has that "
        "type. Add one, or Promote the operation to a type of the same size.",
        "No pattern takes this address: each needs an offset or a frame index, or its "
        "ComplexPattern refuses. Accept any address as a base register with no offset.",
        PREDICATE_OFF,
    )
    return Advice(f"a plain {opcode}", f"It is a plain {opcode}{value and f' of {value}'}.", likely)


def _extending_load(subject: _Subject, extension: str, memory: str) -> Advice:
    kind, result = _EXTENSIONS[extension], subject.result
    action = f"setLoadExtAction(ISD::{kind}, {_mvt(result)}, {_mvt(memory)}, "
    fragment = f"{kind.lower()}{memory}"
    if memory == "i1":
        fix = f"Call {action}Promote), so that it loads a byte. The other two kinds need it too."
    elif not memory.startswith("i"):
        fix = f"Call {action}Expand), which loads and then extends."
    elif extension == "anyext":
        fix = f"Add a pattern for {fragment}. The zero- or sign-extending instruction will do."
    else:
        fix = f"Add a pattern for {fragment}; or call {action}Expand), if extload{memory} has one."
    return Advice(
        "an extending load",
        f"It is an extending load ({extension}) from {memory} to {result}, which is Legal unless "
        "the target says otherwise.",
        _causes(subject),
        fix,
    )


def _truncating_store(subject: _Subject, memory: str) -> Advice:
    value = subject.type_of(1)
    action = f"setTruncStoreAction({_mvt(value)}, {_mvt(memory)}, "
    return Advice(
        "a truncating store",
        f"It is a truncating store{value and f' from {value}'} to {memory}, which is Legal unless "
        "the target says otherwise.",
        _causes(subject),
        f"Add a pattern for truncstore{memory}; or call {action}Custom), and lower it."
        if memory.startswith("i")
        else f"Call {action}Expand), which narrows and then stores.",
    )


def _comparison(subject: _Subject) -> Advice:
    opcode, compared = subject.opcode, subject.type_of(_COMPARED[subject.opcode])
    codes = (each.opcode for each in subject.operands if each.type == CHAIN)
    code = next((each for each in codes if each.startswith("set")), "")
    facts = f"It compares {compared or 'two values'}{code and f' with {code}'}."
    if "setcc" not in opcode:
        keyed = subject.result if opcode == "select_cc" else compared
        simpler = "select" if opcode == "select_cc" else "brcond"
        return Advice(
            f"{opcode}, which is Legal by default",
            facts,
            _causes(subject),
            f"Call {_set_action(opcode, keyed, 'Expand')}, and select {simpler} and setcc; or "
            "mark it Custom, and lower it to the target's compare.",
        )
    name = f"ISD::{code.upper()}" if code else "CC"
    return Advice(
        "a condition code",
        facts,
        _causes(subject, PREDICATE_OFF),
        f"If other conditions have patterns, add one for this, or call setCondCodeAction({name}, "
        f"{_mvt(compared)}, Expand), which swaps or inverts it. If none has, call "
        f"{_set_action(opcode, compared, 'Custom')}, and lower it.",
    )


def _leaf(subject: _Subject) -> Advice | None:
    opcode = subject.opcode
    if opcode in _PATTERN_LEAVES:
        words = re.sub(r"(?<=[a-zS])(?=[A-Z][a-z]|TLS)", " ", opcode).lower().replace("tls", "TLS")
        getter = "GlobalAddress" if opcode == "GlobalTLSAddress" else opcode
        return Advice(
            f"a{'n' * (opcode[0] == 'E')} {words}",
            f"An instruction can hold only a Target{opcode}, and nothing made one of it.",
            fix=f"Call {_set_action(opcode, subject.result, 'Custom')}. In LowerOperation, wrap "
            f"getTarget{getter} in a target node, and match that with {_PATTERN_LEAVES[opcode]}."
            + _INSTEAD_OF_LEAF.get(opcode, ""),
        )
    if opcode == "FrameIndex":
        return Advice(
            "a frame index",
            "The address of a stack object is used as a value, or by an address pattern that "
            "does not fold it.",
            fix="In Select, turn ISD::FrameIndex into an add of getTargetFrameIndex and 0, which "
            "eliminateFrameIndex then rewrites.",
        )
    if opcode == "Constant":
        return Advice(
            "a constant",
            "No pattern puts this value in a register.",
            _causes(subject),
            f"Add a pattern for any imm of {subject.result or 'this type'}, in several "
            "instructions if one cannot hold it.",
        )
    if opcode == "ConstantFP":
        return Advice(
            "a floating-point constant",
            "It was kept as an immediate, so ConstantFP is Legal or isFPImmLegal accepts it.",
            fix=f"Add a pattern for this fpimm; or call "
            f"{_set_action(opcode, subject.result, 'Expand')} and have isFPImmLegal refuse it, "
            "so that it goes to the constant pool.",
        )
    return None


def _operation(subject: _Subject) -> Advice:
    opcode = subject.opcode
    if opcode in ("callseq_start", "callseq_end"):
        return Advice(
            "a call frame pseudo",
            likely=(
                "Its ADJCALLSTACK pseudo has no pattern, or one that takes imm where the two "
                "amounts need timm, or another type than the pointer's.",
                "In LLVM 3.x, the chain merge refused it, because custom selection of the call "
                "left a user of its chain unmarked. Mark or replace that user.",
            ),
        )
    if opcode == "AtomicFence":
        fix = "Add a pattern for (atomic_fence timm, timm); or call "
        fix += f"{_set_action('atomic_fence', 'Other', 'Expand')} for a libcall."
        return Advice("a fence", fix=fix)
    if opcode.startswith("Atomic"):
        return Advice(
            "an atomic operation",
            "AtomicExpand left it for the target to select, or was not run.",
            _causes(subject, PREDICATE_OFF),
            "Add a pattern; or add the AtomicExpand pass and have it rewrite the operation, with "
            "setMaxAtomicSizeInBitsSupported or the shouldExpandAtomic...InIR hooks.",
        )
    keyed = _action_type(subject)
    at = f" for {keyed}" if keyed not in ("", "Other") else ""
    if _BASIC.fullmatch(opcode) and not keyed.startswith(("v", "nxv")):
        fix = f"Add a pattern for {opcode}{at} that takes registers, or lower it with "
        fix += f"{_set_action(opcode, keyed, 'Custom')}."
    elif _ONLY_CUSTOM.fullmatch(opcode):
        fix = f"Call {_set_action(opcode, keyed, 'Custom')}, and lower it in LowerOperation."
    else:
        fix = "Add a pattern; or, with no instruction for it, call "
        fix += f"{_set_action(opcode, keyed, 'Expand')}."
    return Advice(
        PLAIN_OPERATION,
        likely=_causes(
            subject, f"The operation is Legal{at}, as most are by default.", PREDICATE_OFF
        ),
        fix=fix,
    )


def _action_type(subject: _Subject) -> str:
    """The type under which the legalizer looks up the operation's action."""
    if subject.opcode == "sign_extend_inreg":
        inner = subject.operands[1].detail if len(subject.operands) > 1 else ""
        return inner.strip(": ")
    if _KEYED_ON_OPERAND.fullmatch(subject.opcode):
        return subject.type_of(subject.opcode.startswith(("strict_", "vecreduce_seq")))
    if subject.opcode in _KEYED_ON_OTHER or (subject.node.types and not subject.result):
        return "Other"
    return subject.result


def _set_action(opcode: str, type_: str, action: str) -> str:
    # A leaf is printed as it is spelt, and an operation in lower case.
    name = opcode if opcode[:1].isupper() else opcode.upper()
    return f"setOperationAction(ISD::{name}, {_mvt(type_)}, {action})"


def _mvt(type_: str) -> str:
    return f"MVT::{type_}" if type_ else "VT"
