"""What GlobalISel and FastISel say when they leave code to SelectionDAG.

They say it in remarks, which a build without assertions prints too. GlobalISel gives up on a whole
function. FastISel gives up on a call, or on the rest of a block. That it leaves the arguments to
SelectionDAG is no fallback: it goes on to select every instruction.
"""

import re

_REMARKS = "-pass-remarks-missed=isel|instruction-select"
# The options that make each selector speak. Without the second, a missing feature ends the process.
REPORTING = {"global": (_REMARKS, "-global-isel-abort=2"), "fast": (_REMARKS,)}
EVERY_FUNCTION = ""

_GLOBAL = re.compile(r"^warning: .*Instruction selection used fallback path for (.*)", re.M)
_FAST = re.compile(r"^remark: .*?: (FastISel missed.*)", re.M)
_REMARK = re.compile(r"^remark: .*?:\d+:\d+: (.*)", re.M)
# A remark with a debug location names no function, so the next dump has to.
_FUNCTION = re.compile(r" \(in function: (.*)\)$|^# Machine code for function (.*): ", re.M)
_OPERATION = re.compile(r"\bG_\w+|@llvm\.[a-z_.]+?(?=\.\w*\d|\()")
_OPCODE = re.compile(r"(?:.*? = )? *(?:\w*tail )?([a-zA-Z]\w+)")


def read_fallbacks(log: str, selector: str) -> dict[str, str]:
    """The first reason for each function that fell back, by its name."""
    reasons: dict[str, str] = {}
    if selector == "global":
        start = 0
        for warning in _GLOBAL.finditer(log):
            remarks = _REMARK.findall(log, start, warning.start())
            reasons[warning[1]] = _brief(remarks[-1]) if remarks else "it gave no reason"
            start = warning.end()
    elif selector == "fast":
        for remark in _FAST.finditer(log):
            named = _FUNCTION.search(log, remark.start())
            reasons.setdefault(named[1] or named[2] if named else EVERY_FUNCTION, _brief(remark[1]))
    return reasons


def _brief(remark: str) -> str:
    """Without its operands: "unable to legalize instruction: G_FREM"."""
    words, _, instruction = remark.partition(" (in function: ")[0].partition(": ")
    if operation := _OPERATION.search(instruction):
        return f"{words}: {operation[0]}"
    opcode = _OPCODE.match(instruction) if "arguments" not in words else None
    return f"{words}: {opcode[1]}" if opcode else words
