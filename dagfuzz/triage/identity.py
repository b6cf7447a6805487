"""What makes two failures one bug: the same place, and programs that need the same operations.

To call a new bug known is the worst mistake, since nobody looks again. To call a known one new
costs a glance. docs/corpus.md states the rules.
"""

from typing import NamedTuple

from dagfuzz.checking.failure_place import FailurePlace
from dagfuzz.model.settings import AnySettings
from dagfuzz.triage.operations import Operations, operations_in


class Identity(NamedTuple):
    place: FailurePlace
    operations: Operations | None = None  # None where the place says all, or they are unknown
    selector: str = ""  # GlobalISel or FastISel, where the failure needs it
    rewrite: str = ""  # the combine that made a value wrong, which stands in for the operations

    def is_same_bug(self, other: "Identity") -> bool:
        if self._replace(operations=None) != other._replace(operations=None):
            return False
        if self.operations is None or other.operations is None:
            return self.operations == other.operations
        return self.operations.match(other.operations, exactly=self.place.says_little)

    def __str__(self) -> str:
        """The signature: a name for people and scripts, which dagfuzz never takes apart."""
        detail = self.rewrite or self.operations
        name = f"{self.place} [{detail}]" if detail else str(self.place)
        return f"{name} under {self.selector}" if self.selector else name


def identify(place: FailurePlace, ir: str, settings: AnySettings, rewrite: str = "") -> Identity:
    operations = None if place.says_all or rewrite else operations_in(ir)
    if operations and place.says_little and "O0" in settings.conditions:
        # Shrinking leaves this level only where the bug needs it, and it has passes of its own.
        operations = operations._replace(variants=operations.variants | {"O0"})
    # Shrinking moves a failure to SelectionDAG if it shows there too.
    return Identity(place, operations, settings.special_selector, rewrite)
