"""No time leaves work out, and what may have bent a time is said beside its verdict."""

import json
import subprocess
from contextlib import contextmanager

import pytest

from programs import (
    COMMAND,
    ENVIRONMENT,
    NO_GPU,
    built,
    execute,
    on_gpu,
    refusal,
    sets,
    stratbench,
    wait_until,
)
from stratbench_plots.analysis.verdicts import entries_at
from stratbench_plots.reader import read_result

pytestmark = pytest.mark.alone

CAUSES = {
    "forgets_to_wait": "does not wait for its stream",
    "forgets_default_stream": "default stream",
    "forgets_per_thread_stream": "stream",
    "forgets_own_stream": "all the streams that it uses",
}


def measured(folder, study, *flags, **options):
    execute(built(study), *flags, f"--benchmark_out={folder / 'r.json'}", **options)
    return read_result(folder / "r.json")


def timed_point(folder, settings, *strategies):
    """The times of one point, and what is said of each strategy that left work unfinished."""
    chosen = [f"--strategy={glob}" for glob in ("waits*", *strategies)]
    result = measured(folder, "forgetful", *chosen, *sets(settings))
    (point,) = result.points
    said = {c.message.split()[0]: c.message for c in point.conditions if "work" in c.kind}
    return {name: entry.time for name, entry in entries_at(result.study, point).items()}, said


@pytest.mark.gpu
@pytest.mark.parametrize("output", ["device", "host"])
@pytest.mark.parametrize("chain", ["kernels=60", "marks=all", "kernels=1 microseconds=0"])
def test_a_strategy_that_forgets_to_wait_gets_its_true_time(tmp_path, output, chain):
    times, said = timed_point(tmp_path, f"{chain} output={output}", *CAUSES)
    assert set(said) == set(CAUSES)
    for name, cause in CAUSES.items():
        assert times[name] > 0.85 * times["waits"], times
        assert cause in said[name]


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("forgetful", "chain"),
    [
        ("forgets_the_last", "kernels=2 microseconds=75"),
        ("forgets_the_last", "kernels=2 microseconds=0 output=host"),
        ("forgets_the_last_in_own_stream", "kernels=2 microseconds=75"),
        ("forgets_after_a_while", "kernels=60"),
    ],
)
def test_so_does_one_that_forgets_only_in_part(tmp_path, forgetful, chain):
    times, said = timed_point(tmp_path, chain, forgetful)
    assert list(said) == [forgetful]
    assert times[forgetful] > 0.95 * times["waits"], times


@pytest.mark.gpu
@pytest.mark.parametrize("output", ["device", "host"])
def test_an_answer_that_comes_before_its_kernel_retires_keeps_its_time(tmp_path, output):
    times, said = timed_point(tmp_path, f"kernels=1 microseconds=0 output={output}", "answers_*")
    assert not said
    assert times["answers_early"] < 2 * times["waits"]
    assert times["answers_and_lingers"] < 200


@pytest.mark.gpu
@pytest.mark.parametrize(
    "faulty", ["graph_empty", "graph_partial", "graph_in_each_run", "copies_out_of_order"]
)
def test_default_stream_code_in_a_graph_or_out_of_order_fails_with_the_cause(tmp_path, faulty):
    chosen = [f"--strategy={faulty}", "--strategy=waits_for_graph", "--set=output=host,device"]
    for point in measured(tmp_path, "forgetful", *chosen, status=1).points:
        sound, unsound = point.cases
        assert unsound.failed
        assert "default stream" in unsound.error
        assert min(sound.times) > 60 * 75


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("study", "settings"), [("jacobi", "side=16,128"), ("overheads", ""), ("batching", "pieces=2")]
)
def test_no_sound_strategy_is_taken_for_forgetful(tmp_path, study, settings):
    points = measured(tmp_path, study, *sets(settings)).points
    assert [c.message for point in points for c in point.conditions if "work" in c.kind] == []


@pytest.mark.gpu
def test_lookahead_is_not_charged_for_its_retiring_kernel(tmp_path):
    chosen = ["--strategy=lookahead", "--strategy=two_kernels", "--set=sites=10000"]
    result = measured(tmp_path, "reduce_loop", *chosen)
    assert not [each for each in result.points[0].conditions if "work" in each.kind]
    if "H100" in result.machine:
        entries = entries_at(result.study, result.points[0])
        assert entries["two_kernels"].time > 25 * entries["lookahead"].time


def verdict_line(folder, study, *flags, **options):
    said = stratbench("run", built(study), *flags, "--out", folder, **options).stdout
    return next(line for line in said.splitlines() if "gain:" in line)


@pytest.mark.parametrize(
    ("study", "flags", "environment", "kind", "message"),
    [
        ("debug", "--strategy=cpu_*", {}, "debug build", "without optimisation"),
        on_gpu("debug", "--strategy=waits", {}, "debug build", "-G"),
        on_gpu(
            "forgetful", "--strategy=waits", {"CUDA_LAUNCH_BLOCKING": "1"},
            "launch blocking", "CUDA_LAUNCH_BLOCKING",
        ),
        on_gpu(
            "forgetful", "--strategy=waits --set=claimed_traffic=1e12 --set=claimed_resident=1e10",
            {}, "beyond ceiling", "waits is quicker than device memory",
        ),
    ],
)  # fmt: skip
def test_a_condition_stands_beside_the_verdict(tmp_path, study, flags, environment, kind, message):
    assert kind in verdict_line(tmp_path, study, *flags.split(), env=environment)
    assert message in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    "flags",
    [
        "--strategy=cpu_*",
        on_gpu("--strategy=waits --set=claimed_traffic=1e12 --set=claimed_resident=1e5"),
    ],
)
def test_a_clean_run_has_no_caution_even_if_l2_is_quicker_than_memory(tmp_path, flags):
    line = verdict_line(tmp_path, "forgetful", *flags.split(), env={"CUDA_LAUNCH_BLOCKING": "0"})
    assert not any(kind in line for kind in ("debug", "blocking", "ceiling", "unfinished"))


@pytest.mark.gpu
def test_throttling_that_the_driver_reports_is_recorded(tmp_path):
    folders = f"{built('mock_nvml').parent}:{ENVIRONMENT.get('LD_LIBRARY_PATH', '')}"
    result = measured(tmp_path, "forgetful", "--strategy=waits", env={"LD_LIBRARY_PATH": folders})
    assert [each.message for each in result.points[0].conditions] == [
        "the driver throttled the GPU (power cap)"
    ]


@contextmanager
def neighbour(*arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([built("gpu_neighbour"), *arguments], **pipes) as process:
        assert process.stdout.readline() == b"here\n"
        yield


@pytest.mark.gpu
def test_a_process_that_starts_later_marks_the_points_from_then_on(tmp_path):
    lengths = ",".join(map(str, range(400, 412)))
    command = [*COMMAND, "run", built("forgetful"), "--strategy=waits", f"--set=kernels={lengths}"]
    path = tmp_path / "forgetful.json"
    with subprocess.Popen(
        [*command, "--out", tmp_path], env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
    ) as runner:
        wait_until(lambda: path.exists() and json.loads(path.read_text())["points"])
        with neighbour():
            lines = [line for line in runner.communicate()[0].splitlines() if "gain:" in line]
    assert "other process" not in lines[0]
    assert "other process" in lines[-1]


@pytest.mark.gpu
def test_a_gpu_whose_memory_is_full_is_not_taken_for_none(tmp_path):
    with neighbour("greedy"):
        assert "its memory is full" in refusal("run", built("faulty"), "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_require_gpu_refuses_to_fall_back_to_the_cpu(tmp_path):
    command = ["run", built("faulty"), "--require-gpu", "--out", tmp_path / "out"]
    assert "no usable GPU" in refusal(*command, env=NO_GPU)
    assert not (tmp_path / "out").exists()
    execute(built("faulty"), "--require-gpu", env=NO_GPU, status=2)
