"""The inputs that a function gets, and a user's module as it is written."""

import math

import pytest
from executing import function

from dagfuzz.execution.emulated_cpus import machines
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_reader import read_entry, read_program
from dagfuzz.semantics.interpreter import NeverDefined, expectations
from dagfuzz.semantics.scenario import Scenario
from dagfuzz.semantics.values import CannotRun


def results(ir, machine="x86_64", rounds=1):
    scenario = Scenario(read_entry(ir), machines()[machine].platform)
    return [run.result.lanes[0] for _, run in expectations(scenario, scenario.starts(rounds))]


def loading(address, before, type_="i32"):
    return function(f"%r = load {type_}, ptr {address}; ret {type_} %r", "", type_, before)


@pytest.mark.parametrize("value", [0, 77])
def test_a_variable_is_as_initialised_on_some_inputs_only(value):
    found = results(loading("@g", f"@g = global i32 {value or 'zeroinitializer'}"))
    assert value in found
    assert len(set(found)) > 1


@pytest.mark.parametrize(
    ("constant", "machine", "expected"),
    [
        (r'[4 x i8] c"a\00\\\FF"', "x86_64", 0xFF5C0061),
        (
            "{ i8, [1 x { i16 }] } { i8 1, [1 x { i16 }] [{ i16 } { i16 2 }] }",
            "mips",
            0x01000002,
        ),
        ("[9000 x i8] zeroinitializer", "x86_64", 0),
        ("<2 x bfloat> splat (bfloat 1.0)", "x86_64", 0x3F803F80),
        ("i32 u0xF0", "x86_64", 0xF0),
        ("i32 undef", "x86_64", None),
    ],
)
def test_a_constant_is_always_as_initialised(constant, machine, expected):
    assert set(results(loading("@c", f"@c = constant {constant}, align 4"), machine)) == {expected}


def test_a_global_may_hold_the_address_of_a_part_of_another():
    before = """
    %pair = type { i32, ptr }
    @numbers = private constant [2 x i32] [i32 5, i32 6]
    @g = global %pair { i32 1, ptr getelementptr inbounds ([2 x i32], ptr @numbers, i64 0, i64 1) }
    """
    body = "%p = load ptr, ptr getelementptr (%pair, ptr @g, i64 0, i32 1); %r = load i32, ptr %p"
    assert set(results(function(f"{body}; ret i32 %r", "", "i32", before))) == {6}


def test_a_table_may_hold_distances_in_place_of_addresses():
    distance = "sub (i64 ptrtoint (ptr @c to i64), i64 ptrtoint (ptr @table to i64))"
    before = f"@c = constant i32 9\n@table = constant i32 trunc (i64 {distance} to i32)"
    body = "%p = call ptr @llvm.load.relative.i64(ptr @table, i64 0); %r = load i32, ptr %p"
    assert set(results(function(f"{body}; ret i32 %r", "", "i32", before))) == {9}


FACTORIAL = """
define internal i32 @factorial(i32 %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot
  %stop = icmp eq i32 %n, 0
  br i1 %stop, label %done, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %own = load i32, ptr %slot
  %r = mul i32 %own, %rest
  ret i32 %r
done:
  ret i32 1
}
"""


def test_a_function_of_the_module_is_run_through_a_table():
    before = f"@table = constant [2 x ptr] [ptr null, ptr @factorial]\n{FACTORIAL}"
    body = (
        "%a = getelementptr ptr, ptr @table, i32 1; %f = load ptr, ptr %a; %r = call i32 %f(i32 5)"
    )
    ir = function(f"{body}; ret i32 %r", "", "i32", before)
    assert set(results(ir)) == set(results(print_program(read_entry(ir)))) == {120}
    with pytest.raises(NeverDefined, match="no function of that type"):
        results(ir.replace("(i32 5)", "(i64 5)"))


def test_a_function_may_call_itself_only_if_it_was_read_to_be_run():
    found = set(results(FACTORIAL, rounds=2))
    assert len(found) > 2
    assert found <= {math.factorial(n) % 2**32 for n in range(100)}
    with pytest.raises(CannotRun, match="calls itself"):
        Scenario(read_program(FACTORIAL), machines()["x86_64"].platform)


def test_a_variable_dies_with_its_function():
    before = "define ptr @leak() {\n%s = alloca i32\nstore i32 1, ptr %s\nret ptr %s\n}"
    body = "%p = call ptr @leak(); %r = load i32, ptr %p; ret i32 %r"
    with pytest.raises(NeverDefined, match="outside %s"):
        results(function(body, "", "i32", before))


@pytest.mark.parametrize(
    "operand",
    [
        "%v = add i32 %x, 1000003",
        "%v = xor i32 %x, %y",
        "%w = load i64, ptr %p; %h = lshr i64 %w, 19; %v = trunc i64 %h to i32",
    ],
)
def test_a_comparison_goes_each_way(operand):
    body = f"{operand}; %r = icmp eq i32 %v, 123456789; ret i1 %r"
    assert set(results(function(body, "i32 %x, i32 %y, ptr %p", "i1"))) == {0, 1}


def test_more_rounds_add_to_the_inputs_of_fewer():
    ir = function("%r = fadd half %x, %y; ret half %r", "half %x, half %y", "half")
    few, many = results(ir), results(ir, rounds=2)
    assert many[: len(few)] == few
    assert len(many) > 100
