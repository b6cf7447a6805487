"""Runs a pass pipeline as `opt` does, for a RUN line that gives its output to `llc`."""

import ctypes
import re
from ctypes import c_char_p, c_size_t, c_void_p

import llvmlite.binding as llvm

from dagfuzz.llvm.worker.codegen import CodeGenerator, TargetMachine, attributes_of
from dagfuzz.llvm.worker.protocol import Compiled, CompileJob, Refused
from dagfuzz.model.settings import Settings

# The wheel lacks LLVMRunPasses, but has the parser that it calls.
_PARSE_PIPELINE = (
    b"_ZN4llvm11PassBuilder17parsePassPipelineERNS_11PassManagerINS_6ModuleE"
    b"NS_15AnalysisManagerIS2_JEEEJEEENS_9StringRefE"
)


class _Error(ctypes.Structure):
    """`llvm::Error`. The padding has it returned through memory, as C++ returns it."""

    _fields_ = (("payload", c_size_t), ("padding", c_size_t * 3))


class Optimizer(CodeGenerator):
    """Unlike `llc`, `opt` keeps a module's own data layout, and can do without a target."""

    _OVERRIDDEN = re.compile(r'^[ \t]*target\s+triple\s*=\s*"[^"\n]*"', re.MULTILINE)

    def _create_target(self, settings: Settings, code_model: str) -> TargetMachine:
        if settings.triple:
            return super()._create_target(settings, code_model)
        return TargetMachine(0, "", attributes_of(settings))

    def _emit(self, target: TargetMachine, module: c_void_p, job: CompileJob) -> Compiled | Refused:
        machine = ctypes.cast(target.address, llvm.ffi.LLVMTargetMachineRef)
        builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options())
        passes = llvm.create_new_module_pass_manager()
        parse = ctypes.CFUNCTYPE(_Error, c_void_p, c_void_p, c_char_p, c_size_t)
        text = job.passes.encode()
        error = parse(self._address_of(_PARSE_PIPELINE))(builder, passes, text, len(text))
        if payload := error.payload & ~1:  # the lowest bit says that it was not looked at
            return Refused(ctypes.string_at(self._api.GetErrorMessage(payload)).decode())
        passes.run(ctypes.cast(module, llvm.ffi.LLVMModuleRef), builder)
        return Compiled(self._api.take_message(self._api.PrintModuleToString(module)).encode(), "")
