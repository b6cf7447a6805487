"""A profile's `[nodes]` table, and Sprout's mistakes of value."""

from pathlib import Path

import pytest
from commands import EMPTY_FUNCTION, dagfuzz, dagfuzz_json
from sprout import FOLDER, OF_VALUE

from dagfuzz.checking.declarations import load_profile
from dagfuzz.formats.profile import read_profile, write_profile

# The stage that each mistake is blamed on, and the node that the finding must show.
CLUES = {
    "branch-always-signed": ("Optimized legalized", "SproutISD::BRCC"),
    "not-as-negate": ("Selected", "MULri"),
    "select-off-by-one": ("Optimized legalized", "SproutISD::SEL"),
    "sh-drops-offset": ("Selected", "SH<"),
    "wrap-drops-offset": ("Optimized legalized", "SproutISD::WRAP"),
}
HEAD = 'triple = "x86_64-unknown-linux-gnu"\n\n[nodes]\n"fine(a)" = "a"\n'


def example(name):
    return FOLDER / "values" / f"{name}.ll"


@pytest.mark.parametrize("name", OF_VALUE)
def test_a_mistake_of_value_is_found_at_its_stage(sprout, name):
    flags = ["--llc", sprout.llc(name, dags=True), "--profile", sprout.profile]
    result = dagfuzz("check", example(name), *flags)
    stage, node = CLUES[name]
    assert result.exit_code == 1
    assert f"dag-value on {sprout.triple} in f, at stage '{stage}'" in result.stdout
    assert node in result.stdout


def test_the_clean_build_computes_every_value(sprout):
    flags = ["--llc", sprout.llc(dags=True), "--profile", sprout.profile]
    result = dagfuzz("check", FOLDER / "values", *flags)
    assert result.exit_code == 0
    assert "5 results: 100% compared up to type legalization, 100%" in result.stdout


def test_patterns_alone_show_a_wrong_pattern(sprout, sources):
    command = ["check", example("not-as-negate"), "--llc", sprout.llc("not-as-negate", dags=True)]
    assert dagfuzz(*command).exit_code == 0
    (finding,) = dagfuzz_json(*command, "--td", sources.top, *sources.flags, status=1)["findings"]
    assert finding["oracle"] == "dag-value"


def test_the_profile_that_a_corpus_keeps_is_read_too(sprout, in_empty_folder):
    Path("corpus/profiles").mkdir(parents=True)
    Path(f"corpus/profiles/{sprout.triple}.toml").write_text(sprout.profile.read_text())
    name = "select-off-by-one"
    assert dagfuzz("check", example(name), "--llc", sprout.llc(name, dags=True)).exit_code == 1


@pytest.mark.usefixtures("in_empty_folder")
def test_a_profile_replaces_a_built_in_meaning_and_one_that_does_not_fit_is_named():
    Path("f.ll").write_text(
        "define i1 @f(i32 %a, i32 %b) {\n  %c = icmp ult i32 %a, %b\n  ret i1 %c\n}\n"
    )
    Path("p.toml").write_text(HEAD + '"X86ISD::SETCC(cc, flags)" = "holds(flags, cc)"\n')
    result = dagfuzz("check", "f.ll", "--target", "x86_64", "--profile", "p.toml")
    assert "X86ISD::SETCC, whose meaning does not fit its operands" in " ".join(
        result.stdout.split()
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('"N(a)" = "a +"', "it is not an expression"),
        ('"N(a)" = ""', "it is empty"),
        ('"N(a)" = "sign_extnd(a, i64)"', "unknown function 'sign_extnd'; did you mean 'sign_ex"),
        ('"N(lhs)" = "lsh + 1"', "unknown name 'lsh'; did you mean 'lhs'?"),
        ('"N(a)" = "[i for i in lanes(a)][i]"', "unknown name 'i'"),
        ('"N(a)" = "a / 2"', "`/` is not allowed"),
        ('"N(a)" = "a and a"', "`and` is not allowed: write `&`"),
        ('"N(a)" = "a ** 2"', "`a ** 2` is not allowed"),
        ('"N(a)" = "0 < a < 9"', "comparisons cannot be chained"),
        ('"N(a)" = "a + 1.5"', "`1.5` is not allowed"),
        ('"N(a)" = "(lambda: a)()"', "is not allowed"),
        ('"N(a)" = "a.cary"', "no record has a part named `cary`"),
        ('"N(a)" = "load(a)"', "load takes 2 or 3 operands, not 1"),
        ('"N(a)" = "fine(a, a)"', "fine takes 1 operands, not 2"),
        ('"N(a, a)" = "a"', "two operands have one name"),
        ('"N(a" = "a"', "the key must be a name with its operands"),
        ('"My::N" = "a + 1"', "a node needs its operands"),
        ('my_div = "divide"', "divide is not a libcall that is known"),
        ('"$r0" = "zero"', "needs a decimal number"),
        ('"N(a)" = ["a"]', "it must be text"),
        ("pointer_bits = 32", "move it above the first table"),
        pytest.param(f'"N(a)" = "{"a + " * 1000}a"', "longer than 4000", id="long"),
        pytest.param(f'"N(a)" = "{"(" * 900}a{")" * 900}"', "not an expression", id="deep"),
    ],
)
@pytest.mark.usefixtures("in_empty_folder")
def test_a_mistake_in_a_meaning_is_refused_with_its_line(line, cause):
    Path("f.ll").write_text(EMPTY_FUNCTION)
    Path("p.toml").write_text(f"{HEAD}{line}\n")
    result = dagfuzz("check", "f.ll", "--profile", "p.toml")
    said = " ".join(result.stderr.split())
    assert result.exit_code == 2
    assert "p.toml:5" in said
    assert cause in said


def test_meanings_are_written_back_whole():
    profile = load_profile(FOLDER / "profile.toml")
    assert profile.nodes
    assert read_profile(write_profile(profile)) == profile
