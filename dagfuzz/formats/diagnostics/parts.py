"""Takes one diagnostic's text apart: who asserted what, in which pass, under which frames."""

import re
from typing import NamedTuple

# As glibc and libstdc++; macOS, the BSDs and Windows; musl; and newlib print it.
ASSERTION = re.compile(
    r"Assertion [`'\u2018](?P<glibc>.*)['\u2019] failed"
    r"|Assertion failed: (?P<bsd>.*?), (?:function (?P<bsd_function>.+?), )?file .*, line \d+"
    r"|Assertion failed: (?P<musl>.*) \(\S+: (?P<musl_function>\S+): \d+\)"
    r'|assertion "(?P<newlib>.*)" failed: file .*?, line \d+'
    r"(?:, function: (?P<newlib_function>.*))?"
)
UNREACHABLE = re.compile(r"UNREACHABLE executed(?: at (.*):\d+)?!")

_SOURCE_FILE = re.compile(r"(?<![\w+-])[\w+-]+\.(?:cpp|cc|h|inc|def)\b")
_FRAME = re.compile(
    r"^ *(?:#\d+ +0x[0-9a-fA-F]+|\d+ +\S+ +0x[0-9a-fA-F]+) +(?:in )?([A-Za-z_(][^\n]*)", re.M
)
# Frames that report a failure, as against those that caused it.
_REPORTING_FRAME = re.compile(
    r"_|sys::|PrintStackTrace|.*SignalHandler|CrashRecovery|report_?[fF]atal|llvm_unreachable"
    r"|(?:raise|abort|gsignal|pthread_kill|exit|main|call_init|start|LLVMErrorHandler)$"
)


class Assertion(NamedTuple):
    condition: str  # with its message: `N && "Must find call sequence start"`
    function: str  # unqualified, since not every C library prints the class; may be empty


class VerifierError(NamedTuple):
    rule: str
    after: str  # the banner of the verifier's run: "After Instruction Selection"
    fields: dict[str, str]  # "function", "basic block", "instruction", "operand 2"


class Unselected(NamedTuple):
    """The node that "Cannot select" names. LLVM gives only the name of an intrinsic."""

    name: str
    opcode: str


def read_unselected(summary: str) -> Unselected:
    subject = summary.partition("select:")[2].strip()
    if node := re.match(r"(t\d+|0x\w+): \S+ = (<<.*?>>|[\w:.]+)", subject):
        return Unselected(node[1], node[2])
    named = re.match(r"(?:(?:target )?intrinsic %)?([\w:.]*)", subject)
    return Unselected("", named[1].rstrip(".") if named else "")


def read_assertion(text: str) -> Assertion | None:
    found = ASSERTION.search(text)
    if found is None:
        return None
    condition = found["glibc"] or found["musl"] or found["newlib"] or found["bsd"] or ""
    if found["bsd_function"]:
        condition = condition.removeprefix("(").removesuffix(")")
    before = text[: found.start()].rpartition("\n")[2]
    signature = re.split(r":\d+: ", before, maxsplit=1)[1:] or [""]
    function = found["bsd_function"] or found["musl_function"] or found["newlib_function"]
    return Assertion(condition, _function_name(function or signature[0]).rpartition("::")[2])


def source_file(text: str) -> str:
    """The name of the file that asserted or was unreachable, without its folders."""
    lines = (line for line in text.splitlines() if re.search("ssertion|UNREACHABLE", line))
    found = _SOURCE_FILE.search(next(lines, ""))
    return found[0] if found else ""


def running_pass(text: str) -> str:
    """The innermost pass that a stack dump names."""
    passes = re.findall(r"^\s*\d+\.\s+Running pass ['\"](.*?)['\"] on ", text, re.M)
    return passes[-1] if passes else ""


def stack_frames(text: str) -> list[str]:
    """The named functions of a backtrace, innermost first, less those that report the crash."""
    names = (_function_name(frame) for frame in _FRAME.findall(text))
    return [name for name in names if name and not _REPORTING_FRAME.match(name)]


def read_verifier_error(text: str) -> VerifierError:
    rule = re.search(r"Bad machine code: (.*?)(?: \*\*\*)?$", text, re.M)
    banner = re.search(r"^# ((?:After|Before) .*)", text, re.M)
    fields = {name: value.strip() for name, value in re.findall(r"^ *- ([\w. ]+):(.*)", text, re.M)}
    return VerifierError(rule[1] if rule else "", banner[1] if banner else "", fields)


def _function_name(signature: str) -> str:
    """`MachineInstr::addOperand` from a C++ signature or a frame; nothing from a bare address."""
    signature = re.sub(r"(?:\(anonymous namespace\)|\{anonymous\}|llvm)::", "", signature)
    signature = re.sub(r"operator(?:\(\)|[-<>=!*+\[\]]+)", "operator", signature)
    depth = 0
    outside_templates = []
    for character in signature:
        depth += character == "<"
        if depth == 0:
            outside_templates.append(character)
        depth -= character == ">" and depth > 0
    head, parenthesis, _ = "".join(outside_templates).partition("(")
    words = head.split()
    if not words:
        return ""
    has_parameters = parenthesis and not head.endswith(" ")
    return words[-1 if has_parameters else 0].strip("*&:")
