// Assembly text. Sprout has no encoding, so it writes no object files.
#include "Sprout.h"

using namespace llvm;

namespace {

struct SproutInstPrinter : MCInstPrinter {
  using MCInstPrinter::MCInstPrinter;

  // TableGen defines these three.
  std::pair<const char *, uint64_t> getMnemonic(const MCInst &) const override;
  void printInstruction(const MCInst *, uint64_t, raw_ostream &);
  static const char *getRegisterName(MCRegister);

  void printInst(const MCInst *Inst, uint64_t Address, StringRef, const MCSubtargetInfo &,
                 raw_ostream &OS) override {
    printInstruction(Inst, Address, OS);
  }

  void printOperand(const MCInst *Inst, unsigned OpNo, raw_ostream &OS) {
    const MCOperand &Op = Inst->getOperand(OpNo);
    if (Op.isReg())
      OS << getRegisterName(Op.getReg());
    else if (Op.isImm())
      OS << Op.getImm();
    else
      MAI.printExpr(OS, *Op.getExpr());
  }

  void printMem(const MCInst *Inst, unsigned OpNo, raw_ostream &OS) {
    printOperand(Inst, OpNo + 1, OS);
    OS << '(';
    printOperand(Inst, OpNo, OS);
    OS << ')';
  }
};

struct SproutAsmPrinter : AsmPrinter {
  SproutAsmPrinter(TargetMachine &TM, std::unique_ptr<MCStreamer> Streamer)
      : AsmPrinter(TM, std::move(Streamer)) {}

  MCSymbol *symbolOf(const MachineOperand &MO) {
    if (MO.isMBB())
      return MO.getMBB()->getSymbol();
    if (MO.isGlobal())
      return getSymbol(MO.getGlobal());
    if (MO.isCPI())
      return GetCPISymbol(MO.getIndex());
    return GetExternalSymbolSymbol(MO.getSymbolName());
  }

  MCOperand lower(const MachineOperand &MO) {
    if (MO.isReg())
      return MCOperand::createReg(MO.getReg());
    if (MO.isImm())
      return MCOperand::createImm(MO.getImm());
    const MCExpr *Expr = MCSymbolRefExpr::create(symbolOf(MO), OutContext);
    if (!MO.isMBB() && MO.getOffset())
      Expr = MCBinaryExpr::createAdd(Expr, MCConstantExpr::create(MO.getOffset(), OutContext),
                                     OutContext);
    return MCOperand::createExpr(Expr);
  }

  void emitInstruction(const MachineInstr *MI) override {
    MCInst Inst;
    Inst.setOpcode(MI->getOpcode());
    for (const MachineOperand &MO : MI->explicit_operands())
      if (!MO.isRegMask())
        Inst.addOperand(lower(MO));
    EmitToStreamer(*OutStreamer, Inst);
  }
};

struct SproutAsmInfo : MCAsmInfoELF {
  SproutAsmInfo(const Triple &, const MCTargetOptions &) { UseIntegratedAssembler = false; }
};

} // namespace

#include "SproutGenAsmWriter.inc"

void llvm::registerSproutPrinters(Target &T) {
  RegisterAsmPrinter<SproutAsmPrinter> Printer(T);
  RegisterMCAsmInfo<SproutAsmInfo> Info(T);
  TargetRegistry::RegisterMCInstPrinter(T,
                                        [](const Triple &, unsigned, const MCAsmInfo &MAI,
                                           const MCInstrInfo &MII,
                                           const MCRegisterInfo &MRI) -> MCInstPrinter * {
                                          return new SproutInstPrinter(MAI, MII, MRI);
                                        });
}
