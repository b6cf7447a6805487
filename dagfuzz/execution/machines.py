"""The real machines whose code can be run, as `machines.toml` describes them."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from dagfuzz.model.settings import Settings
from dagfuzz.semantics.arithmetic import Platform
from dagfuzz.semantics.floats import Floats
from dagfuzz.semantics.layout import DataLayout
from dagfuzz.semantics.values import CannotRun


@dataclass(frozen=True, eq=False)
class Machine:
    name: str
    platform: Platform
    triples: str
    cpus: str
    features: str
    emulator: Sequence[str]
    runtime: Sequence[Sequence[str]]
    variadics: str
    stack_pointer: str
    program_counter: str
    saved: str
    scratch: str
    undefined: Sequence[int]
    link: str = ""  # the return address is on the stack if there is no such register
    entry: str = ""
    arguments: Sequence[str] = ()
    boot: str = ""
    unusable: str = ""
    misrun: str = ""
    avoided: Sequence[str] = ()
    setup: Mapping[str, int] = field(default_factory=dict)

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


def _machine(name: str, table: dict[str, Any]) -> Machine:
    platform = Platform(
        DataLayout(**table.pop("layout", {})),
        Floats(**table.pop("floats", {}), divides_subnormals=False),
        table.pop("va_list_size"),
        tuple(table.pop("va_arg_types", ())),
    )
    return Machine(name, platform, **table)


@cache
def machines() -> dict[str, Machine]:
    tables = tomllib.loads((files(__package__) / "machines.toml").read_text("utf-8"))
    return {name: _machine(name, table) for name, table in tables.items()}


def machine_of(triple: str) -> Machine | None:
    return next((each for each in machines().values() if re.fullmatch(each.triples, triple)), None)


def machine_for(settings: Settings) -> Machine:
    machine = machine_of(settings.triple)
    if machine is None:
        raise CannotRun(f"code for {settings.triple}, which the emulator does not run")
    if lacking := machine.lacks(settings.cpu, settings.features):
        raise CannotRun(f"code for {lacking}, which the emulator does not run")
    return machine
