import pytest
from hypothesis import given
from hypothesis import strategies as st

from dagfuzz.errors import InputError
from dagfuzz.formats.llc_options import normalize_triple
from dagfuzz.formats.run_line import Unknown, llc_runs, print_run_line, read_run_line
from dagfuzz.model.settings import Settings

all_settings = st.builds(
    Settings,
    triple=st.sampled_from(["x86_64-unknown-linux-gnu", "m68k-unknown-unknown"]),
    opt=st.integers(0, 3),
    cpu=st.sampled_from(["", "cortex-a57"]),
    features=st.sampled_from(["", "+avx2,-sse4.1"]),
    relocation=st.sampled_from(["", "pic"]),
    code_model=st.sampled_from(["", "large"]),
    abi=st.sampled_from(["", "lp64d"]),
    arguments=st.sampled_from([(), ("-pre-RA-sched=fast",), ("-combiner-disabled",)]),
    whole_pipeline=st.booleans(),
)


@given(all_settings)
def test_printing_then_reading_gives_the_settings_back(settings):
    assert read_run_line(print_run_line(settings)) == settings


def test_a_line_as_llvm_tests_write_it():
    text = "; a comment\n; RUN: not --crash llc < %s -mtriple x86_64-linux-gnu \\\n"
    text += "; RUN:   -O1 -mattr=+avx -mattr=+bmi -o - 2>&1 | FileCheck -check-prefix=X %s\n"
    expected = Settings("x86_64-unknown-linux-gnu", 1, features="+avx,+bmi", whole_pipeline=True)
    assert read_run_line(text) == expected


def test_a_line_that_runs_another_program_sets_nothing():
    assert read_run_line("; RUN: opt -passes=instcombine %s") is None


def test_output_files_and_later_commands_are_dropped():
    settings = read_run_line("; RUN: /bin/llc -mtriple=arm -o victim %s; touch victim -x=y")
    assert settings == Settings("arm", whole_pipeline=True)


@pytest.mark.parametrize(
    "option",
    [
        "-load=evil.so",
        "--load-pass-plugin=evil.so",
        "-pass-remarks-output=victim",
        "-info-output-file=1",
        "-view-isel-dags",
        "-time-trace",
        "-split-dwarf-output=victim",
        "-anything=../victim",
    ],
)
def test_options_that_reach_outside_are_refused_with_their_line(option):
    with pytest.raises(InputError, match=r"line 2: .*--llvm-arg"):
        read_run_line(f"\n; RUN: llc -mtriple=arm {option} %s")


def test_the_user_can_vouch_for_an_option():
    option = "-my-table=big"
    assert read_run_line(f"; RUN: llc {option}", "arm", [option]).arguments == (option,)


@pytest.mark.parametrize("option", ["-O7", "-mcpu='$(id)'", "-code-model=huge", "'unclosed"])
def test_bad_values_are_refused(option):
    with pytest.raises(InputError, match="line 1: in the RUN line"):
        read_run_line(f"; RUN: llc -mtriple=arm {option}")


@pytest.mark.parametrize(
    ("given_triple", "normal"),
    [
        ("x86_64-linux-gnu", "x86_64-unknown-linux-gnu"),
        ("x86_64-pc-windows-msvc", "x86_64-pc-windows-msvc"),
        ("thumbv7m-none-eabi", "thumbv7m-unknown-none-eabi"),
        ("m68k", "m68k"),
    ],
)
def test_triples_are_normalized(given_triple, normal):
    assert normalize_triple(given_triple) == normal


def runs_of(*lines, body=""):
    return list(llc_runs("".join(f"; {line}\n" for line in lines) + body))


def test_every_llc_command_is_found_with_its_first_line():
    runs = runs_of(
        "RUN: llc -O0 < %s -o %t.s && llc -O1 %s > %t.s 2>&1",
        "RUN: opt %s | FileCheck %s --check-prefix llc",
        "RUN: env A=b not --crash llc \\",
        "RUN:   -O3 %s 2>&1 | FileCheck %s",
    )
    seen = [(run.line, run.arguments, run.expects_failure) for run in runs]
    assert seen == [(1, ("-O0",), False), (1, ("-O1",), False), (3, ("-O3",), True)]


def test_both_branches_of_a_condition_are_taken():
    runs = runs_of(
        "RUN: %if ptxas %{llc -O0 < %s | %ptxas-verify %}",
        "RUN: llc %if a %{ -O1 %if b %{ -x1 %} %} %else %{ -O3 %} %s",
    )
    assert [run.arguments for run in runs] == [("-O0",), ("-O1", "-x1"), ("-O3",)]


def test_a_definition_holds_until_it_is_redefined():
    runs = runs_of(
        "DEFINE: %{level} = -O0",
        "DEFINE: %{compile} = llc \\",
        "DEFINE:   %{level} %s",
        "RUN: %{compile}",
        "REDEFINE: %{level} = -O3",
        "RUN: %{compile}",
    )
    assert [run.arguments for run in runs] == [("-O0",), ("-O3",)]


def test_definitions_that_double_are_refused():
    doubling = [f"DEFINE: %{{n{n + 1}}} = %{{n{n}}} %{{n{n}}}" for n in range(60)]
    (error,) = runs_of(*doubling, "RUN: llc %{n60}")
    assert "longer than" in str(error)


@pytest.mark.parametrize(
    ("lines", "last_line"),
    [
        (["sed 's/iXLen/i64/g' %s | llc"], "i64 i64 [a]"),
        (["sed -e s/i.Len/i8/ -e 's,\\[a\\]$,b,' < %s | cat | llc -"], "i8 iXLen b"),
        (["sed '/^never/s/iXLen//;s/^iXLen/x/' %s > %t.ll", "llc %t.ll"], "x iXLen [a]"),
        (["llvm-as %s -o %t.bc", "cp %t.bc %t2", "llc < %t2"], "iXLen iXLen [a]"),
    ],
)
def test_the_input_is_followed_through_pipes_and_files(lines, last_line):
    (run,) = runs_of(*(f"RUN: {line}" for line in lines), body="iXLen iXLen [a]")
    assert run.input.rpartition("\n")[2] == last_line


@pytest.mark.parametrize(
    ("line", "source"),
    [
        ("opt -O2 %s | llc", "opt"),
        ("opt -O2 %s -o %t.bc; llc %t.bc", "opt"),
        ("llc -stop-after=greedy %s -o %t.mir; llc %t.mir", "llc"),
        ("sed 's/a*/b/' %s | llc", "sed"),
        ("sed 's/a/b/w victim' %s | llc", "sed"),
        ("sed -n 1p %s | llc", "sed"),
        ("llc %S/Inputs/other.ll", "another file"),
        ("timeout 5 llc %s", "timeout"),
    ],
)
def test_an_input_that_only_a_run_could_give_is_unknown(line, source):
    given = runs_of(f"RUN: {line}")[-1].input
    assert isinstance(given, Unknown)
    assert source in given.source


def test_a_part_of_a_split_file_keeps_its_line_numbers():
    lines = "RUN: split-file %s %t && cd %t", "RUN: llc a.ll", "RUN: llc < %t/b.ll"
    first, second = runs_of(*lines, body=";--- a.ll\none\n;--- b.ll\ntwo\n")
    assert (first.input, second.input) == ("\n" * 4 + "one\n", "\n" * 6 + "two\n")
