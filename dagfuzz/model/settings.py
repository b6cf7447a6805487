"""How a program is compiled."""

import re
from dataclasses import dataclass, field
from typing import ClassVar

REFERENCE = "reference"
SDAG = "sdag"
SELECTORS = {SDAG: "SelectionDAG", "global": "GlobalISel", "fast": "FastISel"}
_LOOSE_FLOATS = re.compile(r"fp-math|fp-contract|fp-mad|denormal|fma-level|recip")


@dataclass(frozen=True, slots=True)
class Settings:
    """Everything on an `llc` command line that can change the code."""

    triple: str
    opt: int = 2
    cpu: str = ""
    features: str = ""  # "+avx2,-sse4a"
    relocation: str = ""  # "pic"
    code_model: str = ""  # "large"
    abi: str = ""  # "lp64d"
    arguments: tuple[str, ...] = ()  # other LLVM options: "-pre-RA-sched=list-burr"
    whole_pipeline: bool = False  # go on to assembly, instead of stopping after selection
    # "sdag", "global", "fast", or "default" for the one that `llc` picks: at O0 that is FastISel
    # or GlobalISel. Above O0 "sdag" is the default, so an `optnone` function may get FastISel.
    selector: str = SDAG
    stop_at: str = ""  # ends the whole pipeline at another pass: "-stop-before=greedy"
    traced: bool = False  # with LLVM's debug output on, for an assertion that only printing meets
    # The arguments that came from a file and not from the user. See `llvm.option_table`.
    unvouched: tuple[str, ...] = field(default=(), compare=False, repr=False)

    fault: ClassVar[None] = None

    @property
    def target(self) -> str:
        return self.triple

    @property
    def processor(self) -> str:
        return f"{self.cpu} {self.features}"

    @property
    def conditions(self) -> frozenset[str]:
        """The words by which a profile's `where` names these: "pwr8", "+avx2", "pic", "O0"."""
        words = (self.triple, self.cpu or "generic", self.relocation, self.code_model)
        return frozenset((*words, *self.features.split(","), f"O{self.opt}")) - {""}

    @property
    def choices(self) -> tuple[str, ...]:
        """All that the search varies."""
        return (
            *self.conditions,
            *self.arguments,
            "whole pipeline" * self.whole_pipeline or "selection",
        )

    @property
    def special_selector(self) -> str:
        """The name of GlobalISel or FastISel, if one of them is asked for."""
        return SELECTORS[self.selector] if self.selector in ("global", "fast") else ""

    @property
    def aborts_on_fallback(self) -> bool:
        """Whether a stock `llc` ends with an error where GlobalISel lacks a feature."""
        modes = [a.partition("=")[2] for a in self.arguments if "-global-isel-abort=" in a]
        return self.selector == "global" and modes[-1:] in ([], ["1"])

    @property
    def exact_arguments(self) -> tuple[str, ...]:
        """Less those that let a float differ from IEEE's, such as `-enable-no-nans-fp-math`."""
        return tuple(each for each in self.arguments if not _LOOSE_FLOATS.search(each))

    @property
    def architecture(self) -> str:
        return self.triple.partition("-")[0]

    @property
    def signed_features(self) -> list[str]:
        """As `llc` reads them: in lower case, and with `+` where there is no sign."""
        names = filter(None, self.features.lower().split(","))
        return [name if name[0] in "+-" else f"+{name}" for name in names]

    @property
    def scheduler(self) -> str:
        """The scheduler that was asked for, or nothing where the target picks its own."""
        chosen = [a.partition("=")[2] for a in self.arguments if "-pre-RA-sched=" in a]
        return chosen[-1] if chosen and chosen[-1] != "default" else ""


@dataclass(frozen=True, slots=True)
class ReferenceSettings:
    """Everything that can change what the reference engine does with an input."""

    merge: str = "modern"  # or "legacy"
    tie_breaks: bytes = b""  # which ready unit the scheduler takes at each step, read in a cycle
    fault: str | None = None

    target: ClassVar[str] = REFERENCE
    architecture: ClassVar[str] = REFERENCE
    processor: ClassVar[str] = ""
    scheduler: ClassVar[str] = ""
    selector: ClassVar[str] = SDAG
    special_selector: ClassVar[str] = ""
    conditions: ClassVar[frozenset[str]] = frozenset()
    choices: ClassVar[tuple[str, ...]] = ()


AnySettings = Settings | ReferenceSettings
