// The calling convention: four words in registers, and the rest on the stack.
#include "Sprout.h"

using namespace llvm;

static const MCPhysReg ArgRegs[] = {Sprout::R0, Sprout::R1, Sprout::R2, Sprout::R3};

static bool CC_Sprout(unsigned ValNo, MVT ValVT, MVT LocVT, CCValAssign::LocInfo Info,
                      ISD::ArgFlagsTy, Type *, CCState &State) {
  if (MCRegister Reg = State.AllocateReg(ArgRegs))
    State.addLoc(CCValAssign::getReg(ValNo, ValVT, Reg, LocVT, Info));
  else
    State.addLoc(CCValAssign::getMem(ValNo, ValVT, State.AllocateStack(4, Align(4)), LocVT, Info));
  return false;
}

SDValue SproutLowering::LowerFormalArguments(SDValue Chain, CallingConv::ID CC, bool IsVarArg,
                                             const SmallVectorImpl<ISD::InputArg> &Ins,
                                             const SDLoc &DL, SelectionDAG &DAG,
                                             SmallVectorImpl<SDValue> &InVals) const {
  if (IsVarArg)
    report_fatal_error("varargs not supported");
  MachineFunction &MF = DAG.getMachineFunction();
  SmallVector<CCValAssign> Locs;
  CCState State(CC, IsVarArg, MF, Locs, *DAG.getContext());
  State.AnalyzeFormalArguments(Ins, CC_Sprout);
  for (CCValAssign &VA : Locs) {
    if (VA.isRegLoc()) {
      Register Reg = MF.addLiveIn(VA.getLocReg(), &Sprout::GPRRegClass);
      InVals.push_back(DAG.getCopyFromReg(Chain, DL, Reg, MVT::i32));
    } else {
      int FI = MF.getFrameInfo().CreateFixedObject(4, VA.getLocMemOffset(), true);
      InVals.push_back(DAG.getLoad(MVT::i32, DL, Chain, DAG.getFrameIndex(FI, MVT::i32),
                                   MachinePointerInfo::getFixedStack(MF, FI)));
    }
  }
  return Chain;
}

bool SproutLowering::CanLowerReturn(CallingConv::ID, MachineFunction &, bool,
                                    const SmallVectorImpl<ISD::OutputArg> &Outs, LLVMContext &,
                                    const Type *) const {
  return Outs.size() <= std::size(ArgRegs);
}

SDValue SproutLowering::LowerReturn(SDValue Chain, CallingConv::ID, bool,
                                    const SmallVectorImpl<ISD::OutputArg> &,
                                    const SmallVectorImpl<SDValue> &OutVals, const SDLoc &DL,
                                    SelectionDAG &DAG) const {
  SmallVector<SDValue> Ops(1);
  SDValue Glue;
  for (auto [N, Value] : enumerate(OutVals)) {
    Chain = DAG.getCopyToReg(Chain, DL, ArgRegs[N], Value, Glue);
    Glue = Chain.getValue(1);
    if (!planted("ret-no-regs"))
      Ops.push_back(DAG.getRegister(ArgRegs[N], MVT::i32));
  }
  Ops[0] = Chain;
  if (Glue)
    Ops.push_back(Glue);
  return DAG.getNode(SproutISD::RET, DL, MVT::Other, Ops);
}

namespace {

// The steps of one call. Each continues the chain and the glue of the step before.
class CallBuilder {
  TargetLowering::CallLoweringInfo &CLI;
  SelectionDAG &DAG = CLI.DAG;
  MachineFunction &MF = DAG.getMachineFunction();
  const SDLoc &DL = CLI.DL;
  SDValue Chain = CLI.Chain, Glue;
  SmallVector<SDValue> Args{CLI.OutVals.begin(), CLI.OutVals.end()};
  SmallVector<CCValAssign> Locs;
  CCState State{CLI.CallConv, CLI.IsVarArg, MF, Locs, *DAG.getContext()};

public:
  CallBuilder(TargetLowering::CallLoweringInfo &CLI) : CLI(CLI) {}

  SDValue build(SmallVectorImpl<SDValue> &InVals) {
    State.AnalyzeCallOperands(CLI.Outs, CC_Sprout);
    if (planted("byval-in-sequence")) {
      openSequence();
      copyByValArguments();
    } else {
      copyByValArguments();
      openSequence();
    }
    storeStackArguments();
    copyRegisterArguments();
    callAndCloseSequence();
    copyResults(InVals);
    return planted("call-drops-chain") ? CLI.Chain : Chain;
  }

private:
  // Each is passed as a pointer to a copy. The copy may itself be a call, to memcpy.
  void copyByValArguments() {
    for (auto [N, Out] : enumerate(CLI.Outs)) {
      if (!Out.Flags.isByVal())
        continue;
      unsigned Size = Out.Flags.getByValSize();
      Align Alignment = Out.Flags.getNonZeroByValAlign();
      int FI = MF.getFrameInfo().CreateStackObject(std::max(Size, 1u), Alignment, false);
      SDValue Copy = DAG.getFrameIndex(FI, MVT::i32);
      Chain = DAG.getMemcpy(Chain, DL, Copy, Args[N], DAG.getConstant(Size, DL, MVT::i32),
                            Alignment, false, false, nullptr, std::nullopt, MachinePointerInfo(),
                            MachinePointerInfo());
      Args[N] = Copy;
    }
  }

  void openSequence() {
    if (planted("call-entry-chain"))
      Chain = DAG.getEntryNode();
    Chain = DAG.getCALLSEQ_START(Chain, State.getStackSize(), 0, DL);
  }

  void storeStackArguments() {
    SmallVector<SDValue> Stores;
    for (auto [N, VA] : enumerate(Locs)) {
      if (!VA.isMemLoc())
        continue;
      int64_t Offset = VA.getLocMemOffset();
      if (planted("stack-offset"))
        Offset += 4;
      if (planted("stack-offset-zero"))
        Offset = 0;
      SDValue SP = DAG.getCopyFromReg(Chain, DL, Sprout::SP, MVT::i32);
      SDValue Slot = DAG.getNode(ISD::ADD, DL, MVT::i32, SP, DAG.getConstant(Offset, DL, MVT::i32));
      Stores.push_back(
          DAG.getStore(Chain, DL, Args[N], Slot, MachinePointerInfo::getStack(MF, Offset)));
    }
    if (!Stores.empty() && !planted("arg-stores-unchained"))
      Chain = DAG.getNode(ISD::TokenFactor, DL, MVT::Other, Stores);
  }

  void copyRegisterArguments() {
    for (auto [N, VA] : enumerate(Locs)) {
      if (!VA.isRegLoc())
        continue;
      if (planted("arg-unglued")) {
        Chain = DAG.getCopyToReg(Chain, DL, VA.getLocReg(), Args[N]);
        continue;
      }
      Chain = DAG.getCopyToReg(Chain, DL, VA.getLocReg(), Args[N], Glue);
      if (!planted("glue-reused") || !Glue)
        Glue = Chain.getValue(1);
    }
  }

  SDValue callee() {
    if (planted("bb-operand")) // CALLBB takes its callee in a register.
      return isa<ExternalSymbolSDNode>(CLI.Callee) ? DAG.getConstant(0, DL, MVT::i32) : CLI.Callee;
    if (auto *GA = dyn_cast<GlobalAddressSDNode>(CLI.Callee))
      return DAG.getTargetGlobalAddress(GA->getGlobal(), DL, MVT::i32);
    if (auto *ES = dyn_cast<ExternalSymbolSDNode>(CLI.Callee))
      return DAG.getTargetExternalSymbol(ES->getSymbol(), MVT::i32);
    return CLI.Callee;
  }

  void callAndCloseSequence() {
    unsigned Opcode = SproutISD::CALL;
    SmallVector<SDValue> Ops{Chain, callee()};
    if (planted("bb-operand")) { // It names a block to return to, which nothing leads to.
      MachineBasicBlock *MBB = MF.CreateMachineBasicBlock();
      MF.push_back(MBB);
      Ops.push_back(DAG.getBasicBlock(MBB));
      Opcode = SproutISD::CALLBB;
    }
    for (CCValAssign &VA : Locs)
      if (VA.isRegLoc() && !planted("call-no-arg-regs"))
        Ops.push_back(DAG.getRegister(VA.getLocReg(), MVT::i32));
    const TargetRegisterInfo *TRI = MF.getSubtarget().getRegisterInfo();
    if (!planted("no-regmask"))
      Ops.push_back(DAG.getRegisterMask(TRI->getCallPreservedMask(MF, CLI.CallConv)));
    if (Glue)
      Ops.push_back(Glue);
    Chain = DAG.getNode(Opcode, DL, DAG.getVTList(MVT::Other, MVT::Glue), Ops);
    Chain = DAG.getCALLSEQ_END(Chain, State.getStackSize(), 0, Chain.getValue(1), DL);
    Glue = Chain.getValue(1);
  }

  void copyResults(SmallVectorImpl<SDValue> &InVals) {
    for (MCPhysReg Reg : ArrayRef(ArgRegs).take_front(CLI.Ins.size())) {
      SDValue Copy;
      if (planted("result-unglued")) {
        Copy = DAG.getCopyFromReg(Chain, DL, Reg, MVT::i32);
      } else {
        Copy = DAG.getCopyFromReg(Chain, DL, Reg, MVT::i32, Glue);
        Glue = Copy.getValue(2);
      }
      Chain = Copy.getValue(1);
      InVals.push_back(Copy);
    }
  }
};

} // namespace

SDValue SproutLowering::LowerCall(CallLoweringInfo &CLI, SmallVectorImpl<SDValue> &InVals) const {
  if (!planted("tail-call-not-cleared"))
    CLI.IsTailCall = false;
  return CallBuilder(CLI).build(InVals);
}
