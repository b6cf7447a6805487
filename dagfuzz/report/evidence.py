"""What an exported case says beyond its header, all of it found by compiling it again."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from dagfuzz.checking.checker import Checker
from dagfuzz.errors import InputError
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import AnySettings, ReferenceSettings, Settings
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.replaying import FIXED, replay_entry

MAX_PROCESSORS = 8

# Indented, and neither a directive nor a comment in any back end's syntax.
_INSTRUCTION = re.compile(r"^[ \t]+((?![.#@;!]|//)\S.*)", re.M)
_TRAILING_COMMENT = re.compile(r"\s+(?:#|//|@|;|!) .*")


class Neighbour(NamedTuple):
    change: str  # to follow "it works": "at -O1"
    settings: AnySettings


class Search(NamedTuple):
    works: Neighbour | None
    fails: list[Neighbour]  # those that were nearer


def nearest_working(entry: Entry, checker: Checker) -> Search:
    """Tries settings, nearest first, until the compiler succeeds and no oracle objects."""
    settings = entry.case.settings
    near = _near_llvm(settings) if isinstance(settings, Settings) else _near_reference(settings)
    tried = {settings}
    fails: list[Neighbour] = []
    for neighbour in near:
        if neighbour.settings in tried:
            continue
        tried.add(neighbour.settings)
        changed = entry._replace(case=replace(entry.case, settings=neighbour.settings))
        try:
            again = replay_entry(changed, checker, locate=False)
        except InputError:
            continue  # this compiler does not take the setting
        if again.status == FIXED and again.outcome.diagnostic is None:
            return Search(neighbour, fails)
        if again.finding:
            fails.append(neighbour)
    return Search(None, fails)


def _near_llvm(settings: Settings) -> Iterator[Neighbour]:
    for argument in settings.arguments:
        others = tuple(other for other in settings.arguments if other != argument)
        yield Neighbour(f"without {argument}", replace(settings, arguments=others))
    enabled = settings.features.split(",") if settings.features else []
    for feature in enabled:
        rest = ",".join(other for other in enabled if other != feature)
        yield Neighbour(f"without -mattr={feature}", replace(settings, features=rest))
    yield Neighbour(f"without -code-model={settings.code_model}", replace(settings, code_model=""))
    yield Neighbour(
        f"without -relocation-model={settings.relocation}", replace(settings, relocation="")
    )
    yield Neighbour(f"without -mcpu={settings.cpu}", replace(settings, cpu=""))
    # -O0 is far from any other level, since it turns the combiner's and the matcher's work off.
    for level in sorted(range(4), key=lambda level: (level == 0, abs(level - settings.opt))):
        yield Neighbour(f"at -O{level}", replace(settings, opt=level))
    for option in ("-pre-RA-sched=source", "-pre-RA-sched=list-burr"):
        if not settings.scheduler:
            arguments = (*settings.arguments, option)
            yield Neighbour(f"with {option}", replace(settings, arguments=arguments))
    profile = builtin_profile(settings.triple)
    for cpu, features, abi in profile.processors[:MAX_PROCESSORS] if profile else ():
        options = {"mcpu": cpu, "mattr": features, "target-abi": abi}
        named = " ".join(f"-{option}={value}" for option, value in options.items() if value)
        other = replace(settings, cpu=cpu, features=features, abi=abi)
        yield Neighbour(f"with {named or 'the default CPU'}", other)
    plain = Settings(settings.triple, opt=0, whole_pipeline=settings.whole_pipeline)
    yield Neighbour("at -O0 with no other option", plain)


def _near_reference(settings: ReferenceSettings) -> Iterator[Neighbour]:
    yield Neighbour("with the default tie-breaks", replace(settings, tie_breaks=b""))
    yield Neighbour("with the modern chain merge", replace(settings, merge="modern"))
    yield Neighbour("with --no-fault", replace(settings, fault=None))


def instructions(body: str, settings: Settings, checker: Checker) -> list[str]:
    """The assembly's instructions, or none where the passes after selection fail."""
    output = checker.compiler.compile(body, replace(settings, whole_pipeline=True), Detail.VERDICT)
    lines = _INSTRUCTION.findall(output.code.decode(errors="replace"))
    return [" ".join(_TRAILING_COMMENT.sub("", line).split()) for line in lines]
