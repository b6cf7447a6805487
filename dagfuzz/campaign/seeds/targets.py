"""Which target of a campaign a seed belongs to."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dagfuzz.campaign.generators import FuzzTarget, LlvmPrograms
from dagfuzz.campaign.targets import stored_profile
from dagfuzz.checking.declarations import load_profile
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.model.profile import INTEGERS, Profile
from dagfuzz.model.settings import REFERENCE, Settings
from dagfuzz.options import Options

# What is asked of a back end that has no profile, beyond what its seeds already do.
_BASIC_FEATURES = ("arithmetic", "compare", "cast", "memory", "branch", "call")


class SeedPrograms(LlvmPrograms):
    def simpler_settings(self) -> Iterator[Mapping[str, Any]]:
        """The processor stays: without it, any of a seed's intrinsics would fail to select."""
        processor = ("cpu", "features", "abi")
        return (each for each in super().simpler_settings() if each.keys().isdisjoint(processor))


class SeedTargets:
    """A campaign that names no target has those that its seeds name."""

    def __init__(self, targets: Sequence[FuzzTarget], options: Options) -> None:
        self.named = [each for each in targets if each.name != REFERENCE]
        self.are_open = not targets
        self._options = options
        self._met: dict[str, FuzzTarget] = {}

    def of(self, settings: Settings) -> FuzzTarget | None:
        profile = builtin_profile(settings.triple)
        for target in self.named:
            is_alike = profile and profile.name == target.profile.name
            if is_alike or Settings(target.name).architecture == settings.architecture:
                return target
        if not self.are_open:
            return None
        name = TRIPLES[profile.name] if profile else settings.triple
        if name not in self._met:
            self._met[name] = FuzzTarget(name, profile or self._profile_of(name))
        return self._met[name]

    def _profile_of(self, triple: str) -> Profile:
        if (path := stored_profile(self._options, triple)).exists():
            return load_profile(path)
        return Profile(triple, triple, 32, INTEGERS[:4], vector_bits=(), features=_BASIC_FEATURES)
