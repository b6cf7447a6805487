// Reserved and callee-saved registers, and frame indices.
#pragma once
#include "Sprout.h"

#define GET_REGINFO_MC_DESC
#define GET_REGINFO_TARGET_DESC
#include "SproutGenRegisterInfo.inc"

namespace llvm {

struct SproutRegisterInfo : SproutGenRegisterInfo {
  SproutRegisterInfo() : SproutGenRegisterInfo(Sprout::LR) {}

  const MCPhysReg *getCalleeSavedRegs(const MachineFunction *) const override {
    return planted("lr-not-saved") ? CSR_SaveList : CSR_LR_SaveList;
  }

  const uint32_t *getCallPreservedMask(const MachineFunction &, CallingConv::ID) const override {
    return CSR_RegMask;
  }

  BitVector getReservedRegs(const MachineFunction &) const override {
    BitVector Reserved(getNumRegs());
    if (!planted("sp-not-reserved"))
      Reserved.set(Sprout::SP);
    Reserved.set(Sprout::FP);
    return Reserved;
  }

  Register getFrameRegister(const MachineFunction &MF) const override {
    return getFrameLowering(MF)->hasFP(MF) ? Sprout::FP : Sprout::SP;
  }

  const TargetRegisterClass *getPointerRegClass(unsigned) const override {
    return &Sprout::GPRRegClass;
  }

  bool eliminateFrameIndex(InsertPoint MI, int, unsigned OpNo, RegScavenger *) const override {
    MachineFunction &MF = *MI->getMF();
    const MachineFrameInfo &MFI = MF.getFrameInfo();
    MachineOperand &Base = MI->getOperand(OpNo), &Offset = MI->getOperand(OpNo + 1);
    int FI = Base.getIndex();
    // Registers are saved before the frame pointer is set.
    bool IsSave =
        any_of(MFI.getCalleeSavedInfo(), [&](auto &CSI) { return CSI.getFrameIdx() == FI; });
    if (planted("frame-index-drops-offset"))
      Offset.setImm(0);
    Offset.setImm(Offset.getImm() + MFI.getObjectOffset(FI) + MFI.getStackSize());
    Base.ChangeToRegister(IsSave ? Register(Sprout::SP) : getFrameRegister(MF), false);
    return false;
  }
};

} // namespace llvm
