"""The nodes that a DAG may hold before selection: LLVM's generic ones, and Toy's own."""

from typing import NamedTuple

COMMUTATIVE = ("add", "and", "or", "xor", "mul", "addc", "adde")
SHIFTS = ("shl", "srl", "sra")
DIVISIONS = ("sdiv", "udiv", "srem", "urem")
BINARY = (*COMMUTATIVE, "sub", *SHIFTS, *DIVISIONS)
UNARY = ("zero_extend", "sign_extend", "truncate", "bswap")

CALL = "ToyISD::CALL"
RETURN = "ToyISD::RET_GLUE"
COMPARE = "ToyISD::CMP"  # its result is the flags
SET = "ToyISD::SETCC"  # condition, flags
CONDITIONAL_MOVE = "ToyISD::CMOV"  # value if true, value if false, condition, flags
BRANCH_IF = "ToyISD::BRCOND"  # block, condition, flags
CHECK_CALLEE = "ToyISD::CHECK_CALLEE"  # traps on a null pointer
SEND = "ToyISD::SEND"  # writes to the port whose number a glued copy has put in a register

# A condition is an index into this list.
CONDITIONS = ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")

# These need no instruction: the scheduler and the emitter deal with them.
UNSELECTED = frozenset({"EntryToken", "TokenFactor", "CopyFromReg", "CopyToReg"})


class ChainedIntrinsic(NamedTuple):
    """An intrinsic that stays a node until selection. LLVM prints its name as the opcode."""

    id: int
    arguments: int


INTRINSICS = {
    "llvm.toy.out": ChainedIntrinsic(1, arguments=1),
    "llvm.toy.in": ChainedIntrinsic(2, arguments=0),
}

# The nodes that a pattern may name, and how many operands it gives each.
PURE = {
    **dict.fromkeys(UNARY, 1),
    **{opcode: 2 for opcode in BINARY if opcode not in DIVISIONS},
    COMPARE: 2,
    SET: 2,
    CONDITIONAL_MOVE: 4,
}
CHAINED = {
    "load": 1,
    "store": 2,
    "callseq_start": 2,
    "callseq_end": 2,
    BRANCH_IF: 3,
    CHECK_CALLEE: 1,
    SEND: 1,
    **{name: 1 + intrinsic.arguments for name, intrinsic in INTRINSICS.items()},
}
