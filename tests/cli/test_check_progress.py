import pytest
from commands import DUMPS, EMPTY_FUNCTION, dagfuzz

from dagfuzz.report import progress


@pytest.mark.parametrize("text", [EMPTY_FUNCTION, (DUMPS / "cycle.txt").read_text()])
def test_progress_is_shown_after_the_last_line_is_read(tmp_path, monkeypatch, text):
    monkeypatch.setattr(progress, "READING_SECONDS", 0)
    (tmp_path / "input").write_text(text)
    result = dagfuzz("check", tmp_path / "input", "--target", "x86_64", "--jobs", 1)
    assert "1 function checked" in result.stderr


def test_progress_counts_files(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "READING_SECONDS", 0)
    for name in "abc":
        (tmp_path / f"{name}.ll").write_text(EMPTY_FUNCTION)
    assert " of 3 files, " in dagfuzz("check", tmp_path, "--target", "x86_64").stderr
