"""Lists the effects of a function, under the names that they have in its printed IR.

An opaque instruction is left out, which only means that less is demanded of the compiler.
"""

from collections.abc import Iterable
from contextlib import suppress

from dagfuzz.errors import InputError
from dagfuzz.formats.ir import Printer
from dagfuzz.formats.ir_reader import ModuleReader
from dagfuzz.model.dag import MemoryOperand
from dagfuzz.model.program import Op, Program, Value
from dagfuzz.model.signature import signatures_of
from dagfuzz.model.source import Address, Source, SourceEffect
from dagfuzz.model.trace import Trace
from dagfuzz.model.types import I8, METADATA, PTR

# SimplifyCFG, which some back ends run, ends a block at a store to or a call of one of these.
_NOWHERE = ("undef", "poison", "null")


def attach_sources(traces: Iterable[Trace], compiled: Program | str) -> None:
    """Gives each trace the effects of its function. Only a user's text has to be read."""
    if isinstance(compiled, Program):
        for trace in traces:
            if trace.function == compiled.name:
                trace.program, trace.source = compiled, source_of(compiled)
        return
    if not compiled:
        return
    module = ModuleReader(compiled)
    functions = {function.symbol: function for function in module.functions.values()}
    for trace in traces:
        function = functions.get(trace.function)
        if function and (program := module.function(function, unnamed="")):
            trace.program, trace.source = program, source_of(program, module)
            if any("%" in str(signature) for signature in signatures_of(program)):
                with suppress(InputError):  # spell out the named types that it passes
                    trace.program = module.program(function)


def source_of(program: Program, module: ModuleReader | None = None) -> Source:
    """A user's function comes with its `module`, which has more to say of the callees."""
    lister = _EffectLister(program, module)
    blocks = {label.strip('"'): lister.effects(ops) for label, ops in program.blocks}
    if (entry := program.blocks[0].label).isdigit():  # a trace gives it no label
        blocks = {"": blocks.pop(entry), **blocks}
    modes = [text for op in lister.intrinsics for type_, text in op.operands if type_ == METADATA]
    return Source(
        blocks,
        dynamic_rounding=all(m == '!"round.dynamic"' for m in modes if m.startswith('!"round.')),
        strict_exceptions='!"fpexcept.maytrap"' not in modes,
        pointer_intrinsics=frozenset(
            op.callee[1:]
            for op in lister.intrinsics
            if any(value.type.is_pointer for value in op.operands[:-1])
        ),
        defined=module.defined if module else frozenset([f"@{program.name}"]),
    )


class _EffectLister:
    def __init__(self, program: Program, module: ModuleReader | None) -> None:
        self.intrinsics: list[Op] = []
        self._module = module
        self._printer = Printer()
        self._is_dead = False  # after a call that does not return, or undefined behaviour
        self._in_pad = False  # there, WinEHPrepare ends the block at a call that names no funclet
        self._addresses: dict[str, Address] = {}
        self._allocas: set[str] = set()
        self._from_stack: set[Value | None] = set()  # loaded from those, so maybe uninitialised
        self._open_roots = {
            value.text
            for value, attributes in program.parameters
            if value.type == PTR and attributes in ("", "noundef")
        }

    def effects(self, ops: Iterable[Op]) -> list[SourceEffect]:
        self._is_dead = self._in_pad = False
        found = []
        for op in ops:
            if op.access and (slot := op.traits.address) is not None:
                found.append(self._access(op, slot))
                is_plain_store = not op.traits.reads and not op.access.volatile
                self._is_dead |= is_plain_store and op.operands[slot].text in _NOWHERE
            elif op.call:
                found.append(self._call(op))
                is_false = op.intrinsic == "assume" and op.operands[0].text in (*_NOWHERE, "false")
                self._is_dead |= is_false or op.callee in _NOWHERE
            elif op.result:
                self._follow(op, op.result.text)
        return list(filter(None, found))

    def _text(self, op: Op) -> str:
        self._printer.op(op)
        return self._printer.lines[-1].strip()

    def _address(self, pointer: Value, offset: int = 0) -> Address:
        root, start = self._addresses.get(pointer.text) or (pointer.text, 0)
        return Address(root, start + offset)

    def _follow(self, op: Op, name: str) -> None:
        if op.opcode == "alloca":
            self._allocas.add(name)
        elif op.opcode in ("catchpad", "cleanuppad"):
            self._in_pad = True
        elif op.opcode == "bitcast" and op.type.is_pointer and _is_named(op.operands[0]):
            self._addresses[name] = self._address(op.operands[0])
        elif op.element == I8 and len(op.operands) == 2 and not op.modifier:
            base, (_, step) = op.operands
            if _is_named(base) and step.removeprefix("-").isdecimal() and len(step) < 11:
                self._addresses[name] = self._address(base, int(step))

    def _access(self, op: Op, slot: int) -> SourceEffect | None:
        assert op.access
        pointer, text, traits = op.operands[slot], self._text(op), op.traits
        if op.access.offset:
            base = f"%ir.m{self._printer.tags}"
        elif pointer.is_local:  # the passes before selection renumber unnamed values
            base = "" if pointer.text[1:].isdigit() else f"%ir.{pointer.text[1:]}"
        elif pointer.is_symbol:
            base = pointer.text
        else:
            return None
        accessed = op.operands[not slot].type if traits.writes else op.type
        memory = MemoryOperand(
            loads=traits.reads,
            stores=traits.writes,
            size=(accessed.bits + 7) // 8 or None,
            base=base,
            volatile=op.access.volatile,
            ordering=op.access.ordering.partition(" ")[0],
            invariant=any(each.startswith("!invariant.load ") for each in op.metadata),
        )
        address = self._address(pointer, op.access.offset)
        if address.root in self._allocas:
            self._from_stack.add(op.result)
        may_alias = address.root in self._open_roots and not op.metadata
        return SourceEffect("access", text, memory, address, may_alias, may_go=self._is_dead)

    def _call(self, op: Op) -> SourceEffect | None:
        assert op.call
        callee, asm = op.operands[-1], op.asm
        if op.intrinsic:
            self.intrinsics.append(op)
            return None
        if op.opcode == "callbr" or not ("sideeffect" in asm.flags if asm else _is_named(callee)):
            return None
        attributes = op.call.attributes
        attributes += self._module.attributes_of(callee.text) if self._module else ()
        self._is_dead |= self._in_pad and '"funclet"' not in dict(op.call.bundles)
        may_go = self._is_dead or "willreturn" in attributes or callee in self._from_stack
        self._is_dead |= "noreturn" in attributes
        name = callee.text if callee.is_symbol else ""
        return SourceEffect("asm" if asm else "call", self._text(op), callee=name, may_go=may_go)


def _is_named(value: Value) -> bool:
    return value.text[0] in "%@"
