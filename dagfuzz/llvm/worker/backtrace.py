"""Says where a compiler process died, as `llc` does. Without that, all segfaults look alike.

The dying process only writes return addresses into shared memory. Its parent, which has the
library at the same place and a sound heap, puts names to them.
"""

import ctypes
import mmap
import os
import signal
from collections.abc import Callable
from functools import cache

from dagfuzz.llvm.worker.symbols import Symbols

MAX_FRAMES = 64
_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)
_OWN_STACK_BYTES = 1 << 18  # so that a stack overflow can be traced too
_SA_ONSTACK = 0x0800_0000
_SA_NODEFER = 0x4000_0000
_SA_RESETHAND = 0x8000_0000

_Handler = ctypes.CFUNCTYPE(None, ctypes.c_int)
_Frames = ctypes.c_void_p * MAX_FRAMES


class _Stack(ctypes.Structure):
    _fields_ = (("start", ctypes.c_void_p), ("flags", ctypes.c_int), ("size", ctypes.c_size_t))


class _Action(ctypes.Structure):
    _fields_ = (
        ("handler", _Handler),
        ("mask", ctypes.c_byte * 128),
        ("flags", ctypes.c_uint),
        ("restorer", ctypes.c_void_p),
    )


class Backtrace:
    """For glibc on Linux. Raises AttributeError with another C library."""

    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._libc = ctypes.CDLL(None)
        self._frames = _Frames.from_buffer(mmap.mmap(-1, ctypes.sizeof(_Frames)))
        self._stack = ctypes.create_string_buffer(_OWN_STACK_BYTES)
        self._on_abort: Callable[[], None] = lambda: None
        self._handler = _Handler(self._record)
        self._libc.backtrace(self._frames, 1)  # loads the unwinder, which a handler must not

    def watch(self, on_abort: Callable[[], None]) -> None:
        """In the compiler process, which dies if `on_abort` returns."""
        self._on_abort = on_abort
        ctypes.memset(self._frames, 0, ctypes.sizeof(_Frames))
        stack = _Stack(ctypes.addressof(self._stack), 0, _OWN_STACK_BYTES)
        self._libc.sigaltstack(ctypes.byref(stack), None)
        action = _Action(handler=self._handler, flags=_SA_ONSTACK | _SA_RESETHAND)
        for number in (*_CRASHES, signal.SIGPROF):  # the last ends a hang
            self._libc.sigaction(number, ctypes.byref(action), None)
        # On the usual stack and not blocked, so that compiles can go on inside the handler.
        action.flags = _SA_NODEFER | _SA_RESETHAND
        self._libc.sigaction(signal.SIGABRT, ctypes.byref(action), None)

    @property
    def is_quick(self) -> bool:
        return self._symbols.is_indexed

    def text(self) -> str:
        """Of the latest signal. Empty unless that came inside LLVM."""
        # A return address can be the first byte after its function.
        names = [(at, self._symbols.name_at(at - 1)) for at in self._frames if at]
        frames = []
        for at, name in names:
            frames += [f"{at:#018x} {_demangled(name)}"] if name else []
            if name and name.startswith(b"LLVM"):  # the C API; below it are earlier aborts
                break
        lines = [f" #{depth} {frame}\n" for depth, frame in enumerate(frames)]
        return "".join(["Stack dump:\n", *lines]) if lines else ""

    def _record(self, number: int) -> None:
        self._libc.backtrace(self._frames, MAX_FRAMES)
        if number == signal.SIGABRT:
            self._on_abort()
        os.kill(os.getpid(), number)  # delivered on return, with the default action back in place


@cache
def _demangled(name: bytes) -> str:
    demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    demangle.restype = ctypes.c_char_p
    readable: bytes = demangle(name.partition(b".")[0], None, None, None) or name
    return readable.decode()
