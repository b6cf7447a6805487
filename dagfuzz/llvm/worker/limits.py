"""The bounds on every compiler process."""

import ctypes
import math
import resource
import signal
import sys

MEMORY_BYTES = 4 << 30
OUTPUT_BYTES = 64 << 20
# CPU time, so that a busy machine makes no hangs. A generated program takes milliseconds.
HANG_SECONDS = 4.0
HANG_SECONDS_PER_KILOBYTE = 0.1
# A process that waits for something uses no CPU time, so the clock bounds it too.
WALL_CLOCK_FACTOR = 5

_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)


def die_with_parent() -> None:
    """Has the kernel end this process when its parent ends, even by SIGKILL."""
    if sys.platform == "linux":
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def release_free_memory() -> None:
    """After one large log, glibc would keep up to 64 MB of free memory for good."""
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)


def confine(limit_data: bool = True) -> None:
    """Applies the limits to the calling process, which is about to become a compiler."""
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: OUTPUT_BYTES}
    if limit_data and sys.platform == "linux":
        limits[resource.RLIMIT_DATA] = MEMORY_BYTES
    for kind, limit in limits.items():
        _, hard = resource.getrlimit(kind)
        lowest = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (lowest, lowest))
    # Python ignores this signal, and an endless printer has to die of it.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    die_with_parent()


def limit_cpu_time(seconds: float) -> None:
    """Has SIGPROF end the calling process after `seconds` more. The timer survives an exec."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def dump_stack_after(seconds: float) -> None:
    """Has SIGXCPU come first, on which `llc` says where it is. The kernel counts whole seconds."""
    _, hard = resource.getrlimit(resource.RLIMIT_CPU)
    if hard == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(seconds), hard))
    limit_cpu_time(math.ceil(seconds) + 0.25)
