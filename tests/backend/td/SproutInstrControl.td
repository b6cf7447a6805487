// Compares, branches, calls and returns.

def target : Operand<OtherVT>;

#ifndef BUG_CMP_NO_DEFS_FLAGS
let Defs = [FLAGS] in
#endif
def CMP : Inst<(outs), (ins GPR:$a, GPR:$b), "cmp $a, $b", [(SproutCmp GPR:$a, GPR:$b)]>;

let Uses = [FLAGS] in
def SEL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b, i32imm:$c), "sel.$c $d, $a, $b",
               [(set GPR:$d, (SproutSel GPR:$a, GPR:$b, timm:$c))]>;

let Uses = [FLAGS], isBranch = 1, isTerminator = 1 in
def BCC : Inst<(outs), (ins target:$t, i32imm:$c), "b.$c $t", [(SproutBrcc bb:$t, timm:$c)]>;

def JMP : Inst<(outs), (ins target:$t), "jmp $t", [(br bb:$t)]> {
#ifdef BUG_JMP_ISRETURN
  let isReturn = 1;
#else
#ifndef BUG_JMP_NO_ISBRANCH
  let isBranch = 1;
#endif
#endif
#ifndef BUG_JMP_NO_ISBARRIER
  let isBarrier = 1;
#endif
#ifndef BUG_JMP_NO_ISTERMINATOR
  let isTerminator = 1;
#endif
}

let isReturn = 1, isTerminator = 1, isBarrier = 1 in
def RET : Inst<(outs), (ins), "ret", [(SproutRet)]>;

#ifdef BUG_CALL_ISTERMINATOR
let isTerminator = 1 in
#endif
let isCall = 1, Defs = [LR], Uses = [SP] in {
  def CALL   : Inst<(outs), (ins i32imm:$f), "call $f", [(SproutCall tglobaladdr:$f)]>;
  def CALLR  : Inst<(outs), (ins GPR:$f), "callr $f", [(SproutCall GPR:$f)]>;
  def CALLBB : Inst<(outs), (ins GPR:$f, target:$t), "callr $f, $t",
                    [(SproutCallBB GPR:$f, bb:$t)]>;
}
#ifndef BUG_NO_EXTERNALSYM_PATTERN
def : Pat<(SproutCall texternalsym:$f), (CALL texternalsym:$f)>;
#endif

#ifdef BUG_ADJ_NO_DEFS_SP
let Defs = []<Register> in
#else
let Defs = [SP], Uses = [SP] in
#endif
{
  def ADJCALLSTACKDOWN : Inst<(outs), (ins i32imm:$a, i32imm:$b), "# down",
                              [(callseq_start timm:$a, timm:$b)]>;
  def ADJCALLSTACKUP   : Inst<(outs), (ins i32imm:$a, i32imm:$b), "# up",
                              [(callseq_end timm:$a, timm:$b)]>;
}
