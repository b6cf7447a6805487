"""Prepares a user's IR for the oracles, which know an access by the name of its address.

Unnamed values are given names, if a block or an address is among them. Where a block loads twice,
or stores twice, through one pointer, each later access gets a `bitcast ptr to ptr` of its own, for
which LLVM builds no node. A few passes treat such a cast differently all the same, so a tagged
function stands for the user's only if `selected_code` is the same for both.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from dagfuzz.formats.ir import Printer
from dagfuzz.formats.ir_reader import ModuleReader, Statement
from dagfuzz.formats.ir_reader.module import UNNAMED
from dagfuzz.formats.ir_reader.tokens import NAME
from dagfuzz.formats.machine import DEAD_CODE_PASS
from dagfuzz.model.program import Block, Op, Program, Value

# CodeGenPrepare copies these into each block that has an access through them, but not past a cast.
_ADDRESS_ARITHMETIC = frozenset({"getelementptr", "inttoptr", "addrspacecast", "select", "phi"})
_LISTING = re.compile(
    rf"(?<!\({DEAD_CODE_PASS}\) \*\*\*:\n)"
    r"^# Machine code for function (.*):.*\n((?:(?!# (?:End m|M)achine code for ).*+\n)*+)",
    re.M,
)
_CODE = re.compile(r"^bb\.\d++|^  (?!fi#|cp#).*", re.MULTILINE)
# What depends on the names in the IR, and on what else the module holds.
_IR_NAMES = re.compile(
    rf" :: \(.*|(?<=stack\.)(\d++)\.{NAME}|(?<=!)\d++|<(?:mcsymbol |0x)[^>]*+>| *+;.*"
)


def tagged(module: ModuleReader, function: Statement) -> str:
    """The function's own text, if it needs neither names nor tags."""
    program = module.function(function)
    if program is None:
        return function.text
    with_tags = tag_accesses(program)
    needs_nothing = with_tags == program and not _lacks_names(program)
    return function.text if needs_nothing else Printer().function(with_tags)


def selected_code(log: str) -> dict[str, str]:
    """Each function's last listing in a log, without the names that it took from the IR."""
    listings = dict(_LISTING.findall(log))
    return {
        name: _IR_NAMES.sub(r"\1", "\n".join(_CODE.findall(listing)))
        for name, listing in listings.items()
        if name
    }


def _lacks_names(program: Program) -> bool:
    """The oracles follow only blocks and addresses by name."""
    return any(block.label.startswith(UNNAMED) for block in program.blocks[1:]) or any(
        type_.is_pointer and text.startswith(UNNAMED, 1)
        for op in program.ops()
        for type_, text in op.operands
    )


def tag_accesses(program: Program) -> Program:
    """Gives each access an address whose name no like access in its block has."""
    computed_in = {
        op.result: label
        for label, ops in program.blocks
        for op in ops
        if op.opcode in _ADDRESS_ARITHMETIC
    }
    numbers = count()

    def with_tags(block: Block) -> Iterator[Op]:
        taken = set()
        for op in block.ops:
            if (slot := op.traits.address) is not None:
                pointer = op.operands[slot]
                use = pointer, op.traits.reads, op.traits.writes
                if use in taken and computed_in.get(pointer, block.label) == block.label:
                    tag = Value(pointer.type, f"%tag.{next(numbers)}")
                    yield Op("bitcast", tag, (pointer,))
                    op = op._replace(operands=(*op.operands[:slot], tag, *op.operands[slot + 1 :]))
                if pointer.is_local or pointer.is_symbol:
                    taken.add(use)
            yield op

    blocks = (Block(block.label, tuple(with_tags(block))) for block in program.blocks)
    return replace(program, blocks=tuple(blocks))
