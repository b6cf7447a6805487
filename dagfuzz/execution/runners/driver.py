"""The main program of code that runs in a process of its own, as IR.

It obeys a script that is linked in, and prints what the script asks to see. So it needs no input,
and nothing of its target but `dagfuzz_write` and `dagfuzz_exit`. Registers are set and read by
inline assembly with no text, which every back end has.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import lru_cache

from dagfuzz.execution import harness
from dagfuzz.execution.emulated_cpus import Machine, register_names
from dagfuzz.formats.ir_reader import read_type
from dagfuzz.model.types import Type
from dagfuzz.semantics.layout import DataLayout

SCRIPT_MARK = b"dagfuzz's script"  # by which the script's place is found in a linked program
RETURNED = 0x7E7E7E7E  # stands for a callee's number when the caller has returned
SLOT = 16  # bytes for each register that is printed
POINTERS = 3  # slots before the registers: the stack pointer before and after, and the mailbox

_STACK_WORDS = 512
_PATTERN = 0x5AC3_E197_5AC3_E100  # no address, and no small number


class Step(IntEnum):
    """Each takes three words of the script: itself, A and B. Data follows in whole words."""

    END = 0  # go back to the code, or end the program
    ECHO = 1  # print B bytes of data
    PUT = 2  # store B bytes of data at A
    PUT_THROUGH = 3  # the same, at the pointer that A holds
    PUT_FUNCTION = 4  # store the address of function B at A
    GET = 5  # print B bytes at A
    GET_THROUGH = 6
    GET_REGISTERS = 7  # print B bytes of them
    CALL = 8  # function B. Each call that it makes, and its return, then goes on with the script
    EXPECT = 9  # print the number of the callee that is running, and stop unless it is B


def registers(listed: Mapping[str, str]) -> list[tuple[Type, str]]:
    return [(read_type(t), name) for t, names in listed.items() for name in register_names(names)]


def pattern(layout: DataLayout, type_: Type, index: int) -> int:
    return (_PATTERN + index) % (1 << layout.bits(type_.element))


def tables(functions: Sequence[str], script_size: int) -> str:
    """What differs from batch to batch. The script is filled in once the program is linked."""
    names = [harness.DONE, *functions]
    mark, rest = f"[{len(SCRIPT_MARK)} x i8]", f"[{script_size} x i8]"
    return "\n".join(
        [
            *(f"declare void @{name}()" for name in functions),
            f"@dagfuzz.functions = constant [{len(names)} x ptr] "
            f"[{', '.join(f'ptr @{name}' for name in names)}]",
            f"@dagfuzz.script = constant {{ {mark}, {rest} }} "
            f'{{ {mark} c"{SCRIPT_MARK.decode()}", {rest} zeroinitializer }}, align 4',
        ]
    )


def _filling(layout: DataLayout, listed: Sequence[tuple[Type, str]]) -> str:
    lines = []
    for index, (type_, name) in enumerate(listed):
        value = f"{type_.element} 0x{pattern(layout, type_, index):016X}"
        if not type_.element.is_float:
            value = f"{type_.element} u0x{pattern(layout, type_, index):X}"
        if type_.is_vector:
            value = f"{type_} <{', '.join([value] * type_.length)}>"
        lines.append((f"{{{name}}}", value))
    if not lines:
        return ""
    constraints, values = zip(*lines, strict=True)
    return f'call void asm sideeffect "", "{",".join(constraints)}"({", ".join(values)})'


def _reading(saved: Sequence[tuple[Type, str]]) -> str:
    lines = []
    for index, (type_, name) in enumerate(saved, POINTERS):
        lines += [
            f'%r{index} = call {type_} asm sideeffect "", "={{{name}}}"()',
            f"store volatile {type_} %r{index}, ptr {_slot(index)}",
        ]
    return "\n  ".join(lines)


def _slot(index: int) -> str:
    return f"getelementptr(i8, ptr @registers, i32 {SLOT * index})"


@lru_cache(maxsize=64)
def driver(machine: Machine) -> str:
    layout, saved = machine.platform.layout, registers(machine.saved)
    size = f"i{layout.pointer_bits}"
    as_size = "bitcast" if layout.pointer_bits == 32 else "trunc" if size == "i16" else "zext"
    cases = " ".join(f"i32 {step.value}, label %{step.name}" for step in Step if step)
    return f"""
@dagfuzz.memory = external global i8
@dagfuzz.script = external constant i8
@dagfuzz.functions = external constant ptr
@cursor = internal global ptr null
@function = internal global ptr null
@number = internal global i32 0
@registers = internal global [{SLOT * (len(saved) + POINTERS)} x i8] zeroinitializer, align {SLOT}

declare void @dagfuzz_write(ptr, {size})
declare void @dagfuzz_exit()
declare ptr @llvm.stacksave.p0()

define void @dagfuzz_main() nounwind {{
  store ptr getelementptr(i8, ptr @dagfuzz.script, i32 {len(SCRIPT_MARK)}), ptr @cursor
  call void @obey()
  call void @dagfuzz_exit()
  ret void
}}

define void @{harness.EVENT}() nounwind {{
  %number = load volatile i32, ptr inttoptr (i32 {layout.mailbox_address} to ptr)
  store i32 %number, ptr @number
  call void @obey()
  {_filling(layout, registers(machine.scratch))}
  ret void
}}

define internal void @checked_call() nounwind {{
  call void @soil_stack()
  %before = call ptr @llvm.stacksave.p0()
  store volatile ptr %before, ptr {_slot(0)}
  {_filling(layout, saved)}
  %function = load volatile ptr, ptr @function
  call void %function()
  {_reading(saved)}
  %after = call ptr @llvm.stacksave.p0()
  store volatile ptr %after, ptr {_slot(1)}
  store ptr @dagfuzz.memory, ptr {_slot(2)}
  store i32 {RETURNED}, ptr @number
  call void @obey()
  ret void
}}

define internal void @soil_stack() nounwind {{
entry:
  %words = alloca [{_STACK_WORDS} x i32]
  br label %loop
loop:
  %at = phi {size} [0, %entry], [%next, %loop]
  %word = getelementptr i32, ptr %words, {size} %at
  store volatile i32 u0xA5A5A5A5, ptr %word
  %next = add {size} %at, 1
  %more = icmp ult {size} %next, {_STACK_WORDS}
  br i1 %more, label %loop, label %done
done:
  ret void
}}

{_copy("i8", 1, size)}
{_copy("i32", 4, size)}

define internal void @obey() nounwind {{
entry:
  br label %next
next:
  %cursor = load ptr, ptr @cursor
  %at_a = getelementptr i8, ptr %cursor, i32 4
  %at_b = getelementptr i8, ptr %cursor, i32 8
  %data = getelementptr i8, ptr %cursor, i32 12
  store ptr %data, ptr @cursor
  %step = load i32, ptr %cursor
  %word_a = load i32, ptr %at_a
  %word_b = load i32, ptr %at_b
  %a = inttoptr i32 %word_a to ptr
  %b = {as_size} i32 %word_b to {size}
  %listed = getelementptr ptr, ptr @dagfuzz.functions, {size} %b
  switch i32 %step, label %END [{cases}]
END:
  ret void
ECHO:
  call void @dagfuzz_write(ptr %data, {size} %b)
  br label %skip_data
PUT:
  call void @copy.i32(ptr %a, ptr %data, {size} %b)
  br label %skip_data
PUT_THROUGH:
  %to = load ptr, ptr %a
  call void @copy.i8(ptr %to, ptr %data, {size} %b)
  br label %skip_data
skip_data:
  %above = add {size} %b, 3
  %padded = and {size} %above, -4
  %end = getelementptr i8, ptr %data, {size} %padded
  store ptr %end, ptr @cursor
  br label %next
PUT_FUNCTION:
  %address = load ptr, ptr %listed
  store ptr %address, ptr %a
  br label %next
GET:
  call void @dagfuzz_write(ptr %a, {size} %b)
  br label %next
GET_THROUGH:
  %from = load ptr, ptr %a
  %first = load volatile i8, ptr %from  ; a bad pointer has to fault here, not in a system call
  call void @dagfuzz_write(ptr %from, {size} %b)
  br label %next
GET_REGISTERS:
  call void @dagfuzz_write(ptr @registers, {size} %b)
  br label %next
CALL:
  %called = load ptr, ptr %listed
  store ptr %called, ptr @function
  call void @checked_call()
  br label %next
EXPECT:
  call void @dagfuzz_write(ptr @number, {size} 4)
  %number = load i32, ptr @number
  %is_expected = icmp eq i32 %number, %word_b
  br i1 %is_expected, label %next, label %stop
stop:
  call void @dagfuzz_exit()
  ret void
}}
"""


def _copy(unit: str, unit_size: int, size: str) -> str:
    """It copies whole units, and at least one."""
    return f"""define internal void @copy.{unit}(ptr %to, ptr %from, {size} %bytes) nounwind {{
entry:
  br label %loop
loop:
  %at = phi {size} [0, %entry], [%next, %loop]
  %source = getelementptr i8, ptr %from, {size} %at
  %target = getelementptr i8, ptr %to, {size} %at
  %unit = load {unit}, ptr %source
  store {unit} %unit, ptr %target
  %next = add {size} %at, {unit_size}
  %more = icmp ult {size} %next, %bytes
  br i1 %more, label %loop, label %done
done:
  ret void
}}"""
