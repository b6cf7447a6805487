// The selector: TableGen's patterns, addresses, and the two nodes that have no pattern.
#include "Sprout.h"

using namespace llvm;

namespace {

SelectionDAGISel *Running;
bool AtNewBlock = true;

struct SproutISel : SelectionDAGISel {
  using SelectionDAGISel::SelectionDAGISel;

  bool runOnMachineFunction(MachineFunction &MF) override {
    Running = this;
    return SelectionDAGISel::runOnMachineFunction(MF);
  }

  void PreprocessISelDAG() override { printDAG("Optimized legalized", *this); }

  void PostprocessISelDAG() override {
    printDAG("Selected", *this);
    AtNewBlock = true;
  }

  bool selectAddr(SDValue Address, SDValue &Base, SDValue &Offset) {
    bool IsSum = CurDAG->isBaseWithConstantOffset(Address);
    int64_t Amount = IsSum ? cast<ConstantSDNode>(Address.getOperand(1))->getSExtValue() : 0;
    Base = IsSum ? Address.getOperand(0) : Address;
    Offset = CurDAG->getSignedTargetConstant(Amount, SDLoc(Address), MVT::i32);
    if (auto *FI = dyn_cast<FrameIndexSDNode>(Base))
      Base = CurDAG->getTargetFrameIndex(FI->getIndex(), MVT::i32);
    return true;
  }

  void Select(SDNode *N) override {
    if (N->isMachineOpcode())
      return N->setNodeId(-1);
    SDValue Base, Offset;
    if (N->getOpcode() == ISD::FrameIndex) {
      selectAddr(SDValue(N, 0), Base, Offset);
      return ReplaceNode(N, CurDAG->getMachineNode(Sprout::LEA, SDLoc(N), MVT::i32, Base, Offset));
    }
    if (auto *Store = dyn_cast<StoreSDNode>(N); Store && Store->getMemoryVT() == MVT::i16) {
      selectAddr(Store->getBasePtr(), Base, Offset);
      if (planted("sh-drops-offset"))
        Offset = CurDAG->getTargetConstant(0, SDLoc(N), MVT::i32);
      SDValue Ops[] = {Store->getValue(), Base, Offset, Store->getChain()};
      MachineSDNode *Half = CurDAG->getMachineNode(Sprout::SH, SDLoc(N), MVT::Other, Ops);
      if (!planted("sh-no-memref"))
        CurDAG->setNodeMemRefs(Half, {Store->getMemOperand()});
      return ReplaceNode(N, Half);
    }
    SelectCode(N);
  }

#include "SproutGenDAGISel.inc"
};

struct SproutISelPass : SelectionDAGISelLegacy {
  static inline char ID;

  SproutISelPass(TargetMachine &TM, CodeGenOptLevel Level)
      : SelectionDAGISelLegacy(ID, std::make_unique<SproutISel>(TM, Level)) {}

  StringRef getPassName() const override { return "Sprout DAG->DAG Pattern Instruction Selection"; }
};

} // namespace

FunctionPass *llvm::createSproutISel(TargetMachine &TM, CodeGenOptLevel Level) {
  return new SproutISelPass(TM, Level);
}

void llvm::printInitialDAG() {
  if (std::exchange(AtNewBlock, false))
    printDAG("Initial", *Running);
}
