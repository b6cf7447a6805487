// Arithmetic, moves, memory and ports.

class Inst<dag outs, dag ins, string asm, list<dag> pattern = []> : Instruction {
  let Namespace = "Sprout";
  let OutOperandList = outs;
  let InOperandList = ins;
  let AsmString = asm;
  let Pattern = pattern;
  let Size = 8;
}

// Arithmetic.

multiclass ALU<string mnemonic, SDNode node> {
  def rr : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), mnemonic#" $d, $a, $b",
                [(set GPR:$d, (node GPR:$a, GPR:$b))]>;
  def ri : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$b), mnemonic#" $d, $a, $b",
                [(set GPR:$d, (node GPR:$a, imm:$b))]>;
}

// In the hardware, add and sub set the flags.
#ifdef BUG_ADD_NO_DEFS_FLAGS
let Defs = []<Register> in
#else
let Defs = [FLAGS] in
#endif
{
  defm ADD : ALU<"add", add>;
#ifdef BUG_SUB_ISCOMMUTABLE
  let isCommutable = 1 in
#endif
  defm SUB : ALU<"sub", sub>;
}
defm AND : ALU<"and", and>;
defm OR  : ALU<"or", or>;
defm XOR : ALU<"xor", xor>;
defm MUL : ALU<"mul", mul>;
defm SHL : ALU<"shl", shl>;
defm SRL : ALU<"srl", srl>;
defm SRA : ALU<"sra", sra>;

// A predicate plants this one, so that it needs no build of its own.
def NotAsNegate : Predicate<[{planted("not-as-negate")}]>;
let Predicates = [NotAsNegate], AddedComplexity = 1 in
def : Pat<(not GPR:$a), (MULri GPR:$a, -1)>;

// Moves and addresses.

def addr : ComplexPattern<i32, 2, "selectAddr", [frameindex]>;
def mem : Operand<i32> {
  let MIOperandInfo = (ops GPR, i32imm);
  let PrintMethod = "printMem";
}

let isReMaterializable = 1, isAsCheapAsAMove = 1 in
def MOVi : Inst<(outs GPR:$d), (ins i32imm:$a), "mov $d, $a", [(set GPR:$d, imm:$a)]>;

let hasSideEffects = 0 in {
  def MOV : Inst<(outs GPR:$d), (ins GPR:$a), "mov $d, $a">;
  def LEA : Inst<(outs GPR:$d), (ins mem:$a), "lea $d, $a">;
}

def : Pat<(SproutWrap tglobaladdr:$a), (MOVi tglobaladdr:$a)>;
def : Pat<(SproutWrap tconstpool:$a), (MOVi tconstpool:$a)>;

// Loads and stores.

def LW : Inst<(outs GPR:$d), (ins mem:$a), "lw $d, $a", [(set GPR:$d, (load addr:$a))]>;
def LB : Inst<(outs GPR:$d), (ins mem:$a), "lbu $d, $a", [(set GPR:$d, (zextloadi8 addr:$a))]>;
#ifndef BUG_NO_EXTLOAD_PATTERN
def : Pat<(i32 (extloadi8 addr:$a)), (LB addr:$a)>;
#endif

def SW : Inst<(outs), (ins GPR:$v, mem:$a), "sw $v, $a", [(store GPR:$v, addr:$a)]>;
def SB : Inst<(outs), (ins GPR:$v, mem:$a), "sb $v, $a", [(truncstorei8 GPR:$v, addr:$a)]>;

// SH is selected in C++, so TableGen cannot infer mayStore.
def SH : Inst<(outs), (ins GPR:$v, mem:$a), "sh $v, $a"> {
  let hasSideEffects = 0;
  let mayLoad = 0;
#ifdef BUG_SH_NO_MAYSTORE
  let mayStore = 0;
#else
  let mayStore = 1;
#endif
}

// Other effects. A plugin cannot add intrinsics, so the ports borrow XCore's.

def OUT   : Inst<(outs), (ins GPR:$p, GPR:$v), "out $p, $v", [(SproutOut GPR:$p, GPR:$v)]>;
def IN    : Inst<(outs GPR:$d), (ins GPR:$p), "in $d, $p",
                 [(set GPR:$d, (int_xcore_getps GPR:$p))]>;
def FENCE : Inst<(outs), (ins), "fence", [(atomic_fence timm, timm)]>;
def TRAP  : Inst<(outs), (ins), "trap", [(trap)]>;
