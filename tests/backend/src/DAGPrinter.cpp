// Prints DAGs from a release build of LLVM, in the form of -debug-only=isel-dump.
#include "Sprout.h"

using namespace llvm;

static cl::opt<bool> PrintDAGs("sprout-print-dags", cl::desc("Print DAGs"));
static cl::opt<bool> RawNames("sprout-raw-names", cl::desc("Name their nodes by address"));

// A release build names nodes by address, and addresses are reused. Give them lasting numbers.
static DenseMap<uintptr_t, unsigned> numberNodes(SelectionDAG &DAG, bool Restart) {
  const uint16_t Unnumbered = 0xffff;
  static uint16_t Next;
  if (Restart)
    Next = 1;
  DenseMap<uintptr_t, unsigned> Numbers;
  for (SDNode &N : DAG.allnodes()) {
    if (N.getOpcode() == ISD::EntryToken)
      N.PersistentId = 0;
    else if (N.PersistentId == Unnumbered)
      N.PersistentId = Next++;
    Numbers[uintptr_t(&N)] = N.PersistentId;
  }
  return Numbers;
}

// Leaves are printed inside their users, and the root comes last.
static std::string nodeLines(SelectionDAG &DAG) {
  std::string Text;
  raw_string_ostream OS(Text);
  auto Print = [&](SDNode &N) {
    OS << "  ";
    N.print(OS, &DAG);
    OS << '\n';
  };
  SDNode *Root = DAG.getRoot().getNode();
  for (SDNode &N : DAG.allnodes())
    if (&N != Root && (N.getNumOperands() || N.use_empty() || N.getOpcode() == ISD::EntryToken))
      Print(N);
  Print(*Root);
  return Text;
}

static std::string renamed(const std::string &Text, const DenseMap<uintptr_t, unsigned> &Numbers) {
  std::string Out;
  for (const char *P = Text.c_str(); *P;) {
    char *End;
    auto Found = P[0] == '0' && P[1] == 'x' ? Numbers.find(strtoull(P, &End, 16)) : Numbers.end();
    if (Found == Numbers.end()) {
      Out += *P++;
    } else {
      Out += "t" + std::to_string(Found->second);
      P = End;
    }
  }
  return Out;
}

void llvm::printDAG(StringRef Stage, SelectionDAGISel &ISel) {
  if (!PrintDAGs)
    return;
  MachineBasicBlock &MBB = *ISel.FuncInfo->MBB;
  SelectionDAG &DAG = *ISel.CurDAG;
  errs() << Stage << " selection DAG: " << printMBBReference(MBB) << " '" << ISel.MF->getName()
         << ":" << (MBB.getBasicBlock() ? MBB.getBasicBlock()->getName() : "") << "'\n";
  if (RawNames)
    return DAG.dump();
  auto Numbers = numberNodes(DAG, Stage == "Initial");
  errs() << "SelectionDAG has " << DAG.allnodes_size() << " nodes:\n"
         << renamed(nodeLines(DAG), Numbers) << '\n';
}
