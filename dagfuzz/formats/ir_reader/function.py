"""Reads one function as a Program."""

import re
from dataclasses import replace

from dagfuzz.formats.ir_reader.instructions import CONVENTION, UNKNOWN, InstructionReader
from dagfuzz.model.program import Block, Op, Parameter, Program, Value

# How a symbol is linked and where it is put.
LINKING = re.compile(
    r"private|internal|external|extern_weak|available_externally|linkonce\w*|weak\w*|dso_\w+|dll\w+"
    r"|hidden|protected|default|\w*unnamed_addr|comdat.*|align \d+|section .*"
)


class FunctionReader(InstructionReader):
    _number = 0  # of the next value or block that has no name

    def prototype(self) -> Program:
        """From `define` or `declare` to the end of the parameters, as a Program with no blocks."""
        self.next()
        while self.word[:1] == "!":
            self.attachment()
        prefix = self.attributes()
        linkage = tuple(filter(LINKING.fullmatch, prefix.flags))
        convention = tuple(filter(CONVENTION.fullmatch, prefix.flags))
        return_type, name = self.type(), self.name("@")
        self.expect("(")
        parameters = self.items(self._parameter, ")")
        return Program(
            blocks=(),
            parameters=tuple(filter(None, parameters)),
            return_type=return_type,
            return_attributes=prefix.with_flags(
                *(word for word in prefix.flags if word not in linkage + convention)
            ),
            convention=" ".join(convention),
            variadic=None in parameters,
            name=name[1:],
            linkage=linkage,
        )

    def _parameter(self) -> Parameter | None:
        if self.take("..."):
            return None
        type_, attributes = self.type(), self.attributes()
        name = self.name("%") if self.word[:1] == "%" else ""
        return Parameter(Value(type_, self._counted(name)), attributes)

    def function_attributes(self) -> tuple[str, ...]:
        """All between the parameters and the body."""
        found = []
        while self.word not in ("{", ""):
            if self.word in ("personality", "prefix", "prologue"):
                found.append(" ".join([self.next(), *self.typed_value()]))
            elif self.word in ("section", "partition", "gc") or self.word[0] == "!":
                found.append(self.attachment())
            else:
                found += self.function_attribute()
        return tuple(found)

    def function(self) -> Program:
        program, attributes = self.prototype(), self.function_attributes()
        self.expect("{")
        blocks = [self._block()]
        while not self.take("}"):
            blocks.append(self._block())
        if self.word:
            self.expected("a function, a global or a type")
        program = replace(program, blocks=tuple(blocks), attributes=attributes)
        return _with_types(program) if self.met_opaque else program

    def _counted(self, name: str) -> str:
        """Follows LLVM's numbering, which goes on from the last number that was written."""
        name = name or self.local(f"%{self._number}")
        number = name.removeprefix(f"%{self.unnamed}")
        if number.isdecimal() and len(number) < 20:
            self._number = int(number) + 1
        return name

    def _block(self) -> Block:
        written = self.local(f"%{self.next()[:-1]}") if self.word[-1:] == ":" else ""
        label = self._counted(written)[1:]
        ops: list[Op] = []
        while not ops or not ops[-1].traits.terminator:
            if self.word[-1:] in (":", "}"):
                self.expected("an instruction that ends the block")
            ops.append(self.instruction(f"%{self.unnamed}{self._number}"))
            if result := ops[-1].result:
                self._counted(result.text)
        return Block(label, tuple(ops))


def _with_types(program: Program) -> Program:
    """Gives the values of opaque instructions the types that they have elsewhere."""
    values = [value for value, _ in program.parameters]
    values += [value for op in program.ops() for value in (*op.uses, op.result) if value]
    known = {value.text: value for value in values if value.type != UNKNOWN}

    def typed(value: Value) -> Value:
        return known.get(value.text, value)

    def complete(op: Op) -> Op:
        if op.traits.form != "opaque":
            return op
        return op.map_uses(typed)._replace(result=op.result and typed(op.result))

    return program.map_ops(complete)
