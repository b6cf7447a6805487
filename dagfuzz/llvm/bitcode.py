"""Bitcode as text, read by the LLVM that is going to compile it."""

import subprocess
import sys
import textwrap

from dagfuzz.errors import InputError
from dagfuzz.llvm.worker import limits

MAGIC_NUMBERS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
DISASSEMBLY_SECONDS = 60

# Stopped before its first pass, llc prints the module as it read it, at the top of a MIR file.
_BEFORE_ANY_PASS = ("-stop-before=pre-isel-intrinsic-lowering", "-o", "-")
_DISASSEMBLER = """
import sys, llvmlite.binding as llvm
try:
    sys.stdout.buffer.write(str(llvm.parse_bitcode(sys.stdin.buffer.read())).encode())
except RuntimeError as error:
    sys.exit(str(error).strip())
"""


def disassemble(bitcode: bytes, llc: str | None = None) -> str:
    """In a process of its own, since LLVM's reader can crash on a damaged file."""
    command = [llc, *_BEFORE_ANY_PASS] if llc else [sys.executable, "-c", _DISASSEMBLER]
    try:
        done = subprocess.run(
            command,
            input=bitcode,
            capture_output=True,
            timeout=DISASSEMBLY_SECONDS,
            preexec_fn=limits.confine,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"the bitcode was not read in {DISASSEMBLY_SECONDS} seconds") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        hint = "" if llc else "; if a newer LLVM wrote it, pass that one's llc with --llc"
        raise InputError(f"the bitcode cannot be read: {cause or 'the reader crashed'}{hint}")
    text = done.stdout.decode(errors="replace")
    return textwrap.dedent(text.removeprefix("--- |\n").partition("\n...\n")[0]) if llc else text
