"""The target of an `llc` that neither its command line nor its input gives one."""

import re
import subprocess
from functools import cache

from dagfuzz.llvm.llc import VERSION_SECONDS
from dagfuzz.llvm.worker import limits


@cache
def default_triple(llc: str | None) -> str:
    """Of that `llc`, or else of the bundled LLVM. It is empty if the build has none."""
    if llc is None:
        import llvmlite.binding as llvm  # slow to load, and few files need it

        return str(llvm.get_default_triple())
    banner = subprocess.run(
        [llc, "--version"],
        capture_output=True,
        timeout=VERSION_SECONDS * limits.WALL_CLOCK_FACTOR,
    ).stdout.decode(errors="replace")
    stated = re.search(r"Default target: *(\S*)", banner)
    return stated[1] if stated else ""
