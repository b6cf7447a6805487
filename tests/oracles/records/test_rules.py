"""Each rule, on Sprout with one mistake. A mistake gets its own findings, and no others."""

import pytest
from sprout import TD_MISTAKES
from tablegen import line_at

from dagfuzz.oracles.records import RULES, lint

# The rule, the records, and words of the fix.
PLANTED = {
    "BUG_ADJ_NO_DEFS_SP": ("call-frame-registers", "ADJCALLSTACKDOWN ADJCALLSTACKUP", "Add SP to"),
    "BUG_BRCC_NO_INGLUE": ("compare-glue", "SproutBrcc", "Add SDNPInGlue"),
    "BUG_CALL_NO_CHAIN": ("node-chain", "SproutCall", "Add SDNPHasChain"),
    "BUG_CALL_NO_INGLUE": ("node-in-glue", "SproutCall", "Add SDNPOptInGlue"),
    "BUG_CALL_NO_OUTGLUE": ("node-out-glue", "SproutCall", "Add SDNPOutGlue"),
    "BUG_CMP_NO_DEFS_FLAGS": ("flags-defined", "CMP", "Add FLAGS to the Defs"),
    "BUG_JMP_ISRETURN": ("jump-flags", "JMP", "Remove isReturn"),
    "BUG_JMP_NO_ISBARRIER": ("jump-flags", "JMP", "isBarrier = 1"),
    "BUG_JMP_NO_ISBRANCH": ("jump-flags", "JMP", "isBranch = 1"),
    "BUG_JMP_NO_ISTERMINATOR": ("jump-flags", "JMP", "isTerminator = 1"),
    "BUG_NO_EXTLOAD_PATTERN": ("missing-load-or-store", "extloadi8", "selects LB"),
    "BUG_OUT_NO_CHAIN": ("node-chain", "SproutOut", "Add SDNPHasChain"),
    "BUG_OUT_NO_SIDEEFFECT": ("dead-instruction", "SproutOut", "Add SDNPSideEffect"),
    "BUG_SH_NO_MAYSTORE": ("memory-flags", "SH", "mayStore = 1"),
}

RET = "SDTNone,\n                       [SDNPHasChain, SDNPOptInGlue, SDNPVariadic]"
RET_FLAGS = "isReturn = 1, isTerminator = 1, isBarrier = 1"
BCC_FLAGS = "Uses = [FLAGS], isBranch = 1, isTerminator = 1"
CALLS = "CALL CALLR CALLBB"
FRAMES = "ADJCALLSTACKDOWN ADJCALLSTACKUP"
SEQUENCE_END = "[SDNPHasChain, SDNPOptInGlue, SDNPOutGlue]"
PORT = 'def Port : SDNode<"SproutISD::PORT", SDTIntUnaryOp, [%s]>;\n'
PORT += 'def PORT : Inst<(outs GPR:$d), (ins GPR:$p), "", [(set GPR:$d, (%s GPR:$p))]>;'
BYTE_PORT = (
    "def port8 : PatFrag<(ops node:$p), (Port node:$p)> { let IsLoad = 1; let MemoryVT = i8; }\n"
)
POKE = "def int_poke : Intrinsic<[], [llvm_i32_ty], [%s]>;\n"
POKE += 'def POKE : Inst<(outs), (ins i32imm:$p), "", [(int_poke %s:$p)]>;'

# The text to replace (or None, to add), its replacement, the rule, the records, words of the fix.
EDITS = [
    (RET, "SDTNone, [SDNPOptInGlue, SDNPVariadic]", "node-chain", "SproutRet", "SDNPHasChain"),
    (RET, "SDTNone, [SDNPHasChain, SDNPVariadic]", "node-in-glue", "SproutRet", "SDNPOptInGlue"),
    (RET, "SDTNone, [SDNPHasChain, SDNPOptInGlue]", "node-variadic", "SproutRet", "SDNPVariadic"),
    ("  SDNPVariadic\n", "", "node-variadic", "SproutCall", "SDNPVariadic"),
    ("  SDNPHasChain\n", "", "node-chain", "SproutBrcc", "SDNPHasChain"),
    ("[SDNPHasChain, SDNPOutGlue]", "[SDNPOutGlue]", "node-chain", "callseq_start", "SDNPHasChain"),
    (SEQUENCE_END, "[SDNPHasChain, SDNPOutGlue]", "node-in-glue", "callseq_end", "SDNPOptInGlue"),
    (SEQUENCE_END, "[SDNPHasChain, SDNPOptInGlue]", "node-out-glue", "callseq_end", "SDNPOutGlue"),
    ("SDTTwoWords, [SDNPOutGlue]", "SDTTwoWords", "node-result", "SproutCmp", "SDNPOutGlue"),
    ("SDTSelectOn, [SDNPInGlue]", "SDTSelectOn", "compare-glue", "SproutSel", "SDNPInGlue"),
    (None, PORT % ("SDNPMayLoad", "Port"), "node-chain", "Port", "SDNPHasChain"),
    (None, PORT % ("SDNPHasChain", "Port"), "unmarked-effect", "Port", "SDNPSideEffect"),
    (None, PORT % ("SDNPHasChain, SDNPMemOperand", "Port"), "node-memory", "Port", "SDNPMayLoad"),
    (RET_FLAGS, "isTerminator = 1, isBarrier = 1", "return-flags", "RET", "isReturn = 1"),
    (RET_FLAGS, "isReturn = 1, isBarrier = 1", "return-flags", "RET", "isTerminator = 1"),
    (RET_FLAGS, "isReturn = 1, isTerminator = 1", "return-flags", "RET", "isBarrier = 1"),
    (BCC_FLAGS, f"{BCC_FLAGS}, isBarrier = 1", "branch-flags", "BCC", "Remove isBarrier"),
    (BCC_FLAGS, "Uses = [FLAGS], isBranch = 1", "branch-flags", "BCC", "isTerminator = 1"),
    (BCC_FLAGS, "Uses = [FLAGS], isTerminator = 1", "branch-flags", "BCC", "isBranch = 1"),
    (BCC_FLAGS, "isBranch = 1, isTerminator = 1", "flags-used", "BCC", "Add FLAGS to the Uses"),
    ("let Uses = [FLAGS] in\n", "", "flags-used", "SEL", "Add FLAGS to the Uses"),
    ("isCall = 1, ", "", "call-flags", "CALL CALLR", "isCall = 1"),
    ("isCall = 1,", "isCall = 1, isBarrier = 1,", "call-flags", CALLS, "Remove isBarrier"),
    ("Defs = [LR], ", "", "link-register", CALLS, "Add LR to the Defs"),
    ("(add CSR, LR)", "(add CSR)", "link-register", "LR", "CalleeSavedRegs"),
    ("Defs = [SP], Uses = [SP]", "Defs = [SP]", "call-frame-registers", FRAMES, "Add SP"),
    ("Defs = [SP], Uses = [SP]", "hasSideEffects = 1", "call-frame-registers", FRAMES, "Add SP"),
    (
        'i32imm:$a, i32imm:$b), "# down",\n' + " " * 30 + "[(callseq_start timm:$a, timm:$b)]",
        'i32imm:$a), "", [(callseq_start timm:$a, timm)]',
        "call-frame-operands",
        "ADJCALLSTACKDOWN",
        "two i32",
    ),
    ("def SW :", "let isTerminator = 1 in def SW :", "stray-flags", "SW", "Remove isTerminator"),
    ("defm SHL", "let isCommutable = 1 in defm SHL", "commutable", "SHLrr", "Remove isCommutable"),
    ("def CMP :", "let isCommutable = 1 in def CMP :", "commutable", "CMP", "Remove isCommutable"),
    ("callseq_end timm:$a", "callseq_end imm:$a", "matches-nothing", "ADJCALLSTACKUP", "timm"),
    ('"mov $d, $a">', '"", [(set GPR:$d, GPR:$a)]>', "matches-anything", "MOV", "copyPhysReg"),
    (", [(br bb:$t)]", "", "missing-operation", "ISD::BR", "(br bb:$dest)"),
    (", [(set GPR:$d, imm:$a)]", "", "missing-operation", "ISD::Constant", "imm:$value"),
    ('defm AND : ALU<"and", and>;', "", "missing-operation", "ISD::AND", "Add a pattern"),
    (", [(SproutRet)]", "", "missing-call-or-return", "SproutRet", "a pattern"),
    (", [(truncstorei8 GPR:$v, addr:$a)]", "", "missing-load-or-store", "truncstorei8", "store"),
    (
        "def : Pat<(SproutCall texternalsym:$f), (CALL texternalsym:$f)>;",
        "",
        "missing-callee",
        "(SproutCall·texternalsym)",
        "(CALL texternalsym:$f)",
    ),
    (
        None,
        "def : Pat<(i32 (sextloadi8 addr:$a)), (LB addr:$a)>;",
        "two-meanings",
        "Pat<(i32·(sextloadi8·addr:$a))>",
        "sextloadi8",
    ),
    (
        None,
        "def : Pat<(truncstorei16 GPR:$v, addr:$a), (SB GPR:$v, addr:$a)>;",
        "two-meanings",
        "Pat<(truncstorei16·GPR:$v,·addr:$a)>",
        "truncstorei16",
    ),
    (None, 'defm SUBX : ALU<"subx", sub>;', "shadowed", "SUBrr", "SUBXrr"),
    (
        None,
        'def any : ComplexPattern<i32, 2, "any">; def : Pat<(i32 any:$a), (LEA any:$a)>;',
        "matches-nothing",
        "Pat<(i32·any:$a)>",
        "[frameindex]",
    ),
    (None, POKE % ("IntrNoMem", "imm"), "intrinsic-effect", "int_poke", "IntrHasSideEffects"),
    (None, POKE % ("ImmArg<ArgIndex<0>>", "imm"), "matches-nothing", "POKE", "timm"),
    (
        None,
        "let isBranch = 1, isTerminator = 1, isBarrier = 1 in "
        'def JR : Inst<(outs), (ins GPR:$a), "", [(brind GPR:$a)]>;',
        "jump-flags",
        "JR",
        "isIndirectBranch = 1",
    ),
    (
        None,
        'let isReturn = 1 in def IRET : Inst<(outs), (ins), "", [(debugtrap)]>;',
        "terminator-flags",
        "IRET",
        "isTerminator = 1",
    ),
    (
        None,
        'def CARRY : SproutReg<"c">; let Uses = [CARRY], isBranch = 1, isTerminator = 1 in '
        'def BC : Inst<(outs), (ins target:$t), "", [(SproutBrcc bb:$t, 9)]>;',
        "flags-written",
        "CARRY",
        "Defs",
    ),
]

RIGHT = [
    'def Own : RegisterOperand<GPR> { string Type = "a field of its own"; }',
    PORT % ("SDNPHasChain, SDNPSideEffect", "Port"),
    POKE % ("ImmArg<ArgIndex<0>>", "timm"),
    'let isCommutable = 1 in defm MULH : ALU<"mulh", mulhs>;',
    'defm NONE : ALU<"none", rotl>; def : Pat<(null_frag GPR:$a), (RET)>;',
    'let isBranch = 1 in def BSHORT : Inst<(outs), (ins target:$t), "only for the assembler">;',
    "def : Pat<(i32 (sextloadi8 addr:$a)), (SRAri (SHLri (LB addr:$a), 24), 24)>;",
]


def assert_finds(findings, rule, records, fix):
    names = sorted(name.replace("·", " ") for name in records.split())
    assert sorted((f.rule, f.record) for f in findings) == [(rule, name) for name in names]
    for finding in findings:
        assert fix in finding.fix
        assert "def" in line_at(finding.location)


def test_the_clean_target_has_no_findings(sources):
    assert lint(sources.records()) == []


@pytest.mark.parametrize("mistake", PLANTED)
def test_a_planted_mistake_is_found(sources, mistake):
    assert_finds(lint(sources.records(mistake)), *PLANTED[mistake])


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: f"{edit[2]}-{edit[3].split()[0][:20]}")
def test_an_edit_is_found(sources, edit):
    old, new, *expected = edit
    sources.replace(old, new) if old else sources.add(new)
    assert_finds(lint(sources.records()), *expected)


@pytest.mark.parametrize("text", RIGHT, ids=range(len(RIGHT)))
def test_what_is_right_is_left_alone(sources, text):
    sources.add(text)
    assert lint(sources.records()) == []


def test_a_node_that_is_matched_by_its_type_in_memory_needs_an_mmo(sources):
    node, instruction = (PORT % ("SDNPHasChain, SDNPMayLoad", "port8")).split("\n")
    sources.add(f"{node}\n{BYTE_PORT}{instruction}")
    assert_finds(lint(sources.records()), "node-memory", "Port", "SDNPMemOperand")


def test_a_call_and_a_return_are_known_under_other_names(sources):
    sources.replace('ISD::CALL"', 'ISD::JUMP_AND_LINK"')
    sources.replace('ISD::RET"', 'ISD::LEAVE"')
    assert [f.rule for f in lint(sources.records("BUG_CALL_NO_CHAIN"))] == ["node-chain"]
    sources.replace("isCall = 1, ", "")
    sources.replace(RET_FLAGS, "isTerminator = 1, isBarrier = 1")
    assert [f.record for f in lint(sources.records())] == ["RET", "CALL", "CALLR"]


def test_a_finding_names_the_defm_and_says_when_it_is_only_likely(sources):
    sources.replace("defm SHL", "let isCommutable = 1 in defm SHL")
    jump, shift = sorted(lint(sources.records("BUG_JMP_ISRETURN")), key=lambda f: f.record)
    assert "defm SHL" in line_at(shift.location)
    assert "def rr" in line_at(shift.location.multiclass)
    assert str(shift.location.multiclass) in shift.fix
    assert shift.message.startswith("Likely: SHLrr")
    assert "def JMP" in line_at(jump.location)
    assert jump.message.startswith("JMP")


def test_every_rule_and_mistake_is_tested():
    assert {edit[2] for edit in EDITS} | {rule for rule, _, _ in PLANTED.values()} == set(RULES)
    # Only the hardware knows that add sets the flags.
    assert set(TD_MISTAKES) - set(PLANTED) == {"BUG_ADD_NO_DEFS_FLAGS"}
