"""What the oracles may know of a target. All of it is data, and any of it may be unknown."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Representation(NamedTuple):
    """How a target holds values, as far as a DAG leaves that unsaid."""

    big_endian: bool = False
    all_ones: frozenset[str] = frozenset()  # which of "integer", "float", "vector" have true as -1
    exact_floats: bool = True  # no option lets the compiler change how floats round
    least_vscale: int = 1  # that the subtarget counts on


@dataclass(frozen=True, slots=True)
class InstructionFacts:
    """A machine instruction as its target declares it."""

    results: int = 0  # explicit definitions
    operands: int = 0  # explicit uses
    variadic: bool = False
    is_call: bool = False
    is_branch: bool = False
    is_return: bool = False
    is_barrier: bool = False
    is_terminator: bool = False
    is_compare: bool = False
    has_side_effects: bool = False
    implicit_uses: tuple[str, ...] = ()
    implicit_definitions: tuple[str, ...] = ()
    may_load: bool = False
    may_store: bool = False
    is_indirect_branch: bool = False
    is_replaced: bool = False  # by a custom inserter, straight after selection
    location: str = ""  # of its record: "Instrs.td:12"


@dataclass(frozen=True, eq=False)
class TargetFacts:
    name: str = ""
    # Prefixes of the machine opcodes that open and close a call sequence.
    sequence_starts: tuple[str, ...] = ("ADJCALLSTACKDOWN",)
    sequence_ends: tuple[str, ...] = ("ADJCALLSTACKUP",)
    # Registers that may be read with no definition, such as the stack pointer.
    reserved: frozenset[str] = frozenset()
    may_reserve_more: bool = False  # records do not show what getReservedRegs adds
    constant: frozenset[str] = frozenset()  # such as a zero register
    stack_pointer: str = ""
    # What the name of a register starts with in the caller, and then in the callee.
    register_window: tuple[str, ...] = ()
    # For each register, the others that share bits with it.
    aliases: Mapping[str, frozenset[str]] = field(default_factory=dict)
    instructions: Mapping[str, InstructionFacts] = field(default_factory=dict)
    ignores_fp_environment: bool = False  # it selects strict operations as if they were plain
    may_strip_atomics: bool = False  # under some settings there is one thread, and all are plain
    may_be_tso: bool = False  # under some settings, acquire and release need no fence
    ignores_byval: bool = False  # it passes such a pointer as it is, and makes no copy
    # A pattern for the calls and returns whose register copies may be apart from them.
    unglued: str = ""
    # Target nodes, and intrinsics that give a value, whose side effect no dump shows.
    effectful_nodes: frozenset[str] = frozenset()
    # Flags registers: no call keeps them, and they are not copied without need.
    status: frozenset[str] = frozenset()
    # Patterns for the opcodes that `instructions` does not describe.
    jumps: str = ""  # unconditional branches to one block
    returns: str = ""  # unconditional returns and tail calls
    terminators: str = ""  # any other terminators that look like plain instructions
    not_branches: str = ""  # they name a block, and do not branch to it
    calls: str = ""  # nodes and instructions that call, with neither a regmask nor "call" to say so
    # A pattern for the part of an opcode that is dropped once its instruction is emitted.
    dropped_on_emission: str = ""
    # True where the back end declares no frame opcodes, so that nothing keeps sequences apart.
    sequences_may_nest: bool = False
    # A pattern for the intrinsics (`llvm.x`) and callees (`@f`) that it may lower to no code.
    elided: str = ""
    inlines_calls: bool = False  # its IR passes may inline or delete a function of the module
    rewrites_ir: bool = False  # they change so much that machine code cannot be held to the IR
    # What its own nodes, registers and libcalls mean. See `formats.definitions`.
    nodes: Mapping[str, str] = field(default_factory=dict)
    has_given_nodes: bool = False  # some are from `--td` or a profile, and may cover selection

    @property
    def knows_reserved(self) -> bool:
        """Whether a register that is not in `reserved` is known to be an ordinary one."""
        return bool(self.reserved) and not self.may_reserve_more

    @property
    def knows_aliases(self) -> bool:
        """Whether two registers that `aliases` does not link are known to share no bits."""
        return self.knows_reserved or bool(self.instructions)
