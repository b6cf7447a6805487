import pytest
from hypothesis import HealthCheck, settings
from sprout import Sprout, missing_tool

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
