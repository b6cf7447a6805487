"""Compiles a module as `llc` does. The steps follow `compileModule` in llc.cpp."""

import ctypes
import re
from ctypes import c_uint, c_void_p
from dataclasses import replace
from typing import NamedTuple

from dagfuzz.llvm.worker.c_api import CApi, Lookup
from dagfuzz.llvm.worker.llc_flags import Attribute, attributes_for, read_flags
from dagfuzz.llvm.worker.protocol import Compiled, CompileJob, Refused, Rejected
from dagfuzz.llvm.worker.selection_only import SelectionOnly
from dagfuzz.llvm.worker.target_options import TargetOptions
from dagfuzz.model.settings import Settings

_CODE_MODEL_FLAG = re.compile(r'^!\d+ = !\{i32 \d, !"Code Model", i32 ([0-4])\}', re.MULTILINE)
# In the order of LLVMRelocMode and LLVMCodeModel.
_RELOCATION_MODELS = ("", "static", "pic", "dynamic-no-pic", "ropi", "rwpi", "ropi-rwpi")
_CODE_MODELS = ("", "jit", "tiny", "small", "kernel", "medium", "large")
_FUNCTION_INDEX = 0xFFFF_FFFF
_RETURN_STATUS = 2  # has the verifier neither print nor abort
_TARGETS_KEPT = 64


class TargetMachine(NamedTuple):
    address: int
    header: str  # the module's data layout and triple
    attributes: list[Attribute]  # for every function


class CodeGenerator:
    """Raises LookupError where the library lacks a function."""

    _OVERRIDDEN = re.compile(r'^[ \t]*target\s+(datalayout|triple)\s*=\s*"[^"\n]*"', re.MULTILINE)

    def __init__(self, address_of: Lookup) -> None:
        self._address_of = address_of
        self._api = CApi(address_of)
        self._selection_only = SelectionOnly(self._api, address_of)
        self._options = TargetOptions(
            address_of, lambda triple: self._target(Settings(triple), "").address
        )
        self._targets: dict[tuple[Settings, str], TargetMachine] = {}

    def compile(self, job: CompileJob) -> Compiled | Rejected | Refused:
        try:
            target = self._target(job.settings, job.settings.code_model or _own_code_model(job.ir))
        except (ValueError, LookupError) as error:
            return Refused(str(error))
        context = self._api.ContextCreate()
        try:
            return self._compile_in(context, target, job)
        finally:
            self._api.ContextDispose(context)  # and the module with it

    def _compile_in(
        self, context: int, target: TargetMachine, job: CompileJob
    ) -> Compiled | Rejected | Refused:
        api = self._api
        # As under `llc -mtriple`, the target overrides the module's. The header shares the first
        # line, so that errors keep their line numbers.
        ir = self._OVERRIDDEN.sub("", job.ir) if "target " in job.ir else job.ir
        text = (target.header + ir).encode(errors="surrogateescape")
        source = api.CreateMemoryBufferWithMemoryRangeCopy(text, len(text), b"<stdin>")
        module, message = c_void_p(), c_void_p()
        if api.ParseIRInContext(context, source, module, message):
            return Rejected(api.take_message(message))
        if complaint := self._verify(module):
            return Rejected(complaint)
        self._set_function_attributes(context, module, target.attributes)
        return self._emit(target, module, job)

    def _emit(self, target: TargetMachine, module: c_void_p, job: CompileJob) -> Compiled | Refused:
        api, code, message = self._api, c_void_p(), c_void_p()
        is_stopped = job.in_bulk and not job.settings.whole_pipeline and not job.as_object
        # Some passes hold on to metadata until they next run, when its context is long gone.
        if is_stopped and "\n!" not in job.ir and self._selection_only.run(target.address, module):
            return Compiled(b"", self._verify(module))
        if api.TargetMachineEmitToMemoryBuffer(
            target.address, module, job.as_object, message, code
        ):
            return Refused(api.take_message(message))
        return Compiled(api.take_buffer(code), self._verify(module))

    def _verify(self, module: c_void_p) -> str:
        message = c_void_p()
        self._api.VerifyModule(module, _RETURN_STATUS, message)
        return self._api.take_message(message)

    def _target(self, settings: Settings, code_model: str) -> TargetMachine:
        key = (settings, code_model)
        if key not in self._targets:
            if len(self._targets) >= _TARGETS_KEPT:
                oldest = self._targets.pop(next(iter(self._targets)))
                self._selection_only.forget(oldest.address)
                self._api.DisposeTargetMachine(oldest.address)
            self._targets[key] = self._create_target(settings, code_model)
        return self._targets[key]

    def _create_target(self, settings: Settings, code_model: str) -> TargetMachine:
        api = self._api
        if settings.relocation not in _RELOCATION_MODELS or code_model not in _CODE_MODELS:
            raise ValueError("no such relocation model or code model")
        triple = api.take_message(api.NormalizeTargetTriple(settings.triple.encode()))
        back_end, message = c_void_p(), c_void_p()
        if api.GetTargetFromTriple(triple.encode(), back_end, message):
            raise ValueError(api.take_message(message))
        if settings.cpu == "native":
            host = f"{api.take_message(api.GetHostCPUFeatures())},{settings.features}"
            settings = replace(settings, cpu=api.take_message(api.GetHostCPUName()), features=host)

        options = api.CreateTargetMachineOptions()
        api.TargetMachineOptionsSetCPU(options, settings.cpu.encode())
        api.TargetMachineOptionsSetFeatures(options, ",".join(settings.signed_features).encode())
        api.TargetMachineOptionsSetABI(options, settings.abi.encode())
        api.TargetMachineOptionsSetCodeGenOptLevel(options, settings.opt)
        api.TargetMachineOptionsSetRelocMode(options, _RELOCATION_MODELS.index(settings.relocation))
        api.TargetMachineOptionsSetCodeModel(options, _CODE_MODELS.index(code_model))
        machine = api.CreateTargetMachineWithOptions(back_end, triple.encode(), options)
        api.DisposeTargetMachineOptions(options)
        self._options.set(machine, read_flags(settings.arguments), triple)

        layout = api.CreateTargetDataLayout(machine)
        header = f'target datalayout = "{api.take_message(api.CopyStringRepOfTargetData(layout))}" '
        api.DisposeTargetData(layout)
        return TargetMachine(
            machine, f'{header}target triple = "{triple}" ', attributes_of(settings)
        )

    def _set_function_attributes(
        self, context: int, module: c_void_p, wanted: list[Attribute]
    ) -> None:
        """LLVM's `codegen::setFunctionAttributes`: features add up, and other attributes yield."""
        api = self._api
        function = wanted and api.GetFirstFunction(module)
        while function:
            for name, value, overrides in wanted:
                key, text = name.encode(), value.encode()
                own = api.GetStringAttributeAtIndex(function, _FUNCTION_INDEX, key, len(key))
                if own and name == "target-features":
                    text = b",".join(filter(None, (self._value_of(own), text)))
                elif own and not overrides:
                    continue
                made = api.CreateStringAttribute(context, key, len(key), text, len(text))
                api.AddAttributeAtIndex(function, _FUNCTION_INDEX, made)
            function = api.GetNextFunction(function)

    def _value_of(self, attribute: int) -> bytes:
        length = c_uint()
        start = self._api.GetStringAttributeValue(attribute, length)
        return ctypes.string_at(start, length.value) if length.value else b""


def attributes_of(settings: Settings) -> list[Attribute]:
    subtarget = {"target-cpu": settings.cpu, "target-features": ",".join(settings.signed_features)}
    chosen = [Attribute(name, value) for name, value in subtarget.items() if value]
    return [*chosen, *attributes_for(read_flags(settings.arguments))]


def _own_code_model(ir: str) -> str:
    flag = '"Code Model"' in ir and _CODE_MODEL_FLAG.search(ir)
    return _CODE_MODELS[_CODE_MODELS.index("tiny") + int(flag[1])] if flag else ""
