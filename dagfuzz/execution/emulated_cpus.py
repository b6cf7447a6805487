"""The real machines whose code can be run, from the `machines` tables of the back ends."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from dagfuzz.llvm.targets import BACK_ENDS, back_end_of, tables_of
from dagfuzz.model.settings import Settings
from dagfuzz.semantics.arithmetic import Platform
from dagfuzz.semantics.floats import Floats
from dagfuzz.semantics.layout import DataLayout
from dagfuzz.semantics.values import CannotRun

_ELF_SYSTEMS = (
    r"(-(?!apple|darwin|macos|win|mingw|cygwin|aix|zos|uefi)\w*)?"
    r"(-(linux|\w+bsd[\d.]*|fuchsia|elf|none|unknown|))?(-(gnu|musl)(abi64)?|-android\d*|-elf|-unknown|-)?"
)


@dataclass(frozen=True, eq=False)
class Unicorn:
    """A machine as the embedded emulator has it. Registers go by Unicorn's names."""

    model: Sequence[str]  # the architecture, the modes and the processor
    cpus: str  # patterns for those that need no other runner, whatever their code
    features: str
    stack_pointer: str
    program_counter: str
    saved: str
    scratch: str
    undefined: Sequence[int]  # the exceptions that mean an instruction is missing
    link: str = ""  # the return address is on the stack if there is no such register
    entry: str = ""  # a register that must hold the address of a function when it is called
    thread_pointer: str = ""
    arguments: Sequence[str] = ()  # LLVM options that avoid a fault in the emulator
    setup: Mapping[str, int] = field(default_factory=dict)  # registers that turn floating point on
    boot: str = ""  # machine code that does the same, where the emulator has no such register
    misrun: str = ""  # a pattern for the instructions that it gets wrong
    misread: str = ""  # a pattern, as for `runtime`, for objects in an encoding that it lacks

    def suffices_for(self, cpu: str, features: str) -> bool:
        listed = filter(None, features.split(","))
        return bool(re.fullmatch(self.cpus, cpu or "generic")) and all(
            re.fullmatch(self.features, each) for each in listed
        )


@dataclass(frozen=True, eq=False)
class Linux:
    """A machine as `qemu-user` has it."""

    qemu: Sequence[
        Sequence[str]
    ]  # a pattern for the processor, the command, and any ELF flags it needs
    start: str  # assembly for `_start`, `dagfuzz_write` and `dagfuzz_exit`. `THREAD` is set
    vscale_bits: int = 0  # the length of a vector register when vscale is 1, if it can vary
    longest_vector: int = 0
    misrun: str = ""
    avoided: Sequence[Mapping[str, Sequence[str]]] = ()  # gaps, for what it mostly gets wrong
    undrawn: str = ""  # a pattern for the processors whose code mostly meets a missing instruction
    host: Sequence[str] = ()  # `uname -m`, and the CPU flags of a host that is a witness, a runner


@dataclass(frozen=True, eq=False)
class Machine:
    name: str
    platform: Platform
    variadics: str  # a callee reads them as "named" arguments, or with "va_arg"
    architectures: str = ""  # patterns for the two parts of the triples that it serves
    systems: str = _ELF_SYSTEMS
    runtime: Sequence[
        Sequence[str]
    ] = ()  # a pattern for CPU, features, triple and ELF flags; Zig's target and CPU
    little_endian: str = ""  # the architecture that differs from it in byte order
    refused: Sequence[Sequence[str]] = ()  # a pattern for an `llc` command, and what its code is
    unusable: str = ""  # libcalls of Zig's that are inexact, or have another convention than LLVM's
    avoided: Sequence[str] = ()  # types not to generate, since they would need such libcalls
    passes_half_as_integer: bool = False  # to libcalls, which Zig's do not expect
    names_variadic_vectors: bool = True  # false where they go elsewhere than named ones
    long_double: str = ""  # where the routines that end in "l" take another type than `double`
    thread_offset: int | None = None  # of the thread pointer, from the thread-local variables
    tls_bias: int = 0  # what the offsets that `__tls_get_addr` is given are short by
    abi: str = ""  # for code that names none, where its usual one cannot be linked
    linker_options: Sequence[str] = ()
    saved: Mapping[str, str] = field(default_factory=dict)  # by type, as inline asm names them
    scratch: Mapping[str, str] = field(default_factory=dict)
    unicorn: Unicorn | None = None
    linux: Linux | None = None

    @property
    def thread_address(self) -> int | None:
        """The thread pointer that puts the thread-local variables in shared memory."""
        offset = self.thread_offset
        return None if offset is None else self.platform.layout.shared_address + offset


def register_names(listed: str) -> list[str]:
    """The names in a list with ranges, such as "RBX R12..15"."""
    names = []
    for word in listed.split():
        found = re.fullmatch(r"(\D*)(\d+)\.\.(\d+)", word)
        numbers = range(int(found[2]), int(found[3]) + 1) if found else ()
        names += [f"{found[1]}{number}" for number in numbers] if found else [word]
    return names


def _table(back_end: str, name: str) -> dict[str, Any]:
    """A machine that is `like` another has all that it does not state, but for the emulator."""
    own = dict(tables_of(back_end)["machines"][name])
    base = _table(back_end, own.pop("like")) if "like" in own else {}
    base.pop("unicorn", None)
    merged = {
        key: base[key] | own[key] for key in ("layout", "linux") if key in base and key in own
    }
    return base | own | merged


@cache
def _machine(back_end: str, name: str) -> Machine:
    table = _table(back_end, name)
    platform = Platform(
        DataLayout(**table.pop("layout", {})),
        Floats(**table.pop("floats", {}), has_exact_libcalls=False),
        table.pop("va_list_size"),
        tuple(table.pop("va_arg_types", ())),
    )
    parts = {"unicorn": Unicorn, "linux": Linux}
    table |= {key: part(**table[key]) for key, part in parts.items() if key in table}
    return Machine(name, platform, **table)


def machines(back_ends: Iterable[str] = BACK_ENDS) -> dict[str, Machine]:
    return {n: _machine(each, n) for each in back_ends for n in tables_of(each).get("machines", ())}


def machine_of(triple: str) -> Machine | None:
    candidates = machines([back_end_of(triple)]).values()
    return next(
        (
            each
            for each in candidates
            if re.fullmatch(f"(?:{each.architectures})(?:{each.systems})", triple)
        ),
        None,
    )


def machine_for(settings: Settings) -> Machine:
    if machine := machine_of(settings.triple):
        return machine
    raise CannotRun(f"code for {settings.triple} without a --runner: see docs/runners.md")
