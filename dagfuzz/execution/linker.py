"""Links objects into one flat image, with the linker and the library routines that Zig ships."""

import os
import re
import struct
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from dagfuzz.execution.emulated_cpus import Machine
from dagfuzz.semantics.scenario import SHARED_ADDRESS
from dagfuzz.semantics.values import CannotRun

IMAGE_ADDRESS = 0x100000
PAGE = 0x1000
_SECONDS = 600
_SPACING = 16  # of the addresses given to missing routines
_DATA = "dagfuzz.data"
_END = "dagfuzz.end"
_UNDEFINED = re.compile(r"undefined (?:\w+ )?symbol: (\S+)")


class Linked(NamedTuple):
    data: bytes  # from IMAGE_ADDRESS on
    writable_from: int
    addresses: dict[str, int]
    missing: dict[int, str]  # routines that the runtime lacks, by the address that stands for each


class Linker:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._needs_runtime = False  # it takes seconds to build, and many functions do without
        self._missing: list[str] = []

    def link(
        self,
        objects: Sequence[bytes],
        triple: str,
        wanted: Sequence[str],
        variables: Mapping[str, int],
    ) -> Linked:
        """`variables` are placed at their offsets in shared memory."""
        names = [*wanted, _DATA, _END]
        if unusable := self._machine.unusable:
            named = re.findall(f"({unusable})\0", b"".join(objects).decode("ascii", "replace"))
            self._missing += sorted(set(named) - set(self._missing))
        with tempfile.TemporaryDirectory(prefix="dagfuzz-") as name:
            folder = Path(name)
            inputs = [folder / f"{number}.o" for number in range(len(objects))]
            for path, code in zip(inputs, objects, strict=True):
                path.write_bytes(code)
            while True:
                runtime = [self._runtime(triple, objects[0])] if self._needs_runtime else []
                (folder / "script").write_text(_script(names, variables, self._missing))
                options = ["--oformat=binary", "--gc-sections", "--error-limit=0", "--threads=1"]
                paths: list[str | Path] = ["-T", "script", "-o", "image", *inputs, *runtime]
                complaint = _zig("ld.lld", *options, "-e", wanted[0], *paths, folder=folder)
                if not complaint:
                    break
                self._learn(complaint)
            data = (folder / "image").read_bytes()
        order = "<" if self._machine.platform.layout.byte_order == "little" else ">"
        addresses = dict(zip(names, struct.unpack_from(f"{order}{len(names)}I", data), strict=True))
        missing = {addresses[_END] + _SPACING * n: name for n, name in enumerate(self._missing)}
        return Linked(data, addresses[_DATA], addresses, missing)

    def _learn(self, complaint: str) -> None:
        """Prepares another try, or gives up."""
        undefined = set(_UNDEFINED.findall(complaint)) - set(self._missing)
        if not undefined:
            cause = complaint.partition("error: ")[2].partition("\n")[0] or complaint
            raise CannotRun(f"code that does not link: {cause.rpartition('/')[2][:200]}")
        if self._needs_runtime:
            self._missing += sorted(undefined)
        self._needs_runtime = True

    def _runtime(self, triple: str, example: bytes) -> Path:
        key = f"{triple} {_elf_flags(example):x}"
        return _built_runtime(*next(r[1:] for r in self._machine.runtime if re.search(r[0], key)))


def _script(names: Sequence[str], variables: Mapping[str, int], missing: Sequence[str]) -> str:
    """The image starts with the address of each of `names`, so nothing has to read ELF."""
    table = " ".join(f"LONG({name})" for name in names)
    placed = " ".join(f"{name} = . + {at};" for name, at in variables.items())
    stubs = " ".join(f'"{name}" = .; . += {_SPACING};' for name in missing)
    return f"""
SECTIONS {{
  .table {IMAGE_ADDRESS:#x} : {{ {table} }}
  .text : {{ *(.text .text.* .ltext .ltext.*) }}
  .rodata : {{ *(.rodata .rodata.* .lrodata .lrodata.* .srodata .srodata.*) }}
  .data : ALIGN({PAGE}) {{ {_DATA} = .; *(.data .data.* .ldata .ldata.* .sdata .sdata.* .got2) }}
  .got : {{ _gp = . + 0x7ff0; *(.got .got.*) }}
  .bss : {{ *(.bss .bss.* .lbss .lbss.* .sbss .sbss.* COMMON) }}
  .missing : ALIGN({_SPACING}) {{ {_END} = .; {stubs} BYTE(0) }}
  .shared {SHARED_ADDRESS:#x} (NOLOAD) : {{ {placed} . += 1; }}
  /DISCARD/ : {{ *(.eh_frame .gcc_except_table* .ARM.ex* .note* .MIPS.* .reginfo .pdr) }}
}}
"""


def _elf_flags(code: bytes) -> int:
    """They say which registers carry floats, which the library has to agree with."""
    at = 48 if code[4] == 2 else 36
    return int.from_bytes(code[at : at + 4], "little" if code[5] == 1 else "big")


def _built_runtime(target: str, cpu: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dagfuzz"
    library = cache / f"runtime-{version('ziglang')}-{target}-{cpu}.a"
    if not library.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            complaint = _zig(
                *("build-lib", str(files("ziglang") / "lib" / "compiler_rt.zig")),
                *("-target", target, "-mcpu", cpu, "-OReleaseSmall", "-femit-bin=runtime.a"),
                *("-fno-compiler-rt", "-fno-builtin", "-fno-unwind-tables", "-fno-PIC"),
                *("-ffunction-sections", "--cache-dir", ".", "--global-cache-dir", "."),
                folder=Path(folder),
            )
            if complaint:
                raise CannotRun(f"library routines that do not build: {complaint[:200]}")
            Path(folder, "runtime.a").replace(library)  # whole or not at all, for the other jobs
    return library


def _zig(*arguments: str | Path, folder: Path) -> str:
    """Its error output if it failed, or nothing."""
    done = subprocess.run(
        [str(files("ziglang") / "zig"), *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=_SECONDS,
        process_group=0,  # out of reach of Ctrl-C, which would look like a failure
        check=False,
    )
    return (done.stderr or f"exit status {done.returncode}") if done.returncode else ""
