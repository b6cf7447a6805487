"""Takes one diagnostic's text apart: who asserted what, in which pass, under which frames."""

import re
from itertools import count
from typing import NamedTuple

from dagfuzz.formats.dag.node import NAME, read_node
from dagfuzz.model.dag import Node

# As glibc and libstdc++; macOS, the BSDs and Windows; musl; and newlib print it.
ASSERTION = re.compile(
    r"Assertion [`'\u2018](?P<glibc>.*)['\u2019] failed"
    r"|Assertion failed: (?P<bsd>.*?), (?:function (?P<bsd_function>.+?), )?file .*, line \d+"
    r"|Assertion failed: (?P<musl>.*) \(\S+: (?P<musl_function>\S+): \d+\)"
    r'|assertion "(?P<newlib>.*)" failed: file .*?, line \d+'
    r"(?:, function: (?P<newlib_function>.*))?"
)
UNREACHABLE = re.compile(r"UNREACHABLE executed(?: at (.*):\d+)?!")
# What people leave of a long address: `0x...`, `0x55d0...e28`, `0xXXXX`.
SHORTENED_NAME = r"0x[0-9a-fA-F]*+(?:\.{2,}+|[xX?*_]++|[<\[][\w.]{1,12}+[>\]])[0-9a-fA-F]*+"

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

    @property
    def later_pass(self) -> str:
        """The pass that it followed, unless that was selection."""
        is_selection = re.search("Instruction Selection|ISel", self.after)
        return "" if is_selection else self.after.partition(" ")[2]


class Unselected(NamedTuple):
    """The node that "Cannot select" names. LLVM gives only the name of an intrinsic."""

    name: str
    opcode: str


def read_unselected(summary: str) -> Unselected:
    subject = summary.partition("select:")[2].strip()
    if node := re.match(r"(?:(\S+): )?\S+ = (<<.*?>>|[\w:.]+)", subject):
        return Unselected(node[1] if re.fullmatch(NAME, node[1] or "") else "", node[2])
    if subject.startswith("unknown intrinsic"):
        return Unselected("", "unknown intrinsic")
    named = re.match(r"(?:(?:target )?intrinsic %)?([\w:.]*)", subject)
    return Unselected("", named[1].rstrip(".") if named else "")


def read_subtree(text: str) -> list[Node]:
    """The node that "Cannot select" prints, and then its operands. Empty for an intrinsic."""
    # A shortened name says nothing of which node is meant, so each gets a name of its own.
    fresh = (f"0x{number:x}" for number in count())
    text = re.sub(SHORTENED_NAME, lambda _: next(fresh), text.partition("select:")[2])
    first, *rest = text.strip().split("\n")
    if unnamed := re.match(r"(?:\S+: )?(?=\S+ = )", first):
        name = unnamed[0] if re.fullmatch(f"{NAME}: ", unnamed[0]) else f"{next(fresh)}: "
        first = name + first[unnamed.end() :]
    # A line that was cut short still gives the opcode and the types.
    root = read_node(first) or read_node(" ".join(first.split()[:4]).partition("<")[0])
    return [root, *filter(None, map(read_node, rest))] if root else []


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
