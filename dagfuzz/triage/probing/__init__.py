"""Finds out what a back end supports, by compiling each construct alone at each type.

A construct that fails alone because the target lacks it is proposed as a gap. So is one that
crashes at every type, but its reason then says so. Any other failure is left for the campaign.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from dagfuzz.errors import DagfuzzError
from dagfuzz.llvm import Compiler
from dagfuzz.llvm.compiler import EMPTY_FUNCTION
from dagfuzz.model.engine import Detail
from dagfuzz.model.profile import Constraint, Profile, Unsupported, type_family
from dagfuzz.model.program import Program
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Diagnostic
from dagfuzz.model.types import PTR, VOID, Type, integer, vector
from dagfuzz.strategies.repertoire import repertoire_of
from dagfuzz.strategies.specimens import specimen
from dagfuzz.triage.gaps import complaint
from dagfuzz.triage.probing.batches import compile_all
from dagfuzz.triage.probing.forms import doubling, forms, passing
from dagfuzz.triage.probing.todo import (
    SELDOM_PORTED,
    Shortfall,
    cause_of,
    is_lack,
    print_to_do_list,
    to_do_list,
    words_of,
)

Attempt = tuple[str, Type]  # a construct, and the type at which it is tried

CRASHES = "It crashes, which may be a bug"
# Not `fast`: its faults are its own, and would be found again on every back end.
SCHEDULERS = ("source", "list-burr", "list-hybrid", "list-ilp")
# Legalization treats these as it does the type that stands for them.
_STAND_INS = {
    "i7": "i8",
    "i24": "i32",
    **dict.fromkeys(("i33", "i48"), "i64"),
    **dict.fromkeys(("i65", "i96", "i256"), "i128"),
    "<N x i16>": "<N x i8>",
}
# What is seldom ported is tried with a step that gives it operands, and any failure counts.
_BUSY_STEP = bytes([0, 0, *[3] * 6])
# Each failure costs a launch. This many, and no success, speak for the rest of their group.
_SCOUTS = 3
# Past this many, and half of all, one bug is in most functions and hides whatever else there is.
_MAX_VERIFIER_ERRORS = 20


class Probe(NamedTuple):
    profile: Profile
    shortfalls: list[Shortfall]
    is_complete: bool

    def report(self) -> str:
        tasks = to_do_list(self.shortfalls)
        if not tasks:
            return f"{self.profile.triple} compiles each construct alone."
        stopped = "\nProbing stopped early: fix the verifier's errors, and probe again."
        heading = f"What {self.profile.triple} cannot compile yet:"
        return f"{heading}\n{print_to_do_list(tasks)}{'' if self.is_complete else stopped}"


def probe(compiler: Compiler, settings: Settings, start: Profile | None = None) -> Probe:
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
    features = repertoire_of(prober.profile).features.values()
    prober.settle(*dict.fromkeys(each.name for constructs in features for each in constructs))
    prober.settle_forms()
    return Probe(prober.profile, prober.shortfalls, not prober.is_swamped)


def _first_guess(compiler: Compiler, settings: Settings) -> Profile:
    code = compiler.compile(EMPTY_FUNCTION, settings, Detail.VERDICT).code.decode(errors="replace")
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
        self.shortfalls: list[Shortfall] = []
        self._settled = {"load", "store", *SELDOM_PORTED}
        self._compiled = self._verifier_errors = 0
        self._masked: Counter[Type] = Counter()  # failures for want of a shared pattern
        self._stand_ins = {a: b for a, b in _STAND_INS.items() if b in profile.types or "<" in b}

    @property
    def is_swamped(self) -> bool:
        return self._verifier_errors >= max(_MAX_VERIFIER_ERRORS, self._compiled / 2)

    def settle_types(self, access: str) -> None:
        """A type that cannot even be loaded or stored is left out altogether."""
        known, gaps = self.profile, []
        self.profile = _with_gaps(known, [Unsupported("", ("return",))])
        for (_, type_), said in self._failures(self._specimens([access]), scouts=False).items():
            if cause_of(Shortfall(access, type_, said)).is_shared:
                gaps.append(_shared_gap(said))
            elif type_ == repertoire_of(known).word:
                cause = f"cannot compile a load and a store: {said.summary}"
                raise DagfuzzError(f"{self.settings.triple} {cause}")
            else:
                gaps.append(Unsupported(_reason(said), (), self._families([type_])))
        self.profile = _with_gaps(known, gaps)

    def settle_options(self) -> None:
        word = repertoire_of(self.profile).word
        plain = specimen(self.profile, "global", word)

        def works(settings: Settings, program: Program = plain) -> bool:
            ((_, said),) = compile_all(self.compiler, settings, {"": program})
            return said is None or said.kind == "verifier"

        def takes(count: int) -> bool:
            return works(self.settings, passing(word, count, self.profile.code_space))

        def schedules(name: str) -> bool:
            return works(replace(self.settings, arguments=(f"-pre-RA-sched={name}",)))

        self.profile = replace(
            self.profile,
            max_arguments=next(filter(takes, (24, 12, 8, 6, 5, 4, 3)), 2),
            relocation_models=("pic",) * works(replace(self.settings, relocation="pic")),
            schedulers=tuple(filter(schedules, SCHEDULERS)),
        )
        if not self._has_vector_unit(word):
            # Vectors are split into lanes, so they fail where their lanes do.
            self.profile = replace(self.profile, vector_units=())

    def settle_ports(self) -> None:
        for name in SELDOM_PORTED:
            if attempts := self._attempts(name):
                program = specimen(self.profile, *attempts[0], _BUSY_STEP)
                # Stack maps are written by the assembly printer.
                settings = replace(self.settings, whole_pipeline=name != "invoke")
                ((_, said),) = compile_all(self.compiler, settings, {name: program})
                if said:
                    self.shortfalls.append(Shortfall(name, "", said))
                    self.profile = _with_gaps(self.profile, [Unsupported(_reason(said), (name,))])

    def settle(self, *names: str) -> None:
        programs = self._specimens([name for name in names if name not in self._settled])
        self._settled.update(names)
        failed = self._failures(programs)
        gaps = []
        for (name, type_), said in list(failed.items()):
            if cause_of(Shortfall(name, type_, said)).is_shared:
                del failed[name, type_]
                gaps += [_shared_gap(said)] if is_lack(said) else []
        for name in dict.fromkeys(name for name, _ in failed):
            gaps += self._gaps_of(name, failed)
        self.profile = _with_gaps(self.profile, gaps)

    def settle_forms(self) -> None:
        """No construct is left out for the sake of one of its forms."""
        failed = self._failures(dict(forms(repertoire_of(self.profile))))
        gaps = [_shared_gap(said) for said in failed.values() if said.kind == "cannot-select"]
        self.profile = _with_gaps(self.profile, gaps)

    def _has_vector_unit(self, word: Type) -> bool:
        def accesses(type_: Type) -> int:
            output = self.compiler.compile(doubling(type_), self.settings, Detail.MACHINE)
            return output.log.count(" :: (")

        # Each load and store has an MMO, and a vector that is split has them for every lane.
        return not 0 < 4 * accesses(word) <= accesses(vector(4, word))

    def _is_masked(self, type_: Type) -> bool:
        """A narrow integer that keeps meeting one missing pattern has nothing else to show."""
        lane = type_.element
        is_narrow = lane.is_integer and lane.bits < self.profile.pointer_bits
        return is_narrow and self._masked[lane] >= _SCOUTS

    def _attempts(self, name: str) -> list[Attempt]:
        """The construct at the most usual type of each family."""
        repertoire = repertoire_of(self.profile)
        if name not in repertoire.constructs:
            return []
        types: dict[str, Type] = {}
        for type_ in repertoire.types_of(name) or [VOID]:
            types.setdefault(type_family(type_), type_)
        return [(name, t) for family, t in types.items() if self._stand_in(family) not in types]

    def _stand_in(self, family: str) -> str:
        is_split = self.profile.vector_units == () and family.startswith("<N x ")
        return family.removeprefix("<N x ")[:-1] if is_split else self._stand_ins.get(family, "")

    def _families(self, types: Iterable[Type]) -> tuple[str, ...]:
        families = [type_family(type_) for type_ in types]
        others = dict.fromkeys(map(type_family, repertoire_of(self.profile).types))
        return (*families, *(other for other in others if self._stand_in(other) in families))

    def _specimens(self, names: Sequence[str]) -> dict[Attempt, Program]:
        attempts = [attempt for name in names for attempt in self._attempts(name)]
        return {attempt: specimen(self.profile, *attempt) for attempt in attempts}

    def _failures(
        self, programs: Mapping[Attempt, Program], scouts: bool = True
    ) -> dict[Attempt, Diagnostic]:
        """Its groups are each construct, and each feature at each type."""
        constructs = repertoire_of(self.profile).constructs
        results: dict[object, list[Diagnostic | None]] = defaultdict(list)
        verdicts: dict[Attempt, Diagnostic | None] = {}

        def groups(name: str, type_: Type) -> tuple[object, ...]:
            feature = constructs[name].feature if name in constructs else name.split()[0]
            return name, (feature, type_)

        def presumed(attempt: Attempt) -> Diagnostic | None:
            spoken = (results[group] for group in groups(*attempt) if scouts)
            return next((said[0] for said in spoken if len(said) >= _SCOUTS and all(said)), None)

        def is_wanted(attempt: Attempt) -> bool:
            is_masked = attempt[0] in constructs and self._is_masked(attempt[1])
            return not (self.is_swamped or is_masked or presumed(attempt))

        for attempt, said in compile_all(self.compiler, self.settings, programs, is_wanted):
            verdicts[attempt] = said
            self._compiled += 1
            for group in groups(*attempt):
                results[group].append(said)
            if said:
                self.shortfalls.append(Shortfall(attempt[0], attempt[1].replace(VOID, ""), said))
                self._verifier_errors += said.kind == "verifier"
                self._masked[attempt[1].element] += cause_of(self.shortfalls[-1]).is_shared
        verdicts |= {attempt: presumed(attempt) for attempt in programs if attempt not in verdicts}
        return {each: said for each, said in verdicts.items() if said and said.kind != "verifier"}

    def _gaps_of(self, name: str, failed: Mapping[Attempt, Diagnostic]) -> list[Unsupported]:
        attempts = self._attempts(name)
        if all(each in failed or self._is_masked(each[1]) for each in attempts):  # it is not there
            said = [failed[attempt] for attempt in attempts if attempt in failed]
            return [Unsupported(_reason(said[0]), (name,), says=_quotes(said))]
        lacking: dict[str, dict[Type, Diagnostic]] = defaultdict(dict)
        no_vectors = all(attempt in failed for attempt in attempts if attempt[1].is_vector)
        for _, type_ in filter(failed.__contains__, attempts):
            if is_lack(failed[name, type_]) or (no_vectors and type_.is_vector):
                lacking[_reason(failed[name, type_])][type_] = failed[name, type_]
        return [
            Unsupported(reason, (name,), self._families(each), says=_quotes(each.values()))
            for reason, each in lacking.items()
        ]


def _reason(said: Diagnostic) -> str:
    if said.kind == "cannot-select":
        return "Cannot select"
    return words_of(said) if is_lack(said) else f"{CRASHES}: {words_of(said)}"


def _quotes(said: Iterable[Diagnostic]) -> tuple[str, ...]:
    """Only words that name their node: any others might later excuse a different operation."""
    return tuple(dict.fromkeys(complaint(each) for each in said if each.kind == "cannot-select"))


def _shared_gap(said: Diagnostic) -> Unsupported:
    return Unsupported(cause_of(Shortfall("", "", said)).title, says=(complaint(said),))


def _with_gaps(profile: Profile, gaps: Iterable[Unsupported]) -> Profile:
    """Adds gaps, joining those that differ only in their constructs or only in their types."""
    joined: dict[tuple[object, ...], Unsupported] = {}
    for gap in (*profile.unsupported, *gaps):
        key = gap.reason, gap.types if gap.constructs else not gap.types, gap.where, gap.unless
        if earlier := joined.get(key):
            gap = gap._replace(
                constructs=tuple(dict.fromkeys(earlier.constructs + gap.constructs)),
                types=tuple(dict.fromkeys(earlier.types + gap.types)),
                says=tuple(dict.fromkeys(earlier.says + gap.says)),
            )
        joined[key] = gap
    return replace(profile, unsupported=tuple(joined.values()))
