"""Short spellings of the nodes that the tests of the effect oracles are made of."""

from traces import trace_of

from dagfuzz.formats.ir_effects import attach_sources
from dagfuzz.oracles import check_trace

EFFECT_ORACLES = ("effect-kept", "effect-order", "memory-order")
POINTERS = """
    t90: i32,ch = CopyFromReg [ORD=1] t0, Register:i32 %0
    t91: i32,ch = CopyFromReg [ORD=1] t0, Register:i32 %1
    t92: i32 = add [ORD=1] t90, Constant:i32<4>
"""
P, Q, P4 = "t90", "t91", "t92"


def _operand(kind, tag, bits, word):
    words = kind.split()
    before, after = [w for w in words if w in ("volatile", "invariant")], words[-1:]
    after = [] if after == before[-1:] else after
    way = "from" if word == "load" else "into"
    return f"({' '.join([*before, word, *after])} (s{bits}) {way} %ir.{tag})"


def load(name, order, chain, tag, address=P, kind="", bits=32, opcode="load"):
    memory = _operand(kind, tag, bits, "load")
    return f"{name}: i32,ch = {opcode}<{memory}> [ORD={order}] {chain}, {address}, undef:i32"


def store(name, order, chain, tag, address=P, kind="", bits=32, value="Constant:i32<7>"):
    memory = _operand(kind, tag, bits, "store")
    return f"{name}: ch = store<{memory}> [ORD={order}] {chain}, {value}, {address}, undef:i32"


def call(name, order, chain, callee="TargetGlobalAddress:i32<ptr @g> 0"):
    return f"{name}: ch = MyISD::CALL [ORD={order}] {chain}, {callee}, RegisterMask:Untyped"


def fence(name, order, chain):
    return f"{name}: ch = AtomicFence [ORD={order}] {chain}, TargetConstant:i32<7>"


def join(name, *chains):
    return f"{name}: ch = TokenFactor {', '.join(chains)}"


def ret(*operands):
    return f"t99: ch = MyISD::RET [ORD=99] {', '.join(operands)}"


def text(nodes):
    return POINTERS + "\n".join(nodes)


def changed(before, after=None, stage="Optimized lowered", ir=None, **rest):
    """The trace of a block that one stage rewrote."""
    stages = {} if after is None else {stage: text(after)}
    trace = trace_of(text(before), selected=stages.pop("Selected", None), stages=stages, **rest)
    attach_sources([trace], ir or "")
    return trace


def compiled(ir, machine):
    """The trace of a compiler that prints no DAG."""
    trace = trace_of(machine=machine)
    attach_sources([trace], ir)
    return trace


def verdict_of(trace):
    verdict = check_trace(trace, EFFECT_ORACLES)
    assert verdict.ran == list(EFFECT_ORACLES)
    return verdict


def is_clean(trace):
    """No violation, and nothing passed over."""
    verdict = verdict_of(trace)
    assert (verdict.violations, verdict.untracked) == ([], [])
    return verdict.tracked > 0
