// Puts the parts together, and registers the target when llc loads the plugin.
#include "InstrInfo.h"

#define GET_SUBTARGETINFO_MC_DESC
#define GET_SUBTARGETINFO_CTOR
#include "SproutGenSubtargetInfo.inc"

using namespace llvm;

namespace {

struct SproutDAGInfo : SelectionDAGTargetInfo {
  // Asked as each combiner is made, so first when a block's DAG has just been built.
  bool disableGenericCombines(CodeGenOptLevel) const override {
    printInitialDAG();
    return false;
  }
};

struct SproutSubtarget : SproutGenSubtargetInfo {
  SproutInstrInfo InstrInfo;
  SproutFrameLowering FrameLowering;
  SproutDAGInfo DAGInfo;
  SproutLowering Lowering;

  SproutSubtarget(const Triple &TT, const TargetMachine &TM)
      : SproutGenSubtargetInfo(TT, "generic", "generic", ""), InstrInfo(*this),
        Lowering(TM, *this) {}

  const TargetInstrInfo *getInstrInfo() const override { return &InstrInfo; }
  const TargetFrameLowering *getFrameLowering() const override { return &FrameLowering; }
  const TargetLowering *getTargetLowering() const override { return &Lowering; }
  const TargetRegisterInfo *getRegisterInfo() const override { return &InstrInfo.RI; }
  const SelectionDAGTargetInfo *getSelectionDAGInfo() const override { return &DAGInfo; }

  // An unknown architecture has no libcalls, so borrow those of RV32.
  void initLibcallLoweringInfo(LibcallLoweringInfo &Info) const override {
    static RTLIB::RuntimeLibcallsInfo Donor(Triple("riscv32-unknown-linux-gnu"));
    for (RTLIB::LibcallImpl Impl : RTLIB::libcall_impls()) {
      RTLIB::Libcall Call = RTLIB::RuntimeLibcallsInfo::getLibcallFromImpl(Impl);
      if (Donor.isAvailable(Impl) && Info.getLibcallImpl(Call) == RTLIB::Unsupported)
        Info.setLibcallImpl(Call, Impl);
    }
  }
};

struct SproutPassConfig : TargetPassConfig {
  SproutPassConfig(TargetMachine &TM, PassManagerBase &PM) : TargetPassConfig(TM, PM) {}

  void addIRPasses() override {
    addPass(createAtomicExpandLegacyPass());
    TargetPassConfig::addIRPasses();
  }

  bool addInstSelector() override {
    addPass(createSproutISel(*TM, getOptLevel()));
    return false;
  }
};

struct SproutTargetMachine : CodeGenTargetMachineImpl {
  std::unique_ptr<TargetLoweringObjectFile> ObjectFile =
      std::make_unique<TargetLoweringObjectFileELF>();
  SproutSubtarget Subtarget;

  SproutTargetMachine(const Target &T, const Triple &TT, StringRef CPU, StringRef Features,
                      const TargetOptions &Options, std::optional<Reloc::Model> RM,
                      std::optional<CodeModel::Model> CM, CodeGenOptLevel Level, bool)
      : CodeGenTargetMachineImpl(T, "e-m:e-p:32:32-i64:32-f64:32-n32-S32", TT, CPU, Features,
                                 Options, RM.value_or(Reloc::Static), CM.value_or(CodeModel::Small),
                                 Level),
        Subtarget(TT, *this) {
    initAsmInfo();
  }

  const TargetSubtargetInfo *getSubtargetImpl(const Function &) const override {
    return &Subtarget;
  }
  TargetLoweringObjectFile *getObjFileLowering() const override { return ObjectFile.get(); }
  TargetPassConfig *createPassConfig(PassManagerBase &PM) override {
    return new SproutPassConfig(*this, PM);
  }
};

Target TheTarget;

// Triple cannot learn a new name from a plugin, so Sprout claims the unknown architecture.
[[maybe_unused]] bool Registered = [] {
  RegisterTarget<Triple::UnknownArch> Name(TheTarget, "sprout", "Sprout 32-bit", "Sprout");
  RegisterTargetMachine<SproutTargetMachine> Machine(TheTarget);
  registerSproutPrinters(TheTarget);
  TargetRegistry::RegisterMCInstrInfo(TheTarget, [] {
    auto *MII = new MCInstrInfo;
    InitSproutMCInstrInfo(MII);
    return MII;
  });
  TargetRegistry::RegisterMCRegInfo(TheTarget, [](const Triple &) {
    auto *MRI = new MCRegisterInfo;
    InitSproutMCRegisterInfo(MRI, Sprout::LR);
    return MRI;
  });
  TargetRegistry::RegisterMCSubtargetInfo(TheTarget, [](const Triple &TT, StringRef, StringRef) {
    return createSproutMCSubtargetInfoImpl(TT, "generic", "generic", "");
  });
  return true;
}();

} // namespace
