// R0 to R3 pass arguments and results. R8 to R11 and FP survive a call.

class SproutReg<string name> : Register<name> { let Namespace = "Sprout"; }

foreach i = 0-11 in
  def R#i : SproutReg<"r"#i>;
def FP    : SproutReg<"fp">;
def SP    : SproutReg<"sp">;
def LR    : SproutReg<"lr">;
def FLAGS : SproutReg<"flags">;

def GPR : RegisterClass<"Sprout", [i32], 32,
                        (add (sequence "R%u", 0, 11), LR, FP, SP)>;
def CCR : RegisterClass<"Sprout", [i32], 32, (add FLAGS)> {
  let CopyCost = -1;
  let isAllocatable = 0;
}

def CSR    : CalleeSavedRegs<(add R8, R9, R10, R11, FP)>;
def CSR_LR : CalleeSavedRegs<(add CSR, LR)>;
