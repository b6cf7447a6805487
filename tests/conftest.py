import pytest
from hypothesis import HealthCheck, settings
from sprout import Sprout, missing_tool
from tablegen import Sources, write_lean_include

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def sprout(tmp_path_factory):
    """The out-of-tree back end: `sprout.llc(mistake, dags=True)`, `.td` and `.profile`."""
    if missing := missing_tool("llc-22", "clang++-22", "make"):
        pytest.skip(f"the back end in tests/backend cannot be built: {missing} is not installed")
    return Sprout(tmp_path_factory.mktemp("sprout"))


@pytest.fixture(scope="session")
def lean_include(tmp_path_factory):
    if missing := missing_tool():
        pytest.skip(f"TableGen cannot be run: {missing} is not installed")
    return write_lean_include(tmp_path_factory.mktemp("include"))


@pytest.fixture
def sources(lean_include, in_empty_folder, monkeypatch):
    """A copy of Sprout's .td files to edit and read. It needs no build."""
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    return Sources(lean_include)
