import re
from pathlib import Path

import pytest

from dagfuzz.errors import InputError
from dagfuzz.formats.profile import MAX_CHARACTERS, read_profile, write_profile
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.model.profile import Immediate, Intrinsic, Profile, Unsupported
from dagfuzz.model.settings import Settings
from dagfuzz.strategies import FEATURES

HEAD = 'triple = "toy-unknown-elf"\n'


@pytest.mark.parametrize("target", TRIPLES)
def test_a_built_in_profile_reads_back_and_names_only_what_exists(target):
    profile = builtin_profile(target)
    assert profile.triple == TRIPLES[target]
    assert read_profile(write_profile(profile), FEATURES) == profile


@pytest.mark.parametrize(
    ("triple", "name"),
    [
        ("x86_64-pc-windows-msvc", "x86_64"),
        ("arm64-apple-macosx", "aarch64"),
        ("thumbv8.1m.main-unknown-none-eabi", "thumb"),
        ("mips64el-unknown-linux-gnuabi64", "mips64"),
    ],
)
def test_a_triple_gets_the_profile_of_its_back_end(triple, name):
    profile = builtin_profile(triple)
    assert (profile.name, profile.triple, profile.systems) == (name, triple, ())


@pytest.mark.parametrize("triple", ["m68k-unknown-linux-gnu", "x86_64-unknown-linux-gnux32"])
def test_other_triples_have_none(triple):
    assert builtin_profile(triple) is None


def test_a_triple_is_enough():
    assert read_profile(HEAD) == Profile("toy", "toy-unknown-elf")


def test_an_intrinsic_has_types_ranges_and_effects():
    text = '[[intrinsics]]\nname = "llvm.toy.in"\nresult = "i8"\narguments = ["ptr", "i32 -4..3"]\n'
    expected = Intrinsic("llvm.toy.in", "i8", ("ptr", Immediate("i32", -4, 3)), "read")
    assert read_profile(f'{HEAD}{text}memory = "read"').intrinsics == (expected,)


def test_any_reason_survives_writing():
    gap = Unsupported('a "quote", a \\, a\nnew line, é and \x7f\x01', ("call",))
    profile = Profile("toy", "toy", unsupported=(gap,))
    assert read_profile(write_profile(profile)) == profile


def test_the_example_in_the_manual_is_a_profile():
    page = (Path(__file__).parents[2] / "docs" / "profiles.md").read_text()
    example = re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]
    assert read_profile(example, FEATURES).intrinsics


def test_settings_decide_where_a_gap_holds():
    gaps = (
        Unsupported("here", ("call",), where=("old",)),
        Unsupported("elsewhere", ("fence",), unless=("+a",)),
    )
    profile = Profile("toy", "toy", unsupported=gaps)

    def reasons(**settings):
        return [gap.reason for gap in profile.under(Settings("toy", **settings)).unsupported]

    assert reasons() == ["elsewhere"]
    assert reasons(cpu="old", features="+m,+a") == ["here"]
    assert profile.under(Settings("toy", opt=1)) is profile.under(Settings("toy", opt=3))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("pointer_bits = ", 2, "not TOML"),
        ("\n\npointer_bit = 32", 4, "did you mean 'pointer_bits'"),
        ("pointer_bits = 33", 2, "pointer_bits: unknown pointer width"),
        ("max_arguments = true", 2, "true is not a whole number"),
        ('types = "i32"', 2, "is not a list"),
        ('types = [\n"i32", # "i0"\n"i0",\n]', 4, '"i0" is not an integer'),
        ('types = ["float"]', 2, "needs a supported integer"),
        ("features = []", 2, "is empty"),
        ('features = ["calls"]', 2, "did you mean 'call'"),
        ('processors = [\n{ cpu = "a" },\n{},\n{ features = "avx" },\n]', 5, "features:"),
        ('intrinsics = [\n{ name = "llvm.a" },\n{ result = "i8" },\n]', 4, "`name` is missing"),
        ('[[intrinsics]]\nname = "llvm.a"\n[[intrinsics]]\nname = "a"', 5, "begins with llvm."),
        ('[[intrinsics]]\nname = "llvm.a"\narguments = ["i8 0..256"]', 4, "too wide for i8"),
        ('[[intrinsics]]\nname = "llvm.a"\nmemory = "reads"', 4, "did you mean 'read'"),
        ('[[unsupported]]\nreason = "x"\nsays = "Cannot select"', 4, "with the node it names"),
        ('[[unsupported]]\nreason = "x"\nsays = [\n"a",\n3]', 6, "3 is not a message"),
        ('[[unsupported]]\nreason = "x"\nsay = "a"', 4, "did you mean 'says'"),
        ('pointer_bits = "32"', 2, "without quotes"),
        ('[intrinsics]\nname = "llvm.a"', 2, "is not a list"),
        ('[[unsupported]]\nreason = "x"\ntypes = []\n[[unsupported]]\nreason = "]"', 2, "needs"),
        ('[[unsupported]]\nreason = """\n["""\nconstructs = ["ctpopp"]', 5, "did you mean 'ctpop'"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_bad_profile_is_refused_with_its_line_and_cause(text, line, cause, newline):
    with pytest.raises(InputError) as refused:
        read_profile((HEAD + text).replace("\n", newline), FEATURES)
    assert refused.value.line == line
    assert cause in refused.value.cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "`triple` is missing"),
        ("#" * (MAX_CHARACTERS + 1), "at most 1 MB"),
        ("types = " + "[" * 5000, "deeply nested"),
    ],
    ids=["empty", "long", "deep"],
)
def test_what_is_no_profile_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_profile(text)
