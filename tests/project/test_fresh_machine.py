"""The README's commands in a fresh clone of HEAD, with the C++ libraries hidden and no GitHub."""

import shutil
import sys

import pytest

from programs import ROOT, as_a_user

pytestmark = pytest.mark.skipif(shutil.which("apt-get") is None, reason="there is no apt-get")

HIDDEN = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
    for name in ("benchmark", "nlohmann_json", "GTest", "Boost", "ZLIB")
]
NO_GITHUB = [
    "GIT_CONFIG_COUNT=1",
    "GIT_CONFIG_KEY_0=url./nowhere/.insteadOf",
    "GIT_CONFIG_VALUE_0=https://github.com/",
]


def apt_settings(folder, *lines):
    """The package lists are empty, as in a new container."""
    (folder / "lists").mkdir()
    lines = [f'Dir::State::Lists "{folder / "lists"}";', *lines]
    (folder / "apt.conf").write_text("\n".join(lines))
    return f"APT_CONFIG={folder / 'apt.conf'}"


@pytest.mark.install
def test_both_commands_get_their_libraries_from_the_package_mirror(tmp_path):
    clone = tmp_path / "clone"
    as_a_user("git", "clone", "--quiet", ROOT, clone, cwd=tmp_path)
    cmake = [*NO_GITHUB, apt_settings(tmp_path), "cmake"]
    settings = [
        *HIDDEN,
        "-DSTRATBENCH_STUDIES=nested_loop;launches",
        f"-DPython3_EXECUTABLE={sys.executable}",
    ]
    as_a_user(*cmake, "--preset=report", *settings, cwd=clone)
    assert "Report: " in as_a_user(*cmake, "--workflow", "--preset=report", cwd=clone).stdout
    assert "_deps/apt" in as_a_user("ldd", "build/bin/stratbench-nested_loop", cwd=clone).stdout

    rare = ["launches", "--set=arguments=256", "--set=kernels=2", "--quick"]
    assert (
        "left out"
        in as_a_user("build/bin/stratbench-launches", *rare[1:], cwd=clone, status=2).stderr
    )
    assert "rarer types" in as_a_user("build/bin/stratbench", "run", *rare, cwd=clone).stderr
    as_a_user("build/bin/stratbench-launches", *rare[1:], cwd=clone)
    measure = ["advise", "nested_loop", "--measure"]
    # With no GPU it refuses, but only once the process that it starts has found our packages.
    said = as_a_user("build/bin/stratbench", *measure, cwd=clone, status=None)
    assert said.returncode == 0 or "no usable GPU" in said.stderr

    as_a_user(*cmake, "--install", "build", "--prefix", tmp_path / "prefix", cwd=clone)
    installed = as_a_user("ldd", "prefix/bin/stratbench-nested_loop", cwd=tmp_path).stdout
    assert f"=> {tmp_path / 'prefix'}" in installed

    as_a_user(*cmake, "--preset=test", cwd=clone)
    as_a_user(*cmake, "--build", "build", "--parallel=2", "--target=host_tests", cwd=clone)
    said = as_a_user("ctest", "-R", "host_tests|emulat", cwd=clone / "build").stdout
    assert "emulated_kernels (Skipped)" in said
    assert "100% tests passed" in said


@pytest.mark.install
def test_with_no_source_of_packages_one_short_message_says_what_to_install(tmp_path):
    as_a_user(sys.executable, "-m", "venv", "--without-pip", "bare", cwd=tmp_path)
    nothing = apt_settings(
        tmp_path,
        'Dir::Etc::SourceList "/dev/null";',
        f'Dir::Etc::SourceParts "{tmp_path / "lists"}";',
    )
    cmake = [*NO_GITHUB, nothing, "cmake", "-S", ROOT, "-B", "build", "-DSTRATBENCH_TESTS=ON"]
    python = f"-DPython3_EXECUTABLE={tmp_path / 'bare' / 'bin' / 'python'}"
    said = as_a_user(*cmake, *HIDDEN, python, cwd=tmp_path, status=1).stderr
    assert said.count("CMake Error") == 1
    assert "apt-get install libbenchmark-dev nlohmann-json3-dev zlib1g-dev libgtest-dev" in said
    assert "pip install 'jinja2" in said
    assert len(said.splitlines()) < 20
