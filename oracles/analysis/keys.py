"""Reduces a compiler's words to what stays the same from one sighting of a bug to the next."""

import re

_VALUE_TYPE = r"(?:(?:nx)?v\d+)?(?:i|f|bf|ppcf|p)\d+"

# In order: each sees what the earlier ones left.
_INCIDENTAL = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"""(?<!\w)(?:'[^']*'|"[^"]*"|`[^`']*[`'])""", "_"),
        (r"(?<!\S)\S*[/\\](?=\w+\.\w)", ""),
        (r"\b(in function|for function) .*?(?=: |$)", r"\1 _"),
        (r"[@%$&][\w.$]+|\.L\w+", "_"),
        (r"<(?:vscale x )?\d+ x \w+>", "_"),
        (rf"\b(?:{_VALUE_TYPE}|half|bfloat|float|double|x86_fp80|(?:ppc_)?fp128|ptr)\b", "_"),
        (r"\b0x[0-9a-fA-F]+|(?<!\w)-?\d+\b|\b[A-Za-z]{1,4}\d+\b", "_"),
        (r"\s+", " "),
    )
]

_FORMS = [
    re.compile(pattern)
    for pattern in (
        r"(?:nx)?v\d+[if]\d+",  # ADDv4i32
        r"_(?:MF?\d|[BEFIUbfisu]\d+)(?![A-Za-z\d])",  # PseudoVADD_VV_MF2_E32, S_MOV_B32
        r"(?<!\d)(?:8|16|32|64|80|128|256|512)(?!\d)",  # MOV32rr
        r"(?<=[A-Z]{2})[WXYZ](?=[a-z])",  # ADDWrr, VPADDDYrr
        r"_[BHWDSQ]$",  # FADD_S
        r"(?<=[A-Z]{2})_?[a-z][a-z\d_]*$",  # MOVrm, ADD_ri: where the operands come from
    )
]


def wording(message: str, function: str = "") -> str:
    """A message without its names, numbers, types, registers, addresses and folders."""
    if function:
        message = re.sub(rf"(function |symbol:? |: ){re.escape(function)}(?!\w)", r"\1_", message)
    for pattern, replacement in _INCIDENTAL:
        message = pattern.sub(replacement, message)
    return message.strip()


def opcode_family(opcode: str) -> str:
    """A machine opcode without its width and its addressing mode, which shrinking changes."""
    for form in _FORMS:
        opcode = form.sub("", opcode)
    return opcode


def without_overloads(opcode: str) -> str:
    """An intrinsic loses its overloaded types. Any digits in a node's opcode are part of it."""
    return re.sub(rf"(?:\.{_VALUE_TYPE})+$", "", opcode)


def unselected_key(opcode: str) -> str:
    return f"cannot select {without_overloads(opcode)}"
