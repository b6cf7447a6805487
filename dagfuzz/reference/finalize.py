"""From each block's instructions to a function: `FinishBasicBlock` and the `finalize-isel` pass."""

from collections.abc import Iterator, Mapping, Sequence

from dagfuzz.model.machine import MachineBlock, MachineFunction, MachineInstruction, MachineOperand
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.emitter import copy, define, implicit_definition, implicit_use, use
from dagfuzz.reference.function import FunctionState
from dagfuzz.reference.lowering.plan import Phi
from dagfuzz.reference.toy.registers import FLAGS


def finalize(
    name: str,
    blocks: Sequence[MachineBlock],
    phis: Mapping[str, Sequence[Phi]],
    function: FunctionState,
) -> MachineFunction:
    pieces = {block.name: list(_expand_pseudos(block, function)) for block in blocks}
    # A phi names the blocks that branch to it, and a block that was split does so from its end.
    ends = {name: split[-1].name for name, split in pieces.items()}
    finished: list[MachineBlock] = []
    for first, *rest in pieces.values():
        if not finished:
            head = [copy(virtual, physical) for physical, virtual in function.live_ins.items()]
            first = first._replace(live_ins=tuple(function.live_ins))
        else:
            head = [_phi(phi, ends) for phi in phis.get(first.name, ())]
        finished += first._replace(instructions=(*head, *first.instructions)), *rest
    if function.trap:
        finished.append(MachineBlock(function.trap, (MachineInstruction("TRAP"),)))
    return MachineFunction(
        name,
        tuple(map(_with_successors, finished)),
        tuple(function.live_ins),
        stack_objects=tuple(function.stack_objects),
    )


def _expand_pseudos(block: MachineBlock, function: FunctionState) -> Iterator[MachineBlock]:
    """`EmitInstrWithCustomInserter`: the one place where selection can add control flow."""
    instructions: list[MachineInstruction] = []
    for instruction in block.instructions:
        if instruction.opcode != "CHECK_CALLEE":
            instructions.append(instruction)
            continue
        callee, zero = instruction.operands[0], MachineOperand("immediate", "0")
        equal = MachineOperand("immediate", str(isd.CONDITIONS.index("eq")))
        rest = function.new_block()
        instructions += (
            MachineInstruction("CMP32ri", (callee, zero, implicit_definition(FLAGS))),
            MachineInstruction("JCC", (_block(function.trap_block()), equal, implicit_use(FLAGS))),
            MachineInstruction("JMP", (_block(rest),)),
        )
        yield block._replace(instructions=tuple(instructions))
        block, instructions = block._replace(name=rest), []
    yield block._replace(instructions=tuple(instructions))


def _phi(phi: Phi, ends: Mapping[str, str]) -> MachineInstruction:
    operands = [define(phi.register)]
    for source, register in phi.inputs.items():
        operands += use(register), _block(ends[source])
    return MachineInstruction("PHI", tuple(operands))


def _with_successors(block: MachineBlock) -> MachineBlock:
    branches = (each for each in block.instructions if each.opcode in ("JCC", "JMP"))
    return block._replace(successors=tuple({each.operands[0].text: None for each in branches}))


def _block(name: str) -> MachineOperand:
    return MachineOperand("block", name)
