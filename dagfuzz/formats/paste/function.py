"""Gathers what a paste says of one function, and makes a Trace of it."""

import re
from collections import Counter

from dagfuzz.errors import InputError
from dagfuzz.formats.dag.matcher import read_matches
from dagfuzz.formats.diagnostics import MAX_LINES, read_diagnostics
from dagfuzz.formats.diagnostics.known_errors import read_quoted_diagnostics
from dagfuzz.formats.machine import read_machine_function
from dagfuzz.formats.paste.fragments import DagLines, ScheduleLines, is_numbered_listing
from dagfuzz.formats.paste.machine_code import CodeLines
from dagfuzz.model.dag import Dag
from dagfuzz.model.trace import BlockTrace, Diagnostic, Trace

MAX_FUNCTION_LINES = 400_000  # of DAGs, schedules, matcher steps and machine code
MAX_FUNCTION_CHARACTERS = 64 << 20
MAX_DIAGNOSTICS = 200  # of each kind, kept of one function

_REMARKS_AT_ONCE = 1 << 18  # characters


class PastedFunction:
    """Lines under a heading go into the trace at once. Loose ones are a last resort: in a whole
    log they are the chatter of a pass, and show nodes of many moments side by side.
    """

    def __init__(self, name: str = "") -> None:
        self.trace = Trace(name)
        self.loose_nodes = DagLines()
        self.loose_units = ScheduleLines()
        self.units_are_chatter = False
        self.loose_code = CodeLines()
        self.has_dumps = False  # a DAG or a schedule, under its heading
        self.code: list[str] = []  # the machine code under a heading
        self.code_banner = ""
        self._steps: list[str] = []  # of the latest block only: an earlier one was selected
        self._steps_block: BlockTrace | None = None
        self._remarks: list[str] = []  # the lines that may hold a diagnostic
        self._remarks_size = 0
        self._lines = self._characters = 0

    def spend(self, line: str) -> None:
        """Accounts for a line that is kept."""
        self._lines += 1
        self._characters += len(line)
        if self._lines > MAX_FUNCTION_LINES or self._characters > MAX_FUNCTION_CHARACTERS:
            raise InputError(
                f"the dumps of one function are longer than the limit of {MAX_FUNCTION_LINES:,}"
                f" lines or {MAX_FUNCTION_CHARACTERS >> 20} MB"
            )

    def block_for(self, stage: str, number: str | None = None, label: str = "") -> BlockTrace:
        """The latest block if `stage` can be its next, or else a new one."""
        blocks = self.trace.blocks
        name = f"bb.{number}" if number else None
        if not (blocks and _can_follow(blocks[-1], stage, name)):
            blocks.append(BlockTrace("bb.0"))
        block = blocks[-1]
        block.name, block.label = name or block.name, label or block.label
        return block

    def add_dags(self, lines: DagLines, number: str | None, label: str) -> None:
        dags = lines.dags()
        if headed := next(dags, None):
            block = self.block_for(headed.stage, number, label)
            if block.dags and block.dags[-1].nodes == headed.nodes:
                headed = Dag(block.dags[-1].nodes, headed.root, headed.stage, headed.complete)
            block.dags.append(headed)
            self.has_dumps = True

    def add_schedules(self, lines: ScheduleLines, ended: bool) -> None:
        for schedule in lines.schedules(ended):
            self.block_for("Schedule").schedule = schedule
            self.has_dumps = True

    def add_step(self, line: str) -> None:
        block = self.block_for("Selection")
        if block is not self._steps_block:
            self._lines -= len(self._steps)
            self._characters -= sum(map(len, self._steps))
            self._steps, self._steps_block = [], block
        self.spend(line)
        self._steps.append(line)

    def add_remark(self, line: str) -> None:
        self._remarks.append(line)
        self._remarks_size += len(line)
        if self._remarks_size > _REMARKS_AT_ONCE:
            self._read_old_remarks()

    def finish(self) -> Trace:
        trace = self.trace
        remarks = "\n".join(self._remarks)
        self._add_diagnostics(read_diagnostics(remarks))
        if not trace.diagnostics:
            self._add_diagnostics(read_quoted_diagnostics(remarks))
        if self._steps_block:
            failed = any(each.kind == "cannot-select" for each in trace.diagnostics)
            if failed or not _is_selected(self._steps_block):
                self._steps_block.matches = read_matches(self._steps, failed)
        if not self.has_dumps:
            self._add_loose_nodes()
        if code := self.code or ([] if self.has_dumps else self.loose_code.lines):
            trace.machine = read_machine_function("\n".join(code))
        trace.blocks = [each for each in trace.blocks if each.dags or each.schedule or each.matches]
        if not trace.function:
            texts = "\n".join(each.text for each in trace.diagnostics)
            named = re.search(r"^(?:In function|- function): (.*)", texts, re.M)
            trace.function = named[1] if named else ""
        return trace

    def _add_loose_nodes(self) -> None:
        for schedule in self.loose_units.schedules(ended=False):
            if self.units_are_chatter or is_numbered_listing(schedule):
                self.loose_nodes.groups.append([n for unit in schedule.units for n in unit.nodes])
            else:
                self.block_for("Schedule").schedule = schedule
        for dag in self.loose_nodes.dags():
            self.block_for(dag.stage).dags.append(dag)

    def _read_old_remarks(self) -> None:
        """Keeps memory flat in a long build log, and the newest diagnostic in one piece."""
        recent = self._remarks[-2 * MAX_LINES :]
        recent_size = sum(map(len, recent))
        if recent_size > _REMARKS_AT_ONCE // 2:
            recent, recent_size = [], 0
        found = read_diagnostics("\n".join(self._remarks))
        self._add_diagnostics(found[: len(found) - len(read_diagnostics("\n".join(recent)))])
        self._remarks, self._remarks_size = recent, recent_size

    def _add_diagnostics(self, found: list[Diagnostic]) -> None:
        """Repeats are dropped, and compile errors cannot crowd out a crash that follows them."""
        kept = self.trace.diagnostics
        counts = Counter(each.kind for each in kept)
        for diagnostic in found:
            if counts[diagnostic.kind] < MAX_DIAGNOSTICS and diagnostic not in kept:
                kept.append(diagnostic)
                counts[diagnostic.kind] += 1


def _is_selected(block: BlockTrace) -> bool:
    return any(dag.stage == "Selected" for dag in block.dags)


def _can_follow(block: BlockTrace, stage: str, name: str | None) -> bool:
    if block.schedule or (block.dags and name and name != block.name):
        return False
    if stage == "Schedule" or not block.dags:
        return True
    stages = [dag.stage for dag in block.dags]
    return stage != "Initial" and stage not in stages and "Selected" not in stages
