"""Checks what a user brings: IR, a case, a log or a pasted fragment."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from io import BufferedReader
from itertools import chain
from pathlib import Path

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.executing import EXECUTION
from dagfuzz.checking.findings import make_finding
from dagfuzz.checking.settings import overridden, triple_of
from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.case import body_offset, is_case, read_case
from dagfuzz.formats.llc_options import normalize_triple
from dagfuzz.formats.paste import Paste
from dagfuzz.formats.run_line import read_run_line
from dagfuzz.formats.text import bounded_lines, open_text
from dagfuzz.llvm.tagging import disassemble, tagged_functions
from dagfuzz.model.finding import UNKNOWN, Finding
from dagfuzz.model.settings import Settings
from dagfuzz.options import Options
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.analysis.targets import facts_for, guess_facts
from dagfuzz.oracles.oracle import has_dag, has_machine_code, has_schedule
from dagfuzz.triage.gaps import refusal

MAX_FINDINGS = 500
MAX_UNTRACKED_SHOWN = 20
MAX_IR_BYTES = 256 << 20
MAX_OPENING_LINES = 10_000

BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_IR_START = re.compile(r"define |declare |target (triple|data)|source_filename|[@%$]\S+ = (?!COPY)")
_DUMP_START = re.compile(r"(?:t\d+|0x\w+): |SelectionDAG|=== |# |LLVM ERROR|.* selection DAG: ")
_TRIPLE = re.compile(r'^[ \t]*target triple\s*=\s*"([\w.-]+)"', re.MULTILINE)


@dataclass
class Inspection:
    """The totals over a file's functions. It keeps no trace, so a long log needs little memory."""

    checked: int = 0
    oracles: Counter[str] = field(default_factory=Counter)
    not_run: dict[str, str] = field(default_factory=dict)  # oracle -> what it needs
    findings: list[Finding] = field(default_factory=list)
    more_findings: int = 0
    tracked: int = 0
    untracked: int = 0
    untracked_examples: list[str] = field(default_factory=list)
    read: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def add(self, outcome: Outcome) -> None:
        verdict = outcome.verdict
        self.checked += bool(verdict.ran)
        self.oracles.update(verdict.ran)
        lacking = self.not_run | verdict.skipped
        self.not_run = {name: needs for name, needs in lacking.items() if name not in self.oracles}
        if outcome.not_executed:
            self.not_run.pop(EXECUTION, None)
            self.skipped.append(f"executing {outcome.trace.function}: {outcome.not_executed}")
        self.tracked += verdict.tracked
        self.untracked += len(verdict.untracked)
        self.untracked_examples += verdict.untracked
        del self.untracked_examples[MAX_UNTRACKED_SHOWN:]
        for signature in outcome.violations:
            if len(self.findings) < MAX_FINDINGS:
                finding = make_finding(outcome, signature, body="", size=0, compiler="")
                self.findings.append(replace(finding, function=outcome.trace.function))
            else:
                self.more_findings += 1

    def why_nothing_was_checked(self) -> str:
        lacking = [f"{name} needs {needs}" for name, needs in self.not_run.items()]
        causes = self.skipped[:3] if not lacking else lacking[:3]
        expected = "no IR function, DAG, schedule, machine code or compiler error was found"
        return "nothing to check: " + "; ".join([expected] * (not lacking) + causes)


def outcomes_of(
    file: BufferedReader, name: str, options: Options, checker: Checker, notes: Inspection
) -> Iterator[Outcome]:
    """An Outcome for each function in the file. What was read and skipped goes into `notes`."""
    try:
        if file.peek(4)[:4] in BITCODE:
            yield from _compile(disassemble(file.read(MAX_IR_BYTES)), options, checker, notes)
            return
        text = open_text(file)  # held to the end: dropping it closes the file, which progress asks
        lines = bounded_lines(text)
        opening = _opening_lines(lines)
        last = opening[-1].lstrip() if opening else ""
        whole = chain(opening, lines)
        if is_case("".join(opening)):
            yield _replay(_joined(whole), options, checker)
        elif _IR_START.match(last) or (Path(name).suffix == ".ll" and not _DUMP_START.match(last)):
            yield from _compile(_joined(whole), options, checker, notes)
        else:
            yield from _read_dump(Paste(whole), options, checker, notes)
    except InputError as error:
        raise error.within(name) from error


def most_telling(outcomes: Iterable[Outcome]) -> Outcome | None:
    """The first function with a DAG that fails, or else the first with a DAG."""
    first = None
    for outcome in outcomes:
        if any(has(outcome.trace) for has in (has_dag, has_schedule, has_machine_code)):
            if outcome.violations:
                return outcome
            first = first or outcome
    return first


def settings_for(ir: str, options: Options) -> Settings:
    """The file's RUN line and triple, under whatever the command line says."""
    stated = _TRIPLE.search(ir)
    triple = normalize_triple(stated[1]) if stated else ""
    settings = read_run_line(ir, triple, options.llvm_arg) or Settings(triple)
    if options.target:
        asked = triple_of(options.target[0])
        if Settings(asked).architecture != settings.architecture:
            settings = Settings(asked, settings.opt)
        settings = replace(settings, triple=asked)
    if not settings.triple:
        raise DagfuzzError("the file names no target: pass --target, or add a '; RUN: llc' line")
    return overridden(settings, options)


def _opening_lines(lines: Iterator[str]) -> list[str]:
    """The comments at the top, and the first line after them, which shows what the file is."""
    opening = []
    for line in lines:
        opening.append(line)
        if line.strip()[:1] not in ("", ";") or len(opening) == MAX_OPENING_LINES:
            break
    return opening


def _joined(lines: Iterable[str]) -> str:
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line)
        if size > MAX_IR_BYTES:
            raise InputError(f"IR may have at most {MAX_IR_BYTES >> 20} MB", len(kept))
    return "".join(kept)


def _replay(text: str, options: Options, checker: Checker) -> Outcome:
    case = read_case(text, options.llvm_arg)
    settings = case.settings
    if isinstance(settings, Settings):
        settings = settings_for(text, options)
    try:
        return checker.replay(case, settings)
    except InputError as error:
        raise InputError(
            error.cause, error.line and error.line + body_offset(text, case)
        ) from error


def _compile(ir: str, options: Options, checker: Checker, notes: Inspection) -> Iterator[Outcome]:
    """Each function has a compile of its own, so that one that crashes hides no other."""
    settings = settings_for(ir, options)
    for name, module in tagged_functions(ir, checker.compiler, settings):
        outcome = checker.run(module, settings)
        outcome.trace.function = name or outcome.trace.function
        if refusal(outcome) and outcome.diagnostic and not outcome.violations:
            notes.skipped.append(
                f"{name}, which the back end declines: {outcome.diagnostic.summary}"
            )
        else:
            yield outcome
    notes.read.append(f"IR, compiled for {settings.triple} by {checker.compiler_name or 'LLVM'}")


def _read_dump(
    paste: Paste, options: Options, checker: Checker, notes: Inspection
) -> Iterator[Outcome]:
    settings = Settings(triple_of(options.target[0])) if options.target else Settings(UNKNOWN)
    for trace in paste:
        trace.target = facts_for(settings.triple) if options.target else guess_facts(trace)
        yield Outcome(settings, trace, check_trace(trace, checker.oracles))
    notes.read += paste.read
    notes.skipped += paste.skipped
