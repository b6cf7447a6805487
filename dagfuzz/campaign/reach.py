"""Finds out what GlobalISel or FastISel can compile, by giving it each construct alone.

Trying them all takes seconds, and a default run gives a selector less time than that. So a few
features are tried before each batch, and programs are made of the features tried so far.
"""

import random
from dataclasses import replace

from dagfuzz.formats.ir import print_module
from dagfuzz.llvm import Compiler, Output
from dagfuzz.llvm.batching import batched
from dagfuzz.model.engine import Detail
from dagfuzz.model.profile import Profile, Unsupported, type_family
from dagfuzz.model.program import Program
from dagfuzz.model.settings import Settings
from dagfuzz.model.types import VOID, Type
from dagfuzz.strategies.repertoire import repertoire_of
from dagfuzz.strategies.specimens import specimen

_REASON = "it falls back"
_FIRST_FEATURES = ("memory", "arithmetic", "compare")
_SPECIMENS_PER_STEP = 60
_SCOUTS = 3  # a construct that falls back at this many types, and works at none, is given up


class Reach:
    def __init__(
        self, compiler: Compiler, settings: Settings, profile: Profile, rng: random.Random
    ) -> None:
        self._compiler = compiler
        self._settings = replace(settings, whole_pipeline=False, stop_at="")
        self._whole = profile
        self._gaps: list[Unsupported] = []
        self._tried: set[str] = set()
        self._specimens = 0
        self._features: list[str] = []
        self._waiting = list(repertoire_of(self._narrowed()).features)
        rng.shuffle(self._waiting)
        self._waiting.sort(key=_FIRST_FEATURES.__contains__)
        self.profile = profile  # less what is known to fall back, and what is still to be tried
        self._settle_carriers()

    def widen(self) -> bool:
        """Tries some more features while there are any, and says whether the profile changed."""
        before, enough = self.profile, self._specimens + _SPECIMENS_PER_STEP
        while self._waiting and self._specimens < enough:
            feature = self._waiting.pop()
            known = self._narrowed()
            names = (each.name for each in repertoire_of(known).features.get(feature, ()))
            works = [self._settle(name, known) for name in dict.fromkeys(names)]
            if any(works):
                self._features.append(feature)
                gaps = (*self._whole.unsupported, *self._gaps)
                self.profile = replace(
                    self._whole, features=tuple(self._features), unsupported=gaps
                )
        return self.profile is not before

    def _settle_carriers(self) -> None:
        """Every specimen is made of these. A type that cannot be copied is left out altogether."""
        known = self._narrowed()
        lacking = [
            family
            for access in ("load", "store")
            for family in self._lacking(known, access, _usual_types(known, access))
        ]
        if type_family(repertoire_of(known).word) in lacking:  # values can still be returned
            self._gaps.append(Unsupported(_REASON, ("load", "store")))
        elif lacking:
            self._gaps.append(Unsupported(_REASON, (), tuple(lacking)))
        for name in ("parameter", "return"):
            self._settle(name, self._narrowed())

    def _settle(self, name: str, known: Profile) -> bool:
        """Records where the construct falls back, and says whether it works anywhere."""
        types = _usual_types(known, name)
        scouts, others = types[:_SCOUTS], types[_SCOUTS:]
        lacking = self._lacking(known, name, scouts)
        if len(lacking) == len(scouts):
            self._gaps.append(Unsupported(_REASON, (name,)))
            return False
        if lacking := lacking + self._lacking(known, name, others):
            self._gaps.append(Unsupported(_REASON, (name,), tuple(lacking)))
        return True

    def _lacking(self, known: Profile, name: str, types: list[Type]) -> list[str]:
        """The families at which a construct falls back."""
        self._specimens += len(types)
        programs = batched([specimen(known, name, type_) for type_ in types])
        fell_back = self._falling_back(programs) if programs else set()
        return [type_family(t) for t, p in zip(types, programs, strict=True) if p.name in fell_back]

    def _falling_back(self, programs: list[Program]) -> set[str]:
        """What crashes is counted too. The batches with every construct will find it."""
        (output,) = self._compiler.outputs([print_module(programs)], self._settings, Detail.VERDICT)
        if isinstance(output, Output) and not output.diagnostics:
            return {each.name for each in programs if output.fallback_of(each.name)}
        if len(programs) == 1:
            return {programs[0].name}
        half = len(programs) // 2
        return self._falling_back(programs[:half]) | self._falling_back(programs[half:])

    def _narrowed(self) -> Profile:
        gaps = (*self._whole.unsupported, *self._gaps)
        return replace(self._whole, unsupported=gaps).under(self._settings)


def _usual_types(profile: Profile, name: str) -> list[Type]:
    """The most usual member of each family of a construct's types."""
    repertoire = repertoire_of(profile)
    if name not in repertoire.constructs:
        return []
    usual: dict[str, Type] = {}
    for type_ in repertoire.types_of(name) or [VOID]:
        usual.setdefault(type_family(type_), type_)
    return list(usual.values())
