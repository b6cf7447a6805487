"""The one reader of LLVM IR.

`ModuleReader` takes any module, in linear time. What it does not understand stays as text whose
references are known, so the module prints back as equivalent IR. `read_program` asks for more: one
function, all understood, that needs nothing of its module. `read_entry` reads one to be run, with
all that it reaches.
"""

from dagfuzz.errors import InputError
from dagfuzz.formats.ir_reader.module import ModuleReader
from dagfuzz.formats.ir_reader.operands import OperandReader, Scope
from dagfuzz.formats.ir_reader.outline import Statement
from dagfuzz.formats.ir_reader.tokens import Tokens
from dagfuzz.model.program import Program
from dagfuzz.model.types import Type

__all__ = ["ModuleReader", "Statement", "read_entry", "read_program", "read_type"]

MAX_CHARACTERS = 32 << 20


def read_program(text: str) -> Program:
    """The one function that the text defines."""
    module = _whole_module(text)
    if len(module.functions) != 1:
        raise InputError(f"expected one function definition, found {len(module.functions)}")
    return module.program(*module.functions.values())


def read_entry(text: str) -> Program:
    """The function that reaches all the others, with them as its `definitions`."""
    module = _whole_module(text)
    entry, seen = None, set[Statement]()
    for function in module.functions.values():  # only the last that is not yet reached can be it
        if function not in seen:
            entry = function
            seen.update(module.reached(function))
    if entry is None or len(module.reached(entry)) < len(module.functions):
        raise InputError(f"expected one function definition, found {len(module.functions)}")
    return module.program_to_run(entry)


def _whole_module(text: str) -> ModuleReader:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the IR is longer than {MAX_CHARACTERS >> 20} MB")
    module = ModuleReader(text)
    preface = Tokens(module.ir[: module.statements[0].offset] if module.statements else module.ir)
    if preface.word:
        preface.expected("a function, a global or a type")
    return module


def read_type(text: str) -> Type:
    reader = OperandReader(text, 1, Scope({}, self_contained=True))
    type_ = reader.type()
    if reader.word:
        reader.expected("the end of the type")
    return type_
