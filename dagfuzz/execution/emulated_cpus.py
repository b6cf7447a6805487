"""The real machines whose code can be run, from the `machines` tables of the back ends."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from dagfuzz.llvm.targets import BACK_ENDS, back_end_of, tables_of
from dagfuzz.model.settings import Settings
from dagfuzz.semantics.arithmetic import Platform
from dagfuzz.semantics.floats import Floats
from dagfuzz.semantics.layout import DataLayout
from dagfuzz.semantics.values import CannotRun


@dataclass(frozen=True, eq=False)
class Machine:
    name: str
    platform: Platform
    triples: str  # a pattern for those that it serves; objects have to be ELF
    cpus: str  # patterns for those whose instructions it either runs faithfully or refuses
    features: str
    emulator: Sequence[str]  # Unicorn's names for the architecture, the modes and the processor
    runtime: Sequence[Sequence[str]]  # a pattern for the triple and ELF flags; Zig's target and CPU
    variadics: str  # a callee reads them as "named" arguments, or with "va_arg"
    stack_pointer: str
    program_counter: str
    saved: str
    scratch: str
    undefined: Sequence[int]  # the exceptions that mean an instruction is missing
    link: str = ""  # the return address is on the stack if there is no such register
    entry: str = ""  # a register that must hold the address of a function when it is called
    arguments: Sequence[str] = ()  # LLVM options that avoid a fault in the emulator
    setup: Mapping[str, int] = field(default_factory=dict)  # registers that turn floating point on
    boot: str = ""  # machine code that does the same, where the emulator has no such register
    unusable: str = ""  # libcalls whose convention in Zig is not the one that LLVM uses
    avoided: Sequence[str] = ()  # types not to generate, since they would need such libcalls
    misrun: str = ""  # IR whose instructions the emulator gets wrong

    def lacks(self, cpu: str, features: str) -> str:
        """The first of a processor and its features that the emulator cannot be trusted with."""
        if cpu and not re.fullmatch(self.cpus, cpu):
            return cpu
        listed = filter(None, features.split(","))
        return next((each for each in listed if not re.fullmatch(self.features, each)), "")


def register_names(listed: str) -> list[str]:
    """The names in a list with ranges, such as "RBX R12..15"."""
    names = []
    for word in listed.split():
        found = re.fullmatch(r"(\D*)(\d+)\.\.(\d+)", word)
        numbers = range(int(found[2]), int(found[3]) + 1) if found else ()
        names += [f"{found[1]}{number}" for number in numbers] if found else [word]
    return names


@cache
def _machine(back_end: str, name: str) -> Machine:
    table = dict(tables_of(back_end)["machines"][name])
    platform = Platform(
        DataLayout(**table.pop("layout", {})),
        Floats(**table.pop("floats", {}), divides_subnormals=False),
        table.pop("va_list_size"),
        tuple(table.pop("va_arg_types", ())),
    )
    return Machine(name, platform, **table)


def machines(back_ends: Iterable[str] = BACK_ENDS) -> dict[str, Machine]:
    return {n: _machine(each, n) for each in back_ends for n in tables_of(each).get("machines", ())}


def machine_of(triple: str) -> Machine | None:
    candidates = machines([back_end_of(triple)]).values()
    return next((each for each in candidates if re.fullmatch(each.triples, triple)), None)


def machine_for(settings: Settings) -> Machine:
    machine = machine_of(settings.triple)
    if machine is None:
        raise CannotRun(f"code for {settings.triple}, which the emulator does not run")
    if lacking := machine.lacks(settings.cpu, settings.features):
        raise CannotRun(f"code for {lacking}, which the emulator does not run")
    return machine
