import os
from pathlib import Path

# As the command does, before NumPy loads. On a busy machine its idle threads make scoring ten times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from benchmarks.public_data import FOLDER as PUBLIC_DATA
from reliability.cli import commands

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slow browser tests first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: ("test_team" not in item.nodeid, "browser" not in item.fixturenames))


def pytest_itemcollected(item):
    if "public_data" in item.fixturenames:
        item.add_marker("public_data")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def state_folder(tmp_path_factory):
    """Outputs are noted there, and not in the developer's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def public_data():
    if not PUBLIC_DATA.is_dir():
        pytest.skip("The public datasets are not in ../shared/data; see docs/validation.md.")
    return PUBLIC_DATA


@pytest.fixture
def manual():
    return lambda page: (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")


@pytest.fixture
def cli():
    def run(*arguments):
        return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)

    return run
