"""Real LLVM: the bundled compiler and any outside `llc`.

The names load on first use. The worker is inside this package, and needs none of them: with them
it would take a second to start, and longer to fork.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dagfuzz.llvm.compiler import Compiler, OutOfTime, Output, read_output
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


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.compiler"), name)  # which has them all


def open_compiler(llc: str | None = None) -> "Compiler":
    """The `llc` of that name or path, or else the bundled LLVM. Close it, or use it in `with`."""
    from dagfuzz.llvm.bundled import BundledCompiler
    from dagfuzz.llvm.llc import OutsideCompiler

    return BundledCompiler() if llc is None else OutsideCompiler(llc)
