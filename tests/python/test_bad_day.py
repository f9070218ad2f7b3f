"""Crashes, hangs, signals and full disks, all real."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from programs import (
    COMMAND,
    ENVIRONMENT,
    built,
    execute,
    file_size_limit,
    on_gpu,
    read_strictly,
    refusal,
    stratbench,
    wait_until,
)
from stratbench_plots.reader import read_result


def errors(folder):
    result = read_result(folder / "faulty.json")
    assert result.context["complete"]
    return {
        case.name.removeprefix("faulty/"): case.error for case in result.cases if not case.times
    }


def processes_writing(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"--benchmark_out={folder}".encode() in (process / "cmdline").read_bytes():
                found.append(int(process.name))
        except OSError:
            continue
    return found


@pytest.mark.parametrize(
    ("faulty", "key", "reason"),
    [
        ("cpu_crashes", "crash", "crashed: Segmentation fault"),
        ("cpu_exits", "crash", "crashed: it ended the process"),
        ("cpu_hangs", "hang", "hung"),
        on_gpu("gpu_poisons", "crash", "poisoned the CUDA context"),
        on_gpu("gpu_hangs", "hang", "hung"),
    ],
)
def test_a_fault_costs_that_case_only(tmp_path, faulty, key, reason):
    chosen = [f"--strategy={faulty}", f"--strategy={faulty[:4]}right"]
    # On a GPU that other tests share, a fault can take over a second to be reported.
    chosen += ["--deadline=1"] * (reason == "hung")
    stratbench("run", built("faulty"), *chosen, "--out", tmp_path, status=1)
    assert list(errors(tmp_path)) == [f"{faulty}/size:2"]
    assert errors(tmp_path)[f"{faulty}/size:2"].startswith(f"failed: {reason}")
    rows = read_strictly(tmp_path / "faulty.json")["benchmarks"]
    assert [row["reason"] for row in rows if "reason" in row] == [key]
    assert reason in (tmp_path / "report_studies" / "faulty.md").read_text()


def test_the_progress_line_moves_while_one_case_is_slow(tmp_path):
    chosen = ["--strategy=cpu_hangs", "--set=size=2", "--deadline=3"]
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "120"}
    run = stratbench("run", built("faulty"), *chosen, "--out", tmp_path, env=terminal, status=1)
    seconds = re.findall(r"0/1 cases in (\d+) s\] still at faulty/cpu_hangs/size:2", run.stderr)
    assert len(set(seconds)) >= 2


def test_the_run_goes_on_to_the_next_study(tmp_path):
    chosen = ["--strategy=cpu_crashes", "--strategy=cpu_single", "--quick"]
    stratbench("run", built("faulty"), built("nested_loop"), *chosen, "--out", tmp_path, status=1)
    assert read_result(tmp_path / "nested_loop.json").cases[0].times


def test_a_workload_that_dies_costs_that_point_only(tmp_path):
    chosen = ["--strategy=cpu_right", "--set=size=12,13,14"]
    stratbench("run", built("faulty"), *chosen, "--out", tmp_path, status=1)
    assert list(errors(tmp_path)) == ["cpu_right/size:13"]


@pytest.mark.parametrize(
    ("chosen", "reason"),
    [
        ("--strategy=cpu_right --set=size=1e15,2", "free host memory"),
        on_gpu("--strategy=gpu_greedy --strategy=gpu_right --set=size=2", "not enough free GPU"),
    ],
)
def test_what_does_not_fit_is_skipped_with_the_reason(tmp_path, chosen, reason):
    stratbench("run", built("faulty"), *chosen.split(), "--out", tmp_path)
    (error,) = errors(tmp_path).values()
    assert error.startswith("skipped")
    assert reason in error


def slow_run(folder):
    return ["run", built("faulty"), "--strategy=cpu_slow", "--set=size=1,2,3,4", "--out", folder]


def start_and_await_a_point(folder):
    runner = subprocess.Popen(
        [*COMMAND, *slow_run(folder)],
        env=ENVIRONMENT,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    path = folder / "faulty.json"
    wait_until(lambda: path.exists() and json.loads(path.read_text())["points"])
    return runner


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_valid_results_and_no_process_and_resumes(tmp_path, stop):
    runner = start_and_await_a_point(tmp_path)
    assert processes_writing(tmp_path)
    os.killpg(runner.pid, stop)
    assert b"Traceback" not in runner.communicate()[1]
    assert runner.returncode == (-stop if stop == signal.SIGKILL else 130)
    wait_until(lambda: not processes_writing(tmp_path))

    stopped = read_strictly(tmp_path / "faulty.json")
    assert not stopped["context"]["complete"]
    assert "did not finish" in stratbench("report", tmp_path).stdout
    stratbench(*slow_run(tmp_path), "--resume")
    rows = read_strictly(tmp_path / "faulty.json")["benchmarks"]
    assert rows[: len(stopped["benchmarks"])] == stopped["benchmarks"]
    assert len(rows) == 4 * 9
    assert errors(tmp_path) == {}


def test_two_runs_cannot_share_a_folder(tmp_path):
    runner = start_and_await_a_point(tmp_path)
    runner.send_signal(signal.SIGSTOP)
    try:
        assert "another run" in refusal(*slow_run(tmp_path))
    finally:
        runner.send_signal(signal.SIGCONT)
        runner.communicate()
    assert runner.returncode == 0


def test_earlier_results_are_kept_and_a_different_request_does_not_resume(tmp_path):
    run = ["run", built("faulty"), "--strategy=cpu_right", "--out", tmp_path]
    stratbench(*run)
    first = (tmp_path / "faulty.json").read_text()
    assert "cannot resume" in refusal(*run, "--set=size=9", "--resume")
    (tmp_path / "notes.json").write_text("{}")
    stratbench(*run, "--set=size=9")
    assert [path.read_text() for path in tmp_path.glob("earlier/*/faulty.json")] == [first]


def test_a_full_disk_leaves_the_last_saved_file_whole(tmp_path):
    out = tmp_path / "faulty.json"
    sizes = ",".join(map(str, range(20, 40)))
    command = [
        built("faulty"),
        "--strategy=cpu_right",
        f"--set=size={sizes}",
        f"--benchmark_out={out}",
    ]
    assert (
        "cannot be written"
        in execute(*command, status=2, preexec_fn=file_size_limit(20_000)).stderr
    )
    assert 0 < len(read_result(out).points) < 20
    assert list(tmp_path.iterdir()) == [out]
