// Sprout, a young 32-bit target. Each BUG_ macro in these files plants one mistake.
include "llvm/Target/Target.td"

include "SproutRegisterInfo.td"
include "SproutNodes.td"
include "SproutInstrInfo.td"
include "SproutInstrControl.td"

defm : RemapAllTargetPseudoPointerOperands<GPR>;
def : ProcessorModel<"generic", NoSchedModel, []>;

def SproutInstrInfo : InstrInfo;
def Sprout : Target { let InstructionSet = SproutInstrInfo; }
