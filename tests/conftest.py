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
    if item.get_closest_marker("install") and "STRATBENCH_TEST_INSTALL" not in os.environ:
        pytest.skip("STRATBENCH_TEST_INSTALL is not set")


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    """By commit, the users' programs and the results of each release, from `git archive`."""
    folders = {}
    for archive in programs.ROOT.glob("tests/project/release_*.tar.xz"):
        commit = archive.name.removeprefix("release_").removesuffix(".tar.xz")
        folders[commit] = tmp_path_factory.mktemp(commit)
        programs.execute("tar", "-xf", archive, "-C", folders[commit])
    return folders


@pytest.fixture
def release(releases):
    """The first."""
    return releases["4f33c7e"]


@pytest.fixture
def data():
    if "STRATBENCH_DATA" not in os.environ:
        pytest.skip("STRATBENCH_DATA is not set")
    return Path(os.environ["STRATBENCH_DATA"])
