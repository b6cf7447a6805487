"""A machine function as `MachineFunction::print` writes it, in any version since LLVM 3.0.

Debug instructions are left out, since they neither run nor read. A bundle becomes its members.
"""

import re
from dataclasses import dataclass, field

from dagfuzz.errors import InputError
from dagfuzz.formats.machine.instruction import print_instruction, read_instruction
from dagfuzz.formats.syntax.registers import modern_register
from dagfuzz.model.machine import FrameObject, MachineBlock, MachineFunction, MachineInstruction

__all__ = [
    "BLOCK_HEADER",
    "DEAD_CODE_PASS",
    "FRAME_PASS",
    "FUNCTION_END",
    "FUNCTION_HEADER",
    "follows_selection",
    "later_pass",
    "print_instruction",
    "print_machine_function",
    "read_machine_function",
]

DEAD_CODE_PASS = "dead-mi-elimination"
FRAME_PASS = "prologepilog"

# Markdown takes the number signs for headings, so a paste may lack them.
FUNCTION_HEADER = re.compile(r"(?:# )?Machine code for function (.*):")
FUNCTION_END = re.compile(r"(?:# )?End machine code for function")
BLOCK_HEADER = re.compile(
    r"bb\.(?P<number>\d++)(?P<rest>[. ].*)?:$"
    r"|(?:BB#|%bb\.)(?P<old_number>\d++):(?: derived from LLVM BB %(?P<label>[^,]*+))?(?P<notes>.*)"
)

_SLOT_INDEX = re.compile(r"^\d++B\s++", re.M)
_LIST = re.compile(
    r"(?P<live_ins>liveins|Live Ins):|(?P<successors>successors|Successors according to CFG):"
    r"|; |Predecessors according to CFG:|[{}]$"
)
_REGISTER = re.compile(r"(?<!in )[$%][A-Za-z_]\w*+")
_BLOCK_NUMBER = re.compile(r"(?:%bb\.|BB#)(\d++)")
_OLD_ATTRIBUTES = {"EH LANDING PAD": "landing-pad", "ADDRESS TAKEN": "address-taken"}
_SELECTION_BANNER = re.compile(
    r"finalize-isel|(?:Finalize|Expand) ISel|After Instruction Selection"
)
_FRAME_OBJECT = re.compile(
    r"fi#(?P<index>-?\d{1,9}): (?:size=(?P<size>\d{1,20}))?(?:, align=(?P<align>[1-9]\d{0,9}))?"
    r"(?:.*\[SP(?P<offset>[+-]\d{1,20})\])?"
)
_LEFT_OUT = ("DBG_", "BUNDLE")


@dataclass
class _OpenBlock:
    header: MachineBlock
    instructions: list[MachineInstruction] = field(default_factory=list)

    def finish(self) -> MachineBlock:
        return self.header._replace(instructions=tuple(self.instructions))


def follows_selection(banner: str) -> bool:
    """Whether the line above a machine function says that its pseudos were just expanded."""
    return "Before" not in banner and _SELECTION_BANNER.search(banner) is not None


def later_pass(banner: str) -> str:
    """DEAD_CODE_PASS or FRAME_PASS, if the line above a machine function says that it just ran."""
    passes = (DEAD_CODE_PASS, FRAME_PASS) if "Dump After" in banner else ()
    return next((name for name in passes if f"({name})" in banner), "")


def read_machine_function(text: str) -> MachineFunction:
    """It is complete if it has its first and last lines, and every block that it names."""
    name = None
    live: dict[str, tuple[str, ...]] = {"Ins": (), "Outs": ()}
    blocks: list[_OpenBlock] = []
    objects: list[re.Match[str]] = []
    ended = False
    understood = True
    if "0B" in text:
        text = _SLOT_INDEX.sub("", text)
    for line in filter(None, map(str.strip, text.split("\n"))):
        if blocks and line[0] in "%$" and line[1:4] != "bb." and line[-1] != "{":
            understood &= _add_instruction(blocks[-1], line)  # most lines
        elif header := BLOCK_HEADER.match(line):
            blocks.append(_OpenBlock(_block_header(header)))
        elif FUNCTION_END.match(line):
            ended = True
            break
        elif blocks:
            understood &= _add_line(blocks[-1], line)
        elif title := FUNCTION_HEADER.match(line):
            name = title[1]
        elif entry := _FRAME_OBJECT.match(line):
            objects.append(entry)
        elif listed := re.match(r"Function Live (Ins|Outs):", line):
            live[listed[1]] = _registers(line)
    if name is None and not blocks:
        raise InputError("there is no machine code here")
    finished = tuple(block.finish() for block in blocks)
    names = {block.name for block in finished}
    closed = len(names) == len(blocks) and all(names.issuperset(b.successors) for b in finished)
    complete = name is not None and ended and understood and closed
    return MachineFunction(
        name or "", finished, live["Ins"], live["Outs"], complete, frame=_frame(objects)
    )


def _frame(objects: list[re.Match[str]]) -> dict[str, FrameObject]:
    """Fixed objects are listed from -N up, and named in code from 0 up."""
    frame = {}
    for entry in objects:
        index, lowest = int(entry["index"]), int(objects[0]["index"])
        name = f"%stack.{index}" if index >= 0 else f"%fixed-stack.{index - lowest}"
        frame[name] = FrameObject(
            int(entry["size"]) if entry["size"] else None,
            int(entry["offset"] or 0),
            int(entry["align"] or 1),
        )
    return frame


def print_machine_function(function: MachineFunction) -> str:
    lines = [f"# Machine code for function {function.name}: IsSSA, TracksLiveness"]
    lines += _listing("Function Live Ins", function.live_ins)
    lines += _listing("Function Live Outs", function.live_outs)
    for block in function.blocks:
        label = f".{block.label}" if block.label else ""
        attributes = f" ({', '.join(block.attributes)})" if block.attributes else ""
        lines += "", f"{block.name}{label}{attributes}:"
        lines += _listing("  successors", tuple(f"%{name}" for name in block.successors))
        lines += _listing("  liveins", block.live_ins)
        lines += (f"  {print_instruction(instruction)}" for instruction in block.instructions)
    lines += "", f"# End machine code for function {function.name}.", ""
    return "\n".join(lines)


def _listing(title: str, items: tuple[str, ...]) -> list[str]:
    return [f"{title}: {', '.join(items)}"] if items else []


def _block_header(header: re.Match[str]) -> MachineBlock:
    if header["old_number"]:
        notes = tuple(new for old, new in _OLD_ATTRIBUTES.items() if old in header["notes"])
        label = header["label"] or ""
        return MachineBlock(f"bb.{header['old_number']}", label=label, attributes=notes)
    label = header["rest"] or ""
    attributes: list[str] = []
    if label.endswith(")") and " (" in label:
        label, _, listed = label[:-1].rpartition(" (")
        attributes = listed.split(", ")
    if attributes and attributes[0].startswith("%ir-block."):
        label = attributes.pop(0).removeprefix("%ir-block")
    return MachineBlock(f"bb.{header['number']}", label=label[1:], attributes=tuple(attributes))


def _add_line(block: _OpenBlock, line: str) -> bool:
    """False for a line that is not machine code."""
    if listed := _LIST.match(line):
        if listed["live_ins"]:
            block.header = block.header._replace(live_ins=_registers(line))
        elif listed["successors"]:
            numbers = _BLOCK_NUMBER.findall(line.partition(";")[0])
            block.header = block.header._replace(successors=tuple(f"bb.{n}" for n in numbers))
        return True
    return _add_instruction(block, line.removeprefix("* ").removesuffix(" {"))


def _add_instruction(block: _OpenBlock, line: str) -> bool:
    instruction = read_instruction(line)
    if instruction and not instruction.opcode.startswith(_LEFT_OUT):
        block.instructions.append(instruction)
    return instruction is not None


def _registers(line: str) -> tuple[str, ...]:
    return tuple(map(modern_register, _REGISTER.findall(line)))
