"""Where a compile went wrong, whatever the program was."""

import re
from typing import NamedTuple

from dagfuzz.llvm.targets import back_end_of
from dagfuzz.model.settings import REFERENCE, AnySettings
from dagfuzz.model.violation import Violation

# One lost chain breaks either, depending on whether the access happens to be volatile.
_ORDER_ORACLES = ("effect-order", "memory-order")
# These point at one node that is wrong in itself, whatever it was made from.
_SHAPE_ORACLES = ("node-shape", "glue-position", "chain-position")
# A target's own node comes from one lowering, and the list schedulers see only machine nodes.
# A register that nothing ever sets is the same fault for each of its readers.
_PAST_IR = re.compile(r"\w+ISD::|RegReductionPQ|_rr_sort|^\$\w+$")


class FailurePlace(NamedTuple):
    back_end: str
    oracle: str
    rule: str = ""
    where: str = ""  # an assertion and its frames, or a stage and an opcode

    @property
    def says_little(self) -> bool:
        """Any bug at all can end in a hang, a wrong value or a signal."""
        return self.oracle in ("hang", "execution", "dag-value") or self.rule == "signal"

    @property
    def says_all(self) -> bool:
        """Whether the place itself names the operation at fault, whatever IR led there."""
        is_reference = self.back_end.startswith(REFERENCE)  # which is traced in full
        return is_reference or self.oracle in _SHAPE_ORACLES or bool(_PAST_IR.search(self.where))

    def __str__(self) -> str:
        return "/".join(filter(None, self))


def place_of(violation: Violation, settings: AnySettings) -> FailurePlace:
    if violation.oracle == "execution":  # a wrong value shows wherever it happens to flow
        return FailurePlace(back_end(settings), violation.oracle)
    stage = violation.stage * (violation.oracle in _SHAPE_ORACLES)
    where = " ".join(re.sub(r"[^!-~]", " ", f"{stage} {violation.key}").split())
    return FailurePlace(back_end(settings), oracle_family(violation.oracle), violation.rule, where)


def back_end(settings: AnySettings) -> str:
    """One back end serves several architectures, and has the same bugs on all of them."""
    return f"{REFERENCE}+{settings.fault}" if settings.fault else back_end_of(settings.target)


def oracle_family(oracle: str) -> str:
    return "order" if oracle in _ORDER_ORACLES else oracle
