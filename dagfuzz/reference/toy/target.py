"""A target: its instructions, and all that is derived from them."""

from collections.abc import Iterable
from functools import cached_property

from dagfuzz.errors import DagfuzzError, unknown_name
from dagfuzz.model.facts import InstructionFacts, TargetFacts
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.dag.leaves import BITS
from dagfuzz.reference.selection.table import MatcherTable, compile_table
from dagfuzz.reference.toy.instructions import INSTRUCTIONS, Instruction, instruction
from dagfuzz.reference.toy.patterns import Hole, Tree
from dagfuzz.reference.toy.registers import ALIASES, FLAGS, PARTS, RESERVED


class ToyTarget:
    def __init__(self, instructions: Iterable[Instruction]) -> None:
        self.instructions = {each.name: each for each in instructions}

    @cached_property
    def table(self) -> MatcherTable:
        return compile_table(self.instructions.values())

    @cached_property
    def listing(self) -> dict[int, str]:
        """The table as a person would read it."""
        return dict(enumerate(map(str, self.table.steps)))

    @cached_property
    def facts(self) -> TargetFacts:
        traits = {name: each.traits for name, each in self.instructions.items()}
        return TargetFacts(
            "reference",
            reserved=RESERVED,
            aliases=ALIASES,
            instructions=traits,
            status=frozenset({FLAGS}),
            effectful_nodes=frozenset({"llvm.toy.in", "ToyISD::SEND"}),
        )


_toy = ToyTarget(INSTRUCTIONS)


def toy() -> ToyTarget:
    """The reference target, with any instructions that have been added to it."""
    return _toy


def register_instruction(name: str, pattern: str, clobbers: Iterable[str] = ()) -> None:
    """Give the reference target an instruction for a tree of arithmetic, loads and a store.

    The selector prefers it to any smaller pattern, and the simulator runs it by its pattern:

        register_instruction("MADD32", "(add:i32 (mul i32:a i32:b) i32:c)", clobbers=["$flags"])
    """
    global _toy
    if not name.isidentifier() or name in _toy.instructions:
        raise DagfuzzError(f"{name!r} is not a new identifier, so it cannot name an instruction")
    clobbers = tuple(clobbers)
    for register in clobbers:
        if register != FLAGS and register not in PARTS:
            raise unknown_name("register", register, (FLAGS, *PARTS))
    added = instruction(name, pattern, InstructionFacts(implicit_definitions=clobbers))
    assert added.pattern
    _check_pattern(added.pattern, pattern)
    _toy = ToyTarget((*_toy.instructions.values(), added))


# The nodes that a new pattern may have below its root, and how many operands each takes.
_OPERANDS = {
    **dict.fromkeys((*isd.UNARY, "load"), 1),
    **dict.fromkeys(("add", "and", "or", "xor", "mul", "sub", *isd.SHIFTS), 2),
}


def _check_pattern(root: Tree, text: str) -> None:
    if (root.opcode == "store") == bool(root.type):
        raise DagfuzzError(f"the root of {text!r} must be a store, or else have a type")
    trees = [part for part in root.walk() if isinstance(part, Tree)]
    if sum(tree.opcode == "load" for tree in trees) > 1:
        raise DagfuzzError(f"an instruction reads memory at most once, and {text!r} does more")
    for tree in trees:
        known = _OPERANDS | ({"store": 2} if tree is root else {})
        if tree.opcode not in known:
            raise unknown_name("opcode", tree.opcode, known)
        kinds = [child.kind if isinstance(child, Hole) else "" for child in tree.children]
        if len(kinds) != known[tree.opcode]:
            raise DagfuzzError(f"{tree.opcode} takes {known[tree.opcode]} operands in {text!r}")
        if tree.opcode in isd.CHAINED and kinds.pop() != "addr":
            raise DagfuzzError(f"{tree.opcode} must end in an address, `addr:p`, in {text!r}")
        if not {*kinds} <= {"", "imm", *BITS} or tree.type not in ("", *BITS):
            raise DagfuzzError(f"{tree.opcode} has a type or operand it cannot take in {text!r}")
        if not tree.type and tree.opcode in ("load", *isd.UNARY):
            raise DagfuzzError(
                f"{tree.opcode} needs a type, as in `{tree.opcode}:i32`, in {text!r}"
            )
