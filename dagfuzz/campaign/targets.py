"""From the names of targets to what a campaign fuzzes. A wrong set-up is reported here."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from dagfuzz.campaign.generators import FuzzTarget, reference_target
from dagfuzz.checking.checker import Checker
from dagfuzz.checking.settings import ALL, pinned_settings, triple_of
from dagfuzz.errors import DagfuzzError, InputError, unknown_name
from dagfuzz.execution.machines import machine_for
from dagfuzz.execution.narrowing import runnable
from dagfuzz.formats.profile import read_profile, write_profile
from dagfuzz.formats.text import read_file
from dagfuzz.llvm import Compiler, OutOfTime
from dagfuzz.llvm.rejection import CompilerBroken, UnhonouredSetting
from dagfuzz.llvm.targets import DEFAULT_TARGETS, TRIPLES, builtin_profile
from dagfuzz.model.profile import Profile
from dagfuzz.model.settings import REFERENCE, AnySettings, Settings
from dagfuzz.options import Options
from dagfuzz.reference import FAULTS
from dagfuzz.semantics.values import CannotRun
from dagfuzz.store.files import write_atomically
from dagfuzz.strategies import FEATURES
from dagfuzz.triage.probing import probe

FIRST_COMPILE_SECONDS = 6.0
PROBE_SECONDS = 300.0

Notify = Callable[[str], None]


def resolve_targets(options: Options, notify: Notify) -> list[FuzzTarget]:
    if options.fault is not None and options.fault not in FAULTS:
        raise unknown_name("fault", options.fault, FAULTS)
    own = load_profile(Path(options.profile)) if options.profile else None
    names = list(dict.fromkeys(options.target or _default_names(options, own)))
    if options.fault and REFERENCE not in names:
        raise DagfuzzError("--fault plants a fault in the reference engine: add --target reference")
    targets: dict[str, FuzzTarget] = {}
    with Checker(options.llc, options.oracle, execute=options.execute) as checker:
        checker.require_compiler()
        for name in names:
            if name == REFERENCE:
                targets[name] = reference_target(options.fault, defined=options.execute)
                continue
            is_sweep = name == ALL or (not options.target and own is None)
            for each in _expand(name, checker.compiler):
                try:
                    target = _llvm_target(each, options, own, checker.compiler, notify)
                    targets.setdefault(target.name, target)
                except UnhonouredSetting as error:
                    if not is_sweep:
                        raise
                    notify(f"left out: {error}")
    if not targets:
        raise DagfuzzError("the compiler has none of these targets; name one with --target")
    return list(targets.values())


def why_not_runnable(settings: AnySettings) -> str:
    try:
        if isinstance(settings, Settings):
            machine_for(settings)
    except CannotRun as reason:
        return f"cannot run {reason}"
    return ""


def load_profile(path: Path) -> Profile:
    try:
        return read_profile(read_file(path), FEATURES)
    except InputError as error:
        raise error.within(path) from error


def _default_names(options: Options, own: Profile | None) -> list[str]:
    if own:
        return [own.triple]
    if options.fault:
        return [REFERENCE]
    return [*([] if options.llc else [REFERENCE]), *(n for n in DEFAULT_TARGETS if n != REFERENCE)]


def _expand(name: str, compiler: Compiler) -> Iterator[str]:
    if name == ALL:
        yield from TRIPLES
    elif name not in TRIPLES and "-" not in name and name in compiler.architectures():
        yield f"{name}-unknown-unknown"
    else:
        yield name


def _llvm_target(
    name: str, options: Options, own: Profile | None, compiler: Compiler, notify: Notify
) -> FuzzTarget:
    triple = triple_of(name)
    pinned = pinned_settings(options)
    if name not in TRIPLES:  # a short name stands for every system that the back end serves
        pinned["triple"] = triple
    settings = replace(Settings(triple), **pinned)
    _require(compiler, settings)
    profile = own or builtin_profile(name if name in TRIPLES else triple)
    profile = profile or _probed(compiler, settings, options, notify)
    if options.execute and (reason := why_not_runnable(settings)):
        notify(f"compiled but not executed: {reason}")
    elif options.execute:
        profile = runnable(replace(profile, triple=triple)) or profile
    return FuzzTarget(triple, profile, pinned)


def _require(compiler: Compiler, settings: Settings) -> None:
    try:
        _allow(compiler, FIRST_COMPILE_SECONDS)
        compiler.require(settings)
    except OutOfTime:
        cause = f"{compiler.name} hangs on an empty function for {settings.triple}"
        raise CompilerBroken(cause) from None
    except UnhonouredSetting as error:
        raise UnhonouredSetting(f"cannot compile for {settings.triple}: {error}") from error


def _probed(compiler: Compiler, settings: Settings, options: Options, notify: Notify) -> Profile:
    path = Path(options.corpus) / "profiles" / f"{settings.triple}.toml"
    if path.exists():
        return load_profile(path)
    notify(f"{settings.triple} has no profile: finding out what it supports")
    try:
        _allow(compiler, PROBE_SECONDS)
        profile = probe(compiler, replace(settings, whole_pipeline=False))
    except OutOfTime:
        raise DagfuzzError(f"probing {settings.triple} did not end; write a --profile") from None
    write_atomically(path, write_profile(profile))
    for gap in profile.unsupported:
        what = ", ".join(gap.constructs) or "anything"
        types = f" on {', '.join(gap.types)}" if gap.types else ""
        notify(f"proposed gap: {what}{types}: {gap.reason}")
    notify(f"wrote {path}: delete the gaps that are bugs; from now on, any other failure is one")
    return profile


def _allow(compiler: Compiler, seconds: float) -> None:
    end = time.monotonic() + seconds
    compiler.out_of_time = lambda: time.monotonic() > end
