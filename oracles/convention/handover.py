"""The two sides of a CallPair, value by value, and how a violation speaks of them."""

from typing import NamedTuple

from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.signature import CallPair, Passed, Prototype, Side
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.machine_locations import Location, brief_text
from dagfuzz.oracles.convention.routes import Routes
from dagfuzz.oracles.oracle import MACHINE_CODE

NAME = "call-agreement"


class Party(NamedTuple):
    name: str
    hook: str


class Handover(NamedTuple):
    """One argument, or the result. A side that cannot be followed is None."""

    signature: Prototype
    value: int
    sender: Routes | None
    receiver: Routes | None

    @property
    def passed(self) -> Passed:
        return self.signature.values[self.value]

    @property
    def is_result(self) -> bool:
        return self.value == len(self.signature.arguments)

    @property
    def sending(self) -> Party:
        return Party("callee", "LowerReturn") if self.is_result else Party("caller", "LowerCall")

    @property
    def receiving(self) -> Party:
        return (
            Party("caller", "LowerCall")
            if self.is_result
            else Party("callee", "LowerFormalArguments")
        )

    @property
    def is_followed(self) -> bool:
        sender = self.sender
        if sender is None or self.value in sender.escaped:
            return False
        return any(piece.value == self.value for piece in sender.loaded)

    def __str__(self) -> str:
        name = "the result" if self.is_result else f"argument {self.value + 1}"
        return f"{name} ({self.passed})"

    def violation(
        self,
        rule: str,
        message: str,
        fix: str,
        sent: Location | None = None,
        taken: Location | None = None,
    ) -> Violation:
        shown = ((self.sending.name, sent), (self.receiving.name, taken))
        return Violation(
            NAME,
            rule,
            f"For the signature {self.signature}, {message}",
            MACHINE_CODE,
            excerpt=tuple(f"{side}: {brief_text(at.instruction)}" for side, at in shown if at),
            fix=fix,
            key="result" if self.is_result else "argument",
        )


class Comparison:
    def __init__(self, pair: CallPair, facts: TargetFacts) -> None:
        self.signature, self.facts = pair.signature, facts
        self.caller, self.callee = self._routes(pair.caller), self._routes(pair.callee)
        arguments = len(self.signature.arguments)
        self.handovers = [
            Handover(self.signature, value, self.caller, self.callee)
            if value < arguments
            else Handover(self.signature, value, self.callee, self.caller)
            for value in range(len(self.signature.values))
        ]

    def _routes(self, side: Side | None) -> Routes | None:
        """A value can pass through a branch, so only straight-line code is followed."""
        if side is None or not side.selected.complete or len(side.selected.blocks) != 1:
            return None
        routes = Routes(side, self.signature, self.facts)
        return routes if routes.transfer else None
