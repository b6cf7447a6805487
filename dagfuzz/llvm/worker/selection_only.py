"""Runs the passes up to the end of selection, as `llc -filetype=null` does.

The C API builds its passes anew for each module, and prints the result as MIR. For a small function
the two are a third of the compile. So one pass manager serves module after module, as it does under
`llc -compile-twice`.
"""

from ctypes import CFUNCTYPE, c_bool, c_int, c_void_p

from dagfuzz.llvm.worker.c_api import CApi, Lookup

_NULL_STREAM = b"_ZN4llvm5nullsEv"
_ADD_PASSES = (
    b"_ZN4llvm24CodeGenTargetMachineImpl19addPassesToEmitFileERNS_6legacy15PassManagerBaseE"
    b"RNS_17raw_pwrite_streamEPS4_NS_15CodeGenFileTypeEbPNS_28MachineModuleInfoWrapperPassE"
)
_NO_FILE = 2  # CodeGenFileType::Null


class SelectionOnly:
    def __init__(self, api: CApi, address_of: Lookup) -> None:
        self._api = api
        self._nowhere = CFUNCTYPE(c_void_p)(address_of(_NULL_STREAM))()
        signature = CFUNCTYPE(c_bool, *[c_void_p] * 4, c_int, c_bool, c_void_p)
        self._add_passes = signature(address_of(_ADD_PASSES))
        self._idle: dict[int, int] = {}  # pass managers, by target machine

    def run(self, machine: int, module: c_void_p) -> bool:
        """False if the target cannot. A pass manager that aborts is never used again."""
        passes = self._idle.pop(machine, None)
        if passes is None:
            passes = self._api.CreatePassManager()
            if self._add_passes(machine, passes, self._nowhere, None, _NO_FILE, True, None):
                return False
        self._api.RunPassManager(passes, module)
        self._idle[machine] = passes
        return True

    def forget(self, machine: int) -> None:
        if passes := self._idle.pop(machine, None):
            self._api.DisposePassManager(passes)
