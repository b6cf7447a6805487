"""The back ends that dagfuzz knows by name, and their built-in profiles."""

import re
from dataclasses import replace
from functools import cache
from importlib.resources import files

from dagfuzz.formats.profile import read_profile
from dagfuzz.model.profile import Profile

DEFAULT_TARGETS = ("x86_64", "aarch64", "arm", "riscv64", "powerpc64le")

TRIPLES = {
    "x86_64": "x86_64-unknown-linux-gnu",
    "i686": "i686-unknown-linux-gnu",
    "aarch64": "aarch64-unknown-linux-gnu",
    "arm": "armv7-unknown-linux-gnueabihf",
    "thumb": "thumbv7m-unknown-none-eabi",
    "riscv64": "riscv64-unknown-linux-gnu",
    "riscv32": "riscv32-unknown-linux-gnu",
    "powerpc64le": "powerpc64le-unknown-linux-gnu",
    "powerpc": "powerpc-unknown-linux-gnu",
    "s390x": "s390x-unknown-linux-gnu",
    "mips": "mips-unknown-linux-gnu",
    "mips64": "mips64-unknown-linux-gnuabi64",
    "loongarch64": "loongarch64-unknown-linux-gnu",
    "sparc": "sparc-unknown-linux-gnu",
    "sparcv9": "sparcv9-unknown-linux-gnu",
    "hexagon": "hexagon-unknown-unknown-elf",
    "amdgcn": "amdgcn-amd-amdhsa",
    "nvptx64": "nvptx64-nvidia-cuda",
    "wasm32": "wasm32-unknown-unknown",
    "avr": "avr-unknown-unknown",
    "bpf": "bpfel-unknown-none",
    "lanai": "lanai-unknown-unknown",
    "msp430": "msp430-unknown-unknown",
    "ve": "ve-unknown-linux-gnu",
    "xcore": "xcore-unknown-unknown",
}

_SPELLINGS = {
    "x86_64": "amd64|x86_64h",
    "i686": "i[3-6]86",
    "aarch64": "arm64e?|aarch64_be",
    "arm": "(arm|thumb)(eb)?v[78]a?",
    "thumb": r"thumb(eb)?v[\d.]+e?m(\.base|\.main)?",
    "powerpc64le": "powerpc64|ppc64(le)?",
    "powerpc": "ppc",
    "s390x": "systemz",
    "mips": "mipsel",
    "mips64": "mips64el",
    "bpf": "bpf(eb)?",
}
_NARROW_POINTERS = re.compile("(?:x32|abin32|ilp32)$")


@cache
def builtin_profile(target: str) -> Profile | None:
    """The profile for a short name, or for a triple of the same architecture and pointer width."""
    if target in TRIPLES:
        return read_profile((files(__package__) / f"{target}.toml").read_text("utf-8"))
    architecture = target.partition("-")[0]
    names = [name for name, triple in TRIPLES.items() if triple.startswith(f"{architecture}-")]
    names += [name for name, spelling in _SPELLINGS.items() if re.fullmatch(spelling, architecture)]
    profile = builtin_profile(names[0]) if names and not _NARROW_POINTERS.search(target) else None
    return profile and replace(profile, triple=target, systems=())


# One back end serves several architectures.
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


def back_end_of(triple: str) -> str:
    architecture = triple.partition("-")[0]
    names = (name for name, pattern in _BACK_ENDS.items() if re.fullmatch(pattern, architecture))
    return next(names, architecture)
