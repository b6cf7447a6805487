"""Patterns with their fragments expanded, and the flags that TableGen infers from them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from dagfuzz.model.tablegen import (
    MAY_LOAD,
    MAY_STORE,
    SIDE_EFFECT,
    ComplexPatternRecord,
    DagInit,
    Fragment,
    InstructionRecord,
    NodeRecord,
    PatternRecord,
    Records,
)

_FLAG_OF = {MAY_LOAD: "mayLoad", MAY_STORE: "mayStore", SIDE_EFFECT: "hasSideEffects"}


@dataclass(frozen=True, slots=True, eq=False)
class PatternMatch:
    """One root that a pattern can match. A PatFrags gives its pattern several."""

    pattern: PatternRecord
    root: DagInit
    node: NodeRecord | None  # of the root, unless that is a register, a number or a ComplexPattern
    fragments: tuple[Fragment, ...]  # those expanded to reach the root
    operators: frozenset[str]  # every record in the source, through all fragments
    emitted: tuple[InstructionRecord, ...]  # outermost first

    @property
    def opcode(self) -> str:
        return self.node.opcode if self.node else ""

    @property
    def operands(self) -> tuple[DagInit, ...]:
        return self.root.operands or ()

    @property
    def access(self) -> tuple[str, str]:
        """The kind of load or store, and its type in memory: ("zextload", "i8")."""
        kind = next((f.access for f in self.fragments if f.access), "")
        return kind, next((f.memory_type for f in self.fragments if f.memory_type), "")


class Expander:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._within: dict[str, tuple[str, ...]] = {}

    def matches(self) -> Iterator[PatternMatch]:
        instructions = self._records.instructions
        for pattern in self._records.patterns:
            operators = frozenset(self._operators(pattern.source))
            if "null_frag" in operators:
                continue
            results = self._operators(pattern.result)
            emitted = tuple([instructions[name] for name in results if name in instructions])
            for root, fragments in self.roots(pattern.source):
                node = self._records.nodes.get(root.operator)
                yield PatternMatch(pattern, root, node, fragments, operators, emitted)

    def roots(
        self, tree: DagInit, through: tuple[Fragment, ...] = ()
    ) -> Iterator[tuple[DagInit, tuple[Fragment, ...]]]:
        tree = self.without_type(tree)
        fragment = self._records.fragments.get(tree.operator)
        if fragment is None:
            yield tree, through
            return
        arguments = dict(zip(fragment.parameters, tree.operands or (), strict=False))
        for alternative in fragment.alternatives:
            yield from self.roots(_substituted(alternative, arguments), (*through, fragment))

    def without_type(self, tree: DagInit) -> DagInit:
        """`(i32 x)` is `x`."""
        while tree.operands and tree.operator in self._records.value_types:
            tree = tree.operands[0]
        return tree

    def _operators(self, tree: DagInit) -> list[str]:
        found = []
        for part in tree.walk():
            found.append(part.operator)
            if fragment := self._records.fragments.get(part.operator):
                if fragment.name not in self._within:
                    inner = [name for a in fragment.alternatives for name in self._operators(a)]
                    self._within[fragment.name] = tuple(dict.fromkeys(inner))
                found += self._within[fragment.name]
        return found


def _substituted(tree: DagInit, arguments: Mapping[str, DagInit]) -> DagInit:
    if tree.operands is None:
        return arguments.get(tree.name, tree)
    return DagInit(tree.operator, tuple([_substituted(o, arguments) for o in tree.operands]))


def inferred_flags(records: Records, matches: Sequence[PatternMatch]) -> dict[str, frozenset[str]]:
    """Each instruction's flags, as after CodeGenDAGPatterns::InferInstructionFlags.

    The first pattern that emits an instruction alone decides what its record leaves unset. With
    no such pattern, it is taken to have side effects.
    """
    operators: dict[str, NodeRecord | ComplexPatternRecord] = {
        **records.nodes,
        **records.complex_patterns,
    }
    effects = {
        name: {_FLAG_OF[p] for p in record.properties if p in _FLAG_OF}
        for name, record in operators.items()
    }
    flags: dict[str, frozenset[str]] = {}
    for match in matches:
        if len(match.emitted) == 1 and (instruction := match.emitted[0]).name not in flags:
            inferred = (effects.get(name, ()) for name in match.operators)
            flags[instruction.name] = instruction.flags.union(*inferred)
    return {
        name: flags.get(name, instruction.flags | (instruction.unset & {"hasSideEffects"}))
        for name, instruction in records.instructions.items()
    }
