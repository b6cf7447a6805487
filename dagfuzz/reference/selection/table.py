"""Compile patterns to a matcher table, as TableGen's DAG instruction selector back end does.

1. Each pattern, and each way to commute it, becomes a straight list of steps.
2. The lists are sorted, largest pattern first, and merged into a tree by their common prefixes.
3. The tree is laid out flat. An `OPC_Scope` says where to go on if the steps after it fail.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from dagfuzz.reference.dag.leaves import BITS
from dagfuzz.reference.dag.opcodes import CHAINED, COMMUTATIVE
from dagfuzz.reference.toy.instructions import Instruction
from dagfuzz.reference.toy.patterns import Hole, Tree


class MatcherStep(NamedTuple):
    op: str
    arguments: tuple[Any, ...] = ()

    def __str__(self) -> str:
        if self.op == "EmitMergeInputChains" and len(self.arguments) == 1:
            return f"OPC_EmitMergeInputChains1_{self.arguments[0]},"
        return ", ".join([f"OPC_{self.op}", *map(str, self.arguments)]) + ","

    def excludes(self, other: "MatcherStep") -> bool:
        """Whether the two ask the same question and want different answers."""
        return (
            self.op == other.op
            and self.op in ("CheckOpcode", "CheckType", "CheckChildType")
            and self.arguments[:-1] == other.arguments[:-1]
            and self != other
        )


class MatcherTable(NamedTuple):
    steps: tuple[MatcherStep, ...]
    starts: dict[str, int]  # for each opcode of a root, its first step


def compile_table(instructions: Iterable[Instruction]) -> MatcherTable:
    roots: dict[str, _Branch] = {}
    patterns = [(each.pattern, each) for each in instructions if each.pattern]
    for pattern, instruction in sorted(patterns, key=lambda pair: -_complexity(pair[0])):
        for variant in _commutations(pattern):
            root = roots.setdefault(variant.opcode, _Branch())
            root.insert(_Translation(variant, instruction).steps)
    steps: list[MatcherStep] = []
    starts = {}
    for opcode, root in roots.items():
        starts[opcode] = len(steps)
        root.lay_out(steps)
    return MatcherTable(tuple(steps), starts)


def _complexity(pattern: Tree) -> int:
    """How much of the DAG a pattern covers. A plain register covers nothing."""
    return sum(
        3 if isinstance(part, Tree) else isinstance(part, int) or part.kind == "imm"
        for part in pattern.walk()
    )


def _commutations(tree: Tree) -> Iterator[Tree]:
    choices: list[list[Tree | Hole | int]] = [
        [*_commutations(child)] if isinstance(child, Tree) else [child] for child in tree.children
    ]
    for children in product(*choices):
        yield tree._replace(children=children)
        # The combiner has already put constants on the right.
        has_constant = any(isinstance(c, Hole) and c.kind == "imm" for c in children)
        has_subtree = any(isinstance(c, Tree) for c in children)
        if tree.opcode in COMMUTATIVE and has_subtree and not has_constant:
            yield tree._replace(children=children[::-1])


class _Translation:
    """The steps for one pattern: checks, which may fail, then steps that build the result."""

    def __init__(self, pattern: Tree, instruction: Instruction) -> None:
        self.steps: list[MatcherStep] = []
        self.slots: dict[str, int] = {}  # where the matcher will have recorded each name
        self.chained: list[int] = []
        self.recorded = 0
        self._match_node(pattern, is_root=True)
        self._build(instruction)

    def _step(self, op: str, *arguments: object, records: int = 0) -> int:
        """Add a step. Gives the slot of the first value that it records."""
        self.steps.append(MatcherStep(op, arguments))
        self.recorded += records
        return self.recorded - records

    def _match_node(self, tree: Tree, is_root: bool) -> None:
        if not is_root:
            self._step("CheckOpcode", tree.opcode)
        if tree.type:
            self._step("CheckType", tree.type)
        has_chain = tree.opcode in CHAINED
        if has_chain:
            self.chained.append(self._step("RecordNode", records=1))
            if not is_root:
                self._step("CheckFoldableChainNode")
        for index, child in enumerate(tree.children, start=has_chain):
            if isinstance(child, Tree):
                self._step("MoveChild", index)
                self._match_node(child, is_root=False)
                self._step("MoveParent")
            elif isinstance(child, Hole):
                self._match_hole(index, child)
            else:
                self._step("CheckChildInteger", index, child)

    def _match_hole(self, index: int, hole: Hole) -> None:
        if hole.name in self.slots:
            self._step("CheckChildSame", index, self.slots[hole.name])
            return
        if hole.kind in BITS:
            self._step("CheckChildType", index, hole.kind)
        elif hole.kind == "imm":
            self._step("CheckChildConstant", index)
        self.slots[hole.name] = self._step("RecordChild", index, records=1)

    def _build(self, instruction: Instruction) -> None:
        # The merge is the last step that can fail, so nothing is built that must be undone.
        if self.chained:
            self._step("EmitMergeInputChains", *reversed(self.chained))
        operands = []
        for hole in instruction.holes:
            slot = self.slots[hole.name]
            if hole.kind == "addr":
                base = self._step("CheckComplexPat", slot, records=2)
                operands += [base, base + 1]
            elif hole.kind == "imm":
                operands.append(self._step("EmitConvertToTarget", slot, records=1))
            elif hole.kind == "leaf":
                operands.append(slot)
            elif hole.kind in BITS:
                operands.append(self._step("EmitMaterialize", slot, records=1))
            else:
                self._step("EmitCopyToReg", slot, hole.kind)
        self._step("MorphNodeTo", instruction.name, *operands)


@dataclass
class _Branch:
    """A point in the tree of steps: the alternatives that go on from it, best first."""

    alternatives: list[tuple[MatcherStep, "_Branch"]] = field(default_factory=list)

    def insert(self, steps: list[MatcherStep]) -> None:
        branch = self
        for step in steps:
            # Sharing a step moves this pattern ahead of the alternatives in between, which is
            # harmless only if none of them can match when it does.
            rivals = (pair for pair in reversed(branch.alternatives) if not step.excludes(pair[0]))
            nearest = next(rivals, None)
            if nearest is None or nearest[0] != step:
                nearest = step, _Branch()
                branch.alternatives.append(nearest)
            branch = nearest[1]

    def lay_out(self, steps: list[MatcherStep]) -> None:
        for step, rest in self.alternatives[:-1]:
            scope = len(steps)
            steps += MatcherStep("Scope"), step
            rest.lay_out(steps)
            steps[scope] = MatcherStep("Scope", (len(steps),))
        for step, rest in self.alternatives[-1:]:
            steps.append(step)
            rest.lay_out(steps)
