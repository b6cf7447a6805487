"""The options of a campaign, and the file that can hold them."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from dagfuzz.errors import DagfuzzError, InputError, unknown_name
from dagfuzz.formats.text import read_file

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
    jobs: int = 1
    shard: str = "1/1"
    corpus: str = "corpus"
    fault: str | None = None
    llc: str | None = None
    mcpu: str | None = None
    mattr: str | None = None
    llvm_arg: tuple[str, ...] = ()
    profile: str | None = None
    pipeline: str = "mixed"
    size: int | None = None
    feedback: bool = True
    execute: bool = False
    junit: str | None = None

    def __post_init__(self) -> None:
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


_KINDS: dict[object, tuple[tuple[type, ...], str]] = {
    float | None: ((int, float), "a number"),
    int | None: ((int,), "a whole number"),
    int: ((int,), "a whole number"),
    bool: ((bool,), "true or false"),
    tuple[str, ...]: ((str,), "a string or a list of strings"),
}


def read_options(folder: Path) -> Options:
    """From `dagfuzz.toml`, or else the `[tool.dagfuzz]` table of `pyproject.toml`."""
    for name in ("dagfuzz.toml", "pyproject.toml"):
        path = folder / name
        if path.is_file():
            try:
                return _parse(read_file(path), name == "dagfuzz.toml")
            except InputError as error:
                raise error.within(path) from error
    return Options()


def _parse(text: str, is_ours: bool) -> Options:
    try:
        table = tomllib.loads(text) if is_ours or "dagfuzz" in text else {}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(str(error)) from error
    tools = table.get("tool")
    table = tools.get("dagfuzz", {}) if isinstance(tools, dict) else table if is_ours else {}
    if not isinstance(table, dict):
        raise InputError("tool.dagfuzz must be a table")
    options = Options()
    for key, value in table.items():
        try:
            options = replace(options, **dict([_field(key, value)]))
        except DagfuzzError as error:
            section = max(text.find("[tool.dagfuzz]"), 0)
            found = re.compile(rf"^[ \t]*{re.escape(key)}\b", re.MULTILINE).search(text, section)
            line = text.count("\n", 0, found.start()) + 1 if found else None
            raise InputError(str(error), line) from error
    return options


def _field(key: str, value: object) -> tuple[str, Any]:
    types = {field.name: field.type for field in fields(Options)}
    name = key.replace("-", "_")
    if name not in types:
        raise unknown_name("setting", key, [known.replace("_", "-") for known in types])
    allowed, wording = _KINDS.get(types[name], ((str,), "a string"))
    repeats = types[name] == tuple[str, ...]
    value = os.fspath(value) if isinstance(value, Path) else value
    items = value if repeats and isinstance(value, list | tuple) else [value]
    if any(type(item) not in allowed for item in items):
        raise DagfuzzError(f"{key} must be {wording}, not {value!r}")
    return name, tuple(items) if repeats else value
