"""Prepares a user's IR for the oracles, which know an access by the name of its address.

Unnamed values are given names. Where a block loads twice, or stores twice, through one pointer,
each later access gets a `bitcast ptr to ptr` of its own, for which LLVM builds no node. A few
passes treat such a cast differently all the same, so the function is compiled both ways, and it
keeps its casts only if the code is the same.
"""

import re
import subprocess
import sys
from collections.abc import Iterator

from dagfuzz.errors import InputError
from dagfuzz.formats.ir_reader.effects import ACCESSES, INSTRUCTION, LABEL, NAME
from dagfuzz.llvm.compiler import Compiler, Detail, Output
from dagfuzz.llvm.splitting import Module
from dagfuzz.llvm.worker import limits
from dagfuzz.model.settings import Settings

DISASSEMBLY_SECONDS = 60

_UNNAMED = re.compile(r'"[^"\n]*+"|%(\d++)(?![-\w$.])|^([ \t]*+)(\d++):', re.MULTILINE)
_RENAMED = re.compile(r"%u\.(\d++)")
_RESULT = re.compile(rf"[ \t]*+(%{NAME}) = (\w++)")
# CodeGenPrepare copies these into each block that has an access through them, but not past a cast.
_ADDRESS_ARITHMETIC = frozenset({"getelementptr", "inttoptr", "addrspacecast", "select", "phi"})
_BODY = re.compile(r"^body:.*+\n(?:[ \n].*+\n?)*+", re.MULTILINE)
_IR_NAMES = re.compile(
    rf" :: \(.*|(?:(?<=bb\.)|(?<=stack\.))(\d++)\.{NAME}| ?\(?%ir-block\.{NAME}\)?|(?<=!)\d++| *;.*"
)
_DISASSEMBLER = """
import sys, llvmlite.binding as llvm
try:
    sys.stdout.buffer.write(str(llvm.parse_bitcode(sys.stdin.buffer.read())).encode())
except RuntimeError as error:
    sys.exit(str(error).strip())
"""


def disassemble(bitcode: bytes) -> str:
    """In a process of its own, since LLVM's reader can crash on a damaged file."""
    try:
        done = subprocess.run(
            [sys.executable, "-c", _DISASSEMBLER],
            input=bitcode,
            capture_output=True,
            timeout=DISASSEMBLY_SECONDS,
            preexec_fn=limits.confine,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"the bitcode was not read in {DISASSEMBLY_SECONDS} seconds") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(f"the bitcode cannot be read: {cause or 'the reader crashed'}")
    return done.stdout.decode(errors="replace")


def tagged_functions(ir: str, compiler: Compiler, settings: Settings) -> Iterator[tuple[str, str]]:
    """The name of each function, and a module in which it comes last.

    Invalid IR raises InputError with the user's own line, before anything is yielded. A module
    that is laid out in some unusual way is yielded whole, under no name.
    """
    compiler.compile(ir, settings, Detail.VERDICT)
    module = Module(ir)
    if not module.is_regular:
        if re.search(r"^[ \t]*define\b", ir, re.MULTILINE):
            yield "", ir
        return
    for name in module.functions:
        try:
            yield name[1:].strip('"'), tagged_function(module, name, compiler, settings)
        except InputError:  # it needs more of the module than its stubs can give
            yield "", ir
            return


def tagged_function(module: Module, name: str, compiler: Compiler, settings: Settings) -> str:
    context, function = module.around(name), module.functions[name][0] + "\n"
    if not module.has_numbered_types and "blockaddress(" not in context + function:
        function = name_values(function)
    before = compiler.compile(context + function, settings, Detail.VERDICT)
    tagged = tag_accesses(function)
    if tagged != function and not before.diagnostics:
        after = compiler.compile(context + tagged, settings, Detail.VERDICT)
        if selected_code(after) == selected_code(before):
            return context + tagged
    return context + function


def selected_code(output: Output) -> list[str]:
    """The instructions of each function, without the names that they took from the IR."""
    text = output.code.decode(errors="replace")
    return [_IR_NAMES.sub(r"\1", body) for body in _BODY.findall(text) or [text]]


def name_values(function: str) -> str:
    """`%5` becomes `%u.5`: LLVM renumbers unnamed values as it goes, and prints them slowly."""

    def rename(found: re.Match[str]) -> str:
        if found[1]:
            return f"%u.{found[1]}"
        return f"{found[2]}u.{found[3]}:" if found[3] else found[0]

    header, _, body = _UNNAMED.sub(rename, function).partition("\n")
    parameters = _RENAMED.findall(header)
    if header.rstrip().endswith("{") and not LABEL.match(body.lstrip()):
        body = f"u.{len(parameters)}:\n{body}"  # an entry block with no label has the next number
    defined = {*parameters, *re.findall(r"u\.(\d++)(?::| = )", body)}
    # Old or handwritten IR may use a number that it never writes out.
    is_whole = defined.issuperset(_RENAMED.findall(body))
    return f"{header}\n{body}" if is_whole else function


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
