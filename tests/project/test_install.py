"""The ways to install and to use stratbench from another project. They take minutes and need a
package index, so they run only if STRATBENCH_TEST_INSTALL is set. The git URL is HEAD."""

import json
import re
import sys
from pathlib import Path

import pytest

from programs import (
    BUILD,
    ROOT,
    as_a_user,
    built,
    execute,
    nvcc_of_the_build,
    refusal,
    stratbench,
)


def pip_install(what, folder):
    as_a_user(sys.executable, "-m", "venv", "venv", cwd=folder)
    as_a_user("venv/bin/pip", "install", "--quiet", "--no-compile", what, cwd=folder)
    return folder / "venv" / "bin" / "stratbench"


@pytest.mark.install
def test_a_wheel_builds_a_study_on_first_use(tmp_path):
    as_a_user(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", ROOT, cwd=tmp_path)
    command = pip_install(*tmp_path.glob("*.whl"), tmp_path)
    assert "lookahead" in as_a_user(command, "list", cwd=tmp_path).stdout
    assert json.loads(as_a_user(command, "advise", "transfer", "--json", cwd=tmp_path).stdout)[
        "recommended"
    ]
    as_a_user(command, "run", "nested_loop", "--quick", "--strategy=cpu_*", cwd=tmp_path)
    assert "cpu_single" in (tmp_path / "stratbench-results" / "report.html").read_text()
    wide = ["event_loop", "--strategy=cpu_single", "--set=rows=wide", "--set=events=5"]
    solved = as_a_user(command, "solve", *wide, cwd=tmp_path)
    assert "rarer types" in solved.stderr
    assert len(solved.stdout.splitlines()) == 5
    as_a_user(command, "new", "kernels", ".", cwd=tmp_path)
    assert "fused_graph" in as_a_user(command, "list", "kernels.cu", cwd=tmp_path).stdout
    as_a_user(command, "new", "compaction", "mine", cwd=tmp_path)
    as_a_user("cmake", "--preset", "report", cwd=tmp_path / "mine")


@pytest.mark.install
def test_a_wheel_races_python_with_no_toolchain_and_one_built_without_still_installs(tmp_path):
    command = pip_install(ROOT, tmp_path)
    as_a_user(command, "new", "python", ".", cwd=tmp_path)
    hidden = ["env", f"PATH={tmp_path}/nothing", "CUDACXX=/nothing", command]
    assert "cpu_chunks" in as_a_user(*hidden, "run", "race.py", "--quick", cwd=tmp_path).stdout
    said = as_a_user(*hidden, "diagnose", "--", "/bin/true", cwd=tmp_path).stderr
    assert said == "The program made no CUDA calls.\n"
    (libexec,) = tmp_path.glob("venv/lib/*/site-packages/stratbench/libexec")
    loaded = execute("ldd", *libexec.glob("libstratbench_*")).stdout
    assert {
        Path(each).parent for each in re.findall(r"/\S+/lib(?:cupti|benchmark)\S+", loaded)
    } == {libexec}

    reinstall = ["venv/bin/pip", "install", "--quiet", "--force-reinstall", "--no-deps", ROOT]
    as_a_user("env", "CUDACXX=/nothing", *reinstall, cwd=tmp_path)
    assert not libexec.exists()
    assert "lookahead" in as_a_user(*hidden, "list", cwd=tmp_path).stdout
    assert "Building the harness" in as_a_user(command, "list", "race.py", cwd=tmp_path).stderr


@pytest.mark.install
def test_from_a_git_url_a_new_project_builds_and_runs_as_written(tmp_path):
    command = pip_install(f"git+{ROOT.as_uri()}", tmp_path)
    as_a_user(command, "new", "event_loop", "My Chain", cwd=tmp_path)
    said = as_a_user("cmake", "--workflow", "--preset", "report", cwd=tmp_path / "My Chain").stdout
    assert "my_chain on " in said
    assert (tmp_path / "My Chain" / "build" / "results" / "report.html").is_file()


@pytest.mark.install
@pytest.mark.parametrize("commit", ["4f33c7e", "eb2019f"])
def test_find_package_builds_the_starters_and_a_releases_programs(tmp_path, releases, commit):
    built("nested_loop")
    execute("cmake", "--install", BUILD, "--prefix", tmp_path / "prefix")
    release = releases[commit]
    # The first release's starters were not kept, so today's take their turn.
    starters = [*release.rglob("starters/*.cu")] or [*ROOT.glob("python/*/starters/*.cu")]
    studies = {path.stem: path for path in [*starters, *release.glob("bench/*/study.cu")]}
    added = (f'stratbench_add_study({name} SOURCES "{path}")' for name, path in studies.items())
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(user LANGUAGES CXX CUDA)
        find_package(stratbench 0.1 REQUIRED)
        {chr(10).join(added)}
        add_subdirectory("{release}/examples" bin)""")
    as_a_user("cmake", "-B", "build", "-DCMAKE_PREFIX_PATH=prefix", cwd=tmp_path)
    as_a_user("cmake", "--build", "build", "--parallel", "2", cwd=tmp_path)
    examples = [
        path.stem for path in release.glob("examples/*/*.cu") if path.stem != "plain_program"
    ]
    for name in [*studies, *examples]:
        binary = tmp_path / "build" / "bin" / f"stratbench-{name}"
        outcomes = as_a_user(binary, "--check", "--quick", cwd=tmp_path).stdout.splitlines()
        assert any(each.endswith(" right") for each in outcomes) or all(
            "no GPU" in each for each in outcomes
        )
        assert outcomes


@pytest.mark.install
def test_the_source_hash_covers_the_headers_that_a_study_includes(tmp_path):
    files = {
        "study.cu": '#include "own header.cuh"\n#include <cuda_runtime.h>\n',
        "own header.cuh": "#if 1 // [\n  #  include <deep/kernel.cuh>\n#endif\n",
        "library/deep/kernel.cuh": '#pragma once\n#include "../../own header.cuh"\n',
        "library/unused.cuh": "",
        "CMakeLists.txt": f"""
            cmake_minimum_required(VERSION 3.25)
            project(user LANGUAGES CXX CUDA)
            add_subdirectory("{ROOT}" stratbench)
            stratbench_add_study(mine SOURCES study.cu)
            target_include_directories(stratbench-mine PRIVATE library)
            add_custom_target(hash DEPENDS mine_sources.cpp)""",
    }
    (tmp_path / "library" / "deep").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    as_a_user("cmake", "-B", "build", cwd=tmp_path)

    def hash_after_editing(name):
        (tmp_path / name).write_text(files[name] + "// edited\n")
        as_a_user("cmake", "--build", "build", "--target", "hash", cwd=tmp_path)
        return (tmp_path / "build" / "mine_sources.cpp").read_text().split('"')[3]

    edited = ["study.cu", "own header.cuh", "library/deep/kernel.cuh", "library/unused.cuh"]
    hashes = list(map(hash_after_editing, edited))
    assert len(set(hashes)) == 3
    assert hashes[-1] == hashes[-2]


@pytest.mark.install
def test_add_subdirectory_offers_the_strategies_without_the_harness(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(user LANGUAGES CXX CUDA)
        set(STRATBENCH_BENCH OFF)
        add_subdirectory("{ROOT}" stratbench)
        add_executable(plain "{ROOT}/examples/plain_program/plain_program.cu")
        target_link_libraries(plain PRIVATE stratbench::strategies)""")
    as_a_user("cmake", "-B", "build", cwd=tmp_path)
    as_a_user("cmake", "--build", "build", cwd=tmp_path)
    assert (tmp_path / "build" / "plain").is_file()
    assert "benchmark_DIR" not in (tmp_path / "build" / "CMakeCache.txt").read_text()


@pytest.mark.parametrize(
    ("pattern", "member"),
    [
        ("reduce_loop", "done"),
        ("event_loop", "record"),
        ("compaction", "produce"),
        ("solver_loop", "done"),
        ("ensemble", "term"),
    ],
)
def test_a_missing_member_is_named_in_a_short_error(tmp_path, pattern, member):
    stratbench("new", pattern, tmp_path)
    source = tmp_path / "problem.cu"
    source.write_text(source.read_text().replace(f" {member}(", " misspelt("))
    nvcc = nvcc_of_the_build()
    includes = [f"-I{BUILD}/include/{part}" for part in ("strategies", "bench")]
    errors = execute(
        nvcc, "-std=c++17", "-ptx", *includes, source, cwd=tmp_path, status=None
    ).stderr
    assert f" {member}(" in errors.partition("the problem lacks")[2].partition("\n")[0]
    assert errors.count("\n") < 25


def test_new_overwrites_nothing_and_knows_its_patterns(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("mine")
    assert "exists already" in refusal("new", "reduce_loop", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert "compaction, ensemble, event_loop, kernels, python, reduce_loop, solver_loop" in refusal(
        "new", "fusion", tmp_path / "other"
    )
