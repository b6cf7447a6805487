"""Tells code that is wrong from code that passes floats otherwise than the runtime takes them.

A CPU, a feature, an ABI or a system can each change that convention, as `+soft-float` does. Then
even the simplest library call goes wrong, though it is right under the machine's usual settings.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from dagfuzz.execution.emulated_cpus import machine_for, machine_of
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.llvm.targets import TRIPLES, back_end_of
from dagfuzz.model.program import Program
from dagfuzz.model.settings import Settings
from dagfuzz.model.types import Type

# Hardly any processor has these as one instruction.
_CONTROLS = {"half": "frem", "float": "frem", "double": "frem", "fp128": "fadd"}
_REMEMBERED = 256


class RuntimeControls:
    def __init__(self, goes_wrong: Callable[[Program, Settings], bool]) -> None:
        self._fails = lru_cache(_REMEMBERED)(
            lambda type_, settings: goes_wrong(_control(type_), settings)
        )

    def mismatched_type(self, program: Program, settings: Settings) -> str:
        """A float type of the program that the runtime takes in another way, if there is one."""
        usual = replace(Settings(_usual_triple(settings)), opt=settings.opt)
        own = replace(settings, selector=usual.selector)
        for type_ in sorted(_float_types(program)):
            if self._fails(type_, own) and not self._fails(type_, usual):
                return type_
        return ""


def _control(type_: str) -> Program:
    header = f"define {type_} @f({type_} %x, {type_} %y)"
    return read_program(f"{header} {{\n%r = {_CONTROLS[type_]} {type_} %x, %y\nret {type_} %r\n}}")


def _float_types(program: Program) -> set[str]:
    """Narrow floats are computed in `float`."""
    values = (value for op in program.all_ops() for value in (*op.operands, op.result) if value)
    types: set[Type] = {value.type.element for value in values}
    return _CONTROLS.keys() & {*types, *["float"] * (not types.isdisjoint(("half", "bfloat")))}


def _usual_triple(settings: Settings) -> str:
    """That of the machine, or else of another of its back end."""
    machine, back_end = machine_for(settings), back_end_of(settings.triple)
    triples = [each for each in TRIPLES.values() if back_end_of(each) == back_end]
    return min(triples, key=lambda each: machine_of(each) is not machine)
