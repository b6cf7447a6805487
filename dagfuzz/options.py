"""The options of a campaign, and the file that can hold them."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from dagfuzz.errors import DagfuzzError, InputError, unknown_name
from dagfuzz.formats.text import read_file
from dagfuzz.model.settings import SELECTORS

DEFAULT_SECONDS = 60.0
PIPELINES = ("selection", "whole", "mixed")
MAX_JOBS = 1024


@dataclass(frozen=True)
class Options:
    """Each field is the flag of `dagfuzz run` with the same name."""

    seconds: float | None = None
    examples: int | None = None
    max_findings: int | None = None
    target: tuple[str, ...] = ()
    oracle: tuple[str, ...] = ()
    seed: int | None = None
    seeds: tuple[str, ...] = ()
    jobs: int = 1
    shard: str = "1/1"
    corpus: str = "corpus"
    fault: str | None = None
    llc: str | None = None
    mcpu: str | None = None
    mattr: str | None = None
    selector: tuple[str, ...] = ()
    llvm_arg: tuple[str, ...] = ()
    profile: str | None = None
    td: str | None = None
    include: tuple[str, ...] = ()  # -I
    define: tuple[str, ...] = ()  # -D
    tblgen: str | None = None
    pipeline: str = "mixed"
    size: int | None = None
    feedback: bool = True
    execute: bool = False
    runner: str | None = None
    junit: str | None = None

    def __post_init__(self) -> None:
        if self.runner is not None:
            object.__setattr__(self, "execute", True)
        for name in ("seconds", "examples", "max_findings", "jobs", "size"):
            value = getattr(self, name)
            if value is not None and not value > 0:
                raise DagfuzzError(f"{name.replace('_', '-')} must be above zero, not {value}")
        if not self.corpus:
            raise DagfuzzError("corpus must name a folder")
        if self.jobs > MAX_JOBS:
            raise DagfuzzError(f"jobs must be at most {MAX_JOBS}")
        if self.pipeline not in PIPELINES:
            raise unknown_name("pipeline", self.pipeline, PIPELINES)
        for name in self.selector:
            if name not in SELECTORS:
                raise unknown_name("selector", name, SELECTORS)
        index, count = self.shard_numbers
        if not 1 <= index <= count:
            raise DagfuzzError(f"shard must be I/N with I from 1 to N, not {self.shard!r}")

    @classmethod
    def from_table(cls, table: Mapping[str, object]) -> Self:
        """Checks each name and type, as for a settings file."""
        given = {key: value for key, value in table.items() if value is not None}
        return cls(**dict(_field(key, value) for key, value in given.items()))

    @property
    def shard_numbers(self) -> tuple[int, int]:
        numbers = re.fullmatch(r"(\d{1,9})/(\d{1,9})", self.shard)
        return (int(numbers[1]), int(numbers[2])) if numbers else (0, 0)

    @property
    def time_budget(self) -> float | None:
        unbounded = self.seconds is self.examples is self.max_findings is None
        return DEFAULT_SECONDS if unbounded else self.seconds

    def overridden(self, flags: Mapping[str, Any]) -> Self:
        return replace(self, **{key: v for key, v in flags.items() if v is not None and v != ()})


_KINDS: dict[object, str] = {
    float | None: "a number",
    int | None: "a whole number",
    int: "a whole number",
    bool: "true or false",
    tuple[str, ...]: "a string or a list of strings",
}


def read_options(folder: Path) -> Options:
    """From `dagfuzz.toml`, or else the `[tool.dagfuzz]` table of `pyproject.toml`."""
    from dagfuzz.formats.toml import BadValue, read_toml  # msgspec is too slow for `--help`

    def build(top: dict[str, Any]) -> Options:
        if isinstance(top.get("tool"), dict):
            table, place = top["tool"].get("dagfuzz", {}), ["tool", "dagfuzz"]
        else:
            table, place = top if path.stem == "dagfuzz" else {}, []
        if not isinstance(table, dict):
            raise BadValue("tool.dagfuzz must be a table", *place)
        for key, value in table.items():
            try:
                Options.from_table({key: value})
            except DagfuzzError as error:
                raise BadValue(str(error), *place, key) from error
        return Options.from_table(table)

    path = next(filter(Path.is_file, (folder / "dagfuzz.toml", folder / "pyproject.toml")), folder)
    try:
        text = read_file(path) if path != folder else ""
        return read_toml(text if "dagfuzz" in path.stem + text else "", build)
    except InputError as error:
        raise error.within(path) from error


def _field(key: str, value: object) -> tuple[str, Any]:
    import msgspec

    types = {field.name: field.type for field in fields(Options)}
    name = key.replace("-", "_")
    if name not in types:
        raise unknown_name("setting", key, [known.replace("_", "-") for known in types])
    value = os.fspath(value) if isinstance(value, Path) else value
    is_lone_item = types[name] == tuple[str, ...] and isinstance(value, str)
    try:
        return name, msgspec.convert([value] if is_lone_item else value, types[name])
    except msgspec.ValidationError:
        kind = _KINDS.get(types[name], "a string")
        raise DagfuzzError(f"{key} must be {kind}, not {value!r}") from None
