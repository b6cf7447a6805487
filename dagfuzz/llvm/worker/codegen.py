"""Sets a compile up as `llc` does, through LLVM's C API.

llvmlite's own wrapper cannot ask for a target's default code model, normalize a triple or set a
string attribute. The wheel holds the C API without exporting it, so the symbol table finds it.
"""

import ctypes
import re
from bisect import bisect_left
from ctypes import POINTER, c_char_p, c_int, c_uint, c_void_p
from functools import lru_cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite.binding import ffi

from dagfuzz.llvm.worker.llc_flags import (
    OPTION_FLAGS,
    Attribute,
    accessors_turned_on,
    attributes_for,
    read_flags,
)
from dagfuzz.llvm.worker.protocol import Compiled, Job, Rejected, Unsupported
from dagfuzz.llvm.worker.symbols import Symbols
from dagfuzz.model.settings import Settings

_TARGET_DEFINITION = re.compile(
    r'^[ \t]*target\s+(datalayout|triple)\s*=\s*"[^"\n]*"', re.MULTILINE
)
_CODE_MODEL_FLAG = re.compile(r'^!\d+ = !\{i32 \d, !"Code Model", i32 ([0-4])\}', re.MULTILINE)
# In the order of LLVMRelocMode and LLVMCodeModel.
_RELOCATION_MODELS = ("", "static", "pic", "dynamic-no-pic", "ropi", "rwpi", "ropi-rwpi")
_CODE_MODELS = ("", "jit", "tiny", "small", "kernel", "medium", "large")
_FUNCTION_INDEX = 0xFFFF_FFFF
_TARGET_MACHINE_BYTES = 1 << 13  # more than its size

# The result, and then the parameters.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "NormalizeTargetTriple": (c_char_p, c_char_p),
    "CreateTargetMachineOptions": (c_void_p,),
    "DisposeTargetMachineOptions": (None, c_void_p),
    "TargetMachineOptionsSetCPU": (None, c_void_p, c_char_p),
    "TargetMachineOptionsSetFeatures": (None, c_void_p, c_char_p),
    "TargetMachineOptionsSetABI": (None, c_void_p, c_char_p),
    "TargetMachineOptionsSetCodeGenOptLevel": (None, c_void_p, c_int),
    "TargetMachineOptionsSetRelocMode": (None, c_void_p, c_int),
    "TargetMachineOptionsSetCodeModel": (None, c_void_p, c_int),
    "CreateTargetMachineWithOptions": (c_void_p, ffi.LLVMTargetRef, c_char_p, c_void_p),
    "GetModuleContext": (c_void_p, ffi.LLVMModuleRef),
    "GetFirstFunction": (c_void_p, ffi.LLVMModuleRef),
    "GetNextFunction": (c_void_p, c_void_p),
    "CreateStringAttribute": (c_void_p, c_void_p, c_char_p, c_uint, c_char_p, c_uint),
    "GetStringAttributeAtIndex": (c_void_p, c_void_p, c_uint, c_char_p, c_uint),
    "GetStringAttributeValue": (c_void_p, c_void_p, POINTER(c_uint)),
    "AddAttributeAtIndex": (None, c_void_p, c_uint, c_void_p),
}


class _Target(NamedTuple):
    machine: llvm.TargetMachine
    header: str  # the module's data layout and triple
    attributes: list[Attribute]  # for every function


class CodeGenerator:
    """Raises LookupError where the library lacks a function."""

    def __init__(self, symbols: Symbols) -> None:
        self._api = {
            name: ctypes.CFUNCTYPE(*types)(symbols.address_of(f"LLVM{name}".encode()))
            for name, types in _SIGNATURES.items()
        }
        self._bits = {
            accessor: _bit_read_by(symbols.address_of(accessor))
            for accessor, _ in OPTION_FLAGS.values()
        }
        self._target = lru_cache(maxsize=64)(self._create_target)

    def compile(self, job: Job) -> Compiled | Rejected | Unsupported:
        code_model = job.settings.code_model
        if (
            not code_model
            and '"Code Model"' in job.ir
            and (flag := _CODE_MODEL_FLAG.search(job.ir))
        ):
            code_model = _CODE_MODELS[_CODE_MODELS.index("tiny") + int(flag[1])]
        try:
            target = self._target(job.settings, code_model)
        except (RuntimeError, ValueError) as error:
            return Unsupported(str(error))
        # As under `llc -mtriple`, the target overrides the module's. The header shares the first
        # line, so that errors keep their line numbers.
        ir = _TARGET_DEFINITION.sub("", job.ir) if "target " in job.ir else job.ir
        with llvm.create_context() as context:
            try:
                module = llvm.parse_assembly(target.header + ir, context)
            except (RuntimeError, ValueError) as error:
                return Rejected(str(error))
            with module:
                return self._emit(module, target, job.as_object)

    def _emit(
        self, module: llvm.ModuleRef, target: _Target, as_object: bool
    ) -> Compiled | Rejected | Unsupported:
        try:
            module.verify()
        except RuntimeError as error:
            return Rejected(str(error))
        if target.attributes:
            self._set_function_attributes(module, target.attributes)
        try:
            if as_object:
                return Compiled(target.machine.emit_object(module))
            return Compiled(target.machine.emit_assembly(module).encode())
        except UnicodeDecodeError as error:  # a name or a comment may hold any bytes
            return Compiled(error.object)
        except RuntimeError as error:
            return Unsupported(str(error))

    def _create_target(self, settings: Settings, code_model: str) -> _Target:
        if settings.relocation not in _RELOCATION_MODELS or code_model not in _CODE_MODELS:
            raise ValueError("no such relocation model or code model")
        api = self._api
        triple = api["NormalizeTargetTriple"](settings.triple.encode())
        back_end = llvm.Target.from_triple(triple.decode())
        cpu, features = settings.cpu, ",".join(settings.signed_features)
        if cpu == "native":
            cpu = llvm.get_host_cpu_name()
            features = f"{llvm.get_host_cpu_features().flatten()},{features}".strip(",")
        options = api["CreateTargetMachineOptions"]()
        for name, value in {
            "CPU": cpu.encode(),
            "Features": features.encode(),
            "ABI": settings.abi.encode(),
            "CodeGenOptLevel": settings.opt,
            "RelocMode": _RELOCATION_MODELS.index(settings.relocation),
            "CodeModel": _CODE_MODELS.index(code_model),
        }.items():
            api[f"TargetMachineOptionsSet{name}"](options, value)
        created = api["CreateTargetMachineWithOptions"](back_end, triple, options)
        api["DisposeTargetMachineOptions"](options)
        flags = read_flags(settings.arguments)
        for accessor in accessors_turned_on(flags, triple.decode()):
            offset, mask = self._bits[accessor]
            ctypes.c_ubyte.from_address(created + offset).value |= mask
        machine = llvm.TargetMachine(ctypes.cast(created, ffi.LLVMTargetMachineRef))
        header = f'target datalayout = "{machine.target_data}" target triple = "{triple.decode()}" '
        subtarget = [Attribute("target-cpu", cpu), Attribute("target-features", features)]
        attributes = [each for each in subtarget if each.value] + attributes_for(flags)
        return _Target(machine, header, attributes)

    def _set_function_attributes(self, module: llvm.ModuleRef, wanted: list[Attribute]) -> None:
        """LLVM's `codegen::setFunctionAttributes`: features add up, and other attributes yield."""
        api = self._api
        context = api["GetModuleContext"](module)
        function = api["GetFirstFunction"](module)
        while function:
            for name, value, overrides in wanted:
                key, text = name.encode(), value.encode()
                own = api["GetStringAttributeAtIndex"](function, _FUNCTION_INDEX, key, len(key))
                if own and name == "target-features":
                    text = b",".join(filter(None, (self._value_of(own), text)))
                elif own and not overrides:
                    continue
                made = api["CreateStringAttribute"](context, key, len(key), text, len(text))
                api["AddAttributeAtIndex"](function, _FUNCTION_INDEX, made)
            function = api["GetNextFunction"](function)

    def _value_of(self, attribute: int) -> bytes:
        length = c_uint()
        start = self._api["GetStringAttributeValue"](attribute, ctypes.byref(length))
        return ctypes.string_at(start, length.value) if length.value else b""


def _bit_read_by(accessor: int) -> tuple[int, int]:
    """The offset and mask of a TargetMachine's flag, found by asking about made-up machines."""
    read = ctypes.CFUNCTYPE(ctypes.c_bool, c_char_p)(accessor)
    if not read(b"\xff" * _TARGET_MACHINE_BYTES):
        raise LookupError("an accessor of TargetMachine reads no flag")

    def with_bits_up_to(last: int) -> bool:
        return bool(read(((2 << last) - 1).to_bytes(_TARGET_MACHINE_BYTES, "little")))

    offset, bit = divmod(
        bisect_left(range(_TARGET_MACHINE_BYTES * 8), True, key=with_bits_up_to), 8
    )
    return offset, 1 << bit
