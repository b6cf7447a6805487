"""Finds out what a back end supports, by compiling each construct alone at each type.

A construct that fails alone because the target lacks it is proposed as a gap. So is one that
crashes at every type, but its reason then says so. Any other failure is left for the campaign.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from dagfuzz.errors import DagfuzzError
from dagfuzz.llvm import Compiler
from dagfuzz.model.engine import Detail
from dagfuzz.model.profile import Constraint, Profile, Unsupported, type_family
from dagfuzz.model.program import Block, Call, Op, Parameter, Program, Value
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Diagnostic
from dagfuzz.model.types import PTR, VOID, Type, integer, pointer
from dagfuzz.strategies.repertoire import repertoire_of
from dagfuzz.strategies.specimens import specimen

Attempt = tuple[str, Type]  # a construct, and the type at which it is tried

# Not `fast`: its faults are its own, and would be found again on every back end.
SCHEDULERS = ("source", "list-burr", "list-hybrid", "list-ilp")
# Legalization treats these as it does the type that stands for them.
_STAND_INS = {"i7": "i33", "i24": "i33", "i48": "i33", "i65": "i96", "<N x i16>": "<N x i8>"}
# Most back ends never port these, and then fail late and without saying so. They are tried with
# a step that gives them operands, and any failure counts.
_UNPORTED = ("invoke", "stackmap", "patchpoint", "statepoint")
_BUSY_STEP = bytes([0, 0, *[3] * 6])
CRASHES = "It crashes, which may be a bug"
_SCOUTS = 3
_BATCH = 48
_ADMISSION = re.compile(
    r"unsupported|not (?:yet )?(?:supported|implemented)|unimplemented|do(?:n't| not) know how"
    r"|unknown.libcall|unexpected (?:\w+ )?libcall|only (?:supports?|works)"
    r"|unhandled type|cannot handle"
    # An assertion of nothing but the CPU's features: this lowering was written for other CPUs.
    r"|Assertion `(?:[!( ]*(?:Subtarget|STI?)(?:\.|->)\w+\(\)[)&| ]*)+[\"']",
    re.IGNORECASE,
)
_EMPTY_FUNCTION = "define void @f() {\n  ret void\n}\n"


def probe(compiler: Compiler, settings: Settings, start: Profile | None = None) -> Profile:
    """A profile for the target. Given one to `start` from, only its gaps are added."""
    prober = Prober(compiler, settings, start or _first_guess(compiler, settings))
    prober.settle_types("load")
    if start is None:
        prober.settle_options()
    # Every other specimen is made of these, so they are settled first.
    prober.settle("parameter", "return")
    prober.settle_types("store")
    prober.settle("call", "call-result", "icmp", "add")
    prober.settle_ports()
    prober.settle_features()
    return prober.profile


def _first_guess(compiler: Compiler, settings: Settings) -> Profile:
    code = compiler.compile(_EMPTY_FUNCTION, settings, Detail.VERDICT).code.decode(errors="replace")
    layout = re.search(r'target datalayout = "(.*)"', code)

    def stated(pattern: str, usual: int) -> int:
        found = re.search(rf"(?:^|-){pattern}(\d+)", layout[1] if layout else "")
        return int(found[1]) if found else usual

    bits = stated("p0?:", 64)
    return Profile(
        name=settings.architecture,
        triple=settings.triple,
        pointer_bits=min(width for width in (16, 32, 64) if width >= min(bits, 64)),
        conventions=("fastcc",),
        constraints=(Constraint("r", (integer(min(bits, 32)), PTR)),),
        stack_space=stated("A", 0),
        code_space=stated("P", 0),
    )


class Prober:
    def __init__(self, compiler: Compiler, settings: Settings, profile: Profile) -> None:
        self.compiler = compiler
        self.settings = settings
        self.profile = profile
        self._tried: set[Attempt] = set()

    def trials(self, name: str) -> list[Attempt]:
        """The construct at the most usual type of each family."""
        repertoire = repertoire_of(self.profile)
        if name not in repertoire.constructs:
            return []
        types: dict[str, Type] = {}
        for type_ in repertoire.types_of(name) or [VOID]:
            types.setdefault(type_family(type_), type_)
        return [(name, t) for family, t in types.items() if _STAND_INS.get(family) not in types]

    def failures(self, trials: Sequence[Attempt]) -> dict[Attempt, Diagnostic]:
        modules = [specimen(self.profile, *trial) for trial in trials]
        said = zip(trials, self._compile(modules, self.settings), strict=True)
        return {trial: first for trial, first in said if first and first.kind != "verifier"}

    def settle_types(self, access: str) -> None:
        """A type that cannot even be loaded or stored is left out altogether."""
        known = self.profile
        self.profile = _with_gaps(known, [Unsupported("", ("return",))])
        failed = self.failures(self.trials(access))
        if any(type_ == repertoire_of(known).word for _, type_ in failed):
            cause = next(iter(failed.values())).summary
            raise DagfuzzError(f"{self.settings.triple} cannot compile a load and a store: {cause}")
        gaps = [Unsupported(_reason(said), (), _families([t])) for (_, t), said in failed.items()]
        self.profile = _with_gaps(known, gaps)

    def settle_options(self) -> None:
        word = repertoire_of(self.profile).word
        ir = specimen(self.profile, "global", word)

        def works(settings: Settings, module: Program = ir) -> bool:
            said = next(self._compile([module], settings))
            return said is None or said.kind == "verifier"

        def takes(count: int) -> bool:
            values = [Value(word, f"%a{index}") for index in range(count)]
            callee = Value(pointer(self.profile.code_space), "@f")
            body = Block("entry", (Op("call", None, (*values, callee), call=Call()), Op("ret")))
            return works(self.settings, Program((body,), tuple(map(Parameter, values))))

        def schedules(name: str) -> bool:
            return works(replace(self.settings, arguments=(f"-pre-RA-sched={name}",)))

        self.profile = replace(
            self.profile,
            max_arguments=next(filter(takes, (24, 12, 8, 6, 5, 4, 3)), 2),
            relocation_models=("pic",) * works(replace(self.settings, relocation="pic")),
            schedulers=tuple(filter(schedules, SCHEDULERS)),
        )

    def settle_ports(self) -> None:
        for name in _UNPORTED:
            if trials := self.trials(name):
                ir = specimen(self.profile, *trials[0], _BUSY_STEP)
                # Stack maps are written by the assembly printer.
                settings = replace(self.settings, whole_pipeline=name != "invoke")
                if said := next(self._compile([ir], settings)):
                    self.profile = _with_gaps(self.profile, [Unsupported(_reason(said), (name,))])

    def settle_features(self) -> None:
        """Failures are slow, so a few scouts speak for a feature at a type if they all fail."""
        groups: dict[tuple[str, Type], list[Attempt]] = defaultdict(list)
        for feature, constructs in repertoire_of(self.profile).features.items():
            for name in dict.fromkeys(construct.name for construct in constructs):
                for trial in self.trials(name):
                    if trial not in self._tried:
                        groups[feature, trial[1]].append(trial)
        scouts = {key: trials[:: -(-len(trials) // _SCOUTS)] for key, trials in groups.items()}
        failed = self.failures([trial for trials in scouts.values() for trial in trials])
        rest = []
        for key, trials in groups.items():
            others = [trial for trial in trials if trial not in scouts[key]]
            if len(others) > _SCOUTS and all(scout in failed for scout in scouts[key]):
                failed |= dict.fromkeys(others, failed[trials[0]])
            else:
                rest += others
        self._leave_out(failed | self.failures(rest))

    def settle(self, *names: str) -> None:
        trials = [trial for name in names for trial in self.trials(name)]
        self._tried.update(trials)
        self._leave_out(self.failures(trials))

    def _leave_out(self, failed: dict[Attempt, Diagnostic]) -> None:
        gaps = []
        for name in dict.fromkeys(name for name, _ in failed):
            trials = self.trials(name)
            if all(trial in failed for trial in trials):  # however it fails, it is not there
                gaps.append(Unsupported(_reason(failed[trials[0]]), (name,)))
                continue
            lacking: dict[str, list[Type]] = defaultdict(list)
            no_vectors = all(trial in failed for trial in trials if trial[1].is_vector)
            for trial in filter(failed.__contains__, trials):
                if is_lack(failed[trial]) or (no_vectors and trial[1].is_vector):
                    lacking[_reason(failed[trial])].append(trial[1])
            gaps += [Unsupported(why, (name,), _families(types)) for why, types in lacking.items()]
        self.profile = _with_gaps(self.profile, gaps)

    def _compile(self, modules: list[Program], settings: Settings) -> Iterator[Diagnostic | None]:
        for start in range(0, len(modules), _BATCH):
            batch = modules[start : start + _BATCH]
            for output in self.compiler.compile_each(batch, settings, Detail.VERDICT):
                yield output.diagnostics[0] if output.diagnostics else None


def is_lack(said: Diagnostic) -> bool:
    """Whether the failure of a lone construct says that it was never implemented."""
    return said.kind in ("error", "fatal", "cannot-select") or bool(_ADMISSION.search(said.summary))


def _reason(said: Diagnostic) -> str:
    if said.kind == "cannot-select":
        return "Cannot select"
    words = re.sub(r".*(?:Assertion `|\bin function \S+ [^:]*: )|' failed\.?$", "", said.summary)
    words = re.sub(r"^<unknown>:0:0: |: t\d+: .*", "", words)[:200]
    return words if is_lack(said) else f"{CRASHES}: {words}"


def _families(types: Iterable[Type]) -> tuple[str, ...]:
    families = [type_family(type_) for type_ in types]
    return (*families, *(other for other, stand_in in _STAND_INS.items() if stand_in in families))


def _with_gaps(profile: Profile, gaps: Iterable[Unsupported]) -> Profile:
    """Adds gaps, joining those that differ only in their constructs or only in their types."""
    joined: dict[tuple[object, ...], Unsupported] = {}
    for gap in (*profile.unsupported, *gaps):
        key = gap.reason, gap.types if gap.constructs else None, gap.where, gap.unless
        if earlier := joined.get(key):
            gap = gap._replace(
                constructs=tuple(dict.fromkeys(earlier.constructs + gap.constructs)),
                types=tuple(dict.fromkeys(earlier.types + gap.types)),
            )
        joined[key] = gap
    return replace(profile, unsupported=tuple(joined.values()))
