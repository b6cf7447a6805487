"""crash, verifier and hang: what they read, what they call one bug, and what they advise."""

import pytest

from dagfuzz.formats.diagnostics import declines, read_diagnostics
from dagfuzz.formats.diagnostics.known_errors import known_errors
from dagfuzz.formats.paste import Paste
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.analysis.keys import opcode_family


def violations(log):
    trace = Trace("f", diagnostics=read_diagnostics(log))
    return check_trace(trace, ["crash", "verifier", "hang"]).violations


def key(log):
    (violation,) = violations(log)
    return violation.oracle, violation.rule, violation.key


def assertion(condition, function="void llvm::A::run(int)", place="/src/lib/A.cpp:12"):
    return f"llc: {place}: {function}: Assertion `{condition}' failed.\n"


def bad_code(rule, instruction, after="Instruction Selection"):
    return (
        f"# After {after}\n*** Bad machine code: {rule} ***\n- function:    f\n"
        f"- basic block: %bb.0 entry (0x5581)\n- instruction: {instruction}\n"
        "LLVM ERROR: Found 1 machine code errors.\n"
    )


def segfault(*functions, address="0x00007f12"):
    frames = ["llvm::sys::PrintStackTrace(llvm::raw_ostream&, int)", *functions]
    lines = (f"#{number} {address} {frame}" for number, frame in enumerate(frames))
    return "Stack dump:\n0.\tProgram arguments: llc\n" + "\n".join(lines) + "\n"


def broken_ir(complaint, instruction):
    ending = "in function f\nLLVM ERROR: Broken function found, compilation aborted!\n"
    return f"{complaint}\n  {instruction}\n{ending}"


UNDEFINED = "Using an undefined physical register"
NO_RULE = "LLVM ERROR: Do not know how to split the result of this operator!\n"
CAST = 'isa<To>(Val) && "cast<Ty>() argument of incompatible type!"'


def bad_cast(to):
    function = f"decltype(auto) llvm::cast(From*) [with To = llvm::{to}; From = llvm::SDNode]"
    return assertion(CAST, function, "/src/Casting.h:578")


ONE_BUG = {
    "another build": (assertion("N"), assertion("N", place="C:\\llvm\\A.cpp:977")),
    "another C library": (
        assertion('N && "No start"'),
        'Assertion failed: (N && "No start"), function run, file /x/A.cpp, line 9.\n',
    ),
    "unreachable": (
        "Bad operand\nUNREACHABLE executed at /a/Toy.cpp:10!\n",
        "Bad operand\nUNREACHABLE executed at /home/b/llvm/Toy.cpp:31!\n",
    ),
    "registers": (
        "LLVM ERROR: Error while trying to spill X8 from class GPR64\n",
        "LLVM ERROR: Error while trying to spill X17 from class GPR32\n",
    ),
    "types": (
        "LLVM ERROR: Cannot select: t5: v4i32 = ctpop t2\n",
        "LLVM ERROR: Cannot select: 0x55aa: i64 = ctpop 0x55bb\n",
    ),
    "overloads": (
        "LLVM ERROR: Cannot select: intrinsic %llvm.toy.out.i16\n",
        "LLVM ERROR: Cannot select: intrinsic %llvm.toy.out.v2i64\n",
    ),
    "widths and addressing modes": (
        bad_code(UNDEFINED, "%3:gr32 = ADC32rr %1:gr32, %2:gr32, implicit $eflags"),
        bad_code(UNDEFINED, "%9:gr64 = ADC64ri32 %7:gr64, 5, implicit $eflags"),
    ),
    "addresses": (segfault("llvm::A::run()"), segfault("llvm::A::run()", address="0x000055aa")),
    "where the stack ran out": (
        segfault(*["llvm::a()", "llvm::b()"] * 20),
        segfault("llvm::c()", *["llvm::b()", "llvm::a()"] * 20),
    ),
    "broken IR": (
        broken_ir("Invalid bitcast", "%6 = bitcast <1 x i64> %a to i8"),
        broken_ir("Invalid bitcast", "%x = bitcast i32 %b to i16"),
    ),
}

TWO_BUGS = {
    "conditions": (assertion("N"), assertion("Best")),
    "functions": (assertion("N"), assertion("N", "void llvm::A::walk(int)")),
    "casts": (bad_cast("LoadSDNode"), bad_cast("ConstantSDNode")),
    "opcodes": (
        "LLVM ERROR: Cannot select: t5: i32 = ctpop t2\n",
        "LLVM ERROR: Cannot select: t5: i32 = bswap t2\n",
    ),
    "nodes given up on": (
        f"SplitVectorResult #0: t7: v8i32 = abs t2\n\n{NO_RULE}",
        f"SplitVectorResult #0: t7: v8i32 = freeze t2\n\n{NO_RULE}",
    ),
    "instructions": (bad_code(UNDEFINED, "JCC_1 %bb.1, 4"), bad_code(UNDEFINED, "RET 0, $eax")),
    "passes": (bad_code(UNDEFINED, "RET 0"), bad_code(UNDEFINED, "RET 0", "Machine LICM")),
    "frames": (segfault("llvm::A::run()"), segfault("llvm::B::run()")),
    "broken IR": (broken_ir("Invalid bitcast", "%a = b"), broken_ir("Bad PHI", "%a = b")),
}


@pytest.mark.parametrize("pair", ONE_BUG.values(), ids=ONE_BUG)
def test_one_bug_has_one_key(pair):
    assert key(pair[0]) == key(pair[1])


@pytest.mark.parametrize("pair", TWO_BUGS.values(), ids=TWO_BUGS)
def test_two_bugs_have_two_keys(pair):
    assert key(pair[0]) != key(pair[1])


@pytest.mark.parametrize(
    "log",
    [
        "error: <unknown>:0:0: in function f i32 (i32, ...): variadic functions are not supported",
        "error: inline assembly requires more registers than available",
        "LLVM ERROR: Unsupported calling convention",
        "LLVM ERROR: unimplemented opcode: 24",
        "LLVM ERROR: failed to perform tail call elimination on a call site marked musttail",
        "LLVM ERROR: SSE register return with SSE disabled",
        "Dynamic alloca is not implemented\nUNREACHABLE executed at /a/Toy.cpp:10!",
        assertion('CC == CallingConv::C && "Unknown calling convention!"'),
    ],
)
def test_a_missing_feature_is_declined(log):
    assert declines(read_diagnostics(log)[0])


@pytest.mark.parametrize(
    "log",
    [
        "LLVM ERROR: Can't handle live physical register dependency!",
        "LLVM ERROR: Cannot select: t1: i32 = ToyISD::UNSUPPORTED t0",
        "error: <unknown>:0:0: ran out of registers during register allocation in function 'f'",
        "<unknown>:0: error: Undefined temporary symbol .LBB0_2",
        "Unsupported operand kind\nUNREACHABLE executed at /a/Toy.cpp:10!",
        NO_RULE,
        assertion('Best && "requires a start"'),
        bad_code("Unsupported register class", "RET 0"),
    ],
)
def test_a_bug_is_not_declined(log):
    assert not declines(read_diagnostics(log)[0])
    assert violations(log)


def test_an_opcode_keeps_its_name_in_a_key():
    opcodes = ["CopyToReg", "TokenFactor", "MOV32mr", "t2LDRi12", "ADDXri", "FADD_S"]
    families = ["CopyToReg", "TokenFactor", "MOV", "t2LDR", "ADD", "FADD"]
    assert list(map(opcode_family, opcodes)) == families


def test_an_orderly_error_is_no_crash():
    assert not violations("error: <unknown>:0:0: in function f void (): no varargs")


def test_the_signal_that_ends_an_assertion_is_no_second_crash():
    (violation,) = violations(assertion("N") + segfault("llvm::A::run()"))
    assert violation.rule == "assertion"


def test_errors_that_follow_from_a_nested_frame_are_one_violation():
    log = bad_code("FrameSetup is after another FrameSetup", "ADJCALLSTACKDOWN 0, 0")
    log += bad_code("FrameDestroy is not after a FrameSetup", "ADJCALLSTACKUP 0, 0")
    assert len(violations(log)) == 1


def test_names_that_the_user_chose_are_no_diagnostics():
    name = "LLVM ERROR: Segmentation fault"
    log = f"=== {name}\nInitial selection DAG: %bb.0 '{name}:entry'\n"
    log += (
        f"  t3: ch,glue = inlineasm t0, TargetExternalSymbol:i64'nop\n{name}\n', MDNode:ch<null>\n"
    )
    assert read_diagnostics(log) == []


def test_the_name_of_a_routine_is_not_the_start_of_an_asm_that_hides_an_error():
    log = (
        "  t3: ch,glue = CALL t0, TargetExternalSymbol:i16'__getf2' [ID=-3], Register:i16 $r0\n"
        "error: <unknown>:0:0: ran out of registers during register allocation in function 'f'\n"
    )
    assert [said.kind for said in read_diagnostics(log)] == ["fatal"]


def test_a_hang_is_a_violation_and_an_unwatched_trace_is_not_checked():
    hung = Trace(diagnostics=[Diagnostic("hang", "it did not finish in 5 s")], observed=True)
    assert [violation.oracle for violation in check_trace(hung).violations] == ["hang"]
    assert {"crash", "verifier", "hang", "selected"} <= check_trace(Trace()).skipped.keys()


@pytest.mark.parametrize(
    ("message", "cause", "fix"),
    [
        ("Must find call sequence start", "BasicBlock operand", "add the block after selection"),
        (
            "Trying to add an operand to a machine instr that is already done",
            "after selection",
            "second instruction",
        ),
        ("Update with wrong number of operands", "with a chain", "CopyFromReg"),
        ("Wrong topological sorting", "two users", "fresh glue"),
        ("Using an undefined physical register", "isReturn", "isBranch"),
        ("FrameSetup is after another FrameSetup", "byval", "before the outer"),
        ("Non-terminator instruction after the first terminator", "branch", "pseudo"),
        ("Scheduling failed", "TokenFactor", "glue"),
    ],
)
@pytest.mark.parametrize("form", [assertion('X && "{}!"'), 'My back end dies with "{}". Why?'])
def test_a_message_alone_gets_its_cause_and_fix(form, message, cause, fix):
    (trace,) = Paste(form.format(message).splitlines())
    (violation,) = check_trace(trace).violations
    # The message has other causes too, so the remedy goes with the one that it is for.
    assert [each for each in violation.likely if cause in each and fix in each]
    assert not violation.fix
    assert "\n" in violation.message  # what would tell the causes apart


def test_no_known_error_hides_a_later_one():
    phrases = [(phrase, error) for error in known_errors() for phrase in error.phrases]
    assert all(a is b or short not in long for short, a in phrases for long, b in phrases)


def test_a_hang_is_named_by_its_phase_wherever_the_clock_stopped_it():
    def key(*inner):
        frames = [*inner, "SelectionDAGISel::CodeGenAndEmitDAG", "FPPassManager::runOnFunction"]
        text = "".join(f" #{n} 0x{n:016x} llvm::{name}()\n" for n, name in enumerate(frames))
        hung = Trace(diagnostics=[Diagnostic("hang", "too slow", text)])
        return check_trace(hung).violations[0].key

    combining = key("SelectionDAG::Combine")
    assert key("DAGCombiner::visit", "SelectionDAG::Combine") == combining
    assert key("SelectionDAG::Legalize") != combining
