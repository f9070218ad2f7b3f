"""The promises of a study binary and of `run`, on real strategies, faulty ones among them."""

import getpass
import shutil
import socket
import sys
from collections import Counter
from pathlib import Path

import pytest

from programs import NO_GPU, ROOT, built, execute, read_strictly, refusal, rows_of, sets, stratbench
from stratbench_plots.reader import read_result


@pytest.mark.parametrize("faulty", ["cpu_wrong", "cpu_idle", "cpu_late", "cpu_throws"])
def test_a_wrong_strategy_gets_no_time_in_the_file_or_a_plot(tmp_path, faulty):
    chosen = ["--strategy=cpu_right", f"--strategy={faulty}"]
    said = stratbench("run", built("faulty"), *chosen, "--out", tmp_path, status=1).stdout
    assert f"faulty/{faulty}/size:1: failed" in said
    assert f"The same goes for 2 more cases, of {faulty}." in said

    rows = read_strictly(tmp_path / "faulty.json")["benchmarks"]
    own = [row for row in rows if faulty in row["name"]]
    assert len(own) == 3
    assert all(row["error_occurred"] and row["real_time"] == row["iterations"] == 0 for row in own)
    right = Counter(row["name"] for row in rows if row not in own)
    assert len(right) == 3
    assert min(right.values()) >= 9
    plot = "".join(path.read_text() for path in tmp_path.rglob("*.svg"))
    assert "cpu_right" in plot
    assert faulty not in plot


def test_a_result_names_the_machine_but_no_host_user_or_path(tmp_path):
    fasta = tmp_path / "pair.fasta"
    fasta.write_text(">a\nACGTACGT\n>b\nACGTACGA\n")
    out = tmp_path / "r.json"
    execute(
        built("reduce_loop"), "--strategy=cpu_single", "--input", fasta, f"--benchmark_out={out}"
    )
    saved = read_strictly(out)
    context = saved["context"]
    assert context["stratbench_schema"] == 1
    assert all(context[key] for key in ("gpu", "driver", "toolkit", "link", "cpu", "source_hash"))
    assert not {socket.gethostname(), getpass.getuser()} & {str(v) for v in context.values()}
    assert str(tmp_path) not in out.read_text()
    assert str(ROOT) not in out.read_text()
    assert Counter(row["name"] for row in saved["benchmarks"]) == {
        "reduce_loop/cpu_single/sites:8": 9
    }
    assert "vectorised" in saved["study"]["sources"]["stratbench/reduce_loop/cpu_single.cuh"]


def test_a_time_is_that_of_one_whole_job_and_cpu_time_is_apart():
    flags = [
        "--benchmark_filter=slow/size:1",
        "--benchmark_repetitions=3",
        "--benchmark_min_time=2x",
    ]
    rows = rows_of("faulty", *flags)
    assert [row["name"] for row in rows] == ["faulty/cpu_slow/size:1"] * 3
    assert rows[0]["iterations"] == 2
    assert 50_000 <= min(row["real_time"] for row in rows) < 100_000
    assert max(row["cpu_time"] for row in rows) < 25_000


def test_google_benchmarks_compare_reads_a_result(tmp_path):
    script = Path("/usr/share/benchmark/compare.py")
    if not script.exists():
        pytest.skip("Google Benchmark's tools are not installed")
    out = tmp_path / "r.json"
    execute(built("faulty"), "--strategy=cpu_[rw]*", f"--benchmark_out={out}", status=1)
    said = execute(sys.executable, script, "benchmarks", out, out).stdout
    assert "faulty/cpu_right/size:3_pvalue" in said
    assert "OVERALL_GEOMEAN" in said


def test_row_names_spell_numbers_plainly_and_leave_default_options_out():
    def names(settings):
        flags = ["--benchmark_list_tests", "--strategy=two_kernels", *sets(settings)]
        return execute(built("reduce_loop"), *flags).stdout.split()

    assert names("sites=1e4,10000,2^20 block=64 precision=double") == [
        "reduce_loop/two_kernels@block:64/sites:10000",
        "reduce_loop/two_kernels@block:64/sites:1048576",
    ]
    assert names("precision=float block=64") == [
        "reduce_loop/two_kernels@block:64/sites:10000/precision:float"
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nonsense", "no such study"),
        ("reduce_loop --set sites=1e15", "outside the limits"),
        ("reduce_loop --set sites=0", "outside the limits"),
        ("reduce_loop --set sites=10,000", "commas"),
        ("reduce_loop --set sites=1.5", "whole number"),
        ("reduce_loop --set sites", "NAME=VALUE"),
        ("reduce_loop --set site=5", "no such axis"),
        ("reduce_loop --set block=48", "steps of 32"),
        ("reduce_loop --set precision=half", "double, float"),
        ("reduce_loop --strategy none*", "matches none"),
        ("reduce_loop --quick --full", "exclude"),
        ("reduce_loop --device 99", "--device 99"),
        ("reduce_loop --input missing.fasta", "missing.fasta"),
        ("reduce_loop --nonsense", "--nonsense"),
        ("reduce_loop --profile", "one case"),
    ],
)
def test_bad_arguments_exit_2_before_anything_is_written(tmp_path, arguments, cause):
    built("reduce_loop")
    assert cause in refusal("run", *arguments.split(), "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_without_a_gpu_the_report_holds_the_published_results_as_another_machines(tmp_path):
    built("nested_loop")
    said = stratbench("run", "nested_loop", "--quick", "--out", tmp_path, env=NO_GPU).stdout
    assert said.count("No GPU") == 1
    assert str(tmp_path / "report.html") in said
    cases = read_result(tmp_path / "nested_loop.json").cases
    assert [case.strategy for case in cases if case.times] == ["cpu_single", "cpu_threads"]
    assert all(case.times or case.error.startswith("skipped: no GPU") for case in cases)
    assert "another machine (NVIDIA H100" in (tmp_path / "report.md").read_text()


@pytest.mark.parametrize(("flags", "largest"), [([], 1e4), (["--set=unknowns=2e4"], 2e4)])
def test_without_a_gpu_large_sizes_are_measured_only_on_request(tmp_path, flags, largest):
    stratbench("run", built("solver_loop"), *flags, "--out", tmp_path, env=NO_GPU)
    points = read_result(tmp_path / "solver_loop.json").points
    assert max(point.values["unknowns"] for point in points) == largest


def test_with_no_study_named_the_options_pick_them(tmp_path):
    built("nested_loop")
    stratbench("run", "--set=iterations=64", "--strategy=cpu_*", "--out", tmp_path)
    assert [path.name for path in tmp_path.glob("*.json")] == ["nested_loop.json"]


def test_list_says_what_cannot_run():
    built("reduce_loop")
    said = stratbench("list", "reduce_loop", env=NO_GPU).stdout
    assert "--set sites=10000" in said
    assert said.count("cannot run: no GPU") == 17


def test_profile_runs_one_case_once():
    said = stratbench("run", built("faulty"), "--profile", "--strategy=cpu_late").stdout
    assert said == "faulty/cpu_late/size:2: ran once, with the right answer\n"
    stratbench("run", built("faulty"), "--profile", "--strategy=cpu_wrong", status=1)


@pytest.mark.gpu
def test_nsight_sees_the_profiled_range():
    if shutil.which("ncu") is None:
        pytest.skip("ncu is not installed")
    flags = ["--profile", "--strategy=gpu_right"]
    nsight = ["ncu", "--nvtx", "--nvtx-include=run/", "--metrics=launch__grid_size"]
    said = execute(*nsight, built("faulty"), *flags, status=None).stdout
    if "ERR_NVGPUCTRPERM" in said:
        pytest.skip("this user may not profile")
    assert "faulty/gpu_right/size:2" in said.partition("write_squares")[2]
