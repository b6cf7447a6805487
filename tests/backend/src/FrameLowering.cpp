// The stack frame. There is a frame pointer only where an alloca has a variable size.
#include "Sprout.h"

using namespace llvm;

static void emitAdd(MachineBasicBlock &MBB, InsertPoint At, Register To, Register From,
                    int64_t Amount) {
  const TargetInstrInfo *TII = MBB.getParent()->getSubtarget().getInstrInfo();
  BuildMI(MBB, At, DebugLoc(), TII->get(Sprout::LEA), To).addReg(From).addImm(Amount);
}

bool SproutFrameLowering::hasFPImpl(const MachineFunction &MF) const {
  return MF.getFrameInfo().hasVarSizedObjects();
}

void SproutFrameLowering::emitPrologue(MachineFunction &MF, MachineBasicBlock &MBB) const {
  const MachineFrameInfo &MFI = MF.getFrameInfo();
  InsertPoint At = MBB.begin();
  if (int64_t Size = MFI.getStackSize())
    emitAdd(MBB, At, Sprout::SP, Sprout::SP, -Size);
  if (hasFP(MF))
    emitAdd(MBB, std::next(At, MFI.getCalleeSavedInfo().size()), Sprout::FP, Sprout::SP, 0);
}

void SproutFrameLowering::emitEpilogue(MachineFunction &MF, MachineBasicBlock &MBB) const {
  const MachineFrameInfo &MFI = MF.getFrameInfo();
  InsertPoint At = MBB.getFirstTerminator();
  if (hasFP(MF))
    emitAdd(MBB, std::prev(At, MFI.getCalleeSavedInfo().size()), Sprout::SP, Sprout::FP, 0);
  if (int64_t Size = MFI.getStackSize())
    emitAdd(MBB, At, Sprout::SP, Sprout::SP, Size);
}

void SproutFrameLowering::determineCalleeSaves(MachineFunction &MF, BitVector &Saved,
                                               RegScavenger *RS) const {
  TargetFrameLowering::determineCalleeSaves(MF, Saved, RS);
  if (hasFP(MF))
    Saved.set(Sprout::FP);
}

InsertPoint SproutFrameLowering::eliminateCallFramePseudoInstr(MachineFunction &MF,
                                                               MachineBasicBlock &MBB,
                                                               InsertPoint MI) const {
  if (int64_t Size = hasReservedCallFrame(MF) ? 0 : MI->getOperand(0).getImm()) {
    bool Opens = MI->getOpcode() == Sprout::ADJCALLSTACKDOWN;
    emitAdd(MBB, MI, Sprout::SP, Sprout::SP, Opens ? -Size : Size);
  }
  return MBB.erase(MI);
}
