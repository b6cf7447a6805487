"""A compiler's own debug output, perhaps cut short by a crash. See `paste` for any other text.

A campaign spends much of its time here. The chatter of the matcher and the scheduler is jumped
over, a stage that changed nothing shares the nodes of the last, and no line is parsed twice.
"""

import re
from collections.abc import Iterator
from operator import itemgetter

from dagfuzz.formats.dag import DAG_HEADER
from dagfuzz.formats.dag.matcher import SELECTION_HEADER, read_matches
from dagfuzz.formats.dag.node import NODES, escape_asm, without_annotations, without_debug_values
from dagfuzz.formats.dag.schedule import SCHEDULE_HEADER, read_units
from dagfuzz.formats.machine import (
    DEAD_CODE_PASS,
    FUNCTION_HEADER,
    follows_selection,
    later_pass,
    read_machine_function,
)
from dagfuzz.model.dag import Dag
from dagfuzz.model.trace import BlockTrace, Schedule, Trace

_SCHEDULER = "********** List Scheduling %bb"
# Nine tenths of a log are between these headings and their endings.
_CHATTER_ENDINGS = {
    SELECTION_HEADER: "\n===== Instruction selection ends",
    _SCHEDULER: f"\n{SCHEDULE_HEADER}",
}
_SECTION = re.compile(
    r"\n(=== |SelectionDAG has |# Machine code for function "
    rf"|{SELECTION_HEADER}|{re.escape(SCHEDULE_HEADER)}|{re.escape(_SCHEDULER)})"
)
_SCHEDULE_END = re.compile(r"\n(?![\n ]|SU\(|\*\*\*\* NOOP)")
_FAST_ISEL = re.compile(r"\n=== (.*)\n(?:(?!=== ).*\n)*?Enabling fast-isel$", re.MULTILINE)
_name_of = itemgetter(0)


def read_log(text: str, matches: bool = False, has_fast_isel: bool = False) -> list[Trace]:
    """A Trace for each function, without diagnostics.

    The matcher's steps are read where selection failed, and with `matches` everywhere.
    FastISel leaves SelectionDAG only pieces of a block, which would look like a block that lost
    its effects. So on a target that `has_fast_isel`, a function that it ran on has no DAGs.
    """
    text = text if text.startswith("\n") else f"\n{text}"
    traces = _Log(text, matches).read()
    if has_fast_isel:
        in_pieces = set(_FAST_ISEL.findall(text))
        for trace in traces:
            if trace.function in in_pieces:
                trace.blocks.clear()
    return traces


def block_of(header: re.Match[str], function: str) -> tuple[str, BlockTrace]:
    """The function that a DAG's header names, and an empty record of its block."""
    place = header["place"] or f"{function}:"
    if not place.startswith(f"{function}:"):
        function = place.rpartition(":")[0]
    return function, BlockTrace(f"bb.{header['block'] or 0}", place[len(function) + 1 :])


class _Log:
    def __init__(self, text: str, matches: bool) -> None:
        self.text = text
        self.matches = matches
        self.traces: list[Trace] = []
        self.machine_code: dict[Trace, str] = {}  # parsed last, as a later print may replace it
        self.selected: dict[str, Trace] = {}  # those that have machine code, by function
        self.last_stage = ""  # the text of the latest DAG

    def read(self) -> list[Trace]:
        for kind, start, end in self._sections():
            title_end = self.text.find("\n", start + 1, end)
            title = self.text[start + 1 : end if title_end < 0 else title_end]
            body = start + len(title) + 2
            if kind == "=== ":
                self.traces.append(Trace(title.removeprefix("=== ")))
            elif kind == SELECTION_HEADER:
                self._read_selection(body, end)
            elif kind == SCHEDULE_HEADER:
                self._read_schedule(escape_asm(self.text[body:end]))
            elif function := FUNCTION_HEADER.match(title):
                self._keep_machine_code(function[1], start, end)
            elif kind != _SCHEDULER and (header := DAG_HEADER.match(self._line_above(start))):
                self._read_dag(header, escape_asm(self.text[body:end]))
        for trace, code in self.machine_code.items():
            trace.machine = read_machine_function(code)
        return self.traces

    def _keep_machine_code(self, function: str, start: int, end: int) -> None:
        banner, code = self._line_above(start), self.text[start:end]
        later = later_pass(banner)
        # A pass over the whole module makes these come after the next function's selection.
        trace = self.selected.get(function) if later else None
        if trace is None:
            trace = self.selected[function] = self._trace(function)
            if trace not in self.machine_code or follows_selection(banner):
                self.machine_code[trace] = code
        elif later == DEAD_CODE_PASS:
            trace.cleaned = trace.cleaned or read_machine_function(code)  # it runs several times
        else:
            trace.framed = read_machine_function(code)

    def _sections(self) -> Iterator[tuple[str, int, int]]:
        """The kind of each, and where it starts and ends."""
        endings = dict(_CHATTER_ENDINGS)
        section = _SECTION.search(self.text)
        while section:
            kind, at = section[1], section.end()
            if kind in endings:
                ending = self.text.find(endings[kind], at)
                if ending < 0:
                    del endings[kind]  # a crash, or a scheduler that prints no schedule
                else:
                    at = ending
            following = _SECTION.search(self.text, at)
            yield kind, section.start(), following.start() + 1 if following else len(self.text)
            section = following

    def _line_above(self, newline: int) -> str:
        return self.text[self.text.rfind("\n", 0, newline) + 1 : newline]

    def _trace(self, function: str) -> Trace:
        if not self.traces or self.traces[-1].function != function:
            self.traces.append(Trace(function))
        return self.traces[-1]

    def _open_block(self) -> BlockTrace | None:
        """The latest block, unless it is already scheduled."""
        blocks = self.traces[-1].blocks if self.traces else []
        return blocks[-1] if blocks and blocks[-1].schedule is None else None

    def _read_dag(self, header: re.Match[str], body: str) -> None:
        stage = header["stage"]
        block = self._open_block()
        if block is None or stage == "Initial":
            function, block = block_of(header, self.traces[-1].function if self.traces else "")
            self._trace(function).blocks.append(block)
        text, blank_line, _ = without_debug_values(body).partition("\n\n")
        if not blank_line:
            text = text.rpartition("\n")[0]  # the last line may be cut short
        text = without_annotations(text)
        if block.dags and text == self.last_stage and blank_line:
            last = block.dags[-1]
            block.dags.append(Dag(last.nodes, last.root, stage, last.complete))
            return
        lines = list(map(NODES.__getitem__, map(str.strip, text.split("\n"))))
        if printed := list(filter(None, lines)):
            complete = bool(blank_line) and len(printed) == len(lines)
            nodes = dict(zip(map(_name_of, printed), printed, strict=True))
            block.dags.append(Dag(nodes, printed[-1].name, stage, complete))
            self.last_stage = text

    def _read_selection(self, start: int, end: int) -> None:
        block = self._open_block()
        ended = self.text.rfind(_CHATTER_ENDINGS[SELECTION_HEADER], start - 1, end) >= 0
        if block and (self.matches or not ended):
            body = escape_asm(self.text[start:end])
            block.matches = read_matches(body.split("\n"), not ended and "Cannot select" in body)

    def _read_schedule(self, body: str) -> None:
        if block := self._open_block():
            end = _SCHEDULE_END.search(body)
            text = body[: end.end()] if end else ""
            lines = filter(None, map(str.strip, without_annotations(text).split("\n")))
            block.schedule = Schedule(read_units(lines), text.endswith("\n\n\n") or text.isspace())
