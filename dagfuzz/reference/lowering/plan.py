"""How values pass between blocks, decided before any is lowered: `FunctionLoweringInfo::set`.

A DAG sees one block. A value that another block needs is copied to a virtual register.
"""

from typing import NamedTuple

from dagfuzz.model.program import Access, Program, Value
from dagfuzz.reference.function import FunctionState
from dagfuzz.reference.toy.registers import ARGUMENTS, REGISTER_TYPES, RESULT, part


class Phi(NamedTuple):
    register: str
    inputs: dict[str, str]  # predecessor -> the register that it fills


class FunctionPlan:
    def __init__(self, program: Program, function: FunctionState) -> None:
        self.function = function
        self.blocks = {block.label: function.new_block() for block in program.blocks}
        self.registers: dict[str, str] = {}  # value -> virtual register
        self.phis: dict[str, list[Phi]] = {}  # by machine block
        self.phi_copies: dict[str, list[tuple[str, Value]]] = {}  # to make on leaving a block
        self.first_orders: dict[str, int] = {}  # the ORD of each block's first operation
        self._offset_accesses = 0
        self._assign_convention(program)
        self._assign_registers(program)

    def name_access(self, pointer: Value, access: Access) -> str:
        """The IR value that the next access's memory operand names, as the printed IR has it."""
        if access.offset:
            self._offset_accesses += 1
            return f"%ir.m{self._offset_accesses}"
        if pointer.is_local:
            return f"%ir.{pointer.text[1:]}"
        return pointer.text if pointer.is_symbol else ""

    def _register(self, name: str) -> str:
        if name not in self.registers:
            self.registers[name] = self.function.new_register()
        return self.registers[name]

    def _assign_convention(self, program: Program) -> None:
        for physical, (value, _) in zip(ARGUMENTS, program.parameters, strict=False):
            name = part(physical, REGISTER_TYPES[value.type])
            self.function.live_ins[name] = self._register(value.text)
        if program.return_type in REGISTER_TYPES:
            self.function.live_outs = (part(RESULT, REGISTER_TYPES[program.return_type]),)

    def _assign_registers(self, program: Program) -> None:
        home = {value.text: program.blocks[0].label for value, _ in program.parameters}
        uses: list[tuple[Value, str]] = []
        order = 2  # the parameters are 1
        for label, ops in program.blocks:
            self.first_orders[label] = order
            order += len(ops)
            for op in ops:
                if op.result:
                    home[op.result.text] = label
                if op.result and op.opcode == "phi":
                    inputs = dict(zip(op.labels, op.operands, strict=True))
                    self._add_phi(label, op.result, inputs)
                    uses += [(value, source) for source, value in inputs.items()]
                else:
                    uses += [(value, label) for value in op.operands]
        for value, label in uses:
            if home.get(value.text, label) != label:
                self._register(value.text)

    def _add_phi(self, label: str, result: Value, inputs: dict[str, Value]) -> None:
        phi = Phi(self._register(result.text), {})
        self.phis.setdefault(self.blocks[label], []).append(phi)
        for source, value in inputs.items():
            register = phi.inputs[self.blocks[source]] = self.function.new_register()
            self.phi_copies.setdefault(source, []).append((register, value))
