"""A case as a Markdown bug report, for a person to read, confirm and file."""

import difflib
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from dagfuzz.checking.checker import Checker
from dagfuzz.formats.case import print_case
from dagfuzz.formats.diagnostics.parts import running_pass, stack_frames
from dagfuzz.formats.llc_options import llc_command
from dagfuzz.model.finding import Harm
from dagfuzz.model.trace import Diagnostic
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.explain.diagnostics import sentence
from dagfuzz.oracles.oracle import MACHINE_CODE, SCHEDULE
from dagfuzz.report.export.evidence import Evidence
from dagfuzz.report.export.listing import ASSEMBLY, View
from dagfuzz.report.export.neighbours import closest_right_code, nearest_working
from dagfuzz.report.export.title import components, symptom
from dagfuzz.report.markdown import block, paragraphs, prose, row, span
from dagfuzz.triage.findings import without_regmask

MAX_TITLE = 180  # characters
MAX_RESULT = 120
MAX_LINES = 40  # of the compiler's output
MAX_FRAMES = 8
SHORT_LISTING = 16  # lines, up to which a difference is shown with all that surrounds it

_BUILD_PATH = re.compile(r"^\S+: (?=\S+:\d+: )|(?<!\S)/\S*?/(?=llvm/(?:lib|include)/)", re.M)
_PLACES = {"IR": "the IR", MACHINE_CODE: "the machine code", SCHEDULE: "the schedule"}


def bug_report(evidence: Evidence, checker: Checker) -> str:
    case, violation = evidence.entry.case, evidence.proof.finding.violation
    tags = "".join(f"[{prose(each)}]" for each in components(case.settings))
    said = evidence.proof.outcome.diagnostic
    # The compiler's own words follow below.
    message = (
        violation.message.replace(f": {sentence(said.summary)}", ".") if said else violation.message
    )
    opening, *rest = message.split("\n")
    kind = case.harm.explained[0].upper() + case.harm.explained[1:]
    return paragraphs(
        f"# {tags} {prose(symptom(evidence.proof), MAX_TITLE)}",
        f"**{kind}.** {prose(sentence(opening))}",
        "## To reproduce",
        *_reproduction(evidence),
        *_expected_and_actual(evidence, checker),
        *_analysis(evidence, rest),
        "## Versions and settings",
        *_versions(evidence),
        "\n".join(f"- {fact}" for fact in _settings(evidence, checker)),
        f"This was found and reduced by a fuzzer, dagfuzz {version('dagfuzz')}. "
        "It is not confirmed on LLVM's main branch.",
    )


def _reproduction(evidence: Evidence) -> Iterator[str]:
    case, view = evidence.entry.case, evidence.view
    if case.llc_settings is None:
        yield "Save this as `case.ir`:"
        yield block(print_case(case), "llvm")
        yield block("dagfuzz replay case.ir", "sh")
        yield _quoted(evidence.proof.finding.diagnostic.splitlines())
        return
    view = view and _shown(view, case.oracle)
    first, stock = evidence.versions[0], evidence.stock
    yield "Save this as `reduced.ll`:"
    yield block(view.module if view else case.body, "llvm")
    if stock:
        yield f"This fails on a stock build of {prose(stock.release)}, with no assertions:"
    elif _needs_assertions(evidence):
        yield f"This needs a build with assertions. It fails on {prose(first.release)}:"
    else:
        yield f"This fails on {prose(str(first))}, though no assertion is involved:"
    compiles = view.compiles if view else (case.llc_settings,)
    yield block("\n".join(f"{llc_command(each)} < reduced.ll" for each in compiles), "sh")
    if view:
        shown = f'"{view.stage}" DAG' if view.needs_assertions else view.stage.lower()
        yield f"`llc` exits with status 0. The fault is in the {shown} that it prints."
        return
    assert first.said
    said = (stock and stock.said) or first.said
    yield "It does not finish." if said.kind == "hang" else "It prints:"
    yield _quoted(_words_of(said))
    if said.kind != first.said.kind:
        yield f"{prose(str(first))} prints:"
        yield _quoted(_words_of(first.said))


def _words_of(said: Diagnostic) -> list[str]:
    """Less the paths and addresses of one machine, and the frames that only report the crash."""
    text = said.text or said.summary * (said.kind != "hang")
    words = _BUILD_PATH.sub("", text.partition("Stack dump:")[0].partition("PLEASE submit")[0])
    place = [f"Running pass '{name}'" for name in [running_pass(text)] if name]
    frames = [f" #{at} {name}" for at, name in enumerate(stack_frames(text)[:MAX_FRAMES])]
    return [*_cut(words.strip().splitlines(), MAX_LINES - MAX_FRAMES - 2), *place, *frames]


def _shown(view: View, oracle: str) -> View:
    """A run speaks for itself, so its IR does without the other side of each call."""
    return view._replace(sides="", compiles=view.compiles[:1]) if oracle == "execution" else view


def _needs_assertions(evidence: Evidence) -> bool:
    settings, said = evidence.entry.case.llc_settings, evidence.versions[0].said
    if evidence.view:
        return evidence.view.needs_assertions
    asserts = said is not None and said.kind in ("assertion", "unreachable")
    return asserts or bool(settings and settings.traced)


def _expected_and_actual(evidence: Evidence, checker: Checker) -> Iterator[str]:
    finding, (harm, shown) = evidence.proof.finding, evidence.proof.witness
    if harm is Harm.CRASH:
        return
    yield "## Expected and actual"
    if harm is Harm.RUN:
        yield _quoted(shown.excerpt)
    else:
        if (shown.oracle, shown.stage) != (finding.violation.oracle, finding.violation.stage):
            yield prose(shown.message.partition("\n")[0])
        yield _quoted(shown.proof)
        yield from _before_and_after(shown)
    yield " ".join(map(prose, evidence.proof.remarks))
    if evidence.view and evidence.view.stage == ASSEMBLY:
        yield from _assembly(evidence, _shown(evidence.view, finding.case.oracle), checker)


def _assembly(evidence: Evidence, view: View, checker: Checker) -> Iterator[str]:
    """The wrong code, against the right code that is most like it."""
    wrong, first = view.lines(checker.compiler), evidence.versions[0]
    passing = [each for each in evidence.versions if each.fails is False]
    right = {f"from {each.release}": each.lines for each in passing if view == evidence.view}
    if closest := closest_right_code(view, evidence.entry.case.harm, checker):
        right[closest[0]] = closest[1]
    diffs = {how: _diff(lines, wrong) for how, lines in right.items() if lines and lines != wrong}
    how = min(diffs, key=lambda how: len(diffs[how]), default=None)
    if how and len(diffs[how]) <= min(MAX_LINES, 2 * len(wrong) + SHORT_LISTING // 2):
        yield f"Right code {prose(how)} (`-`), and the wrong code of {prose(first.release)} (`+`):"
        yield block("\n".join(diffs[how]), "diff")
    else:
        yield f"The wrong code of {prose(first.release)}:"
        yield block("\n".join(_cut(_indented(wrong), 2 * MAX_LINES)), "asm")
        if evidence.view and evidence.view.sides and not view.sides:
            yield "<details><summary>With a caller and a callee of each signature</summary>"
            yield block(evidence.view.sides, "llvm")
            yield block("\n".join(_cut(_indented(first.lines), 4 * MAX_LINES)), "asm")
            yield "</details>"


def _indented(assembly: Sequence[str]) -> list[str]:
    return [line if line.endswith(":") else f"  {line}" for line in assembly]


def _diff(right: Sequence[str], wrong: Sequence[str]) -> list[str]:
    context = SHORT_LISTING if len(wrong) <= SHORT_LISTING else 2
    lines = list(difflib.unified_diff(_indented(right), _indented(wrong), n=context, lineterm=""))
    return ["   ..." if line.startswith("@@") else line for line in lines[3:]]


def _before_and_after(violation: Violation) -> Iterator[str]:
    for label, stage, lines in (
        ("Right", violation.earlier_stage, violation.earlier_excerpt),
        ("Wrong", violation.stage, violation.excerpt),
    ):
        if stage and lines:
            place = _PLACES.get(stage, f'the "{stage}" DAG')
            yield f"{label}, in {place}:"
            yield _quoted([without_regmask(line) for line in lines])


def _analysis(evidence: Evidence, explanation: list[str]) -> list[str]:
    """What the sections before it have not said."""
    finding, (harm, shown) = evidence.proof.finding, evidence.proof.witness
    violation = finding.violation
    said = finding.diagnostic
    told = shown.message.partition("\n")[0]
    new = (line for line in explanation if line not in said and not line.endswith(told))
    parts = [prose(line) for line in new if line.strip()]
    is_quoted = shown.excerpt == violation.excerpt and harm is not Harm.CRASH
    is_said = bool(said) and all(
        " ".join(line.split()) in " ".join(said.split()) for line in violation.excerpt
    )
    if not (is_quoted or is_said):
        parts += [_quoted(violation.proof), *_before_and_after(violation)]
    if violation.likely:
        parts.append("Likely causes, which the trace does not prove:")
        parts.append("\n".join(f"- {prose(cause)}" for cause in violation.likely))
    if violation.fix and not said:
        parts.append(f"The usual fix: {prose(violation.fix)}")
    return ["## Where it goes wrong", *parts] if parts else []


def _versions(evidence: Evidence) -> Iterator[str]:
    rows = [row("Version", "Assertions", "Result"), row("---", "---", "---")]
    for each in evidence.versions:
        cells = prose(each.release), "yes" if each.has_assertions else "no"
        rows.append(row(*cells, prose(each.result, MAX_RESULT)))
    yield "\n".join(rows) * bool(evidence.versions)
    newest = max(evidence.versions, key=lambda each: each.number, default=None)
    if newest and newest.fails is False and newest.number > evidence.versions[0].number:
        yield f"The newest, {prose(newest.release)}, passes, so this may be fixed already."


def _settings(evidence: Evidence, checker: Checker) -> Iterator[str]:
    case, search = evidence.entry.case, nearest_working(evidence.entry, checker)
    if case.settings.fault:
        yield f"The reference engine had the fault {span(case.settings.fault)} planted in it."
    if search.works:
        yield f"Nearest setting that works: it passes every check {prose(search.works.change)}."
    else:
        yield "Nearest setting that works: none was found."
    if search.fails:
        yield f"It also fails {'; '.join(prose(each.change) for each in search.fails)}."
    if case.note:
        yield f"Note: {prose(case.note)}"


def _quoted(lines: Sequence[str]) -> str:
    return block("\n".join(_cut(lines, MAX_LINES))) if lines else ""


def _cut(lines: Sequence[str], most: int) -> list[str]:
    return [*lines[:most], *["..."] * (len(lines) > most)]
