"""What a function's IR says of how its DAGs may be run. Without IR, the least is assumed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from dagfuzz.model.dag import MemoryOperand
from dagfuzz.model.program import Op, Program, Value
from dagfuzz.model.trace import Trace
from dagfuzz.model.trial import NAN
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.semantics import arithmetic
from dagfuzz.semantics.constants import constant
from dagfuzz.semantics.dag.translation.leaves import spelling
from dagfuzz.semantics.dag.types import value_type
from dagfuzz.semantics.intrinsics import pure_intrinsic
from dagfuzz.semantics.layout import DataLayout
from dagfuzz.semantics.values import CannotRun, Concrete, Undefined, flattened

_LOOSE_FLOATS = re.compile(
    r'"(?:[\w-]+-fp-math(?:-f32)?"="(?!false|ieee"|ieee,ieee)|less-precise-fpmad"="true)|denormal_fpenv'
)
_ALIAS_METADATA = re.compile(r"!(?:tbaa|alias\.scope|noalias)")
_VSCALE_RANGE = re.compile(r"vscale_range ?\( ?(\d{1,4})(?: ?, ?(\d{1,4}))?")
_PLATFORM = arithmetic.Platform(DataLayout())


class Function:
    def __init__(self, trace: Trace) -> None:
        program = trace.program
        attributes = " ".join(program.attributes) if program else ""
        self.has_exact_floats = not _LOOSE_FLOATS.search(attributes)
        found = _VSCALE_RANGE.search(attributes)
        least, most = (int(found[1]), int(found[2] or found[1])) if found else (1, 0)
        self.vscale = max(least, min(2, most or 2))
        ops = list(program.ops()) if program else []
        self.has_alias_metadata = any(_ALIAS_METADATA.search(x) for op in ops for x in op.metadata)
        self._has_plain_pointers = program is not None and _has_plain_pointers(program)
        self.forbids_poison = program is not None and _forbids_poison(program, ops)
        self._source = trace.source
        self.float_constants = list(dict.fromkeys(_floats(program))) if program else []
        self.floats: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for type_, bits in () if _may_mix_bytes(trace, ops) else self.float_constants:
            if type_ in ("float", "double"):  # any other is printed as its bits
                self.floats[type_, spelling(type_, bits)].add(bits)

    def lets_alias(self, is_entry: bool, *accesses: MemoryOperand) -> bool:
        """Whether the addresses of two accesses may come from different pointers that are equal."""
        if is_entry and self._has_plain_pointers and not self.has_alias_metadata:
            return True
        effects = chain.from_iterable(self._source.blocks.values()) if self._source else ()
        roots = {
            e.memory.base: e.place.root for e in effects if e.may_alias and e.memory and e.place
        }
        return len({roots[each.base] for each in accesses if each.base and each.base in roots}) == 2

    def rules_out(self, type_: str, bits: int) -> bool:
        """Takes note of a float that was computed. True if it prints like another constant."""
        is_rounded = type_ in ("float", "double")
        alike = self.floats.get((type_, spelling(type_, bits)), set()) if is_rounded else set()
        if len(alike) != 1 or bits in alike:
            return False
        alike.add(bits)
        return True


def vscale_to_fit(graphs: Iterable[Graph]) -> int:
    """A back end that puts a fixed vector in a scalable one knows `vscale` to be enough."""
    vscale = 1
    for graph in graphs:
        for opcode, results, operands in graph.shapes:
            if opcode in ("insert_subvector", "extract_subvector") and len(operands) > 1:
                whole = value_type(operands[0], 1)
                part = value_type(operands[1] if opcode[0] == "i" else results[0], 1)
                if whole.is_scalable and not part.is_scalable:
                    vscale = max(vscale, 1 << (-(-part.lanes // whole.lanes) - 1).bit_length())
    return vscale


def _may_mix_bytes(trace: Trace, ops: list[Op]) -> bool:
    """Whether a pass may have taken an `alloca` apart, and made new constants of its stores."""
    allocas = sum(op.opcode == "alloca" for op in ops)
    frame = trace.machine.frame if trace.machine else ()
    return bool(allocas) and allocas != sum(name.startswith("%stack") for name in frame)


def _forbids_poison(program: Program, ops: list[Op]) -> bool:
    """Whether it may be undefined for poison to leave a block: as a callee, or as `noundef`."""
    calls = [op for op in ops if op.calls_function]
    passed = [each for op in calls if op.call for each in op.call.argument_attributes]
    return any(op.operands[-1].is_local for op in calls) or any(
        "noundef" in each.flags for each in (program.return_attributes, *passed)
    )


def _has_plain_pointers(program: Program) -> bool:
    attributes = [each.attributes for each in program.parameters]
    attributes += [op.call.result_attributes for op in program.ops() if op.call]
    promises = ("noalias", "readonly", "readnone")
    if any(a.special or a.pointee or not set(promises).isdisjoint(a.flags) for a in attributes):
        return False
    return all(op.traits.form != "opaque" for op in program.ops())


def _floats(program: Program) -> Iterator[tuple[str, int]]:
    """Its float constants, and those that LLVM can fold them into."""
    folded: dict[str, Concrete] = {}
    for op in program.ops():
        operands = op.operands[:-1] if op.call else op.operands
        values = []
        with suppress(CannotRun, Undefined):
            for operand in operands:
                if operand.text[0] not in "%@":
                    if operand.type.element.is_float or op.type.element.is_float:
                        values.append(value := constant(operand))
                        yield from _lanes(operand, value)
                elif operand.text in folded:
                    values.append(folded[operand.text])
            if op.result and values and len(values) == len(operands):
                if intrinsic := op.intrinsic and pure_intrinsic(op.intrinsic):
                    folded[op.result.text] = intrinsic(_PLATFORM, op, values)
                elif op.traits.is_pure and op.opcode != "getelementptr":
                    folded[op.result.text] = arithmetic.compute(_PLATFORM, op, values)
                yield from _lanes(op.result, folded.get(op.result.text))


def _lanes(value: Value, concrete: Concrete) -> Iterator[tuple[str, int]]:
    element = value.type.element
    if element.is_float:
        yield from ((element, x) for x in flattened(concrete) if type(x) is int and x != NAN)
