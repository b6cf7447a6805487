// The DAG nodes that lowering makes. Their properties must match how it makes them.

def SDTTwoWords : SDTypeProfile<0, 2, [SDTCisVT<0, i32>, SDTCisVT<1, i32>]>;
def SDTCall     : SDTypeProfile<0, -1, [SDTCisVT<0, i32>]>;
def SDTCallBB   : SDTypeProfile<0, 2, [SDTCisVT<0, i32>, SDTCisVT<1, OtherVT>]>;
def SDTBranch   : SDTypeProfile<0, 2, [SDTCisVT<0, OtherVT>, SDTCisVT<1, i32>]>;
def SDTSelectOn : SDTypeProfile<1, 3, [SDTCisVT<0, i32>, SDTCisVT<1, i32>,
                                       SDTCisVT<2, i32>, SDTCisVT<3, i32>]>;

// Calls and returns.

def callseq_start : SDNode<"ISD::CALLSEQ_START", SDTTwoWords,
                           [SDNPHasChain, SDNPOutGlue]>;
def callseq_end   : SDNode<"ISD::CALLSEQ_END", SDTTwoWords,
                           [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue]>;

def SproutCall : SDNode<"SproutISD::CALL", SDTCall, [
#ifndef BUG_CALL_NO_CHAIN
  SDNPHasChain,
#endif
#ifndef BUG_CALL_NO_OUTGLUE
  SDNPOutGlue,
#endif
#ifndef BUG_CALL_NO_INGLUE
  SDNPOptInGlue,
#endif
  SDNPVariadic
]>;

// Only the mistake bb-operand makes this node.
def SproutCallBB : SDNode<"SproutISD::CALLBB", SDTCallBB,
                          [SDNPHasChain, SDNPOutGlue, SDNPOptInGlue, SDNPVariadic]>;

def SproutRet : SDNode<"SproutISD::RET", SDTNone,
                       [SDNPHasChain, SDNPOptInGlue, SDNPVariadic]>;

// A compare is glued to the branch or select that reads its flags.

def SproutCmp : SDNode<"SproutISD::CMP", SDTTwoWords, [SDNPOutGlue]>;
def SproutSel : SDNode<"SproutISD::SEL", SDTSelectOn, [SDNPInGlue]>;

def SproutBrcc : SDNode<"SproutISD::BRCC", SDTBranch, [
#ifndef BUG_BRCC_NO_INGLUE
  SDNPInGlue,
#endif
  SDNPHasChain
]>;

// The address of a global or a constant.
def SproutWrap : SDNode<"SproutISD::WRAP", SDTIntUnaryOp>;

// A write to a port.
def SproutOut : SDNode<"SproutISD::OUT", SDTTwoWords, [
#ifndef BUG_OUT_NO_CHAIN
  SDNPHasChain,
#endif
#ifndef BUG_OUT_NO_SIDEEFFECT
  SDNPSideEffect
#endif
]>;
