// The parts of the back end that refer to each other.
#pragma once
#include "LLVM.h"
#include "Mistakes.h"

#define DEBUG_TYPE "sprout"

namespace llvm {
class SproutFrameLowering;
}

#define GET_REGINFO_ENUM
#define GET_REGINFO_HEADER
#include "SproutGenRegisterInfo.inc"
#define GET_INSTRINFO_ENUM
#define GET_INSTRINFO_HEADER
#include "SproutGenInstrInfo.inc"
#define GET_SUBTARGETINFO_ENUM
#define GET_SUBTARGETINFO_HEADER
#include "SproutGenSubtargetInfo.inc"

namespace llvm {

namespace SproutISD {
enum : unsigned { CALL = ISD::BUILTIN_OP_END, CALLBB, RET, CMP, BRCC, SEL, WRAP, OUT };
}

using InsertPoint = MachineBasicBlock::iterator;

class SproutFrameLowering : public TargetFrameLowering {
public:
  SproutFrameLowering() : TargetFrameLowering(StackGrowsDown, Align(4), 0, Align(4), false) {}
  bool hasFPImpl(const MachineFunction &) const override;
  void emitPrologue(MachineFunction &, MachineBasicBlock &) const override;
  void emitEpilogue(MachineFunction &, MachineBasicBlock &) const override;
  void determineCalleeSaves(MachineFunction &, BitVector &, RegScavenger *) const override;
  InsertPoint eliminateCallFramePseudoInstr(MachineFunction &, MachineBasicBlock &,
                                            InsertPoint) const override;
};

class SproutLowering : public TargetLowering {
public:
  // ISelLowering.cpp
  SproutLowering(const TargetMachine &, const TargetSubtargetInfo &);
  const char *getTargetNodeName(unsigned) const override;
  bool isOffsetFoldingLegal(const GlobalAddressSDNode *GA) const override;
  EVT getSetCCResultType(const DataLayout &, LLVMContext &, EVT) const override;
  std::pair<unsigned, const TargetRegisterClass *>
  getRegForInlineAsmConstraint(const TargetRegisterInfo *, StringRef, MVT) const override;
  SDValue LowerOperation(SDValue, SelectionDAG &) const override;

  // CallLowering.cpp
  SDValue LowerFormalArguments(SDValue, CallingConv::ID, bool,
                               const SmallVectorImpl<ISD::InputArg> &, const SDLoc &,
                               SelectionDAG &, SmallVectorImpl<SDValue> &) const override;
  bool CanLowerReturn(CallingConv::ID, MachineFunction &, bool,
                      const SmallVectorImpl<ISD::OutputArg> &, LLVMContext &,
                      const Type *) const override;
  SDValue LowerReturn(SDValue, CallingConv::ID, bool, const SmallVectorImpl<ISD::OutputArg> &,
                      const SmallVectorImpl<SDValue> &, const SDLoc &,
                      SelectionDAG &) const override;
  SDValue LowerCall(CallLoweringInfo &, SmallVectorImpl<SDValue> &) const override;
};

// ISelDAGToDAG.cpp
FunctionPass *createSproutISel(TargetMachine &, CodeGenOptLevel);
void printInitialDAG();

// DAGPrinter.cpp
void printDAG(StringRef Stage, SelectionDAGISel &);

// AsmPrinter.cpp
void registerSproutPrinters(Target &);

} // namespace llvm
