"""Helpers for tests of the interpreter and of running compiled code."""

import shutil

import pytest

from dagfuzz.execution import has_extra
from dagfuzz.execution.emulated_cpus import machines
from dagfuzz.formats.ir_reader import read_entry
from dagfuzz.semantics.interpreter import Interpreter
from dagfuzz.semantics.scenario import Scenario

needs_extra = pytest.mark.skipif(not has_extra(), reason="dagfuzz[execute] is not installed")
needs_qemu = pytest.mark.skipif(not shutil.which("qemu-aarch64"), reason="needs qemu-user")


def function(body, parameters="ptr %p, ptr %q", result="void", before=""):
    """IR for a function whose instructions are separated by semicolons."""
    lines = body.replace("; ", "\n")
    return f"{before}\ndefine {result} @f({parameters}) {{\nentry:\n{lines}\n}}\n"


def interpreted(ir, machine="x86_64", input_number=0, vscale=1):
    scenario = Scenario(read_entry(ir), machines()[machine].platform.with_vscale(vscale))
    start = list(scenario.starts())[input_number]
    return start.input, Interpreter(scenario, start).run()


def result_of(type_, body, machine="x86_64", vscale=1):
    """The lanes of `%r`, or its one lane."""
    ir = function(f"{body}; ret {type_} %r", result=type_)
    lanes = interpreted(ir, machine, vscale=vscale)[1].result.lanes
    return lanes if len(lanes) > 1 else lanes[0]
