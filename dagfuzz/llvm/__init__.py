"""Real LLVM: the bundled compiler and any outside `llc`."""

from dagfuzz.llvm.bundled import BundledCompiler
from dagfuzz.llvm.compiler import Compiler, OutOfTime, Output, read_output
from dagfuzz.llvm.llc import OutsideCompiler
from dagfuzz.llvm.rejection import CompilerBroken, UnhonouredSetting

__all__ = [
    "Compiler",
    "CompilerBroken",
    "OutOfTime",
    "Output",
    "UnhonouredSetting",
    "open_compiler",
    "read_output",
]


def open_compiler(llc: str | None = None) -> Compiler:
    """The `llc` of that name or path, or else the bundled LLVM. Close it, or use it in `with`."""
    return BundledCompiler() if llc is None else OutsideCompiler(llc)
