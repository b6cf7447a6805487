"""Which compile decides, with stand-in compilers that fail on a known text."""

from pathlib import Path

import pytest
from commands import dagfuzz_json, needs

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.representation import representations_of
from dagfuzz.inspection import functions
from dagfuzz.inspection.functions import ModuleCheck
from dagfuzz.inspection.results import Origin
from dagfuzz.model.settings import Settings

pytestmark = pytest.mark.usefixtures("in_empty_folder")

X86 = Settings("x86_64-unknown-linux-gnu", whole_pipeline=True)
DIE = 'echo "LLVM ERROR: {}" >&2; exit 1'


def function(name, *instructions):
    body = "".join(f"  {each}\n" for each in instructions)
    return f"define void @{name}(ptr %p, i32 %x) {{\n{body}  ret void\n}}\n"


def loads_twice(name):
    return function(name, "%a = load volatile i32, ptr %p", "%b = load volatile i32, ptr %p")


def check(ir, script, status):
    """With an llc that first runs `script` on its input, which is in.ll."""
    llc = Path("llc").absolute()
    llc.write_text(
        '#!/bin/sh\ncase "$*" in *--version*|*help*) exec llc-22 "$@";; esac\n'
        f'cat > in.ll\n{script}\nexec llc-22 "$@" < in.ll\n'
    )
    llc.chmod(0o755)
    Path("module.ll").write_text(f'target triple = "{X86.triple}"\n{ir}')
    return dagfuzz_json("check", "module.ll", "--llc", llc, status=status)


def dies_on(*patterns, saying="It broke"):
    tests = " && ".join(f"grep -q '{pattern}' in.ll" for pattern in patterns)
    return f"if {tests}; then {DIE.format(saying)}; fi\n"


def failing(result):
    return [finding["function"] for finding in result["findings"]]


@pytest.fixture
def compiled(monkeypatch):
    """Checks IR with the bundled LLVM, and gives the results and each text of it that is compiled.

    The two sides of a signature are no part of it: they are generated, once for all modules.
    Nor are the probes of the target, which are compiled once too.
    """
    with Checker() as checker:
        representations_of(checker.compiler, X86)
        texts, compile_ = [], checker.compiler.compile

        def record(ir, *rest):
            if isinstance(ir, str):
                texts.append(ir)
            return compile_(ir, *rest)

        monkeypatch.setattr(checker.compiler, "compile", record)
        yield lambda ir: (list(ModuleCheck(Origin("f.ll"), ir, X86, checker).results()), texts)


@needs("llc-22")
def test_each_failing_function_is_found_and_its_callers_pass():
    ir = function("a", "%r = xor i32 %x, 1") + function("b", "call void @a(ptr %p, i32 0)")
    ir += function("c", "%r = mul i32 %x, 3") + function("d")
    result = check(ir, dies_on("xor", saying="One") + dies_on("mul", saying="Another"), status=1)
    assert failing(result) == ["a", "c"]
    assert (result["passed"], result["failed"], result["not_checked"]) == (2, 2, [])


@needs("llc-22")
def test_a_failure_that_needs_two_functions_is_a_finding():
    ir = function("a", "%r = xor i32 %x, 1") + function("b", "%r = mul i32 %x, 3")
    (finding,) = check(ir, dies_on("xor", "mul"), status=1)["findings"]
    assert "It broke" in finding["message"]


@needs("llc-22")
def test_a_failure_of_the_tagged_copy_alone_is_none():
    assert check(loads_twice("f"), dies_on("bitcast"), status=0)["passed"] == 1


@needs("llc-22")
def test_a_failure_of_a_stub_is_not_its_callers():
    ir = function("a", "%r = xor i32 %x, 1") + function("b", "call void @a(ptr %p, i32 0)")
    result = check(ir, dies_on("xor") + dies_on("unreachable", saying="A stub"), status=1)
    assert (failing(result), result["passed"]) == (["a"], 1)


@needs("llc-22")
def test_a_failure_of_a_cut_out_alone_is_none():
    ir = function("a", "%r = xor i32 %x, 1") + function("b", "%r = mul i32 %x, 3") + function("c")
    only_alone = "grep -q @c in.ll || " + dies_on("mul", saying="Alone")
    assert failing(check(ir, dies_on("xor") + only_alone, status=1)) == ["a"]


@needs("llc-22")
def test_a_failure_that_does_not_show_again_is_not_reported(tmp_path):
    once = f"if grep -q xor in.ll && mkdir {tmp_path}/once 2>&-; then {DIE.format('Once')}; fi"
    result = check(function("f", "%r = xor i32 %x, 1"), once, status=2)
    assert [each["reason"] for each in result["not_checked"]] == [functions.UNCONFIRMED]


@needs("llc-22")
def test_a_crash_after_selection_is_seen_with_no_run_line():
    late = f'case "$*" in *stop-after*) ;; *) {dies_on("xor")} ;; esac'
    assert failing(check(function("f", "%r = xor i32 %x, 1"), late, status=1)) == ["f"]


def test_a_plain_module_is_compiled_once(compiled):
    ir = "".join(function(f"f{n}", "store i32 %x, ptr %p") for n in range(5))
    results, texts = compiled(ir)
    assert texts == [ir]
    assert [each.outcome.verdict.tracked for each in results] == [1] * 5


def test_tags_cost_one_more_compile(compiled):
    results, texts = compiled(loads_twice("f") + loads_twice("g"))
    assert ["%tag" in text for text in texts] == [False, True]
    assert [each.outcome.verdict.tracked for each in results] == [2, 2]


def test_tags_that_would_change_the_code_are_left_out(compiled):
    # CodeGenPrepare folds the first address into the second block, but not through a cast.
    ir = """define i32 @f(ptr %p, i1 %c) {
      %a = getelementptr i8, ptr %p, i64 8
      br i1 %c, label %yes, label %no
    yes:
      %b = getelementptr i8, ptr %a, i64 8
      %x = load volatile i32, ptr %b
      %y = load volatile i32, ptr %b
      ret i32 %y
    no:
      ret i32 0
    }"""
    (result,), texts = compiled(ir)
    assert ["%tag" in text for text in texts] == [False, True, False]
    dags = [dag for block in result.outcome.trace.blocks for dag in block.dags]
    bases = {m.base for dag in dags for node in dag.nodes.values() for m in node.memory}
    assert bases
    assert not any("tag" in base for base in bases)


def test_a_table_of_addresses_does_not_bring_every_function_into_each_piece(compiled, monkeypatch):
    monkeypatch.setattr(functions, "INSTRUCTIONS_PER_TRACE", 20)
    table = ", ".join(f"ptr @f{n}" for n in range(30))
    ir = f"@table = constant [30 x ptr] [{table}]\n"
    ir += "".join(function(f"f{n}", "store ptr @table, ptr %p") for n in range(30))
    results, texts = compiled(ir)
    assert len(texts) > 2
    assert sum(text.count("define ") for text in texts) == 2 * 30
    assert [bool(each.outcome.trace.blocks) for each in results] == [True] * 30
