"""The part of LLVM's C API that a compile needs.

llvmlite's own wrappers cannot ask for a target's default code model, normalize a triple or set a
string attribute. Its library holds the C API without exporting it, so the symbol table finds it.
"""

import ctypes
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import Any

Lookup = Callable[[bytes], int]  # the address of a symbol; raises LookupError

_Ref, _Out = c_void_p, POINTER(c_void_p)
# The result, and then the parameters.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "DisposeMessage": (None, _Ref),
    "NormalizeTargetTriple": (_Ref, c_char_p),
    "GetErrorMessage": (_Ref, _Ref),
    "GetHostCPUName": (_Ref,),
    "GetHostCPUFeatures": (_Ref,),
    "GetTargetFromTriple": (c_int, c_char_p, _Out, _Out),
    "CreateTargetMachineOptions": (_Ref,),
    "DisposeTargetMachineOptions": (None, _Ref),
    "TargetMachineOptionsSetCPU": (None, _Ref, c_char_p),
    "TargetMachineOptionsSetFeatures": (None, _Ref, c_char_p),
    "TargetMachineOptionsSetABI": (None, _Ref, c_char_p),
    "TargetMachineOptionsSetCodeGenOptLevel": (None, _Ref, c_int),
    "TargetMachineOptionsSetRelocMode": (None, _Ref, c_int),
    "TargetMachineOptionsSetCodeModel": (None, _Ref, c_int),
    "CreateTargetMachineWithOptions": (_Ref, _Ref, c_char_p, _Ref),
    "DisposeTargetMachine": (None, _Ref),
    "CreateTargetDataLayout": (_Ref, _Ref),
    "CopyStringRepOfTargetData": (_Ref, _Ref),
    "DisposeTargetData": (None, _Ref),
    "ContextCreate": (_Ref,),
    "ContextDispose": (None, _Ref),
    "CreateMemoryBufferWithMemoryRangeCopy": (_Ref, c_char_p, c_size_t, c_char_p),
    "GetBufferStart": (_Ref, _Ref),
    "GetBufferSize": (c_size_t, _Ref),
    "DisposeMemoryBuffer": (None, _Ref),
    "ParseIRInContext": (c_int, _Ref, _Ref, _Out, _Out),
    "VerifyModule": (c_int, _Ref, c_int, _Out),
    "PrintModuleToString": (_Ref, _Ref),
    "GetFirstFunction": (_Ref, _Ref),
    "GetNextFunction": (_Ref, _Ref),
    "CreateStringAttribute": (_Ref, _Ref, c_char_p, c_uint, c_char_p, c_uint),
    "GetStringAttributeAtIndex": (_Ref, _Ref, c_uint, c_char_p, c_uint),
    "GetStringAttributeValue": (_Ref, _Ref, POINTER(c_uint)),
    "AddAttributeAtIndex": (None, _Ref, c_uint, _Ref),
    "CreatePassManager": (_Ref,),
    "RunPassManager": (c_int, _Ref, _Ref),
    "DisposePassManager": (None, _Ref),
    "TargetMachineEmitToMemoryBuffer": (c_int, _Ref, _Ref, c_int, _Out, _Out),
}


class CApi:
    """Each function is an attribute, named without its `LLVM` prefix."""

    def __init__(self, address_of: Lookup) -> None:
        for name, types in _SIGNATURES.items():
            setattr(self, name, ctypes.CFUNCTYPE(*types)(address_of(f"LLVM{name}".encode())))

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"LLVM{name} is not declared")

    def take_message(self, message: c_void_p | int) -> str:
        """The text of a string that LLVM allocated, which is then freed."""
        text = ctypes.string_at(message).decode(errors="replace")
        self.DisposeMessage(message)
        return text

    def take_buffer(self, buffer: c_void_p) -> bytes:
        data = ctypes.string_at(self.GetBufferStart(buffer), self.GetBufferSize(buffer))
        self.DisposeMemoryBuffer(buffer)
        return data
