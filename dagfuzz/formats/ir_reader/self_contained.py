"""Reads a function as a Program that needs nothing of its module, as a generated one does."""

import re
from collections import Counter
from dataclasses import replace

from dagfuzz.formats.ir_reader.function import LINKING, FunctionReader
from dagfuzz.formats.ir_reader.tokens import references
from dagfuzz.model.program import Block, Expression, Global, Op, Program, Value, symbols_in
from dagfuzz.model.types import I8, I32, Type

_TAG = re.compile(r"%m\d+")  # the printer's name for the address of an access with an offset


class SelfContainedReader(FunctionReader):
    def program(self) -> Program:
        self._hoisted: list[Op] = []
        self._starts: list[tuple[Op, int]] = []
        program = self.function()
        self._check_names(program)
        entry, *rest = program.blocks
        blocks = (Block(entry.label, (*self._hoisted, *entry.ops)), *rest)
        program = replace(program, blocks=blocks).map_ops(self._detached)
        symbols = dict.fromkeys(v.text for op in program.ops() for v in op.operands)
        return replace(
            _with_offsets(program),
            globals=tuple(self.variable(name) for name in symbols if self.is_variable(name)),
            attributes=tuple(
                each
                for each in program.attributes
                if not LINKING.fullmatch(each) and not references(each)
            ),
            linkage=program.linkage if self.scope.to_run else (),
        )

    def instruction(self, unnamed: str) -> Op:
        start = self.position
        self._starts.append((super().instruction(unnamed), start))
        return self._starts[-1][0]

    def value(self, type_: Type, depth: int = 0) -> Value:
        value = super().value(type_, depth)
        return value if depth else self._as_operations(value)

    def _as_operations(self, value: Value) -> Value:
        """Turns a constant that is computed from the address of a symbol into operations."""
        text = value.text
        if value.is_symbol or value.is_local or not symbols_in(text):
            return value
        if not isinstance(text, Expression):
            self.fail("a Program has no such constant expression")
        op = text.op.map_uses(self._as_operations)
        result = Value(value.type, f"%unnamed.part{len(self._hoisted)}")
        self._hoisted.append(op._replace(result=result))
        return result

    def _check_names(self, program: Program) -> None:
        defined = {value for value, _ in program.parameters}
        defined.update(op.result for op in (*program.ops(), *self._hoisted) if op.result)
        labels = {block.label for block in program.blocks}
        for op, start in self._starts:
            self.seek(start)
            if _is_hint(op):
                continue
            if op.call and op.call.bundles:
                self.fail("a Program has no operand bundles")
            for value in op.operands:
                if value.is_local and value not in defined:
                    self.fail(f"no {value.type} is called {value.text}")
                is_declared = value.text in self.scope.entities or value.text.startswith("@llvm.")
                if value.is_symbol and not is_declared:
                    self.fail(f"{value.text} is not declared")
                if value.text[0] == "!" and references(value.text):
                    self.fail("a Program has no metadata but strings")
            for label in set(op.labels) - labels:
                self.fail(f"no block is called %{label}")

    def _detached(self, op: Op) -> Op | None:
        """A call has its callee's parameter attributes, whether it repeats them or not."""
        if _is_hint(op):
            return None
        callee, call = self.scope.entities.get(op.callee), op.call
        if call and callee and callee.keyword and op.calls_function:
            declared = FunctionReader(callee.prototype, callee.line, self.scope).prototype()
            inherited = dict(enumerate(words for _, words in declared.parameters))
            own = enumerate(call.argument_attributes)
            call = call._replace(
                argument_attributes=tuple(words or inherited.get(n, words) for n, words in own),
                result_attributes=call.result_attributes or declared.return_attributes,
            )
        return op._replace(call=call, metadata=())

    def is_variable(self, name: str) -> bool:
        entity = self.scope.entities.get(name)
        return name[0] == "@" and entity is not None and not entity.keyword

    def variable(self, symbol: str) -> Global:
        reader = self.inside(symbol, 2)
        words, type_ = reader.attributes().flags, reader.type()
        is_defined = reader.word not in (",", "") and reader.word[0] != "#"
        initializer = reader.value(type_).text if is_defined else ""
        refers = symbols_in(initializer) and not self.scope.to_run
        if refers or words[-1:] not in (("global",), ("constant",)):
            reader.fail(f"{symbol} refers to another symbol, which a Program's globals cannot")
        align = 0
        while reader.word:
            align = reader.number() if reader.next() == "align" else align
        return Global(symbol, words, type_, initializer, align)


def _is_hint(op: Op) -> bool:
    """Whether it only tells the compiler something, in a way that a Program cannot."""
    has_bundles = bool(op.call and op.call.bundles)
    is_scope = op.intrinsic == "experimental.noalias.scope.decl"
    return op.is_debug or is_scope or (op.intrinsic == "assume" and has_bundles)


def is_tag(op: Op) -> bool:
    """Whether `op` is what the printer writes before an access with an offset."""
    return (
        (op.opcode, op.modifier, op.element, len(op.operands)) == ("getelementptr", "", I8, 2)
        and bool(op.result and _TAG.fullmatch(op.result.text))
        and op.operands[1].type == I32
        and bool(re.fullmatch(r"-?[1-9]\d{0,9}", op.operands[1].text))
    )


def _with_offsets(program: Program) -> Program:
    """Folds the printer's `%m1 = getelementptr` lines back into their accesses."""
    uses = Counter(value for op in program.ops() for value in op.operands)
    blocks = []
    for label, ops in program.blocks:
        kept: list[Op] = []
        for op in ops:
            slot = op.traits.address
            tag = kept[-1].result if kept and is_tag(kept[-1]) else None
            if slot is None or not op.access or op.operands[slot] != tag or uses[tag] > 1:
                kept.append(op)
            else:
                base, offset = kept[-1].operands
                operands = (*op.operands[:slot], base, *op.operands[slot + 1 :])
                access = op.access._replace(offset=int(offset.text))
                kept[-1] = op._replace(operands=operands, access=access)
        blocks.append(Block(label, tuple(kept)))
    # A name like the printer's that stays would clash with the tags that it makes.
    clash = any(op.result and _TAG.fullmatch(op.result.text) for _, ops in blocks for op in ops)
    return program if clash else replace(program, blocks=tuple(blocks))
