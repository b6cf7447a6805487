"""From the names of targets to what a campaign fuzzes. A wrong set-up is reported here."""

import textwrap
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from dagfuzz.campaign.generators import FuzzTarget, reference_target
from dagfuzz.checking.checker import DIAGNOSTIC_ORACLES, Checker
from dagfuzz.checking.declarations import load_profile
from dagfuzz.checking.settings import ALL, pinned_settings, triple_of
from dagfuzz.checking.trials import EXECUTION, runner_of
from dagfuzz.errors import DagfuzzError, unknown_name
from dagfuzz.execution.emulated_cpus import machine_for
from dagfuzz.formats.profile import write_profile
from dagfuzz.llvm import Compiler, OutOfTime, open_compiler
from dagfuzz.llvm.rejection import CompilerBroken, UnhonouredSetting
from dagfuzz.llvm.targets import DEFAULT_TARGETS, TRIPLES, builtin_profile
from dagfuzz.model.profile import Profile
from dagfuzz.model.settings import REFERENCE, SDAG, SELECTORS, AnySettings, Settings
from dagfuzz.options import Options
from dagfuzz.oracles.convention.handover import NAME as AGREEMENT
from dagfuzz.reference import FAULTS
from dagfuzz.semantics.values import CannotRun
from dagfuzz.store.files import write_atomically
from dagfuzz.triage.probing import Probe, probe

FIRST_COMPILE_SECONDS = 6.0
PROBE_SECONDS = 300.0
USUAL_SHARE = 0.12  # of a selector that nobody asked for, where SelectionDAG has one
_WITHOUT_DAGS = DIAGNOSTIC_ORACLES | {EXECUTION, AGREEMENT}

Notify = Callable[[str], None]
Shares = dict[str, float]  # of a target's time, by selector


def resolve_targets(options: Options, notify: Notify) -> tuple[list[FuzzTarget], dict[str, Shares]]:
    """The targets, and for each on LLVM its selectors."""
    if options.fault is not None and options.fault not in FAULTS:
        raise unknown_name("fault", options.fault, FAULTS)
    own = load_profile(Path(options.profile)) if options.profile else None
    names = list(dict.fromkeys(options.target or _default_names(options, own)))
    if options.fault and REFERENCE not in names:
        raise DagfuzzError("--fault plants a fault in the reference engine: add --target reference")
    if REFERENCE in names and not _admits_reference(options):
        raise DagfuzzError("the reference engine has only SelectionDAG: add --selector sdag")
    targets: dict[str, FuzzTarget] = {}
    selectors: dict[str, Shares] = {}
    with Checker(
        options.llc, options.oracle, execute=options.execute, runner=runner_of(options)
    ) as checker:
        checker.require_compiler()
        for name in names:
            if name == REFERENCE:
                targets[name] = reference_target(options.fault, defined=options.execute)
                continue
            is_sweep = name == ALL or (not options.target and own is None)
            for each in _expand(name, checker.compiler):
                try:
                    target = _llvm_target(each, options, own, checker, notify)
                    shares = _selectors(target, options, checker.compiler, is_sweep, notify)
                    if shares and target.name not in targets:
                        targets[target.name], selectors[target.name] = target, shares
                except UnhonouredSetting as error:
                    if not is_sweep:
                        raise
                    notify(f"left out: {error}")
    if not targets:
        raise DagfuzzError("the compiler has none of these targets; name one with --target")
    return list(targets.values()), selectors


def why_not_runnable(settings: AnySettings) -> str:
    try:
        if isinstance(settings, Settings):
            machine_for(settings)
    except CannotRun as reason:
        return f"cannot run {reason}"
    return ""


def _default_names(options: Options, own: Profile | None) -> list[str]:
    if own:
        return [own.triple]
    if options.fault:
        return [REFERENCE]
    has_reference = not options.llc and _admits_reference(options)
    return [*[REFERENCE] * has_reference, *(n for n in DEFAULT_TARGETS if n != REFERENCE)]


def _admits_reference(options: Options) -> bool:
    return not options.selector or SDAG in options.selector


def _selectors(
    target: FuzzTarget, options: Options, compiler: Compiler, is_sweep: bool, notify: Notify
) -> Shares:
    """Those that were asked for share the time evenly."""
    settings = replace(Settings(target.name), **target.pinned)
    asked = options.selector or ([settings.selector] if "selector" in target.pinned else [])
    if not asked:
        usual = [name for name in target.profile.selectors if _is_usual(name, target, options)]
        return {SDAG: 1.0, **dict.fromkeys(usual, USUAL_SHARE)}
    shares = {}
    for name in asked:
        try:
            _require_selector(compiler, replace(settings, selector=name), target.profile)
            shares[name] = 1.0
        except UnhonouredSetting as error:
            if not is_sweep:
                raise
            notify(f"left out: {error}")
    return shares


def _is_usual(selector: str, target: FuzzTarget, options: Options) -> bool:
    """Clang uses these selectors at O0 alone, and an oracle that needs DAGs gets none from them."""
    is_declined = f"-{selector}-isel=false" in target.pinned.get("arguments", ())
    is_judged = not options.oracle or not _WITHOUT_DAGS.isdisjoint(options.oracle)
    return is_judged and not is_declined and target.pinned.get("opt", 0) == 0


def _require_selector(compiler: Compiler, settings: Settings, profile: Profile) -> None:
    lack = f"{compiler.name} has no {SELECTORS[settings.selector]} for {settings.triple}"
    try:
        _require(compiler, settings)
    except UnhonouredSetting as error:
        raise UnhonouredSetting(lack) from error
    # The profile's word counts, as some have FastISel only under settings that the search draws.
    is_unknown = settings.selector == "fast" and "fast" not in profile.selectors
    if is_unknown and not compiler.has_selector(settings):
        raise UnhonouredSetting(lack)


def _expand(name: str, compiler: Compiler) -> Iterator[str]:
    if name == ALL:
        yield from TRIPLES
    elif name not in TRIPLES and "-" not in name and name in compiler.architectures():
        yield f"{name}-unknown-unknown"
    else:
        yield name


def _llvm_target(
    name: str, options: Options, own: Profile | None, checker: Checker, notify: Notify
) -> FuzzTarget:
    compiler = checker.compiler
    triple = triple_of(name)
    pinned = pinned_settings(options)
    if name not in TRIPLES:  # a short name stands for every system that the back end serves
        pinned["triple"] = triple
    if "effect-survives" in options.oracle:  # it reads the code of the passes after selection
        pinned.setdefault("whole_pipeline", True)
    settings = replace(Settings(triple), **pinned)
    _require(compiler, settings)
    profile = own or builtin_profile(name if name in TRIPLES else triple)
    profile = profile or _probed(compiler, settings, options, notify)
    if (major := compiler.version.partition(".")[0]).isdecimal():
        profile = replace(profile, llvm_version=int(major))
    if options.execute:
        try:
            profile = checker.runnable(replace(profile, triple=triple), settings)
        except CannotRun as reason:
            notify(f"compiled but not executed: cannot run {reason}")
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
    path = stored_profile(options, settings.triple)
    if path.exists():
        return load_profile(path)
    notify(f"{settings.triple} has no profile: finding out what it supports")
    found = _probe(compiler, settings, None)
    notify(found.report())
    notify(store_probe(found, path))
    return found.profile


def probe_target(name: str, options: Options) -> tuple[Probe, bool]:
    """Probes afresh, and says whether the target has a profile, of which only the gaps change."""
    with open_compiler(options.llc) as compiler:
        name = next(_expand(name, compiler))
        settings = replace(Settings(triple_of(name)), **pinned_settings(options))
        _require(compiler, settings)
        path = Path(options.profile or stored_profile(options, settings.triple))
        known = None if options.profile else builtin_profile(name)
        if not known and (options.profile or path.exists()):
            known = load_profile(path)
        start = known and replace(known.under(settings), unsupported=())
        found = _probe(compiler, settings, start)
    gaps = found.profile.unsupported
    return found._replace(profile=replace(known or found.profile, unsupported=gaps)), bool(known)


def stored_profile(options: Options, triple: str) -> Path:
    return Path(options.corpus) / "profiles" / f"{triple}.toml"


def store_probe(found: Probe, path: Path) -> str:
    """Writes the profile with its to-do list as a comment, and returns what to tell the user."""
    report = "".join(c if c.isprintable() or c == "\n" else " " for c in found.report())
    write_atomically(path, f"{textwrap.indent(report, '# ')}\n\n{write_profile(found.profile)}")
    return (
        f"wrote {path}, with the proposed gaps. Delete those that are bugs: "
        "any failure that it does not declare is a finding"
    )


def _probe(compiler: Compiler, settings: Settings, start: Profile | None) -> Probe:
    try:
        _allow(compiler, PROBE_SECONDS)
        return probe(compiler, replace(settings, whole_pipeline=False), start)
    except OutOfTime:
        raise DagfuzzError(f"probing {settings.triple} did not end; write a --profile") from None


def _allow(compiler: Compiler, seconds: float) -> None:
    end = time.monotonic() + seconds
    compiler.out_of_time = lambda: time.monotonic() > end
