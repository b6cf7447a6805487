"""A case as a Markdown bug report, for a person to read, confirm and file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.failure_place import back_end
from dagfuzz.errors import InputError
from dagfuzz.formats.case import print_case
from dagfuzz.formats.diagnostics.parts import read_assertion, read_unselected
from dagfuzz.formats.llc_options import llc_command
from dagfuzz.llvm.targets import BACK_ENDS
from dagfuzz.model.finding import Finding
from dagfuzz.model.trace import Diagnostic
from dagfuzz.oracles.explain.diagnostics import sentence
from dagfuzz.report.evidence import instructions, nearest_working
from dagfuzz.report.markdown import block, paragraphs, prose, span
from dagfuzz.triage.replaying import CHANGED, FIXED, Replay

MAX_TITLE = 110  # characters
MAX_LINES = 40  # of the compiler's output


def bug_report(again: Replay, checker: Checker) -> str:
    finding, case = again.finding, again.entry.case
    if finding is None or again.status == CHANGED:
        result = {FIXED: "passes", CHANGED: "fails another way"}.get(again.status, "is not checked")
        raise InputError(
            f"it {result} with {checker.compiler_name or 'the reference engine'}, so there is "
            f"nothing to report{_where_found(case.compiler)}",
            source=str(again.entry.path),
        )
    said = again.outcome.diagnostic
    name = back_end(case.settings).partition("+")[0]
    opening, *rest = re.split(r"(?<=[.!]) (?=[A-Z])", finding.violation.message, maxsplit=1)
    return paragraphs(
        f"# [{prose(BACK_ENDS[name].label if name in BACK_ENDS else name.capitalize())}] "
        + prose(_symptom(finding, said), MAX_TITLE),
        f"**Symptom.** {prose(sentence(opening))}",
        "## To reproduce",
        *_reproduction(again, checker),
        *_analysis(finding, "".join(rest)),
        "## Version and settings",
        "\n".join(f"- {fact}" for fact in _settings(again, checker)),
        f"This was found and reduced by a fuzzer, dagfuzz {version('dagfuzz')}. "
        "It is not confirmed on LLVM's main branch.",
    )


def _where_found(compiler: str) -> str:
    return f"; it was found with {compiler}, which --llc can name" if compiler else ""


def _symptom(finding: Finding, said: Diagnostic | None) -> str:
    violation = finding.violation
    if said is None:
        stage = f' at stage "{violation.stage}"' if violation.stage else ""
        return f"Silent {violation.oracle} violation ({violation.rule.replace('-', ' ')}){stage}"
    if said.kind == "cannot-select":
        return f"Cannot select {read_unselected(said.summary).opcode}"
    if assertion := read_assertion(said.text):
        message = re.search(r'&& "(.*)"', assertion.condition)
        place = f" in {assertion.function}" if assertion.function else ""
        return f"Assertion failure{place}: {message[1] if message else assertion.condition}"
    return said.summary[:1].upper() + said.summary[1:]


def _reproduction(again: Replay, checker: Checker) -> Iterator[str]:
    case, said = again.entry.case, again.outcome.diagnostic
    settings = case.llc_settings
    if settings is None:
        yield "Save this as `case.ir`:"
        yield block(print_case(case), "llvm")
        yield block("dagfuzz replay case.ir", "sh")
    else:
        code = [] if said else instructions(case.body, settings, checker)
        settings = replace(settings, whole_pipeline=True) if code else settings
        yield "Save this as `reduced.ll`:"
        yield block(case.body, "llvm")
        yield block(f"{llc_command(settings)} < reduced.ll", "sh")
        if code:
            yield "It prints no diagnostic, and emits:"
            yield block(_first_lines(code), "asm")
        elif said is None:
            yield "It prints no diagnostic."
    if said:
        needs_assertions = settings and said.kind in ("assertion", "unreachable")
        yield "With assertions enabled, it prints:" if needs_assertions else "It prints:"
        yield block(_first_lines((said.text or said.summary).splitlines()))


def _first_lines(lines: list[str]) -> str:
    return "\n".join(lines[:MAX_LINES] + ["..."] * (len(lines) > MAX_LINES))


def _analysis(finding: Finding, explanation: str) -> list[str]:
    violation = finding.violation
    parts = [f"**From the trace.** {prose(explanation)}"] if explanation else []
    for label, stage, lines in (
        ("It holds at", violation.earlier_stage, violation.earlier_excerpt),
        ("It is broken at", violation.stage, violation.excerpt),
    ):
        if stage and lines and "\n".join(lines) not in finding.diagnostic:
            parts += [f'{label} stage "{stage}":', block(_first_lines(list(lines)))]
    if violation.likely:
        parts.append("Likely causes, which the trace does not prove:")
        parts.append("\n".join(f"- {prose(cause)}" for cause in violation.likely))
    return ["## What went wrong", *parts] if parts else []


def _settings(again: Replay, checker: Checker) -> Iterator[str]:
    case = again.entry.case
    if again.outcome.compiler:
        build = "with" if again.outcome.assertions else "without"
        yield f"Reproduced with {prose(checker.compiler_name)}, built {build} assertions."
        if case.compiler not in ("", checker.compiler_name):
            yield f"First found with {prose(case.compiler)}."
    elif case.settings.fault:
        yield f"The reference engine had the fault {span(case.settings.fault)} planted in it."
    works, fails = nearest_working(again.entry, checker)
    if works:
        yield f"Nearest setting that works: it passes every check {prose(works.change)}."
    else:
        yield "Nearest setting that works: none was found."
    if fails:
        yield f"It also fails {'; '.join(prose(each.change) for each in fails)}."
