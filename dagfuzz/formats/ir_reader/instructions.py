"""Reads one IR instruction as an Op."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from dagfuzz.errors import InputError
from dagfuzz.formats.ir_reader.operands import OperandReader
from dagfuzz.formats.ir_reader.tokens import unquoted
from dagfuzz.model.program import (
    FAST_MATH,
    OPAQUE,
    TRAITS,
    Access,
    Attributes,
    Call,
    Op,
    Value,
    inline_asm,
)
from dagfuzz.model.types import I1, PTR, VOID, Type, pointer, shaped_like, structure

CONVENTION = re.compile(
    r"\w*cc|cc ?\d+|(?:amdgpu|ptx|spir|aarch64)_\w+|\w+_pcs|intel_ocl_bi|riscv_vls_cc\(\d+\)"
)
_ADDRESS_SPACE = re.compile(r"addrspace\(([1-9]\d{0,8})\)")
UNKNOWN = Type("?")  # of what an opaque instruction defines and uses

_ORDERINGS = ("unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst")
_TAILS = ("tail", "musttail", "notail")
_CONTINUATIONS = (",", "to", "unwind", "cleanup", "catch", "filter", "[")

Read: TypeAlias = tuple[Op, Type]  # an operation, and the type of the result that it is yet to get


class InstructionReader(OperandReader):
    """Has a method for each `Traits.form`."""

    met_opaque = False

    def instruction(self, unnamed: str) -> Op:
        """A result that the text does not name is called `unnamed`."""
        name = ""
        if self.word[:1] == "%":
            name = self.name("%")
            self.expect("=")
        start = self.position
        tail = self.next() if self.word in _TAILS else ""
        opcode = self.word
        traits = TRAITS.get(opcode, OPAQUE)
        try:
            if traits.form == "opaque":
                self.expected("an instruction that a Program can have")
            op, type_ = _FORMS[traits.form](self, self.next())
            metadata = []
            while self.word == ",":
                self.next()
                metadata.append(self.attachment())
        except InputError:
            is_debug = opcode.startswith("#dbg_") or self._calls_debug_intrinsic(start)
            # Edits rely on the edges of a block, and on its phis.
            is_needed = traits.form != "opaque" and (traits.terminator or traits.leads_block)
            if not is_debug and (is_needed or self.scope.self_contained):
                raise
            self.seek(start)
            known = opcode if traits.form == "opaque" else "#dbg_call" if is_debug else "opaque"
            return self._opaque(known, name)
        if op.call and tail:
            op = op._replace(call=op.call._replace(tail=tail))
        if metadata:
            op = op._replace(metadata=tuple(metadata))
        return op if type_ == VOID else op._replace(result=Value(type_, name or unnamed))

    def _calls_debug_intrinsic(self, start: int) -> bool:
        return any(word.startswith("@llvm.dbg.") for word in self.words[start : start + 5])

    def _opaque(self, opcode: str, name: str) -> Op:
        """Its text, with a field for each label and each name that it mentions."""
        start, self.met_opaque = self.position, True
        operands: list[Value] = []
        labels: list[str] = []

        def spell(at: int) -> str:
            word: str = self.words[at]
            if word[0] == "@":
                operands.append(Value(PTR, unquoted(word)))
                return f"{{value[{len(operands) - 1}]}}"
            if word[0] != "%" or unquoted(word) in self.scope.entities:
                return word.replace("{", "{{").replace("}", "}}")
            if self.words[at - 1] == "label":
                labels.append(self.local(word)[1:])
                return f"%{{label[{len(labels) - 1}]}}"
            operands.append(Value(UNKNOWN, self.local(word)))
            return f"{{value[{len(operands) - 1}]}}"

        self.skip()
        while self.word != "}" and (
            not self.starts_line
            or self.word in _CONTINUATIONS
            or self.words[self.position - 1] == ","
        ):
            self.skip()
        text = self.spelling(start, spell)
        result = Value(UNKNOWN, name) if name else None
        return Op(opcode, result, tuple(operands), text, labels=tuple(labels))

    def _modifier(self) -> str:
        words = []
        while self.word[:1].isalpha() and not self.at_type():
            words.append(self.next())
        return " ".join(words)

    def _operands(self, count: int) -> tuple[Value, ...]:
        operands = [self.typed_value()]
        while len(operands) < count:
            self.expect(",")
            operands.append(self.typed_value())
        return tuple(operands)

    def _more(self) -> bool:
        """Moves past a comma, unless metadata follows it."""
        return self.word == "," and self.peek(1)[:1] != "!" and self.take(",")

    def _label(self) -> str:
        self.expect("label")
        return self.name("%")[1:]

    def _binary(self, opcode: str) -> Read:
        modifier, left = self._modifier(), self.typed_value()
        self.expect(",")
        op = Op(opcode, None, (left, self.value(left.type)), modifier)
        return op, shaped_like(self.resolved(left.type), I1) if op.traits.compares else left.type

    def _cast(self, opcode: str) -> Read:
        modifier, value = self._modifier(), self.typed_value()
        self.expect("to")
        return Op(opcode, None, (value,), modifier), self.type()

    def _plain(self, opcode: str) -> Read:
        modifier, operands = self._modifier(), self._operands(TRAITS[opcode].operands)
        indices = []
        while self._more():
            indices.append(self.number())
        type_ = operands[opcode == "select"].type
        if opcode == "extractelement":
            type_ = self.resolved(type_).element
        elif opcode == "shufflevector":
            type_ = shaped_like(self.resolved(operands[2].type), self.resolved(type_).element)
        elif opcode == "extractvalue":
            for index in indices:
                whole = self.resolved(type_)
                if not 0 <= index < (len(whole.fields) or whole.length):
                    self.fail(f"{whole} has no member {index}")
                type_ = whole.fields[index] if whole.fields else whole.element
        return Op(opcode, None, operands, modifier, indices=tuple(indices)), type_

    def _ordering(self) -> Access:
        scope = self.phrase() if self.word == "syncscope" else ""
        orderings = []
        while self.word in _ORDERINGS:
            orderings.append(self.next())
        return Access(ordering=" ".join(orderings), scope=scope)

    def _fence(self, opcode: str) -> Read:
        return Op(opcode, access=self._ordering()), VOID

    def _access(self, opcode: str) -> Read:
        words, type_ = self._modifier().split(), VOID
        if opcode == "load":
            type_ = self.type()
            self.expect(",")
        operands = self._operands(TRAITS[opcode].operands)
        if opcode in ("atomicrmw", "cmpxchg"):
            type_ = structure(operands[1].type, I1) if opcode == "cmpxchg" else operands[1].type
        *_, ordering, scope = self._ordering()
        align = 0
        if self._more():
            self.expect("align")
            align = self.number()
        elif self.scope.self_contained and (ordering or not self.scope.to_run):
            # Without the data layout, only an atomic's alignment is known: it is its size.
            align = max((operands[-1].type.bits or 64) // 8, 1) if ordering else 1
        access = Access(0, align, "volatile" in words, ordering, scope)
        modifier = " ".join(word for word in words if word not in ("atomic", "volatile"))
        return Op(opcode, None, operands, modifier, access), type_

    def _alloca(self, opcode: str) -> Read:
        modifier, element = self._modifier(), self.type()
        operands: tuple[Value, ...] = ()
        access, type_ = None, PTR
        while self._more():
            if self.take("align"):
                access = Access(align=self.number())
            elif self.word == "addrspace":
                type_ = self.address_space()
            else:
                operands = (self.typed_value(),)
        return Op(opcode, None, operands, modifier, access, element=element), type_

    def _getelementptr(self, opcode: str) -> Read:
        modifier, element = self._modifier(), self.type()
        self.expect(",")
        operands = [self.typed_value()]
        while self._more():
            operands.append(self.typed_value())
        shape = next((value.type for value in operands if value.type.is_vector), PTR)
        op = Op(opcode, None, tuple(operands), modifier, element=element)
        return op, shaped_like(shape, operands[0].type.element)

    def _phi(self, opcode: str) -> Read:
        modifier, type_ = self._modifier(), self.type()
        operands: list[Value] = []
        labels: list[str] = []
        while self.word == "[" or (labels and self._more()):
            self.expect("[")
            operands.append(self.value(type_))
            self.expect(",")
            labels.append(self.name("%")[1:])
            self.expect("]")
        return Op(opcode, None, tuple(operands), modifier, labels=tuple(labels)), type_

    def _va_arg(self, opcode: str) -> Read:
        operands = self._operands(1)
        self.expect(",")
        return Op(opcode, None, operands), self.type()

    def _landingpad(self, opcode: str) -> Read:
        type_ = self.type()
        clauses = ["cleanup"] * self.take("cleanup")
        while self.word in ("catch", "filter"):
            clauses += [self.next(), *self.typed_value()]
        if self.scope.self_contained and any("@" in word for word in clauses):
            self.fail("a Program's landing pad catches everything or nothing")
        return Op(opcode, modifier=" ".join(clauses)), type_

    def _exit(self, opcode: str) -> Read:
        empty = opcode == "unreachable" or self.take("void")
        return Op(opcode, None, () if empty else self._operands(1)), VOID

    def _branch(self, opcode: str) -> Read:
        if self.word == "label":
            return Op(opcode, labels=(self._label(),)), VOID
        operands, labels = [self.typed_value()], []
        for _ in range(2 if opcode == "br" else 1):
            self.expect(",")
            labels.append(self._label())
        if opcode == "switch":
            self.expect("[")
            while not self.take("]"):
                operands.append(self.typed_value())
                self.expect(",")
                labels.append(self._label())
        return Op(opcode, None, tuple(operands), labels=tuple(labels)), VOID

    def _call(self, opcode: str) -> Read:
        flags, convention, result_attributes, pointer_type = _call_prefix(self.attributes())
        type_, fixed = self.type(), None
        if self.take("("):
            listed = self.items(lambda: self.take("...") or self.type(), ")")
            fixed = len(listed) - 1 if True in listed else None
        callee = self._callee(pointer_type)
        self.expect("(")
        arguments = list(filter(None, self.items(self._argument, ")")))
        attributes: list[str] = []
        while not self._ends_call():
            attributes += self.function_attribute()
        bundles = self.items(self._bundle, "]") if self.take("[") else []
        labels = [self._label()] if self.take("to") else []
        if opcode == "invoke":
            self.expect("unwind")
            labels.append(self._label())
        elif opcode == "callbr":
            self.expect("[")
            labels += self.items(self._label, "]")
        call = Call(
            argument_attributes=tuple(words for _, words in arguments),
            result_attributes=result_attributes,
            convention=convention,
            fixed_arguments=fixed,
            attributes=tuple(attributes),
            bundles=tuple(bundles),
        )
        operands = (*(value for value, _ in arguments), callee)
        return Op(opcode, None, operands, flags, call=call, labels=tuple(labels)), type_

    def _ends_call(self) -> bool:
        word = self.word
        if word[:1] == "#" and word[1:].isdigit():
            return False
        return self.starts_line or word in (",", "to", "[", "}") or word in TRAITS or word[0] == "%"

    def _argument(self) -> tuple[Value, Attributes] | None:
        if self.take("..."):
            return None
        type_, attributes = self.type(), self.attributes()
        return self.value(type_), attributes

    def _bundle(self) -> tuple[str, tuple[Value, ...]]:
        tag = self.next()
        self.expect("(")
        return tag, tuple(self.items(self.typed_value, ")"))

    def _callee(self, type_: Type) -> Value:
        if not self.take("asm"):
            return self.value(type_)
        flags, template = self._modifier().split(), self.next()[1:-1]
        self.expect(",")
        return Value(type_, inline_asm(flags, template, self.next()[1:-1].split(",")))


@lru_cache(maxsize=256)
def _call_prefix(words: Attributes) -> tuple[str, str, Attributes, Type]:
    """The fast-math flags, the convention, the result's attributes and the type of the callee."""
    flags = [word for word in words.flags if word in FAST_MATH]
    convention = list(filter(CONVENTION.fullmatch, words.flags))
    spaces = {m[0]: int(m[1]) for m in map(_ADDRESS_SPACE.fullmatch, words.flags) if m}
    rest = words.with_flags(*(w for w in words.flags if w not in (*flags, *convention, *spaces)))
    return " ".join(flags), " ".join(convention), rest, pointer(sum(spaces.values()))


_FORMS: dict[str, Callable[[InstructionReader, str], Read]] = {
    traits.form: getattr(InstructionReader, f"_{traits.form}") for traits in TRAITS.values()
}
