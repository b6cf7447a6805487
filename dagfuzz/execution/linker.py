"""Links objects into a flat image or a program, with the linker and the runtime that Zig ships."""

import os
import re
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from dagfuzz.execution.batch import SECTION
from dagfuzz.execution.emulated_cpus import Machine
from dagfuzz.semantics.layout import DataLayout
from dagfuzz.semantics.scenario import MAX_SHARED
from dagfuzz.semantics.values import CannotRun

IMAGE_ADDRESS = 0x100000
PAGE = 0x1000
_LARGEST_PAGE = 0x10000
_PT_MIPS_ABIFLAGS = 0x70000003  # tells QEMU how wide the floating-point registers are
_SECONDS = 600
_BUILT = "built"
_SPACING = 16  # of the addresses given to missing routines
_DATA = "dagfuzz.data"
_END = "dagfuzz.end"
_UNWINDING = re.compile(r"_Unwind_Resume|__cxa_end_cleanup|\w*personality")  # no callee unwinds
_EMULATED_TLS = "__emutls_get_address"  # it would need a C library
_UNDEFINED = re.compile(r"undefined (?:\w+ )?symbol: (\S+)")


class Linked(NamedTuple):
    data: bytes  # from IMAGE_ADDRESS on
    writable_from: int
    addresses: dict[str, int]
    missing: dict[int, str]  # routines that the runtime lacks, by the address that stands for each


class Executable(NamedTuple):
    data: bytes
    missing: Sequence[str] = ()  # routines that it may call, and that the runtime lacks


class Linker:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._needs_runtime = False  # it takes seconds to build, and many functions do without
        self._missing: list[str] = []

    def flat_image(self, objects: Sequence[bytes], target: str, wanted: Sequence[str]) -> Linked:
        names = [*wanted, _DATA, _END]
        self._note_unusable(objects)
        data = self._link(
            objects,
            target,
            ["-e", wanted[0]],
            lambda: _script(self._machine.platform.layout, names, PAGE, self._missing),
        )
        data = _flattened(data)
        order = "<" if self._machine.platform.layout.byte_order == "little" else ">"
        addresses = dict(zip(names, struct.unpack_from(f"{order}{len(names)}I", data), strict=True))
        missing = {addresses[_END] + _SPACING * n: name for n, name in enumerate(self._missing)}
        return Linked(data, addresses[_DATA], addresses, missing)

    def executable(self, objects: Sequence[bytes], target: str, flags: int) -> Executable:
        """A static program for Linux, with these ELF flags added."""
        assert self._machine.linux
        self._note_unusable(objects)
        assembly = f".set THREAD, {self._machine.thread_address or 0}\n{self._machine.linux.start}"
        start = _assembled(assembly, *self._zig_target(target, objects[0]))
        # The start-up code suits every ABI of its machine, but the linker cannot know that.
        program = self._link(
            [*objects, _with_flags(start, _elf_flags(objects[0]))],
            target,
            ["-e", "_start", "-z", f"max-page-size={_LARGEST_PAGE}"],
            lambda: _script(self._machine.platform.layout, (), _LARGEST_PAGE, self._missing),
        )
        return Executable(
            _with_flags(program, _elf_flags(program) | flags),
            [name for name in self._missing if not _UNWINDING.match(name)],
        )

    def _note_unusable(self, objects: Sequence[bytes]) -> None:
        unusable = "|".join(filter(None, (self._machine.unusable, _EMULATED_TLS)))
        named = re.findall(f"({unusable})\0", b"".join(objects[:2]).decode("ascii", "replace"))
        self._missing += sorted(set(named) - set(self._missing))

    def _link(
        self, objects: Sequence[bytes], target: str, options: list[str], script: Callable[[], str]
    ) -> bytes:
        with tempfile.TemporaryDirectory(prefix="dagfuzz-") as name:
            folder = Path(name)
            inputs = [folder / f"{number}.o" for number in range(len(objects))]
            for path, code in zip(inputs, objects, strict=True):
                path.write_bytes(code)
            while True:
                zig = self._zig_target(target, objects[0])
                runtime = [_built_runtime(*zig)] if self._needs_runtime else []
                (folder / "script").write_text(script())
                usual = [
                    "--gc-sections",
                    "-znorelro",
                    "--error-limit=0",
                    "--threads=1",
                    "-T",
                    "script",
                ]
                paths: list[str | Path] = ["-o", "image", *inputs, *runtime]
                complaint = _zig(
                    "ld.lld", *usual, *options, *self._machine.linker_options, *paths, folder=folder
                )
                if not complaint:
                    return (folder / "image").read_bytes()
                self._learn(complaint)

    def _learn(self, complaint: str) -> None:
        """Prepares another try, or gives up."""
        undefined = set(_UNDEFINED.findall(complaint)) - set(self._missing)
        if not undefined:
            cause = complaint.partition("error: ")[2].partition("\n")[0] or complaint
            raise CannotRun(f"code that does not link: {cause.rpartition('/')[2][:200]}")
        if self._needs_runtime:
            self._missing += sorted(undefined)
        self._needs_runtime = True

    def _zig_target(self, target: str, example: bytes) -> Sequence[str]:
        key = described(target, example)
        return next(row[1:] for row in self._machine.runtime if re.search(row[0], key))


linker_for = cache(Linker)  # each remembers what its machine's runtime lacks


def _script(layout: DataLayout, names: Sequence[str], page: int, missing: Sequence[str]) -> str:
    """A flat image starts with the address of each of `names`, so no symbol table is read."""
    table = " ".join(f"LONG({name})" for name in names)
    stubs = " ".join(f'"{name}" = .; . += {_SPACING};' for name in missing)
    reach = layout.shared_address + MAX_SHARED + _SPACING  # with the word at an x86 thread pointer
    return f"""
PHDRS {{ code PT_LOAD; data PT_LOAD; shared PT_LOAD; tls PT_TLS; abi {_PT_MIPS_ABIFLAGS}; }}
SECTIONS {{
  . = {IMAGE_ADDRESS:#x};
  .text : {{ {table} *(.text .text.* .ltext .ltext.*) }} :code
  .abi : {{ *(.MIPS.abiflags) }} :code :abi
  .rodata : {{ *(.rodata .rodata.* .lrodata .lrodata.* .srodata .srodata.* .data.rel.ro*) }} :code
  .data : ALIGN({page}) {{ {_DATA} = .; *(.data .data.* .ldata* .sdata* .got2) }} :data
  .got : {{ _gp = . + 0x7ff0; *(.got .got.*) }}
  .toc : {{ *(.toc) }}
  .tbss : {{ *(.tbss .tbss.*) }} :data :tls
  .bss : {{ *(.bss .bss.* .lbss .lbss.* .sbss .sbss.* COMMON) }} :data
  .missing : ALIGN({_SPACING}) {{ {_END} = .; {stubs} BYTE(0) }}
  .shared {layout.mailbox_address:#x} (NOLOAD) : {{ KEEP(*({SECTION})) . = {reach}; }} :shared
  /DISCARD/ : {{ *(.eh_frame .gcc_except_table* .ARM.ex* .note* .MIPS.options .reginfo .pdr) }}
}}
"""


def described(target: str, code: bytes) -> str:
    """What the patterns of a machine are matched against."""
    return f"{target} {_elf_flags(code):x}"


def _flattened(program: bytes) -> bytes:
    """Its code and data, which are the first two segments.

    The linker can write a flat image itself, but then gives every thread-local variable offset 0.
    """
    order, is_wide = "<" if program[5] == 1 else ">", program[4] == 2
    (table,) = struct.unpack_from(order + ("32xQ" if is_wide else "28xI"), program)
    header = struct.Struct(order + ("8xQQ8xQQ8x" if is_wide else "4xII4xII8x"))
    image = b""
    for offset, address, stored, size in header.iter_unpack(program[table:][: 2 * header.size]):
        segment = program[offset : offset + stored].ljust(size, b"\0")
        image = image.ljust(address - IMAGE_ADDRESS, b"\0") + segment
    return image


def _flags_offset(code: bytes) -> int:
    return 48 if code[4] == 2 else 36


def _elf_flags(code: bytes) -> int:
    """They say which registers carry floats, which the library has to agree with."""
    at = _flags_offset(code)
    return int.from_bytes(code[at : at + 4], "little" if code[5] == 1 else "big")


def _with_flags(code: bytes, flags: int) -> bytes:
    at = _flags_offset(code)
    return code[:at] + flags.to_bytes(4, "little" if code[5] == 1 else "big") + code[at + 4 :]


def _built_runtime(target: str, cpu: str) -> Path:
    return _cached(
        f"runtime-{target}-{cpu}.a",
        lambda _: [
            *("build-lib", str(files("ziglang") / "lib" / "compiler_rt.zig")),
            *("-target", target, "-mcpu", cpu, "-OReleaseSmall", f"-femit-bin={_BUILT}"),
            *("-fno-compiler-rt", "-fno-builtin", "-fno-unwind-tables", "-fno-PIC"),
            *("-ffunction-sections", "--cache-dir", ".", "--global-cache-dir", "."),
        ],
    )


@cache
def _assembled(assembly: str, target: str, cpu: str) -> bytes:
    def command(folder: Path) -> list[str]:
        (folder / "start.s").write_text(f".globl _start, dagfuzz_write, dagfuzz_exit\n{assembly}")
        return [
            *("build-obj", "start.s", "-target", target, "-mcpu", cpu, f"-femit-bin={_BUILT}"),
            *("-fstrip", "-fno-PIC", "--cache-dir", ".", "--global-cache-dir", "."),
        ]

    return _cached(
        f"start-{target}-{cpu}-{zlib.crc32(assembly.encode()):x}.o", command
    ).read_bytes()


def _cached(name: str, command: Callable[[Path], list[str]]) -> Path:
    """What a command of Zig's builds in a folder, once for all runs."""
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dagfuzz"
    path = root / name.replace("-", f"-{_zig_version()}-", 1)
    if not path.exists():
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=root) as folder:
            if complaint := _zig(*command(Path(folder)), folder=Path(folder)):
                raise CannotRun(f"library routines that do not build: {complaint[:200]}")
            Path(folder, _BUILT).replace(path)  # whole or not at all, for the other jobs
    return path


@cache
def _zig_version() -> str:
    return version("ziglang")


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
