"""The Python API. docs/api.md has an example of each name."""

import atexit
from functools import cache
from typing import Any

from dagfuzz.campaign.campaign import Campaign
from dagfuzz.campaign.pool import run_campaign
from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.settings import triple_of
from dagfuzz.formats.paste import Paste
from dagfuzz.llvm.targets.facts import guess_facts
from dagfuzz.model.engine import Subject
from dagfuzz.model.finding import Finding
from dagfuzz.model.settings import REFERENCE, ReferenceSettings, Settings
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.options import Options
from dagfuzz.oracles import Oracle, check_trace, register_oracle
from dagfuzz.reference import register_instruction

__all__ = [
    "Oracle",
    "Violation",
    "check_trace",
    "fuzz",
    "read_traces",
    "register_instruction",
    "register_oracle",
    "run_program",
]


def run_program(
    program: Subject, target: str = REFERENCE, *, llc: str | None = None, **settings: Any
) -> Outcome:
    """Compiles a Program, a DAG or the IR of one function, and runs every oracle.

    `settings` are fields of `Settings` (`opt=0`, `selector="global"`), or for the reference
    engine of `ReferenceSettings` (`fault="reused-glue"`).
    """
    if target == REFERENCE:
        return _checker(None).run(program, ReferenceSettings(**settings))
    return _checker(llc).run(program, Settings(triple_of(target), **settings))


def read_traces(text: str) -> list[Trace]:
    """A Trace for each function in a log or a pasted fragment."""
    traces = list(Paste(text.splitlines(keepends=True)))
    for trace in traces:
        trace.target = guess_facts(trace)
    return traces


def fuzz(**options: Any) -> list[Finding]:
    """Runs a campaign. Each keyword is a flag of `dagfuzz run`."""
    campaign = Campaign(Options.from_table(options))
    run_campaign(campaign.plan, campaign.clock, campaign.tally, lambda _: None)
    campaign.finish()
    campaign.require_a_result()
    return campaign.tally.ranked


@cache
def _checker(llc: str | None) -> Checker:
    """Starting LLVM costs a hundred compiles, so calls share one."""
    checker = Checker(llc)
    atexit.register(checker.close)
    return checker
