"""Prepares a user's IR for the oracles, which know an access by the name of its address.

Unnamed values are given names, if a block or an address is among them. Where a block loads twice,
or stores twice, through one pointer, each later access gets a `bitcast ptr to ptr` of its own, for
which LLVM builds no node. A few passes treat such a cast differently all the same, so a tagged
function stands for the user's only if `selected_code` is the same for both.
"""

import re

from dagfuzz.formats.ir_reader.effects import ACCESSES, INSTRUCTION, LABEL, NAME
from dagfuzz.llvm.splitting import Function, Module

_UNNAMED = re.compile(r'"[^"\n]*+"|%(\d++)(?![-\w$.])|^([ \t]*+)(\d++):', re.MULTILINE)
# The oracles follow only blocks and addresses by name.
_UNNAMED_PLACE = re.compile(r"^[ \t]*+\d++:|\bptr (?:addrspace\(\d++\) )?%\d", re.MULTILINE)
_LABELLED_ENTRY = re.compile(rf"\{{(?:\s|;.*+)*+{NAME}:")
_RENAMED = re.compile(r"%u\.(\d++)")
_RESULT = re.compile(rf"[ \t]*+(%{NAME}) = (\w++)")
# CodeGenPrepare copies these into each block that has an access through them, but not past a cast.
_ADDRESS_ARITHMETIC = frozenset({"getelementptr", "inttoptr", "addrspacecast", "select", "phi"})
_LISTING = re.compile(
    r"^# Machine code for function (.*):.*\n((?:(?!# (?:End m|M)achine code for ).*+\n)*+)", re.M
)
_CODE = re.compile(r"^bb\.\d++|^  (?!fi#|cp#).*", re.MULTILINE)
# What depends on the names in the IR, and on what else the module holds.
_IR_NAMES = re.compile(
    rf" :: \(.*|(?<=stack\.)(\d++)\.{NAME}|(?<=!)\d++|<(?:mcsymbol |0x)[^>]*+>| *+;.*"
)


def tagged(module: Module, function: Function) -> str:
    can_be_named = not module.has_numbered_types and function.name not in module.has_block_addresses
    if can_be_named and _UNNAMED_PLACE.search(function.body):
        return tag_accesses(name_values(function))
    return tag_accesses(function.text)


def selected_code(log: str) -> dict[str, str]:
    """Each function's last listing in a log, without the names that it took from the IR."""
    listings = dict(_LISTING.findall(log))
    return {
        name: _IR_NAMES.sub(r"\1", "\n".join(_CODE.findall(listing)))
        for name, listing in listings.items()
        if name
    }


def name_values(function: Function) -> str:
    """`%5` becomes `%u.5`: LLVM renumbers unnamed values as it goes, and prints them slowly."""

    def rename(found: re.Match[str]) -> str:
        if found[1]:
            return f"%u.{found[1]}"
        return f"{found[2]}u.{found[3]}:" if found[3] else found[0]

    header, body = _UNNAMED.sub(rename, function.header), _UNNAMED.sub(rename, function.body)
    parameters = _RENAMED.findall(header)
    defined = {*parameters, *re.findall(r"u\.(\d++)(?::| = )", body)}
    entry = str(len(parameters))  # an entry block with no label has the next number
    used = _RENAMED.findall(re.sub(rf"%u\.{entry}\s*+\]", "", body))  # only a phi can name it
    if not defined.issuperset(used):  # old or handwritten IR may never write a number out
        return function.text
    return header + (body if _LABELLED_ENTRY.match(body) else f"{{\nu.{entry}:{body[1:]}")


def tag_accesses(function: str) -> str:
    """Gives each access an address whose name no like access in its block has."""
    lines = function.split("\n")
    computed_in: dict[str, int] = {}
    taken: set[tuple[str, str]] = set()
    block = 0
    for number, line in enumerate(lines):
        if LABEL.match(line):
            block, taken = number, set()
        elif (result := _RESULT.match(line)) and result[2] in _ADDRESS_ARITHMETIC:
            computed_in[result[1]] = block
        start = INSTRUCTION.match(line)
        form = ACCESSES.get(start["opcode"]) if start else None
        access = form.match(line, start.end()) if form and start else None
        if not start or not access or computed_in.get(access["pointer"], block) != block:
            continue
        use = access["pointer"], start["opcode"] if start["opcode"] in ("load", "store") else ""
        if use in taken:
            left, right = access.span("pointer")
            pointer_type = line[line.rfind("ptr ", 0, left) : left].strip()
            cast = f"  %tag.{number} = bitcast {pointer_type} {access['pointer']} to {pointer_type}"
            lines[number] = f"{cast}\n{line[:left]}%tag.{number}{line[right:]}"
        taken.add(use)
    return "\n".join(lines)
