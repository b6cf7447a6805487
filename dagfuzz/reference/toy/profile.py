"""What the generator may give the reference target."""

from dagfuzz.model.profile import Intrinsic, Profile, Unsupported
from dagfuzz.model.types import I8, I16, I32, VOID

PROFILE = Profile(
    name="reference",
    triple="reference",
    pointer_bits=32,
    types=(I32, I8, I16),
    vector_bits=(),
    max_arguments=8,
    features=(
        "arithmetic",
        "division",
        "compare",
        "cast",
        "memory",
        "volatile",
        "update",
        "address",
        "stack",
        "branch",
        "loop",
        "call",
        "indirect-call",
        "byval",
        "target-intrinsic",
    ),
    unsupported=(Unsupported("The toy lays out no structures", ("byval-structure",)),),
    intrinsics=(
        Intrinsic("llvm.toy.out", VOID, (I32,)),
        Intrinsic("llvm.toy.in", I32),
        Intrinsic("llvm.toy.send", VOID, (I32, I32)),
        Intrinsic("llvm.toy.count", VOID, (I32,)),
        Intrinsic("llvm.bswap.i32", I32, (I32,), memory="none"),
    ),
)
