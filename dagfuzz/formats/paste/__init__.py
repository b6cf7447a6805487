"""Any text that holds dumps: a whole `llc -debug` log, part of one, or a fragment in a mail.

The lines are cleaned, unwrapped and sorted by kind. A heading opens a section, which lasts until
a line of another section. Only the current function is held in memory.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from dagfuzz.errors import InputError
from dagfuzz.formats.dag import DAG_HEADER, NODE_COUNT
from dagfuzz.formats.dag.matcher import read_table_entries
from dagfuzz.formats.dag.node import read_node, without_annotations
from dagfuzz.formats.log import block_of
from dagfuzz.formats.paste.cleaning import clean, without_remark
from dagfuzz.formats.paste.fragments import DagLines, ScheduleLines
from dagfuzz.formats.paste.function import PastedFunction
from dagfuzz.formats.paste.line_kinds import SCHEDULER, Kind, kind_of
from dagfuzz.formats.paste.machine_code import CodeLines, is_code
from dagfuzz.formats.paste.wrapping import unwrap
from dagfuzz.formats.syntax.brackets import is_balanced
from dagfuzz.model.trace import Trace

_MAX_NAMED = 5  # unreadable lines that are named one by one
_MAX_REMEMBERED = 50_000  # names of functions
_UNSELECTED = re.compile(r"Cannot (?:yet )?select: ")
_HEADINGS = {Kind.FUNCTION, Kind.DAG, Kind.SCHEDULER, Kind.SCHEDULE, Kind.CODE_START, Kind.STEP}


class Paste:
    """Iterate it once, for a Trace of each function. Then `read` and `skipped` say what it held."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = lines
        self._function = PastedFunction()
        self._finished: list[Trace] = []
        self._section: DagLines | ScheduleLines | CodeLines | None = None
        self._place: tuple[str | None, str] = (None, "")  # the open DAG's block number and label
        self._previous = ""
        self._in_unit = False  # nodes that follow belong to a loose `SU(n):` line
        self._with_code: set[str] = set()
        self._read: Counter[str] = Counter()
        self._skipped: Counter[str] = Counter()
        self._unreadable: list[str] = []

    @property
    def read(self) -> list[str]:
        return _counted(self._read)

    @property
    def skipped(self) -> list[str]:
        return self._unreadable + _counted(self._skipped)

    def __iter__(self) -> Iterator[Trace]:
        cleaned = ((number, clean(line)) for number, line in enumerate(self._lines, 1))
        number = None
        try:
            for number, line in unwrap(each for each in cleaned if each[1]):
                self._add(number, line)
                self._previous = line
                while self._finished:
                    yield self._finished.pop(0)
            self._close(ended=False)
            self._start_function("")
        except InputError as error:
            raise InputError(error.cause, error.line or number) from error
        yield from self._finished

    def _add(self, number: int, line: str) -> None:
        kind = kind_of(line)
        section = self._section
        if kind is Kind.FILLER:
            return
        if isinstance(section, CodeLines) and kind not in _HEADINGS and section.add(kind, line):
            if section.wanted:
                self._function.spend(line)
            if kind is Kind.CODE_END:
                self._close(ended=True)
        elif kind is Kind.NODE:
            self._add_node(number, line)
        elif kind is Kind.UNIT:
            self._add_unit(line)
        elif kind in _HEADINGS or kind is Kind.COUNT:
            self._in_unit = False
            self._add_heading(kind, line)
        else:
            self._add_other(number, kind, line)

    def _add_node(self, number: int, line: str) -> None:
        function, section = self._function, self._section
        line = without_remark(line)
        node = read_node(line)
        if node and _is_cut_short(line):
            node = None
        if section is None and not self._in_unit:
            function.add_remark(line)  # it may be part of what "Cannot select" shows
        if node is None:
            self._note_unreadable(number, line)
        elif isinstance(section, DagLines):
            function.spend(line)
            section.groups[-1].append(node)
        elif isinstance(section, ScheduleLines):
            function.spend(line)
            section.pieces[-1].append(without_annotations(line))
        elif not function.has_dumps:
            function.spend(line)
            if self._in_unit:
                function.loose_units.pieces[-1].append(without_annotations(line))
            else:
                function.loose_nodes.groups[-1].append(node)

    def _add_unit(self, line: str) -> None:
        if not isinstance(self._section, ScheduleLines):
            self._close(ended=True)
            self._in_unit = True
            if self._function.has_dumps:
                return
        lines = self._section or self._function.loose_units
        assert isinstance(lines, ScheduleLines)
        self._function.spend(line)
        lines.pieces[-1].append(without_annotations(without_remark(line)))

    def _add_heading(self, kind: Kind, line: str) -> None:
        section = self._section
        if kind is Kind.COUNT and isinstance(section, DagLines) and not section.groups[0]:
            section.count = _count(line)
            return
        self._close(ended=True)
        self._function.loose_nodes.interrupt()
        if kind is Kind.STEP:
            self._function.add_step(line)
        elif kind is Kind.FUNCTION:
            self._enter(line.removeprefix("=== "), again=True)
        elif kind is Kind.DAG and (header := DAG_HEADER.match(line)):
            name, block = block_of(header, self._function.trace.function)
            self._enter(name, again=bool(self._function.code) and header["stage"] == "Initial")
            self._section, self._place = DagLines(header["stage"]), (header["block"], block.label)
        elif kind is Kind.COUNT:
            self._section, self._place = DagLines(count=_count(line)), (None, "")
        elif kind is Kind.SCHEDULER and (scheduler := SCHEDULER.match(line)):
            trace = self._function.trace
            if scheduler[1] == "0" and not trace.function and self._function.has_dumps:
                self._start_function("")  # this subset of the log names no function
            self._function.units_are_chatter = True
            self._function.block_for("Schedule", scheduler[1])
        elif kind is Kind.SCHEDULE:
            self._section = ScheduleLines(headed=True)
        elif kind is Kind.CODE_START:
            self._open_code(CodeLines(line, banner=self._previous))

    def _open_code(self, code: CodeLines) -> None:
        self._section = code
        function = self._function
        if function.trace.function == code.name:
            is_first = not function.code
        else:
            is_first = code.name not in self._with_code
        if code.is_allocated:
            self._skipped["listing|s| of machine code after register allocation"] += 1
        elif is_first or code.follows_selection:
            self._enter(code.name, again=code.repeats(function.code_banner))
            code.wanted = True
        else:
            self._skipped["later listing|s| of a function's machine code"] += 1

    def _add_other(self, number: int, kind: Kind, line: str) -> None:
        function, section = self._function, self._section
        unselected = _UNSELECTED.search(line) if "select: " in line else None
        if kind in (Kind.CHATTER, Kind.UNIT_CHATTER) or unselected:
            self._close(ended=kind is Kind.CHATTER)
            function.units_are_chatter |= kind is Kind.UNIT_CHATTER
        elif isinstance(section, DagLines):
            section.interrupt()
        elif isinstance(section, ScheduleLines):
            section.interrupted |= kind is Kind.GAP
        if kind is Kind.GAP:
            (section if isinstance(section, ScheduleLines) else function.loose_units).leave_gap()
        function.loose_nodes.interrupt()
        self._in_unit = False
        if kind is not Kind.UNIT_CHATTER:
            function.add_remark(line)
        if unselected and (node := read_node(line[unselected.end() :])):
            function.loose_nodes.groups[-1].append(node)
        elif "OPC" in line and (entries := read_table_entries(line)):
            function.spend(line)
            function.trace.matcher_table |= entries
        elif (
            not function.has_dumps
            and not function.code
            and is_code(kind, line, function.loose_code)
        ):
            if function.loose_code.restarts(line):
                self._start_function("")
            self._function.spend(line)
            self._function.loose_code.add(kind, line)
        else:
            self._skipped["line|s| of other text"] += 1

    def _close(self, ended: bool) -> None:
        section, self._section = self._section, None
        function = self._function
        if isinstance(section, DagLines):
            function.add_dags(section, *self._place)
        elif isinstance(section, ScheduleLines):
            function.add_schedules(section, ended)
        elif isinstance(section, CodeLines) and section.wanted:
            function.code, function.code_banner = section.lines, section.banner
            if len(self._with_code) < _MAX_REMEMBERED:
                self._with_code.add(section.name)

    def _enter(self, name: str, again: bool) -> None:
        """What comes ahead of the first name, such as the error in a mail, is that function's."""
        function = self._function
        current = function.trace.function
        is_used = function.has_dumps or bool(function.code)
        if (again and (is_used or current)) or (current and name and name != current):
            self._start_function(name)
        elif name:
            function.trace.function = name

    def _start_function(self, name: str) -> None:
        trace = self._function.finish()
        self._function = PastedFunction(name)
        if trace.blocks or trace.machine or trace.diagnostics:
            self._finished.append(trace)
            self._read.update(_contents(trace))

    def _note_unreadable(self, number: int, line: str) -> None:
        if isinstance(self._section, ScheduleLines):
            self._section.leave_gap()
        if len(self._unreadable) < _MAX_NAMED:
            self._unreadable.append(f"line {number}, a node that cannot be read: {line[:60]}")
        else:
            self._skipped["more node|s| that cannot be read"] += 1


def _is_cut_short(node: str) -> bool:
    return node.endswith(",") or (node.count("<") > node.count(">") and not is_balanced(node))


def _count(line: str) -> int | None:
    found = NODE_COUNT.match(line)
    return int(found[1]) if found else None


def _contents(trace: Trace) -> Iterator[str]:
    for block in trace.blocks:
        for dag in block.dags:
            yield "DAG|s|" if dag.complete else "fragment|s| of a DAG"
        if block.schedule:
            yield "schedule|s|" if block.schedule.complete else "fragment|s| of a schedule"
        yield from ("match|es| of a node" for _ in block.matches)
    if trace.machine:
        yield "machine function|s|" if trace.machine.complete else "fragment|s| of machine code"
    yield from ("step|s| of the matcher table" for _ in trace.matcher_table)
    yield from ("compiler error|s|" for _ in trace.diagnostics)


def _counted(counts: Counter[str]) -> list[str]:
    """Each key holds its plural ending between bars: `match|es| of a node`."""
    phrases = []
    for key, count in counts.items():
        noun, ending, rest = key.split("|")
        phrases.append(f"{count:,} {noun}{ending * (count != 1)}{rest}")
    return phrases
