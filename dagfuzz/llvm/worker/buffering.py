"""Buffers LLVM's error stream, which otherwise writes a trace a few bytes at a time.

It calls LLVM's C++ functions, which the wheel's library does not export but keeps in its symbol
table. Where that fails, the worker runs unbuffered and four times slower.
"""

import ctypes
import mmap
import os

from dagfuzz.llvm.worker.symbols import Symbols

_ERRS = b"_ZN4llvm4errsEv"
_SET_BUFFER = b"_ZN4llvm11raw_ostream16SetBufferAndModeEPcmNS0_10BufferKindE"
_WRITE_BYTE = b"_ZN4llvm11raw_ostream5writeEh"
_FLUSH = b"_ZN4llvm11raw_ostream14flush_nonemptyEv"
_EXTERNAL_BUFFER = 2
_BUFFER_BYTES = 16 << 20
_USUAL_BYTES = 2 << 20
_END_BYTES = 4096


class ErrorStream:
    """`llvm::errs()`. Its buffer is shared memory, where the parent finds it after a crash."""

    def __init__(self, symbols: Symbols) -> None:
        errs, set_buffer, write_byte, flush = map(
            symbols.address_of, (_ERRS, _SET_BUFFER, _WRITE_BYTE, _FLUSH)
        )
        pointer, function = ctypes.c_void_p, ctypes.CFUNCTYPE
        self._stream = function(pointer)(errs)()
        self._set_buffer = function(None, pointer, pointer, ctypes.c_size_t, ctypes.c_int)(
            set_buffer
        )
        self._write_byte = function(pointer, pointer, ctypes.c_ubyte)(write_byte)
        self._flush = function(None, pointer)(flush)
        self._memory = mmap.mmap(-1, _BUFFER_BYTES + 1)  # zeros mark the end of what it holds
        self._buffer = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))

    def start_buffering(self) -> None:
        self._set_buffer(self._stream, self._buffer, _BUFFER_BYTES, _EXTERNAL_BUFFER)

    def flush(self) -> None:
        self._write_byte(self._stream, ord("\n"))  # LLVM asserts that there is something to flush
        self._flush(self._stream)
        self._clear(_bytes_written())

    def flush_before_last_words(self) -> bytes:
        """What LLVM says as it dies bypasses the buffer. Gives the end of the log, put in order."""
        if (written := _bytes_written()) >= _BUFFER_BYTES:  # the buffer has wrapped round
            return b""
        last_words = os.pread(2, written, 0)
        os.lseek(2, 0, os.SEEK_SET)
        self.flush()
        os.lseek(2, -1, os.SEEK_CUR)  # over the line break that `flush` adds
        os.write(2, last_words)
        return os.pread(2, _END_BYTES, max(_bytes_written() - _END_BYTES, 0))

    def salvage(self) -> bytes | None:
        """What a dead child never wrote, or None if the buffer had already wrapped round."""
        wrapped = _bytes_written() >= _BUFFER_BYTES
        unwritten = self._memory[:] if wrapped else ctypes.string_at(self._buffer)
        self._clear(_BUFFER_BYTES)
        return None if wrapped else unwritten

    def _clear(self, used: int) -> None:
        if used > _USUAL_BYTES:
            self._memory.madvise(mmap.MADV_REMOVE)  # gives the pages back, which zeroes them
        else:
            ctypes.memset(self._buffer, 0, used)

    def holds_back_output(self) -> bool:
        """Tries buffering in a child process, where a wrong guess about LLVM does no harm."""
        child = os.fork()
        if child == 0:
            os.dup2(os.memfd_create("trial"), 2)
            self.start_buffering()
            self._write_byte(self._stream, ord("b"))
            os.write(2, b"a")
            self.flush()
            os._exit(os.pread(2, 3, 0) != b"ab\n")
        return os.waitpid(child, 0)[1] == 0


def _bytes_written() -> int:
    """Since the log was last taken, which rewinds standard error."""
    return os.lseek(2, 0, os.SEEK_CUR)


def working_error_stream(symbols: Symbols) -> ErrorStream | None:
    try:
        stream = ErrorStream(symbols)
    except LookupError:
        return None
    return stream if stream.holds_back_output() else None
