"""STRATBENCH_BUILD names the build folder, and STRATBENCH_DATA the folder of outside data."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

import programs

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and (reason := programs.why_no_gpu()):
        pytest.skip(f"no GPU ({reason})")


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The examples and results of the first release, as `git archive 4f33c7e` gives them."""
    folder = tmp_path_factory.mktemp("release")
    programs.execute("tar", "-xf", programs.ROOT / "tests" / "release_4f33c7e.tar.xz", "-C", folder)
    return folder


@pytest.fixture
def data():
    if "STRATBENCH_DATA" not in os.environ:
        pytest.skip("STRATBENCH_DATA is not set")
    return Path(os.environ["STRATBENCH_DATA"])
