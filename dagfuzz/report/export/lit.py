"""A case as a lit test, which fails while the bug is there and passes once it is fixed."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from dagfuzz.checking.checker import Checker
from dagfuzz.errors import InputError
from dagfuzz.formats.case import print_case
from dagfuzz.formats.llc_options import llc_command
from dagfuzz.model.settings import Settings
from dagfuzz.model.source import SourceEffect
from dagfuzz.report.escaping import visible_line, wrapped
from dagfuzz.report.export.evidence import Evidence, gather
from dagfuzz.report.export.listing import ASSEMBLY, TRAILING_COMMENT, View
from dagfuzz.report.export.title import components, symptom
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.proving import LAST_PASS
from dagfuzz.triage.replaying import FIXED, replay_entry

HANG_SECONDS = 20

_DIRECTIVE = re.compile(r"(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE):|END\.")
_COMMAND = re.compile(r"^[ \t]*(?:;|//|#).*RUN:.*\n?", re.M)
_NO_OTHER_INSTRUCTION = "--implicit-check-not='{{^ [A-Za-z]}}'"  # a fix may only add one
_ADDRESS = re.compile(r"(?<=[ <])0x[0-9a-f]{8,}(?=>)")  # of a block or a type, in a DAG


def lit_test(entry: Entry, checker: Checker, other_llcs: Sequence[str] = ()) -> str:
    settings = entry.case.llc_settings
    if settings is None:
        return _test(["dagfuzz replay %s"], print_case(entry.case))
    if replay_entry(entry, checker, locate=False).status == FIXED:
        return _after_the_fix(entry, settings, checker)
    evidence = gather(entry, checker, other_llcs)
    case, view = evidence.entry.case, evidence.view
    assert case.llc_settings
    tags = "".join(f"[{each}]" for each in components(case.settings))
    remarks = [f"{tags} {symptom(evidence.proof)}", f"{case.summary} Found by dagfuzz."]
    if view is None:
        return _of_crash(evidence, case.llc_settings, remarks)
    if order := _order_checks(evidence):
        stopped = replace(view.compiles[0], stop_at=f"-stop-before={LAST_PASS}")
        prefix = next(_prefixes("CHECK", f"{case.body} {remarks}"))
        checks = "".join(f"; {prefix}{check}\n" for check in order)
        command = f"{_llc(stopped)} < %s | FileCheck %s"
        command += f" --check-prefix={prefix}" * (prefix != "CHECK")
        return _test([command], f"{_comment(remarks)}\n{case.body.rstrip()}\n\n{checks}")
    return _of_wrong_lines(evidence, view, remarks)


def _of_crash(evidence: Evidence, settings: Settings, remarks: list[str]) -> str:
    hangs = any(each.said and each.said.kind == "hang" for each in evidence.failing)
    if settings.aborts_on_fallback:  # the fix may be to leave the function to SelectionDAG
        settings = replace(settings, arguments=(*settings.arguments, "-global-isel-abort=0"))
    command = f"timeout {HANG_SECONDS} " * hangs + f"{_llc(settings)} < %s"
    remarks.append(f"It fails on {', and on '.join(map(str, evidence.failing))}.")
    return _test([command], f"{_comment(remarks)}\n{evidence.entry.case.body}", settings.traced)


def _order_checks(evidence: Evidence) -> list[str]:
    """That no piece of the first effect follows the second, if each has a name of its own."""
    shown, source = evidence.proof.swapped, evidence.proof.outcome.trace.source
    if shown is None or source is None:
        return []
    effects = [effect for block in source.blocks.values() for effect in block]
    patterns = [_pattern(effect) for effect in effects]
    pair = [_pattern(effect) for effect in effects if effect.text in shown.earlier_excerpt]
    if len(pair) != 2 or not all(each and patterns.count(each) == 1 for each in pair):
        return []
    return ["-LABEL: body:", f": {pair[1]}", f"-NOT: {pair[0]}"]


def _pattern(effect: SourceEffect) -> str:
    """How machine code names it. A name may go on with `.` or a digit, so the end is matched."""
    memory, name = effect.memory, effect.memory.base if effect.memory else effect.callee
    if not re.fullmatch(r"[%@][\w.]+", name):
        return ""
    verb = (
        "" if not memory else "into " if not memory.loads else "on " if memory.stores else "from "
    )
    return f"{verb}{name}{{{{[ ,)]}}}}"


def _of_wrong_lines(evidence: Evidence, view: View, remarks: list[str]) -> str:
    """Nothing says what the right code is, so the test knows the wrong code of each version."""
    releases: dict[tuple[str, ...], list[str]] = {}
    for version in evidence.failing:
        if version.lines:
            releases.setdefault(tuple(version.lines), []).append(version.release)
    if not releases:
        cause = "it fails silently, and the compiler prints nothing for a lit test to check"
        raise InputError(cause, source=str(evidence.entry.path))
    values = evidence.entry.case.evidence or evidence.proof.finding.violation.proof
    remarks += ["\n".join(values)] * bool(values)
    remarks.append(
        "llc reports nothing, so this test fails for as long as it prints the lines below. Any "
        "change to them passes it: confirm the fix with `dagfuzz check`, then pin the right code "
        "with update_llc_test_checks.py."
    )
    commands, checks = list(_printing(view)), []
    prefixes = _prefixes("WRONG", f"{view.module} {remarks} {releases}")
    for (lines, names), prefix in zip(releases.items(), prefixes, strict=False):
        commands.append(f"not {_file_check(view, prefix)}")
        checks.append(_comment([f"From {', '.join(names)}:"]) + _checks(view, prefix, lines))
    rest = "\n".join([_comment(remarks), f"{view.module.rstrip()}\n", *checks])
    return _test(commands, rest, view.needs_assertions)


def _after_the_fix(entry: Entry, settings: Settings, checker: Checker) -> str:
    case = entry.case
    remarks = [f"Found by dagfuzz{f' with {case.compiler}' * bool(case.compiler)}: {case.summary}"]
    view = View(case.body, ()).under(settings)
    lines = [] if case.diagnostic else view.lines(checker.compiler)
    if not lines:
        return _test([f"{_llc(settings)} < %s"], f"{_comment(remarks)}\n{case.body}")
    remarks.append(f"{checker.compiler_name} passes every oracle, with the code below.")
    prefix = next(_prefixes("CHECK", f"{case.body} {remarks} {lines}"))
    rest = f"{_comment(remarks)}\n{case.body.rstrip()}\n\n{_checks(view, prefix, lines)}"
    return _test([*_printing(view), _file_check(view, prefix)], rest)


def _printing(view: View) -> Iterator[str]:
    """Whole lines are matched, less the comments that depend on how llc was asked."""
    script = f"s,[[:space:]]{TRAILING_COMMENT},," if view.stage == ASSEMBLY else "/^ *$/d"
    tidy = shlex.join(["sed", "-E", script])
    output = "-o /dev/null 2>&1" if view.needs_assertions else "-o -"
    for number, settings in enumerate(view.compiles):
        yield f"{_llc(settings)} < %s {output} | {tidy} {'>>' if number else '>'} %t"


def _file_check(view: View, prefix: str) -> str:
    others = f" {_NO_OTHER_INSTRUCTION}" * (view.stage == ASSEMBLY)
    return f"FileCheck %s --check-prefix={prefix} --match-full-lines{others} < %t"


def _checks(view: View, prefix: str, lines: Sequence[str]) -> str:
    checks = []
    for number, line in enumerate(map(visible_line, lines)):
        suffix = "-NEXT" * (number > 0 and view.stage != ASSEMBLY)
        if "{{" in line or "[[" in line:
            suffix += "{LITERAL}"
        elif view.needs_assertions:
            line = _ADDRESS.sub("{{.*}}", line)
        checks.append(f"; {prefix}{suffix}: {line}\n")
    return "".join(checks)


def _prefixes(word: str, taken: str) -> Iterator[str]:
    """Those that no text of the case could be a directive for."""
    names = (f"{word}{number if number > 1 else ''}" for number in count(1))
    return (name for name in names if name not in taken)


def _llc(settings: Settings) -> str:
    return llc_command(settings).replace("%", "%%")


def _comment(remarks: list[str]) -> str:
    return ";\n".join("".join(f"; {line}\n" for line in wrapped(each, 78)) for each in remarks)


def _test(commands: list[str], rest: str, needs_assertions: bool = False) -> str:
    """lit gives a RUN line to a shell, so it is stopped before it reads one that a case holds."""
    rest = _COMMAND.sub("", rest)
    header = ["REQUIRES: asserts"] * needs_assertions + [f"RUN: {each}" for each in commands]
    header += ["END."] * bool(_DIRECTIVE.search(rest))
    return "".join(f"; {line}\n" for line in header) + f"\n{rest}"
