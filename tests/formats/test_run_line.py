import pytest
from hypothesis import given
from hypothesis import strategies as st

from dagfuzz.errors import InputError
from dagfuzz.formats.llc_options import normalize_triple
from dagfuzz.formats.run_line import print_run_line, read_run_line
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
