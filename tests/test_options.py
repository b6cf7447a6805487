import pytest

from dagfuzz.errors import InputError
from dagfuzz.options import Options, read_options


def test_dagfuzz_toml_wins_over_pyproject_and_flags_over_both(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.dagfuzz]\nseconds = 5\ntarget = "arm"\n')
    assert read_options(tmp_path) == Options(seconds=5, target=("arm",))
    (tmp_path / "dagfuzz.toml").write_text('max-findings = 2\ntarget = ["arm", "ve"]\n')
    options = read_options(tmp_path).overridden({"max_findings": 3, "target": (), "seed": None})
    assert options == Options(max_findings=3, target=("arm", "ve"))


def test_a_pyproject_that_is_not_about_dagfuzz_sets_nothing(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "other"\n')
    assert read_options(tmp_path) == Options()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_saved_on_windows(tmp_path, encoding):
    (tmp_path / "dagfuzz.toml").write_text("jobs = 2\nseed = 1\n", encoding, newline="\r\n")
    assert read_options(tmp_path) == Options(jobs=2, seed=1)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("secnds = 3", "dagfuzz.toml:2: unknown setting 'secnds'; did you mean 'seconds'"),
        ('jobs = "two"', "dagfuzz.toml:2: jobs must be a whole number"),
        ("seconds = -1", "dagfuzz.toml:2: seconds must be above zero"),
        ('shard = "0/4"', "dagfuzz.toml:2: shard must be I/N"),
        ("jobs = ", "dagfuzz.toml:2: not TOML"),
    ],
)
def test_a_bad_setting_is_named_with_its_line(tmp_path, line, complaint):
    (tmp_path / "dagfuzz.toml").write_text(f"seed = 1\n{line}\n")
    with pytest.raises(InputError, match=complaint):
        read_options(tmp_path)
