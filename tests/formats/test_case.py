import pytest
from commands import make_case
from hypothesis import given
from hypothesis import strategies as st

from dagfuzz.errors import InputError
from dagfuzz.formats.case import one_line, print_case, read_case
from dagfuzz.model.settings import ReferenceSettings

words = st.text().map(one_line)


@given(words, words, st.booleans(), st.binary(max_size=4), st.booleans())
def test_printing_then_reading_gives_the_case_back(summary, note, accepted, ties, is_reference):
    fields = {"summary": summary, "note": note, "accepted": accepted, "assertions": accepted}
    if is_reference:
        fields["settings"] = ReferenceSettings("legacy", ties, "reused-glue")
    case = make_case(**fields)
    assert read_case(print_case(case)) == case


def test_compiler_output_cannot_add_a_command_or_leave_the_header():
    text = print_case(make_case(diagnostic="x\n; RUN: touch victim\ndefine\x1b[2J"))
    assert text.count("RUN:") == 1
    assert "\x1b" not in text
    assert read_case(text).body == make_case().body


def test_a_comment_added_by_hand_survives_a_rewrite():
    text = print_case(make_case()).replace("; oracle:", "; seen on our board too\n; oracle:")
    assert "; seen on our board too" in print_case(read_case(text))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("dagfuzz-case: 1", "dagfuzz-case: 2", "line 2: .*format 2, newer .*upgrade"),
        ("size: 1", "size: many", "line 6: damaged case: 'many' is not a valid size"),
        ("; signature", "; sign", "no '; signature:' line"),
        ("; RUN", "; run", "no '; RUN: llc"),
        ("; dagfuzz-case: 1\n", "", "not a case"),
        ("define", "", "nothing to compile"),
    ],
)
def test_damage_is_named(old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        read_case(print_case(make_case()).replace(old, new))
