"""Finds what a compiler said in its output: assertions, fatal errors, verifier errors, crashes.

A log is mostly DAG dumps, so a few plain substring searches pick the lines worth a closer look.
"""

import re
from bisect import bisect
from collections.abc import Iterator

from dagfuzz.formats.diagnostics.known_errors import known_error
from dagfuzz.formats.diagnostics.parts import ASSERTION, SHORTENED_NAME, UNREACHABLE
from dagfuzz.model.trace import Diagnostic

MAX_LINE = 4000  # characters kept of one line
MAX_LINES = 200  # lines kept of one diagnostic
_MAX_WRAPS = 5  # line breaks that are looked for in one message

_CLUES = (
    "ssertion",
    "UNREACHABLE executed",
    "ERROR",
    "rror:",
    "Cannot ",
    "*** Bad machine code",
    "Stack dump",
    "Segmentation fault",
    "SIG",
    "Sanitizer: ",
)

# Lines that print a name chosen by the user, bare.
_NAMING = re.compile(
    r"\s*(?:===|# |- |bb\.\d|Function|In function|Program arguments|\d+\.\s|name:|.* DAG: )"
)
# Inline asm is printed raw, line breaks included. A routine's name is printed in the same way.
_ASM_START = re.compile(r"TargetExternalSymbol(?::\w+)?'(?![^'\n ]*')")
_ASM_END = re.compile(r"'(?: \[\w+=-?\d+\]| # D:\d)*(?:, (?:MDNode|t\d|0x)|$)", re.M)

_FATAL = re.compile(r"""[^"']*?(?:LLVM ERROR|error in backend): *(.*)""")
_CANNOT_SELECT = re.compile(r"\s*(Cannot (?:yet )?select:.*)")
_VERIFIER = re.compile(r"\s*\*\*\* Bad machine code: (.*?)(?: \*\*\*)?\s*$")
_VERIFIER_COUNT = re.compile(r"Found \d+ machine code errors")
_SIGNAL = re.compile(
    r"\s*Stack dump(?::| without symbol names)"
    r"""|[^"']*?(Segmentation fault|(?:signal: \d+, |interrupted by )SIG[A-Z]+)"""
)
_SANITIZER = re.compile(r"==\d+==(?:ERROR|WARNING): (\w+Sanitizer: [\w-]+)")
_ERROR = re.compile(r"(?:(?:<inline asm>|[^\s:]+)(?::\d+)*: )?error: (.*)")
# Reported in the orderly way, though valid IR causes them only through a back end's mistake.
_OWN_MISTAKE = re.compile(
    r"ran out of registers|Undefined temporary symbol|symbol '.*' is already defined"
    r"|register allocation failed|no registers from class available"
    r"|fixup value out of range|out of range .*fixup|fixup must be|illegal \w+ to \w+ copy"
)
_ANOTHER_MESSAGE = re.compile(r"ERROR|rror:|ssertion|\*\*\*|^PLEASE submit|^Stack dump")
_DRIVER_NOISE = re.compile(r"command failed|unable to execute|could not compile|aborting due")

_SUBTREE_LINE = re.compile(
    rf"\s*(?:(?:t\d+|0x[0-9a-fA-F]+|{SHORTENED_NAME}): |In function: |[\[(]?(?:\.\.\.|snip)\W*$)"
)
_VERIFIER_LINE = re.compile(
    r"\s*(?:- [\w. ]+:|Frame(?:Setup|Destroy) |Expected |\d+ operands |First terminator was:"
    r"|\S+ is not a \w+ register)"
)
_STACK_LINE = re.compile(r"\s*(?:Stack dump|\d+\.\s|#\d+ |\d+ +\S+ +0x|0x[0-9A-Fa-f]+ |\S+\[0x)")
_SANITIZER_LINE = re.compile(r"\s*#\d+ |(?:READ|WRITE) of size|==\d+==(?:The signal|Hint)")
_PASS_BANNER = re.compile(r"^# (?:After|Before) .*", re.M)
# What LLVM prints ahead of some failures, and which says more than the failure itself.
_PREAMBLE = re.compile(
    r"^(?:\*\*\* Scheduling failed! \*\*\*|Overran sorted position|Detected cycle in SelectionDAG"
    r"|(?:\w+(?:Result|Operand)(?: Op)? #\d+|NODE): .*"
    r"|(?:Call|Formal|Return) \w+ #\d+ has unhandled type.*)",
    re.M,
)
# The IR verifier's complaint, and the instructions that it quotes.
_BROKEN_IR = re.compile(
    r"^(?!in function )\w.*(?:(?:\n  \S.*){1,4}(?=\n\Z)|(?:\n  \S.*){0,4}(?=\nin function .*\n\Z))",
    re.M,
)
_LOG_LINE = re.compile(r"\s*$|\s|.*\b(?:t\d+|SU\(\d+\)):|[#=*]|ISEL|Total amount|remark:|warning:")

_LACKS = (
    r"(?:not|n't) (?:yet |currently |been )*(?:support|implement)|unimplemented|only support"
    r"|supported only|(?:unsupported|unknown|unhandled) calling ?conv"
)
_REFUSES = (
    r"unsupported|no libcall|not (?:available|allowed|enabled|permitted)|marked musttail"
    r"|\brequires?\b|disabled|too many|only (?:available|allowed|be used|valid)"
    r"|cannot (?:be used|generate|lower|handle)|can't handle|^FastISel (?:missed|didn't)"
)
_DECLINING = {
    "assertion": re.compile(_LACKS, re.I),
    "unreachable": re.compile(_LACKS, re.I),
    "fatal": re.compile(f"{_LACKS}|{_REFUSES}", re.I),
}


def declines(diagnostic: Diagnostic) -> bool:
    """Whether the back end said on purpose that it does not support something."""
    if diagnostic.kind == "error":
        return True
    wording = _DECLINING.get(diagnostic.kind)
    # Some of LLVM's own failures sound like a refusal: "Can't handle live physical register".
    known = known_error(diagnostic.summary)
    return bool(wording and wording.search(diagnostic.summary)) and (not known or known.refusal)


def read_diagnostics(text: str) -> list[Diagnostic]:
    """Every diagnostic in order. A stack dump belongs to the failure that it follows."""
    found: list[Diagnostic] = []
    banner = ""
    done = 0  # the end of the last diagnostic
    dying = False  # the last diagnostic ended the process, so a stack dump adds no new one
    for start in _clue_lines(text):
        if start < done:
            continue
        line, end = _line_at(text, start)
        if _NAMING.match(line):
            continue
        if error := _VERIFIER.match(line):
            banner = _last(_PASS_BANNER, text, done, start) or banner
            details, done = _lines_while(_VERIFIER_LINE, text, end)
            summary = f"Bad machine code: {error[1]}"
            found.append(Diagnostic("verifier", summary, _join(banner, line, *details)))
            dying = True
        elif failure := _failure(text, done, start):
            diagnostic, done = failure
            is_count = diagnostic.kind == "verifier"
            if not (is_count and found and found[-1].kind == "verifier"):
                found.append(diagnostic)
            dying = True
        elif report := _SANITIZER.match(line):
            stack, done = _lines_while(_SANITIZER_LINE, text, end)
            found.append(Diagnostic("signal", report[1], _join(line, *stack)))
            dying = True
        elif signal := _SIGNAL.match(line):
            stack, done = _lines_while(_STACK_LINE, text, end)
            if not dying:
                found.append(Diagnostic("signal", signal[1] or "Crashed", _join(line, *stack)))
            elif found[-1].kind != "verifier" and found[-1].text.count("\n") < MAX_LINES:
                found[-1] = found[-1]._replace(text=_join(found[-1].text, line, *stack))
            dying = True
        elif (error := _ERROR.match(line)) and not _DRIVER_NOISE.search(line):
            summary = re.sub(r"^\S*:\d+:\d+: (?:in function .*?\): )?", "", error[1])
            kind = "fatal" if _OWN_MISTAKE.search(summary) else "error"
            found.append(Diagnostic(kind, summary.strip(), line))
            done, dying = end, False
    return found


def _failure(text: str, floor: int, start: int) -> tuple[Diagnostic, int] | None:
    """The assertion or fatal error on the line at `start`, and where it ends."""
    line, end = _line_at(text, start)
    if fatal := _FATAL.match(line) or _CANNOT_SELECT.match(line):
        summary = fatal[1].strip()
        if _CANNOT_SELECT.match(summary):
            subtree, end = _lines_while(_SUBTREE_LINE, text, end)
            return Diagnostic("cannot-select", summary, _join(line, *subtree)), end
        if rest := _rest_of_message(summary, text, end):
            summary, line, end = f"{summary} {rest[0]}", f"{line} {rest[0]}", rest[1]
        kind = "verifier" if _VERIFIER_COUNT.match(summary) else "fatal"
        if summary.startswith("Broken ") and (broken := _last(_BROKEN_IR, text, floor, start)):
            summary = f"{summary} {broken.splitlines()[0]}"
            line = _join(broken, line)
    elif UNREACHABLE.search(line):
        kind = "unreachable"
        before = text[max(floor, start - MAX_LINE) : start].removesuffix("\n").rpartition("\n")[2]
        reason = "" if _LOG_LINE.match(before) else before.strip()
        summary = reason or _without_folders(line)
        line = _join(reason, line)
    elif assertion := _assertion(text, start):
        kind = "assertion"
        line, end = assertion
        summary = _without_folders(line)
    else:
        return None
    preamble = _last(_PREAMBLE, text, floor, start)
    if preamble.startswith("***"):
        summary = f"{preamble.strip('* ')} {summary}"
    return Diagnostic(kind, summary, _join("" if preamble in line else preamble, line)), end


def _rest_of_message(summary: str, text: str, start: int) -> tuple[str, int] | None:
    """The lines that complete a known message that was wrapped, and where they end."""
    rest, end = "", start
    for _ in range(0 if summary.endswith((".", "!")) or known_error(summary) else _MAX_WRAPS):
        line, end = _line_at(text, end)
        rest = f"{rest} {line.strip()}".lstrip()
        if not line or _ANOTHER_MESSAGE.search(line):
            break
        if known_error(f"{summary} {rest}"):
            return rest, end
    return None


def _assertion(text: str, start: int) -> tuple[str, int] | None:
    """An assertion as one line, though a mail client may have wrapped it over several."""
    line, end = _line_at(text, start)
    if "ssertion" not in line:
        return None
    for _ in range(6):
        if ASSERTION.search(line):
            return line.strip(), end
        more, end = _line_at(text, end)
        line = f"{line.rstrip()} {more.strip()}"
    return None


def _without_folders(line: str) -> str:
    """Drops the program's name and the folders of its source, which differ by machine."""
    line = re.sub(r"^\S+: (?=\S+:\d+: )", "", line.strip())
    return re.sub(r"(?<!\S)\S*[/\\](?=[\w+-]+\.(?:cpp|h|inc|def|cc)\b)", "", line)


def _clue_lines(text: str) -> list[int]:
    """Where each line that may hold a diagnostic starts."""
    starts = {start for clue in _CLUES for start in _lines_with(clue, text)}
    edges = list(_asm_edges(text)) if starts else []
    return sorted(start for start in starts if bisect(edges, start) % 2 == 0)


def _lines_with(clue: str, text: str) -> Iterator[int]:
    at = text.find(clue)
    while at >= 0:
        yield text.rfind("\n", 0, at) + 1
        end = text.find("\n", at)
        at = -1 if end < 0 else text.find(clue, end)


def _asm_edges(text: str) -> Iterator[int]:
    """The start and end of each symbol's text, in turn."""
    at = 0
    while (start := _ASM_START.search(text, at)) and (end := _ASM_END.search(text, start.end())):
        at = end.end()
        yield start.end()
        yield end.start() + 1


def _line_at(text: str, start: int) -> tuple[str, int]:
    """A line, and the start of the next."""
    end = text.find("\n", start)
    if end < 0:
        end = len(text)
    return text[start : min(end, start + MAX_LINE)].rstrip(), min(end + 1, len(text))


def _lines_while(pattern: re.Pattern[str], text: str, start: int) -> tuple[list[str], int]:
    """The lines from `start` that match, blank ones aside, and where the last one ends."""
    lines: list[str] = []
    at = end = start
    while at < len(text):
        line, at = _line_at(text, at)
        if pattern.match(line):
            lines.append(line)
            end = at
        elif line:
            break
    return lines[:MAX_LINES], end


def _last(pattern: re.Pattern[str], text: str, start: int, end: int) -> str:
    matches = pattern.findall(text, start, end)
    return matches[-1][:MAX_LINE].rstrip() if matches else ""


def _join(*lines: str) -> str:
    return "\n".join(line for line in lines if line)
