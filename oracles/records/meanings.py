"""What machine instructions compute, from the patterns that select them. See docs/nodes.md.

A pattern says that its instruction refines it on every operand. So where the pattern is fully
defined, it is the instruction's meaning. That holds only for what the records show: C++ in a
predicate may rely on facts about the operands, and C++ in a transform changes them, so a pattern
with either gives no meaning. A ComplexPattern and a target's node are left as calls, which have a
meaning if a table of nodes gives them one.
"""

import re
from collections.abc import Iterator, Sequence

from dagfuzz.formats.definitions import MAX_CHARACTERS
from dagfuzz.model.tablegen import DagInit, Fragment, InstructionRecord, NodeRecord, PatternRecord
from dagfuzz.oracles.records.target import Target
from dagfuzz.semantics.dag.conditions import CODES
from dagfuzz.semantics.dag.types import value_type

_MAX_FORMS = 4  # of one instruction, each for other types

_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "and": "&", "or": "|", "xor": "^"}
# The generic nodes whose operands have the type of their result.
_UNIFORM = frozenset(
    {*_OPERATORS, "sdiv", "udiv", "srem", "urem", "mulhs", "mulhu", "smin", "smax", "umin", "umax"}
    | {"abs", "ctlz", "cttz", "ctpop", "bswap", "bitreverse", "abds", "abdu"}
    | {"saddsat", "uaddsat", "ssubsat", "usubsat", "fadd", "fsub", "fmul", "fdiv", "fma"}
    | {"fneg", "fabs", "fsqrt", "fceil", "ffloor", "ftrunc", "fround", "froundeven"}
)
_SHIFTS = frozenset({"shl", "srl", "sra", "rotl", "rotr"})
_CONVERSIONS = frozenset(
    {"sign_extend", "zero_extend", "truncate", "fp_extend", "fp_round"}
    | {"sint_to_fp", "uint_to_fp", "fp_to_sint", "fp_to_uint"}
)
_EXTENSIONS = {"sextload": "sign_extend", "zextload": "zero_extend"}
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


class _Unsound(Exception):
    """The records do not show all that this pattern means."""


def meanings_from_records(target: Target) -> dict[str, str]:
    """A table of nodes. An instruction with a pattern of its own takes no `Pat`'s word."""
    patterns: dict[str, list[PatternRecord]] = {}
    for pattern in target.records.patterns:
        name = target.expander.without_type(pattern.result).operator
        if not (name in patterns and patterns[name][0].name == name):
            patterns.setdefault(name, []).append(pattern)
    table = {"COPY | COPY_TO_REGCLASS(a)": "a if type(a) == result else opaque()"}
    for instruction in target.instructions:
        name = instruction.name
        is_named_apart = _NAME.fullmatch(name) and not name.islower()  # unlike a generic node
        if is_named_apart and len(instruction.outs) < 2 and not instruction.is_variadic:
            table.update(_meaning(target, instruction, patterns.get(name, ())))
    return table


def _meaning(
    target: Target, instruction: InstructionRecord, patterns: Sequence[PatternRecord]
) -> Iterator[tuple[str, str]]:
    if not {"isCall", "isReturn"}.isdisjoint(instruction.flags):
        return
    forms: dict[str, _Form] = {}  # by guard
    for pattern in patterns:
        try:
            form = _Form(target, instruction, pattern)
        except _Unsound:
            continue
        # One of generic nodes alone needs no other table.
        if form.guard not in forms or (forms[form.guard].needs_table > form.needs_table):
            forms[form.guard] = form
    chosen = sorted(forms.values(), key=lambda form: not form.guard)[:_MAX_FORMS]
    if chosen and all(form.parameters == chosen[0].parameters for form in chosen):
        text = "opaque()"
        for form in reversed(chosen):
            text = f"{form.text} if {form.guard} else {text}" if form.guard else form.text
        if len(text) <= MAX_CHARACTERS:
            yield f"{instruction.name}({', '.join(chosen[0].parameters)})", text


class _Form:
    """One pattern as an expression. `guard` says for which types it speaks. Raises _Unsound."""

    def __init__(self, target: Target, instruction: InstructionRecord, pattern: PatternRecord):
        self._records, self._expander = target.records, target.expander
        self.parameters: list[str] = []
        self.needs_table = False
        self._guards: dict[str, None] = {}
        self._unread: set[str] = set()
        self._operands: dict[str, list[str]] = {}  # the parameters for each name in the pattern
        self._bind(instruction, self._expander.without_type(pattern.result).operands or ())
        type_ = self._annotation(pattern.source) or self._class_type(*instruction.outs)
        if type_:
            self._same_size("result", type_)
        self.text = self._value(pattern.source, type_ or "result", is_root=True)
        # An operand that the pattern leaves to a default, such as a predicate, may matter.
        _require(not self._unread)
        self.guard = " & ".join(self._guards)

    def _bind(self, instruction: InstructionRecord, given: Sequence[DagInit]) -> None:
        counts = [self._parts(each.operator) for each in instruction.ins]
        if len(given) != len(counts):  # the parts of an address are spelt out
            _require(len(given) == sum(counts))
            counts = [1] * len(given)
        for operand, count in zip(map(self._expander.without_type, given), counts, strict=True):
            fragment = self._records.fragments.get(operand.operator)
            _require(operand.operands is None and operand.name not in ("", *self._operands))
            _require(not (fragment and fragment.has_transform))
            start = len(self.parameters)
            self.parameters += [f"x{at}" for at in range(start, start + count)]
            self._operands[operand.name] = self.parameters[start:]
        self._unread.update(self._operands)

    def _same_size(self, name: str, type_: str) -> None:
        if name != type_:
            self._guards[f"(size({name}) == size({type_}))"] = None

    def _parts(self, kind: str) -> int:
        operand = self._records.operands.get(kind)
        return sum(map(self._parts, operand.parts)) or 1 if operand else 1

    def _annotation(self, tree: DagInit) -> str:
        """Nothing for a type that depends on the hardware mode."""
        is_type = tree.operator in self._records.value_types
        return tree.operator if is_type and value_type(tree.operator, 1).bits else ""

    def _class_types(self, kind: str) -> Sequence[str]:
        if (operand := self._records.operands.get(kind)) and len(operand.parts) == 1:
            kind = operand.parts[0]
        found = self._records.register_classes.get(kind)
        return found.types if found else ()

    def _class_type(self, *operands: DagInit) -> str:
        types = self._class_types(operands[0].operator) if operands else ()
        return self._annotation(DagInit(types[0])) if len(types) == 1 else ""

    def _value(self, tree: DagInit, type_: str, is_root: bool = False) -> str:
        """`type_` is what its user says of its type, if anything."""
        type_ = self._annotation(tree) or type_
        tree = self._expander.without_type(tree)
        if tree.operator in self._records.complex_patterns:
            _require(_NAME.fullmatch(tree.operator))
            self.needs_table = True
            parts = map(self._expander.without_type, tree.operands or (tree,))
            names = [name for part in parts for name in self._read(part)]
            return f"ComplexPattern.{tree.operator}({', '.join(names)})"
        if tree.operands is None:
            return self._leaf(tree, type_)
        for root, fragments in self._expander.roots(tree):
            node = self._records.nodes.get(root.operator)
            if any(each.has_predicate or each.has_transform for each in fragments):
                continue
            if root.operands is None and not node:
                return self._value(root, type_)
            if node and not node.is_intrinsic and "STRICT_" not in node.opcode:
                return self._node(node, root.operands or (), fragments, type_, is_root)
        raise _Unsound

    def _read(self, leaf: DagInit) -> list[str]:
        _require(leaf.operands is None and leaf.name in self._operands)
        self._unread.discard(leaf.name)
        return self._operands[leaf.name]

    def _leaf(self, leaf: DagInit, type_: str) -> str:
        kind, records = leaf.operator, self._records
        if re.fullmatch(r"-?\d+", kind):
            return f"constant({kind}, {type_})" if type_ else f"({kind})"
        if kind.lower() in CODES or (self._annotation(leaf) and not leaf.name):
            return kind.lower()
        if kind in records.registers:
            return self._glue()
        names = self._read(leaf)
        _require(len(names) == 1)
        if kind == "bb":
            return names[0]
        if kind in ("imm", "timm"):
            return f"immediate({names[0]})"
        if fragment := records.fragments.get(kind):
            return f"immediate({names[0]}, {_bounds(fragment)})"
        types = self._class_types(kind)
        _require(types or kind in records.value_types)
        if known := self._class_type(leaf) or type_:
            self._same_size(names[0], known)
            return f"reinterpret({names[0]}, {known})"
        # Which of its types is meant cannot be told, and a cast between them leaves no node.
        _require(all(value_type(each, 1).lanes == 0 for each in types))
        return names[0]

    def _glue(self) -> str:
        """A physical register comes by a glued copy, and only the last of those can be seen."""
        _require("glue" not in self.parameters)
        self.parameters.append("glue")
        return "glue"

    def _node(
        self,
        node: NodeRecord,
        operands: Sequence[DagInit],
        fragments: Sequence[Fragment],
        type_: str,
        is_root: bool,
    ) -> str:
        space, _, name = node.opcode.partition("::")
        if not node.is_generic:
            _require(is_root and _NAME.fullmatch(space) and _NAME.fullmatch(name))
            self.needs_table = True
            values = [self._value(each, "") for each in operands]
            values += [self._glue()] if node.takes_glue else []
            return f"{space}.{name}({', '.join(values)})"
        name = name.lower()
        if name in ("load", "store"):
            return self._access(name, operands, fragments, type_)
        match name, operands:
            case _ if name in _UNIFORM:
                values = [self._value(each, type_) for each in operands]
                if name in _OPERATORS:
                    return f"({f' {_OPERATORS[name]} '.join(values)})"
                return f"{name}({', '.join(values)})"
            case _, [a, amount] if name in _SHIFTS:
                return f"{name}({self._value(a, type_)}, {self._value(amount, '')})"
            case _, [a] if name in _CONVERSIONS and type_:
                return f"{name}({self._value(a, '')}, {type_})"
            case "bitcast", [a] if type_ and not value_type(type_, 1).lanes:
                return f"bitcast({self._value(a, '')}, {type_})"
            case "sign_extend_inreg", [a, narrow]:
                return f"{name}({self._value(a, type_)}, {self._value(narrow, '')})"
            case "setcc", [a, b, code]:
                compared = self._annotation(a) or self._annotation(b)
                values = [self._value(each, compared) for each in (a, b, code)]
                _require(type_)
                return f"setcc({', '.join(values)}, {type_})"
            case "brcond", [condition, block]:
                truth = self._value(condition, "i8")  # the width of a `setcc` does not matter here
                _require(truth.startswith("setcc("))
                return f"branch({truth} != 0, {self._value(block, '')})"
            case "br", [block]:
                return f"branch(1, {self._value(block, '')})"
        raise _Unsound

    def _access(
        self, name: str, operands: Sequence[DagInit], fragments: Sequence[Fragment], type_: str
    ) -> str:
        access = next((each.access for each in fragments if each.access), "")
        narrow = next((each.memory_type for each in fragments if each.memory_type), "")
        _require(any(each.name == f"unindexed{name}" for each in fragments))
        _require(access == name or value_type(narrow, 1).bits % 8 == 0 < value_type(narrow, 1).bits)
        address = self._value(operands[-1], "")
        if access == "load":
            self._same_size("memory", type_ or "memory")
            return f"load({address}, {type_ or 'memory'})"
        if access in _EXTENSIONS and type_:
            return f"{_EXTENSIONS[access]}(load({address}, {narrow}), {type_})"
        _require(name == "store")
        value = self._value(operands[0], "memory" if access == "store" else "")
        return f"store({value if access == 'store' else f'truncate({value}, {narrow})'}, {address})"


def _bounds(fragment: Fragment) -> str:
    """Outside its range an operand may be encoded as another number."""
    _require(fragment.immediate_range and not fragment.has_transform)
    return ", ".join(map(str, fragment.immediate_range or ()))


def _require(condition: object) -> None:
    if not condition:
        raise _Unsound
