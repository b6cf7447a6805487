"""The one registry of LLVM's back ends. Each is a TOML file in this folder: see docs/profiles.md.

Only the head of each file, above its first table, is parsed at start-up.
"""

import re
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from dagfuzz.formats.profile import profile_from_table
from dagfuzz.model.profile import Profile

_NARROW_POINTERS = re.compile("(?:x32|abin32|ilp32)$")


class NamedTarget(msgspec.Struct, forbid_unknown_fields=True):
    triple: str
    spellings: str = ""  # a pattern for the other architectures that its profile serves
    default: int = 0  # its place among the targets of a run that names none


class BackEnd(msgspec.Struct, forbid_unknown_fields=True):
    label: str  # as LLVM's bug tracker spells it
    architectures: str  # a pattern for the first part of a triple
    marks: tuple[str, ...] = ()  # patterns that each match some opcode or register of its logs
    targets: dict[str, NamedTarget] = {}  # by short name


_FILES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
BACK_ENDS = {
    name: msgspec.toml.decode(path.read_bytes().partition(b"\n[")[0], type=BackEnd)
    for name, path in _FILES.items()
}
_TARGETS = {name: each for end in BACK_ENDS.values() for name, each in end.targets.items()}
_DEFAULTS = sorted((each.default, name) for name, each in _TARGETS.items() if each.default)
DEFAULT_TARGETS = tuple(name for _, name in _DEFAULTS)
TRIPLES = {name: _TARGETS[name].triple for name in (*DEFAULT_TARGETS, *_TARGETS)}


@cache
def back_end_of(triple: str) -> str:
    """The name of the back end's file, or the architecture if there is none."""
    architecture = triple.partition("-")[0]
    names = (name for name, e in BACK_ENDS.items() if re.fullmatch(e.architectures, architecture))
    return next(names, architecture)


@cache
def tables_of(back_end: str) -> dict[str, Any]:
    """Its whole file, with `facts`, `machines` and `profiles`. Empty for an unknown back end."""
    return tomllib.loads(_FILES[back_end].read_text("utf-8")) if back_end in _FILES else {}


def nodes_of(back_end: str) -> dict[str, str]:
    """The meanings of its own nodes, which are many enough for a file of their own."""
    path = Path(__file__).with_name("nodes") / f"{back_end}.toml"
    return tomllib.loads(path.read_text("utf-8")) if back_end in _FILES and path.exists() else {}


@cache
def builtin_profile(target: str) -> Profile | None:
    """The profile for a short name, or for a triple of the same architecture and pointer width."""
    if target in TRIPLES:
        table = tables_of(back_end_of(TRIPLES[target]))["profiles"][target]
        return profile_from_table({"name": target, "triple": TRIPLES[target], **table})
    architecture = target.partition("-")[0]
    for name, each in _TARGETS.items():
        served = re.fullmatch(f"{each.triple.partition('-')[0]}|{each.spellings}", architecture)
        if served and architecture and not _NARROW_POINTERS.search(target):
            profile = builtin_profile(name)
            return profile and replace(profile, triple=target, systems=())
    return None
