"""Translates one DAG into steps. A node with no known meaning gives unknown values."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from weakref import WeakMethod

from dagfuzz.formats.definitions import Definitions
from dagfuzz.model.dag import CHAIN, GLUE, Leaf, Node, Operand, Use
from dagfuzz.semantics.dag.lanes import Unknown
from dagfuzz.semantics.dag.operations import BUILDERS, kernel_of
from dagfuzz.semantics.dag.state.addresses import Addresses
from dagfuzz.semantics.dag.state.memory import Run
from dagfuzz.semantics.dag.translation import accesses, control
from dagfuzz.semantics.dag.translation.expansion import Record, expand, left_in_register
from dagfuzz.semantics.dag.translation.functions import Obstacle
from dagfuzz.semantics.dag.translation.leaves import Spellings, address_of, leaf_value
from dagfuzz.semantics.dag.translation.roles import Roles
from dagfuzz.semantics.dag.translation.steps import Step, Steps, Term
from dagfuzz.semantics.dag.types import (
    BOOLEAN,
    OPAQUE,
    Dialect,
    Kernel,
    NoMeaning,
    Shape,
    ValueType,
    value_type,
)
from dagfuzz.semantics.values import signed

START, END, CALL = "start", "end", "call"

_MEANINGS = accesses.MEANINGS | control.MEANINGS
_ONLY_ORDER = frozenset({"EntryToken", "TokenFactor"})
# These write no memory. Inline asm may, but doing nothing is one of the things that it may do.
_HARMLESS = frozenset(
    {"AtomicFence", "MemBarrier", "Prefetch", "lifetime.start", "eh_label", "annotation_label"}
    | {"inlineasm", "trap", "debugtrap", "ubsantrap", "stacksave", "stackrestore", "vaend"}
    | {"get_rounding", "set_rounding", "ReadCycleCounter", "ReadSteadyCounter", "fake_use"}
    | {"brind", "br_jt", "JUMP_TABLE_DEBUG_INFO", "pseudoprobe"}
)
# After selection, any other opcode is an instruction's, however it is spelt.
_NEVER_SELECTED = ("Assert", "lifetime.", "merge_values")


_NO_ROLE = _ONLY_ORDER | {"load", "store", "CopyToReg", "CopyFromReg"}
_CHAIN = Term(0, OPAQUE)
_MAX_SHORTCUTS = 1 << 11
_Shortcut = tuple[Kernel, ValueType] | None


def _type_of(item: Term | Record) -> ValueType:
    return item[1] if type(item) is Term else OPAQUE


@lru_cache(maxsize=16)
def _shortcuts(_: Dialect) -> dict[Hashable, _Shortcut]:
    return {}


def _word(leaf: Leaf) -> str:
    """A condition code, or the type that a ValueType names."""
    return leaf.detail.lstrip(":") or leaf.opcode


class _Operands(dict[Operand, Term | Record]):
    def __init__(self, work_out: Callable[[Operand], Term | Record]) -> None:
        self._work_out = WeakMethod(work_out)  # a cycle would keep every step for the collector

    def __missing__(self, operand: Operand) -> Term | Record:
        work_out = self._work_out()
        assert work_out
        return self.setdefault(operand, work_out(operand))


@dataclass(eq=False)
class Block:
    """What the stages of one block share."""

    addresses: Addresses
    definitions: Definitions
    floats: Spellings
    role_of: Callable[[Node], str]  # START or END of a call sequence, CALL, or nothing
    has_usual_libcalls: bool  # their arguments are known to be passed in order
    calls: set[str] = field(default_factory=set)  # in the first DAG; any other is a libcall
    inputs: dict[tuple[str, str], ValueType] = field(default_factory=dict)


class Translation(Steps):
    """`nodes` are the live ones, operands first. A block's first DAG is translated first."""

    def __init__(
        self, block: Block, nodes: Mapping[str, Node], dialect: Dialect, is_selected: bool = False
    ) -> None:
        super().__init__(dialect)
        self.block, self.nodes, self.is_first = block, nodes, not block.addresses.has_first_dag
        self.roles = Roles(nodes, self.is_first)
        self.steps: dict[str, list[Step]] = {}  # by node, in the order of `nodes`
        self.terms: dict[str, Sequence[Term | Record]] = {}  # of its first results, chains aside
        self.results: dict[tuple[str, str], Term] = {}  # by node and register
        self.sources: dict[str, tuple[str, str]] = {}  # the input that each copy reads
        self.bases: dict[str, frozenset[int | str]] = {}  # of each access of a first DAG
        self.calls: set[str] = set()
        self.callees: dict[str, control.Callee] = {}
        self.branches: list[str] = []
        self.targets: set[str] = set()  # the blocks that it may branch to, and need not
        self.stack_arguments: dict[str, tuple[str, range]] = {}  # by store: sequence and offsets
        self.has_stack_arguments: set[str] = set()  # call sequences
        self.is_selected, self._root = is_selected, [*nodes][-1]
        self._operands = _Operands(self._operand)
        self._open: dict[str, tuple[str, ...]] = {}  # the call sequences that are open after a node
        self._closed: set[str] = set()
        self._translate_all()
        block.addresses.has_first_dag = True
        self.stores = [
            name
            for name, node in nodes.items()
            if node.memory and node.memory[0].stores and name not in self.stack_arguments
        ]

    def type(self, spelling: str) -> ValueType:
        return value_type(spelling, self.dialect.vscale)

    def value_types(self, node: Node) -> list[str]:
        return [each for each in node.types if each != CHAIN]

    def leaf(self, operand: Operand) -> Leaf | None:
        """Whether it is printed in place, or under a name as in an old dump."""
        if isinstance(operand, Leaf):
            return operand
        node = self.nodes[operand.node]
        is_leaf = not node.operands and node.opcode != "EntryToken"
        return Leaf(node.opcode, node.types[operand.result], node.detail) if is_leaf else None

    def term(self, operand: Operand) -> Term:
        item = self._operands[operand]
        return item if isinstance(item, Term) else self._unknown_result(operand)

    def item(self, use: Use) -> Term | Record | None:
        """None for a chain."""
        return None if (item := self._operands[use]) is _CHAIN else item

    def address(self, leaf: Leaf) -> Term:
        """Of a symbol, whatever its target flags say."""
        found, type_ = address_of(leaf, self.dialect, self.block.addresses), self.type(leaf.type)
        return self.unknown(type_, leaf.opcode) if found is None else self.number(type_, found)

    def register(self, name: str, type_: ValueType) -> Term:
        number = self.block.definitions.registers.get(name)
        cause = f"the register {name}" if name.startswith("$") else "a register that it also sets"
        return self.unknown(type_, cause) if number is None else self.number(type_, number)

    def objects_of(self, node: Node, address: Operand) -> frozenset[int]:
        """The addresses of the objects that an access's own is derived from."""
        bases, addresses = self.roles.bases_of(address), self.block.addresses
        inside = (address_of(x, self.dialect, addresses) for x in bases if isinstance(x, Leaf))
        objects = frozenset(x.address for at in inside if at and (x := addresses.object_at(at)))
        self.bases[node.name] = objects.union(x for x in bases if isinstance(x, str))
        return objects

    def sequence_of(self, node: Node) -> str:
        """A chain from inside a sequence may lead past its end."""
        sequence = self._open.get(node.name, ("",))[-1]
        return "" if sequence in self._closed else sequence

    def argument_slot(self, node: Node, address: Operand) -> tuple[str, int] | None:
        """The call sequence and the offset, if this store passes an argument on the stack."""
        sequence, offset = self.sequence_of(node), 0
        if not sequence and node.memory[0].base in ("stack", ""):
            sequence = self._next_sequences.get(node.name, "")
        while sequence and isinstance(address, Use):
            source = self.nodes[address.node]
            if source.opcode == "CopyFromReg" and source.name not in self.callees:
                address = source.operands[1]
            elif source.opcode in ("add", "ptradd", "or"):
                step = self.term(source.operands[1])
                if type(distance := self.known(step)) is not int:
                    return None
                address, offset = source.operands[0], offset + signed(distance, step.type.bits)
            else:
                break
        leaf = self.leaf(address)
        if not (sequence and leaf and leaf.opcode == "Register" and leaf.detail.startswith(" $")):
            return None
        if offset < 0 and not self.sequence_of(node):  # an `alloca` of a constant size
            return None
        self.has_stack_arguments.add(sequence)
        return sequence, offset

    @cached_property
    def _next_sequences(self) -> dict[str, str]:
        """The first call sequence that waits for each node. Some targets store arguments ahead."""
        following: dict[str, str] = {}
        for node in reversed([*self.nodes.values()]):
            is_start = CHAIN in node.types and self.block.role_of(node) == START
            if sequence := node.name if is_start else following.get(node.name):
                following |= {x.node: sequence for x in node.operands if isinstance(x, Use)}
        return following

    def _leaf_term(self, leaf: Leaf) -> Term:
        type_, block = self.type(leaf.type), self.block
        if leaf.opcode == "Register":
            return self.register(leaf.detail.strip(), type_)
        if not type_.bits:
            return self.unknown(type_, f"a value of type {leaf.type}")
        if block.definitions.has(leaf.opcode):  # a node with no operands is printed in place
            with suppress(Obstacle):
                for term in expand(self, Node("", leaf.opcode, (leaf.type,))):
                    if isinstance(term, Term) and self.known(term) is not None:
                        return term
        value = leaf_value(leaf, type_, self.dialect, block.addresses, block.floats)
        return self.constant(type_, value)

    def _operand(self, operand: Operand) -> Term | Record:
        if isinstance(operand, Leaf):
            return self._leaf_term(operand)
        types, given = self.nodes[operand.node].types, self.terms.get(operand.node, ())
        if types[operand.result] == CHAIN:
            return _CHAIN
        at = operand.result - (CHAIN in types[: operand.result])
        return given[at] if at < len(given) else self._unknown_result(operand)

    def _unknown_result(self, use: Operand) -> Term:
        assert isinstance(use, Use)
        node = self.nodes[use.node]
        return self.unknown(self.type(node.types[use.result]), node.opcode)

    def _translate_all(self) -> None:
        """Most nodes only compute, and have a shape that was seen before: a shortcut."""
        known, term_of = self._operands, self._operands.__getitem__
        shortcuts = {} if self.is_selected else _shortcuts(self.dialect)
        defined = self.block.definitions.nodes
        for name, opcode, types, operands, detail, _, _ in self.nodes.values():
            self.current = current = list[Step]()
            shortcut = None
            if opcode in BUILDERS and operands and opcode not in defined:
                word = operands[-1] if operands[-1][1] == CHAIN else None
                values = list(map(term_of, operands[:-1] if word else operands))
                shape = (opcode, detail, types, word, *map(_type_of, values))
                if shape not in shortcuts and not self.is_selected:
                    shortcuts[shape] = self._shortcut(self.nodes[name], values, word)
                shortcut = shortcuts.get(shape)
            if shortcut:
                term = known[name, 0] = self.apply(*shortcut, *values)  # type: ignore[arg-type,index]
                self.terms[name] = (term,)
            else:
                self._translate(self.nodes[name])
            if current:
                self.steps[name] = current

    def _shortcut(
        self, node: Node, values: Sequence[Term | Record], word: Operand | None
    ) -> _Shortcut:
        if len(shortcuts := _shortcuts(self.dialect)) > _MAX_SHORTCUTS:
            shortcuts.clear()
        words = (_word(word),) if isinstance(word, Leaf) else ()
        results, types = tuple(map(self.type, node.types)), tuple(map(_type_of, values))
        kernel = kernel_of(Shape(node.opcode, node.detail, results, types, words, self.dialect))
        return (kernel, results[0]) if kernel and len(results) == 1 else None

    def _translate(self, node: Node) -> None:
        role = self._follow_sequence(node) if CHAIN in node.types else ""
        given: Sequence[Term | Record] = ()
        if node.opcode in _ONLY_ORDER or role in (START, END):
            before = control.glued_before(self, node) if role == END else None
            if before and before.name in self.callees:
                self.callees[node.name] = self.callees[before.name]
        else:
            try:
                given = control.call(self, node) if role == CALL else self._results(node)
            except (NoMeaning, LookupError, ValueError, TypeError, ZeroDivisionError) as error:
                # A dump can hold any operands at all.
                self.current.clear()
                cause = str(error) if isinstance(error, Obstacle) else node.opcode
                given = self._without_meaning(node, cause)
        self.terms[node.name] = given

    def _follow_sequence(self, node: Node) -> str:
        role = "" if node.opcode in _NO_ROLE else self.block.role_of(node)
        is_open = self._open
        before: tuple[str, ...] = ()
        for operand in node.operands if is_open else ():
            if operand[0] in is_open and self._operands[operand] is _CHAIN:
                before = before or is_open[operand[0]]
        if role == END:
            self._closed.update(before[-1:])
        after = (*before, node.name) if role == START else before[:-1] if role == END else before
        if after:
            is_open[node.name] = after
        return role

    def _results(self, node: Node) -> Sequence[Term | Record]:
        opcode = node.opcode
        # Only lowering may rely on what the target makes of a generic node.
        is_generic = opcode in BUILDERS and (self.is_first or node.detail)
        if self.block.definitions.has(opcode) and not is_generic:
            return expand(self, node)
        if opcode == "CopyFromReg" and (glue := self._glued_record(node)):
            register = control.register_of(self, node)
            if register[1:] in glue.parts:
                return [left_in_register(self, node, glue, register), glue]
        if opcode in control.COPIES:
            return control.COPIES[opcode](self, node)
        if opcode in ("load", "store") and not self.is_selected:
            return _MEANINGS[opcode](self, node, list(map(self.term, node.operands[1:])))
        if not node.operands:
            return [self.term(Leaf(opcode, each, node.detail)) for each in self.value_types(node)]
        if self.is_selected and not opcode.startswith(_NEVER_SELECTED):
            raise NoMeaning
        values, words = [], []
        for operand in node.operands:
            if type(operand) is Use and self.nodes[operand.node].operands:
                kind = self.nodes[operand.node].types[operand.result]
                if kind != CHAIN and (kind != GLUE or opcode in ("adde", "sube")):
                    values.append(self.term(operand))
            elif leaf := self.leaf(operand):
                if leaf.type == CHAIN:
                    words.append(_word(leaf))
                else:
                    values.append(self.term(leaf))
        if opcode in _MEANINGS:
            return _MEANINGS[opcode](self, node, values)
        types = tuple([self.type(each) for each in node.types if each != CHAIN])
        return self.node(opcode, types, values, tuple(words), node.detail)

    def _glued_record(self, node: Node) -> Record | None:
        before = control.glued_before(self, node)
        glue = self._operands[node.operands[-1]] if before else None
        return glue if isinstance(glue, Record) else None

    def _without_meaning(self, node: Node, cause: str) -> Sequence[Term]:
        doubt, opcode = Unknown(cause), node.opcode
        if any(control.block_of(self, operand) for operand in node.operands) or opcode in (
            "brind",
            "br_jt",
        ):
            control.branch(self, node, self.filled(BOOLEAN, doubt), "any block")
        elif self._is_return(node) and not node.memory:
            control.hand_over(self, node)
        elif sequence := self._copies_argument(node):
            # That is the copy of a `byval` argument, which no other argument overlaps.
            self.has_stack_arguments.add(sequence)
            self.effect(Run.load_from_anywhere)
        elif CHAIN in node.types and self._may_write(node):
            self.effect(lambda run: run.forget(doubt))
        elif node.memory:
            self.effect(Run.load_from_anywhere)
        return [self.unknown(self.type(each), cause) for each in self.value_types(node)]

    def _copies_argument(self, node: Node) -> str:
        """The call sequence, if this node of the target's own writes memory inside one."""
        is_own = "::" in node.opcode and not node.memory and CHAIN in node.types
        return self.sequence_of(node) if is_own and self._may_write(node) else ""

    def _may_write(self, node: Node) -> bool:
        if node.memory:
            # A temporary that only hands it a value may be folded away, with the store to it.
            changes = (each.stores or each.base.startswith("%stack") for each in node.memory)
            return any(changes) and node.opcode != "Prefetch"
        return not (node.opcode in _HARMLESS or "strict_" in node.opcode.lower())

    def _is_return(self, node: Node) -> bool:
        return node.name == self._root and "RET" in node.opcode.upper()
