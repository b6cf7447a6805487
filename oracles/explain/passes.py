"""Which of a target's hooks each of LLVM's machine passes calls."""

import re

# By a part of the name that a stack dump or the verifier gives the pass.
_HOOKS = {
    "Finalize ISel": "EmitInstrWithCustomInserter",
    "Control Flow Optimizer|Block Placement|Tail Duplication|Machine code sinking|Eliminate PHI": (
        "analyzeBranch, insertBranch, removeBranch or reverseBranchCondition"
    ),
    "Register Allocator|Virtual Register Rewriter": (
        "storeRegToStackSlot, loadRegFromStackSlot or getReservedRegs"
    ),
    "Prologue/Epilogue": (
        "emitPrologue, emitEpilogue, eliminateFrameIndex, eliminateCallFramePseudoInstr, or the "
        "spills of callee-saved registers"
    ),
    "Post-RA pseudo": "copyPhysReg or expandPostRAPseudo",
    "Two-Address": "commuteInstructionImpl or convertToThreeAddress",
    "Peephole Optimizations": "analyzeCompare, optimizeCompareInstr or foldImmediate",
    "Branch relaxation": "getInstSizeInBytes, isBranchOffsetInRange or insertIndirectBranch",
    "Assembly Printer": "emitInstruction, its lowering of each kind of operand, or printOperand",
}


def hooks_of(machine_pass: str) -> str:
    return next((hooks for name, hooks in _HOOKS.items() if re.search(name, machine_pass)), "")
