"""The nodes that a DAG may hold before selection: LLVM's generic ones, and Toy's own."""

COMMUTATIVE = ("add", "and", "or", "xor", "mul", "addc", "adde")
SHIFTS = ("shl", "srl", "sra")
DIVISIONS = ("sdiv", "udiv", "srem", "urem")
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

# The ids of the intrinsics that stay nodes until selection. LLVM prints the name as the opcode.
INTRINSICS = {"llvm.toy.out": 1, "llvm.toy.in": 2}

# The nodes that take a chain, of those that a pattern may name.
CHAINED = frozenset(
    {"load", "store", "callseq_start", "callseq_end", BRANCH_IF, CHECK_CALLEE, SEND, *INTRINSICS}
)
