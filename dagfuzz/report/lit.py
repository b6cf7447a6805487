"""A case as a lit test, which fails while the bug is there and passes once it is fixed."""

import re
import textwrap
from dataclasses import replace
from itertools import count

from dagfuzz.checking.checker import Checker
from dagfuzz.errors import InputError
from dagfuzz.formats.case import print_case
from dagfuzz.formats.llc_options import llc_command
from dagfuzz.model.settings import Settings
from dagfuzz.report.escaping import visible_line
from dagfuzz.report.evidence import instructions
from dagfuzz.triage.replaying import FIXED, UNCHECKED, Replay

_DIRECTIVE = re.compile(r"(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE):|END\.")
_NO_OTHER_INSTRUCTION = "--implicit-check-not='{{^ [A-Za-z]}}'"  # a fix may only add one
_COMMAND = re.compile(r"^[ \t]*(?:;|//|#).*RUN:.*\n?", re.M)


def lit_test(again: Replay, checker: Checker) -> str:
    case = again.entry.case
    settings = case.llc_settings
    if settings is None:
        return _test(["dagfuzz replay %s"], print_case(case))
    if again.status == UNCHECKED:
        raise InputError(f"it was not checked: {again.reason}", source=str(again.entry.path))
    found = f"Found by dagfuzz with {case.compiler}" if case.compiler else "Found by dagfuzz"
    remarks = [f"{found}: {case.summary}"]
    # When it was silent and the compiler is silent still, only the code can tell.
    if case.diagnostic or again.outcome.diagnostic:
        return _test([f"{_llc(settings)} < %s"], f"{_comment(remarks)}\n{case.body}")

    code = instructions(case.body, settings, checker)
    if not code:
        raise InputError(
            "it fails silently, and the compiler gives no assembly for a lit test to check",
            source=str(again.entry.path),
        )
    llc = _llc(replace(settings, whole_pipeline=True))
    word = "CHECK" if again.status == FIXED else "WRONG"
    names = (f"{word}{number or ''}" for number in count())
    prefix = next(name for name in names if name not in f"{case.body} {case.summary} {code}")
    check = f"FileCheck %s --check-prefix={prefix} {_NO_OTHER_INSTRUCTION}"
    if again.status == FIXED:
        commands = [f"{llc} < %s | {check}"]
        remarks.append(f"{checker.compiler_name} passes every oracle, with the code below.")
    else:
        commands = [f"{llc} < %s -o %t.s", f"not {check} < %t.s"]
        remarks.append(
            f"llc reports nothing, so this test fails for as long as it emits the code below, as "
            f"{checker.compiler_name} does. Any change to that code passes it: confirm the fix "
            "with `dagfuzz check`, then pin the right code with update_llc_test_checks.py."
        )
    checks = [
        f"; {prefix}{'{LITERAL}' if '{{' in line or '[[' in line else ''}: {visible_line(line)}\n"
        for line in code
    ]
    return _test(commands, f"{_comment(remarks)}\n{case.body.rstrip()}\n\n{''.join(checks)}")


def _llc(settings: Settings) -> str:
    return llc_command(settings).replace("%", "%%")


def _comment(remarks: list[str]) -> str:
    wrapped = (
        textwrap.wrap(visible_line(remark), 78, break_on_hyphens=False) for remark in remarks
    )
    return ";\n".join("".join(f"; {line}\n" for line in lines) for lines in wrapped)


def _test(commands: list[str], rest: str) -> str:
    """lit gives a RUN line to a shell, so it is stopped before it reads one that a case holds."""
    rest = _COMMAND.sub("", rest)
    stop = "; END.\n" if _DIRECTIVE.search(rest) else ""
    return "".join(f"; RUN: {command}\n" for command in commands) + f"{stop}\n{rest}"
