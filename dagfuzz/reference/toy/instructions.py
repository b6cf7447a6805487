"""Toy's instructions, as data. An instruction means what its pattern computes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from dagfuzz.model.facts import InstructionFacts as Traits
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.dag.leaves import BITS
from dagfuzz.reference.toy.patterns import Hole, Tree, parse_pattern
from dagfuzz.reference.toy.registers import FLAGS, PORT, STACK_POINTER


@dataclass(frozen=True, slots=True, eq=False)
class Instruction:
    name: str
    traits: Traits
    pattern: Tree | None = None  # None where code, not the matcher table, makes the instruction
    holes: tuple[Hole, ...] = ()  # its inputs, in the order of its operands


PLAIN = Traits()
SETS_FLAGS = Traits(implicit_definitions=(FLAGS,))
CARRIES = replace(SETS_FLAGS, implicit_uses=(FLAGS,))
MULTIPLIES = Traits(implicit_definitions=(FLAGS, "$r0"))  # the high half goes to $r0
HAS_EFFECTS = Traits(has_side_effects=True)
SENDS = replace(HAS_EFFECTS, implicit_uses=(PORT,))
MOVES_STACK = Traits(implicit_uses=(STACK_POINTER,), implicit_definitions=(STACK_POINTER,))
CALLS = Traits(operands=1, is_call=True, implicit_uses=(STACK_POINTER,))
BRANCHES = Traits(is_branch=True, is_terminator=True)
ENDS_BLOCK = Traits(is_terminator=True, is_barrier=True)


def instruction(name: str, pattern: str, traits: Traits = PLAIN) -> Instruction:
    """An instruction whose operands are its pattern's names, in the order they first appear."""
    tree = parse_pattern(pattern)
    holes = tuple({part.name: part for part in tree.walk() if isinstance(part, Hole)}.values())
    traits = replace(
        traits,
        results=1 if tree.type else 0,
        operands=sum(hole.width for hole in holes),
        implicit_uses=(*traits.implicit_uses, *(hole.kind for hole in holes if not hole.width)),
    )
    return Instruction(name, traits, tree, holes)


def _of_width(t: str, bits: int) -> Iterator[Instruction]:
    """The suffix gives the operands: `r` for a register, `i` a constant, `m` memory."""
    load = f"(load:{t} addr:p)"
    yield Instruction(f"MOV{bits}ri", Traits(results=1, operands=1))
    yield instruction(f"MOV{bits}rm", load)
    yield instruction(f"MOV{bits}mr", f"(store {t}:a addr:p)")
    for form, source in {"r": f"{t}:b", "i": "imm:b", "m": load}.items():
        for op in ("add", "sub", "and", "or", "xor"):
            name = f"{op.upper()}{bits}"
            yield instruction(f"{name}r{form}", f"({op}:{t} {t}:a {source})", SETS_FLAGS)
            if form != "m":
                update = f"(store ({op} {load} {source}) addr:p)"
                yield instruction(f"{name}m{form}", update, SETS_FLAGS)
        yield instruction(f"MUL{bits}r{form}", f"(mul:{t} {t}:a {source})", MULTIPLIES)
        yield instruction(f"CMP{bits}r{form}", f"({isd.COMPARE} {t}:a {source})", SETS_FLAGS)
    for op in isd.SHIFTS:
        yield instruction(f"{op.upper()}{bits}ri", f"({op}:{t} {t}:a imm:b)", SETS_FLAGS)
        yield instruction(f"{op.upper()}{bits}rc", f"({op}:{t} {t}:a $r1b:b)", SETS_FLAGS)
    choice = f"({isd.CONDITIONAL_MOVE}:{t} {t}:a {t}:b leaf:cc {FLAGS}:f)"
    yield instruction(f"CMOV{bits}rr", choice)
    for narrow, fewer in BITS.items():
        if fewer < bits:
            yield instruction(f"TRUNC{fewer}rr{bits}", f"(truncate:{narrow} {t}:a)")
            for form, source in {"r": f"{narrow}:a", "m": f"(load:{narrow} addr:p)"}.items():
                yield instruction(f"MOVZX{bits}r{form}{fewer}", f"(zero_extend:{t} {source})")
                yield instruction(f"MOVSX{bits}r{form}{fewer}", f"(sign_extend:{t} {source})")


INSTRUCTIONS = (
    *(each for type, bits in BITS.items() for each in _of_width(type, bits)),
    Instruction("LEA32", Traits(results=1, operands=2)),
    instruction("BSWAP32r", "(bswap:i32 i32:a)"),
    instruction("SETCC", f"({isd.SET}:i8 leaf:cc {FLAGS}:f)"),
    # A long addition passes its carry on as glue.
    instruction("ADDC32rr", "(addc:i32 i32:a i32:b)", SETS_FLAGS),
    instruction("ADDC32rm", "(addc:i32 i32:a (load:i32 addr:p))", SETS_FLAGS),
    instruction("ADDE32rr", "(adde:i32 i32:a i32:b)", CARRIES),
    instruction("ADDE32rm", "(adde:i32 i32:a (load:i32 addr:p))", CARRIES),
    instruction("OUT32r", "(llvm.toy.out 1 i32:a)", HAS_EFFECTS),
    instruction("IN32", "(llvm.toy.in:i32 2)", HAS_EFFECTS),
    instruction("SEND32r", f"({isd.SEND} i32:a)", SENDS),
    instruction("SEND32m", f"({isd.SEND} (load:i32 addr:p))", SENDS),
    instruction("ADJCALLSTACKDOWN", "(callseq_start leaf:bytes leaf:zero)", MOVES_STACK),
    instruction("ADJCALLSTACKUP", "(callseq_end leaf:bytes leaf:zero)", MOVES_STACK),
    # A pseudo: it becomes a compare and a branch once there are blocks to split.
    instruction("CHECK_CALLEE", f"({isd.CHECK_CALLEE} i32:a)", SETS_FLAGS),
    Instruction("CALLi", CALLS),
    Instruction("CALLr", CALLS),
    Instruction("CALLr_LABEL", replace(CALLS, operands=2)),  # also names the place it returns to
    instruction("JCC", f"({isd.BRANCH_IF} leaf:block leaf:cc {FLAGS}:f)", BRANCHES),
    Instruction("JMP", replace(BRANCHES, operands=1, is_barrier=True)),
    Instruction("RET", replace(ENDS_BLOCK, is_return=True)),
    Instruction("TRAP", ENDS_BLOCK),
)
