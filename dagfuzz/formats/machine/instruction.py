"""One machine instruction: `%2:gr32 = ADD32rr %1, killed %0, implicit-def dead $eflags`.

Up to LLVM 5 the same line read `%vreg2<def> = ADD32rr %vreg1, %vreg0<kill>, %EFLAGS<imp-def,dead>`.
"""

import re

from dagfuzz.formats.syntax.brackets import check_depth, is_balanced, split_list
from dagfuzz.formats.syntax.memo import Memo
from dagfuzz.formats.syntax.memory_operand import print_memory_operand, read_memory_operands
from dagfuzz.formats.syntax.registers import modern_register
from dagfuzz.model.machine import MachineInstruction, MachineOperand

_new = tuple.__new__  # a named tuple's own constructor costs as much as the rest of a line

_FLAGS = ("internal", "undef", "dead", "killed", "early-clobber")
_OLD_MARKS = {"kill": "killed", "earlyclobber": "early-clobber", "read-undef": "undef"}

MODIFIERS = (
    "frame-setup|frame-destroy|nnan|ninf|nsz|arcp|contract|afn|reassoc|nuw|nsw|exact|nofpexcept"
    "|nomerge|unpredictable|noconvergent|nneg|disjoint|nusw|samesign|inbounds"
)
REGISTER_WORDS = "|".join(("implicit-def", "implicit", "def", "renamable", "debug-use", *_FLAGS))
_INSTRUCTION = re.compile(
    rf"(?:(?P<results>(?:(?:{REGISTER_WORDS}) )*+[%$][^=;\"]*+)= )?"
    rf"(?:(?:{MODIFIERS}) )*+(?P<opcode>[A-Za-z_]\w*+)(?=[ ;,]|$),? ?"
    r'(?P<operands>(?:[^;" <]++|"[^"]*+"|<es:.*>|[<"]| (?!:: ))*+)(?P<notes>.*)'
)
# An opcode has a capital near its start, which tells `%3 = COPY %2` from IR's `%3 = load ...`.
OPCODE_START = rf"(?:(?:{MODIFIERS}) )*+(?:[a-z]\d?)?[A-Z]\w*+"
_UNMISTAKABLE = re.compile(
    rf"(?:(?:{REGISTER_WORDS}) )*+[%$][^=;\"]*+(?<= )= {OPCODE_START}"
    rf"|{OPCODE_START} (?:(?:{REGISTER_WORDS}) |-?\d++, )*+"
    r"(?:[%$@&][\w.\"-]*+(?:$|[,;:<(]| [:+\[])|[&!]\""
    r"|<(?:BB#|fi#|ga:|es:)|target-flags|(?<=, )-?\d++$)"
)
_REGISTER = re.compile(
    rf"(?P<words>(?:(?:{REGISTER_WORDS}) )*+)"
    r"(?P<name>\$[A-Za-z_]\w*+|%\d++|%[A-Za-z]\w*+(?![.-]))"
    r"(?:[.:][\w-]++)*+(?:\(.*\))?(?:<(?P<marks>[\w,-]*+)>)?"
)
_VIRTUAL = re.compile(r"(killed )?(%\d++)(?::\w++)?")  # most operands, and nearly all new ones
_KILLED, _UNMARKED = frozenset({"killed"}), frozenset[str]()
_BLOCK = re.compile(r"(?:%bb\.|<BB#)(\d++)")
_IMMEDIATE = re.compile(r"-?\d++(?: /\*.*\*/)?")
_SYMBOL = re.compile(r"[@&].*|<(?:mcsymbol |MCSym=).*|<(ga|es):(.*)>")
_MASK = re.compile(r"<regmask([^>]*+)>|(?:csr_|CustomRegMask\().*")
_TARGET_FLAGS = re.compile(r"target-flags\([^()]*+\) ")
_NOTE = re.compile(
    r"(?:debug-location|debug-instr-number|(?:pre|post)-instr-symbol|heap-alloc-marker"
    r"|pcsections|mmra|cfi-type|deactivation-symbol) "
)


def looks_like_instruction(line: str) -> bool:
    """Whether a line could be nothing else, wherever it stands."""
    return _UNMISTAKABLE.match(line) is not None


def print_instruction(instruction: MachineInstruction) -> str:
    operands = instruction.operands
    is_result = [operand.defines and not operand.implicit for operand in operands]
    count = [*is_result, False].index(False)
    results = ", ".join(_print_operand(each._replace(defines=False)) for each in operands[:count])
    text = f"{instruction.opcode} {', '.join(map(_print_operand, operands[count:]))}".rstrip()
    if instruction.memory:
        text += f" :: {', '.join(map(print_memory_operand, instruction.memory))}"
    return f"{results} = {text}" if results else text


def _print_operand(operand: MachineOperand) -> str:
    if operand.kind == "block":
        return f"%{operand.text}"
    if operand.kind == "mask":
        rest = ["and more..."] if "truncated" in operand.flags else []
        return f"<{' '.join(['regmask', *operand.text.split(), *rest])}>"
    role = "-".join(["implicit"] * operand.implicit + ["def"] * operand.defines)
    flags = [flag for flag in _FLAGS if flag in operand.flags]
    return " ".join([role, *flags, operand.text]).lstrip()


def _parse_instruction(line: str) -> MachineInstruction | None:
    """Most lines are new, but their parts are not: look those up, and parse in full otherwise."""
    text, _, notes = line.partition(" :: ")
    result, _, text = text.rpartition(" = ")
    opcode, _, text = text.partition(" ")
    if text and _PLAIN_OPCODES[opcode]:
        operands = tuple(map(_plain_operand, text.split(", ")))
        if result:
            operands = (_PLAIN_RESULTS[result], *operands)
        if all(operands):
            memory = read_memory_operands(notes) if notes else ()
            return _new(MachineInstruction, (opcode, operands, memory, line))
    return _parse_any_instruction(line)


def _parse_plain_operand(text: str) -> MachineOperand | None:
    """None for a piece of an operand, or one that something follows."""
    if virtual := _VIRTUAL.fullmatch(text):
        flags = _KILLED if virtual[1] else _UNMARKED
        return _new(MachineOperand, ("register", virtual[2], False, False, flags))
    return _OPERANDS[text] if text and ";" not in text and is_balanced(text) else None


def _parse_plain_result(text: str) -> MachineOperand | None:
    if (virtual := _VIRTUAL.fullmatch(text)) and not virtual[1]:
        return _new(MachineOperand, ("register", virtual[2], True, False, _UNMARKED))
    operand = None if "," in text or "=" in text else _plain_operand(text)
    return _RESULTS[text] if operand and operand.kind == "register" else None


def _parse_any_instruction(line: str) -> MachineInstruction | None:
    found = _INSTRUCTION.match(line)
    if found is None:
        return None
    results, opcode, rest, notes = found.groups()
    operands = [_RESULTS[item] for item in results.rstrip().split(", ")] if results else []
    operands += filter(None, map(_OPERANDS.__getitem__, split_list(rest)))
    memory = read_memory_operands(notes) if notes else ()
    return MachineInstruction(opcode, tuple(operands), memory, line)


def _parse_result(text: str) -> MachineOperand:
    kind, name, _, implicit, flags = _OPERANDS[text] or MachineOperand("other", text)
    return MachineOperand(kind, name, True, implicit, flags)


def _parse_operand(text: str) -> MachineOperand | None:
    """None for the notes that follow the operands in the same list."""
    check_depth(text)
    text = _TARGET_FLAGS.sub("", text, count=1).strip()
    if _NOTE.match(text):
        return None
    # Up to LLVM 6 a predicate, or an optional definition, was labelled: `pred:%CPSR`.
    if register := _REGISTER.fullmatch(text.removeprefix("pred:").removeprefix("opt:")):
        return _register(register)
    if block := _BLOCK.match(text):
        return MachineOperand("block", f"bb.{block[1]}")
    if _IMMEDIATE.fullmatch(text):
        return MachineOperand("immediate", text.partition(" ")[0])
    if symbol := _SYMBOL.match(text):
        old = f"&{symbol[2]}" if symbol[1] == "es" else symbol[2]
        return MachineOperand("symbol", old or text)
    if mask := _MASK.fullmatch(text):
        return _mask(mask[1])
    return MachineOperand("other", text)


def _register(found: re.Match[str]) -> MachineOperand:
    marks = (found["marks"] or "").split(",")
    words = {*found["words"].split(), *(_OLD_MARKS.get(mark, mark) for mark in marks)}
    return MachineOperand(
        "register",
        modern_register(found["name"]),
        defines=not words.isdisjoint(("def", "implicit-def", "imp-def")),
        implicit=not words.isdisjoint(("implicit", "implicit-def", "imp-def", "imp-use")),
        flags=frozenset(words.intersection(_FLAGS)),
    )


def _mask(listing: str | None) -> MachineOperand:
    """A mask is "truncated" when it keeps registers that it does not list."""
    kept = [modern_register(word) for word in (listing or "").split() if word[0] in "$%"]
    whole = listing is not None and not listing.endswith("...")
    flags = frozenset(() if whole else ("truncated",))
    return MachineOperand("mask", " ".join(kept), flags=flags)


# The instruction on a line without indentation, or None if it holds something else.
read_instruction = Memo(_parse_instruction).__getitem__
_PLAIN_OPCODES = Memo(re.compile(rf"(?!(?:{MODIFIERS})$)[A-Za-z_]\w*+").fullmatch)
_plain_operand = Memo(_parse_plain_operand).__getitem__
_PLAIN_RESULTS = Memo(_parse_plain_result)
_OPERANDS = Memo(_parse_operand)
_RESULTS = Memo(_parse_result)
