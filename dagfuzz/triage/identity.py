"""The name of a bug: the same for every program that provokes it."""

import re

from dagfuzz.model.finding import REFERENCE
from dagfuzz.model.settings import ReferenceSettings, Settings
from dagfuzz.model.violation import Violation

# One back end serves several architectures, and has the same bugs on all of them.
_BACK_ENDS = {
    "x86": r"x86.*|i\d86|amd64",
    "aarch64": r"aarch64.*|arm64.*",
    "arm": r"arm.*|thumb.*",
    "powerpc": r"powerpc.*|ppc.*",
    **{
        name: f"{name}.*"
        for name in ("riscv", "mips", "loongarch", "sparc", "wasm", "nvptx", "bpf")
    },
}
# One lost chain breaks either, depending on whether the access happens to be volatile.
_ORDER_ORACLES = ("effect-order", "memory-order")


def back_end(settings: Settings | ReferenceSettings) -> str:
    if isinstance(settings, ReferenceSettings):
        return f"{REFERENCE}+{settings.fault}" if settings.fault else REFERENCE
    architecture = settings.architecture
    names = (name for name, pattern in _BACK_ENDS.items() if re.fullmatch(pattern, architecture))
    return next(names, architecture)


def signature(violation: Violation, settings: Settings | ReferenceSettings) -> str:
    key = " ".join(re.sub(r"[^!-~]", " ", violation.key).split())
    kind = "order" if violation.oracle in _ORDER_ORACLES else violation.oracle
    return "/".join(filter(None, [back_end(settings), kind, violation.rule, key]))
