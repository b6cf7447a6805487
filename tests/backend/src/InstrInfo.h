// Copies, spills and branch analysis.
#pragma once
#include "RegisterInfo.h"

#define GET_INSTRINFO_MC_DESC
#define GET_INSTRINFO_CTOR_DTOR
#include "SproutGenInstrInfo.inc"

namespace llvm {

struct SproutInstrInfo : SproutGenInstrInfo {
  SproutRegisterInfo RI;

  SproutInstrInfo(const TargetSubtargetInfo &STI)
      : SproutGenInstrInfo(STI, RI, Sprout::ADJCALLSTACKDOWN, Sprout::ADJCALLSTACKUP) {}

  void copyPhysReg(MachineBasicBlock &MBB, InsertPoint At, const DebugLoc &DL, Register To,
                   Register From, bool Kill, bool, bool) const override {
    if (planted("copy-reversed"))
      std::swap(To, From);
    BuildMI(MBB, At, DL, get(Sprout::MOV), To).addReg(From, getKillRegState(Kill));
  }

  static MachineMemOperand *slot(MachineBasicBlock &MBB, int FI, MachineMemOperand::Flags Access) {
    MachineFunction &MF = *MBB.getParent();
    return MF.getMachineMemOperand(MachinePointerInfo::getFixedStack(MF, FI), Access, 4, Align(4));
  }

  void storeRegToStackSlot(MachineBasicBlock &MBB, InsertPoint At, Register Reg, bool Kill, int FI,
                           const TargetRegisterClass *, Register,
                           MachineInstr::MIFlag) const override {
    BuildMI(MBB, At, DebugLoc(), get(Sprout::SW))
        .addReg(Reg, getKillRegState(Kill))
        .addFrameIndex(FI)
        .addImm(0)
        .addMemOperand(slot(MBB, FI, MachineMemOperand::MOStore));
  }

  void loadRegFromStackSlot(MachineBasicBlock &MBB, InsertPoint At, Register Reg, int FI,
                            const TargetRegisterClass *, Register, unsigned,
                            MachineInstr::MIFlag) const override {
    BuildMI(MBB, At, DebugLoc(), get(Sprout::LW), Reg)
        .addFrameIndex(FI)
        .addImm(0)
        .addMemOperand(slot(MBB, FI, MachineMemOperand::MOLoad));
  }

  bool analyzeBranch(MachineBasicBlock &MBB, MachineBasicBlock *&TBB, MachineBasicBlock *&FBB,
                     SmallVectorImpl<MachineOperand> &Cond, bool) const override {
    if (planted("no-analyze"))
      return true;
    for (MachineInstr &MI : reverse(MBB)) {
      if (MI.isDebugInstr())
        continue;
      if (!isUnpredicatedTerminator(MI))
        break;
      if (!MI.isBranch())
        return true;
      if (MI.getOpcode() == Sprout::JMP) {
        TBB = MI.getOperand(0).getMBB();
        FBB = nullptr;
        Cond.clear();
        continue;
      }
      if (!Cond.empty())
        return true;
      FBB = TBB;
      TBB = MI.getOperand(0).getMBB();
      Cond.push_back(MI.getOperand(1));
    }
    return false;
  }

  unsigned removeBranch(MachineBasicBlock &MBB, int *) const override {
    unsigned Removed = 0;
    while (!MBB.empty() && is_contained({Sprout::JMP, Sprout::BCC}, MBB.back().getOpcode())) {
      MBB.back().eraseFromParent();
      ++Removed;
    }
    return Removed;
  }

  unsigned insertBranch(MachineBasicBlock &MBB, MachineBasicBlock *TBB, MachineBasicBlock *FBB,
                        ArrayRef<MachineOperand> Cond, const DebugLoc &DL, int *) const override {
    if (Cond.empty()) {
      BuildMI(&MBB, DL, get(Sprout::JMP)).addMBB(TBB);
      return 1;
    }
    BuildMI(&MBB, DL, get(Sprout::BCC)).addMBB(TBB).addImm(Cond[0].getImm());
    if (!FBB)
      return 1;
    BuildMI(&MBB, DL, get(Sprout::JMP)).addMBB(FBB);
    return 2;
  }
};

} // namespace llvm
