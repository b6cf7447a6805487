"""Turns what the oracles said of a run into a Finding."""

import re
from dataclasses import replace

from dagfuzz.checking.checker import Outcome
from dagfuzz.checking.failure_place import FailurePlace
from dagfuzz.formats.case import one_line, print_subject
from dagfuzz.model.dag import Dag
from dagfuzz.model.engine import Subject
from dagfuzz.model.finding import Case, Finding, Harm
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.dag.node_shape import DROPPED_RESULT
from dagfuzz.reduce.dag import dag_size
from dagfuzz.reduce.ir import count_operations
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.harm import Witness, witness_of
from dagfuzz.triage.identity import Identity, identify

SUMMARY_CHARACTERS = 300

_REGMASK = re.compile(r"<regmask [^>]*>")


def make_finding(
    outcome: Outcome,
    place: FailurePlace,
    body: str,
    size: int,
    is_dag: bool = False,
    witness: Witness | None = None,
) -> Finding:
    """Without a `witness`, the harm is what this one compile shows."""
    violation = _as_symptom(outcome.violations[place], outcome.verdict.violations[0])
    witness = witness or witness_of(outcome.violations[place], outcome)
    shown, is_own = witness.violation, witness.violation is outcome.violations[place]
    evidence = shown.excerpt if witness.harm is Harm.RUN else ()
    proof = () if witness.harm in (Harm.RUN, Harm.CRASH) else _quoted(shown)
    if proof and not is_own:
        proof = (shown.message.partition("\n")[0], *shown.proof, *proof)
    unquoted = (*violation.proof, *(() if is_own else (*proof, *evidence)))
    if violation.proof and not is_own:  # it names the stage, whatever else shows the harm
        proof = (*_quoted(violation), *proof)
    if evidence and is_own:  # what bisecting the passes showed
        proof = tuple(violation.message.split("\n")[1:])
    if evidence and not is_own:
        message = f"{violation.message}\nConfirmed by running it. {shown.message}"
        violation = replace(violation, message=message)
    said = outcome.diagnostic
    case = Case(
        body=body,
        settings=outcome.settings,
        oracle=violation.oracle,
        signature=str(identify(place, body, outcome.settings, violation.rewrite)),
        summary=brief(violation.message.partition("\n")[0]),
        size=size,
        diagnostic=brief(said.summary) if said else "",
        compiler=outcome.compiler,
        assertions=outcome.assertions,
        evidence=tuple(map(one_line, evidence)),
        is_dag=is_dag,
        stated_harm=witness.harm,
        proof=tuple(map(one_line, (*violation.proof, *proof))),
    )
    diagnostic = (said.text or said.summary) if said else ""
    return Finding(case, violation, diagnostic, proof=unquoted)


def _quoted(shown: Violation) -> tuple[str, ...]:
    stages = (shown.earlier_stage, shown.earlier_excerpt), (shown.stage, shown.excerpt)
    quoted = (f"{stage}: {line}" if stage else line for stage, lines in stages for line in lines)
    return tuple(map(without_regmask, quoted))


def without_regmask(line: str) -> str:
    return _REGMASK.sub("<regmask>", line)


def _as_symptom(violation: Violation, first: Violation) -> Violation:
    """What follows from an earlier mistake has no cause of its own to guess at.

    A bare signal comes last of all. A result that selection dropped leaves the rest of its DAG in
    pieces, each of which looks like a mistake of lowering.
    """
    is_wreckage = first.rule == DROPPED_RESULT and (violation.block, violation.stage) == (
        first.block,
        first.stage,
    )
    if violation.rule == first.rule or not (is_wreckage or violation.rule == "signal"):
        return violation
    own, cause = (each.message.partition("\n")[0] for each in (violation, first))
    message = f"{own}\nIt follows what {first.oracle} found: {cause}"
    return replace(violation, message=message, likely=(), fix=first.fix * is_wreckage)


def shrunk_finding(subject: Subject, outcome: Outcome) -> tuple[Identity, Finding]:
    place = outcome.place  # shrinking can lay bare the cause of a symptom
    assert place
    body, is_dag = print_subject(subject), isinstance(subject, Dag)
    if isinstance(subject, str):
        size = count_operations(subject)
    else:
        size = dag_size(subject) if isinstance(subject, Dag) else subject.size
    identity = identify(place, body, outcome.settings, outcome.violations[place].rewrite)
    return identity, make_finding(outcome, place, body, size, is_dag)


def brief(text: str) -> str:
    """One line, cut at the end of a sentence where there is one."""
    line = one_line(text)
    if len(line) <= SUMMARY_CHARACTERS:
        return line
    sentences, stop, _ = line[:SUMMARY_CHARACTERS].rpartition(". ")
    return f"{sentences}." if stop else f"{line[:SUMMARY_CHARACTERS]}..."


def stated_finding(entry: Entry) -> Finding:
    """What a case's header says, with no replay."""
    case = entry.case
    violation, proof = Violation(case.oracle, "", case.summary), (*case.proof, *case.evidence)
    return Finding(case, violation, case.diagnostic, entry.path, proof=proof)
