"""Sets the fields of a TargetMachine's TargetOptions, which the C API cannot reach.

No offset is assumed. An experiment on the library finds a few fields, the landmarks, and the others
are counted from a landmark next to them, where LLVM 20 to 22 agree.
"""

import ctypes
from bisect import bisect_left
from collections.abc import Callable
from functools import cache

from dagfuzz.llvm.worker.c_api import Lookup
from dagfuzz.llvm.worker.llc_flags import OPTION_FLAGS, Landmark, option_values

_USE_EMULATED_TLS = b"_ZNK4llvm13TargetMachine14useEmulatedTLSEv"
_ACCESSORS_OF_OPTIONS = {
    Landmark.ROUNDING: b"_ZNK4llvm13TargetOptions32HonorSignDependentRoundingFPMathEv",
    Landmark.ENTRY_VALUES: b"_ZNK4llvm13TargetOptions26ShouldEmitDebugEntryValuesEv",
}
_INIT_ASM_INFO = b"_ZN4llvm24CodeGenTargetMachineImpl11initAsmInfoEv"
_MACHINE_BYTES = 1 << 13  # more than a TargetMachine has
_OPTIONS_BYTES = 160  # less than TargetOptions has, and more than its landmarks need
_BITS_BEFORE_EMULATED_TLS = 179  # in TargetOptions
_Accessor = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_char_p)


class TargetOptions:
    """Raises LookupError where an experiment fails."""

    def __init__(self, address_of: Lookup, machine_for: Callable[[str], int]) -> None:
        self._address_of, self._machine_for = address_of, machine_for
        self._bit_of = cache(self._find)
        self._emulated_tls = _bit_read_by(address_of(_USE_EMULATED_TLS))
        self._start = (self._emulated_tls - _BITS_BEFORE_EMULATED_TLS) // 8

    def set(self, machine: int, flags: dict[str, str], triple: str) -> None:
        for name, value in option_values(flags, triple).items():
            flag = OPTION_FLAGS[name]
            offset, bit = divmod(self._bit_of(flag.landmark) + flag.distance, 8)
            if flag.is_bit:
                byte = ctypes.c_ubyte.from_address(machine + offset)
                byte.value = byte.value & ~(1 << bit) | value << bit
            else:
                ctypes.c_int.from_address(machine + offset).value = value
            if name == "exception-model":  # the constructor has copied the old one
                ctypes.CFUNCTYPE(None, ctypes.c_void_p)(self._address_of(_INIT_ASM_INFO))(machine)

    def _find(self, landmark: Landmark) -> int:
        """In bits, from the start of a TargetMachine."""
        if landmark is Landmark.EMULATED_TLS:
            return self._emulated_tls
        if landmark is Landmark.FLOAT_ABI:
            return self._start * 8 + self._float_abi() * 32
        # The first bit that alone makes the accessor true.
        read = _Accessor(self._address_of(_ACCESSORS_OF_OPTIONS[landmark]))
        for bit in range(_OPTIONS_BYTES * 8):
            if read((1 << bit).to_bytes(_MACHINE_BYTES, "little")):
                return self._start * 8 + bit
        raise LookupError("an accessor of TargetOptions reads no flag")

    def _float_abi(self) -> int:
        """The word that ARM's constructor sets from the triple. Two known defaults follow it."""
        soft, hard = (
            (ctypes.c_int * (_OPTIONS_BYTES // 4)).from_address(machine + self._start)
            for machine in map(self._machine_for, ("arm-linux-gnueabi", "arm-linux-gnueabihf"))
        )
        for word in range(len(soft)):
            if (soft[word : word + 3], hard[word : word + 3]) == ([1, 1, 0], [2, 1, 0]):
                return word
        raise LookupError("no field of TargetOptions holds the float ABI")


def _bit_read_by(accessor: int) -> int:
    """Where a flag is in a TargetMachine, found by asking its accessor about made-up machines."""
    read = _Accessor(accessor)
    if not read(b"\xff" * _MACHINE_BYTES):
        raise LookupError("an accessor of TargetMachine reads no flag")

    def with_bits_up_to(last: int) -> bool:
        return bool(read(((2 << last) - 1).to_bytes(_MACHINE_BYTES, "little")))

    return bisect_left(range(_MACHINE_BYTES * 8), True, key=with_bits_up_to)
