"""Toolkits and GPUs that do not go together, clusters, containers and terminals."""

import os
import re
import subprocess

import pytest

from programs import COMMAND, ENVIRONMENT, ROOT, built, execute, program, refusal, sets, stratbench
from stratbench.building import cache, toolchain
from stratbench.building.cgroup import build_jobs
from stratbench_plots.reader import read_result

OLD_DRIVER, NO_CODE, NO_DEVICE, MIXED_DRIVER = 35, 209, 100, 803


def mocked(driver, architecture, error):
    return {"MOCK_RUNTIME": f"{driver} {architecture} {error}", "CUDA_VISIBLE_DEVICES": "0"}


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        (mocked(11080, 80, OLD_DRIVER), "the driver is for CUDA 11.8"),
        (mocked(99000, 80, MIXED_DRIVER), "does not match its kernel module"),
        (mocked(99000, 80, 802), "nvidia-fabricmanager"),
        (mocked(99000, 80, 805), "the MPS server does not answer"),
        (mocked(99000, 80, 999), "the driver gives error 999"),
        (mocked(99000, 61, NO_CODE), "sm_61, which is too old"),
        (mocked(99000, 150, NO_CODE), "sm_150, which is newer than CUDA"),
        (mocked(99000, 86, NO_CODE), "build it again with CMAKE_CUDA_ARCHITECTURES=86"),
    ],
)
def test_a_gpu_that_cannot_be_used_is_not_taken_for_none(tmp_path, machine, cause):
    study = built("refused")
    assert cause in refusal("run", study, "--out", tmp_path, env=machine)
    assert not list(tmp_path.iterdir())
    assert cause in execute(study, "--device=0", status=2, env=machine).stderr
    listed = stratbench("list", study, env=machine).stdout
    assert cause in listed
    assert "no gpu" not in listed.lower()
    assert " right" in execute(study, "--check", "--strategy=cpu_*", env=machine).stdout


def test_a_driver_with_no_device_is_no_gpu():
    listed = stratbench("list", built("refused"), env=mocked(99000, 0, NO_DEVICE)).stdout
    assert listed.startswith("No GPU")


def test_a_call_that_the_gpu_refuses_is_a_skip_and_any_other_error_a_failure(tmp_path):
    refusals, invalid_value = [801, 811, 36, 720, 912, 304], 1
    errors = ",".join(map(str, [*refusals, invalid_value]))
    out = tmp_path / "refused.json"
    flags = ["--strategy=cpu_refused", f"--set=error={errors}", f"--benchmark_out={out}"]
    execute(built("refused"), *flags, status=1)
    outcomes = [case.error.partition(":")[0] for case in read_result(out).cases]
    assert outcomes == ["skipped"] * len(refusals) + ["failed"]


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("study", "settings", "refused"),
    [
        ("reduce_loop", "sites=40000", {"graph_while", "persistent_cluster", "persistent_grid"}),
        ("transfer", "bytes=4096", {"managed_prefetch", "register_in_place"}),
    ],
)
def test_real_strategies_are_skipped_when_their_calls_are_refused(study, settings, refused):
    said = execute(built(f"refused_{study}"), "--check", *sets(settings)).stdout
    assert refused <= set(re.findall(r"^\w+/(\w+)\S* +skipped: refused by", said, re.MULTILINE))
    assert said.count(" right\n") >= 4


@pytest.mark.parametrize(
    ("gpus", "architectures"),
    [
        ("8.6", "native"),
        ("12.0", "90-virtual"),
        ("8.6\\n12.0", "86-real;90-virtual"),
        ("6.1", "75-virtual;90-real"),
    ],
)
def test_the_build_makes_code_that_the_gpu_can_run(tmp_path, gpus, architectures):
    program(tmp_path / "nvidia-smi", gpus)
    nvcc = program(tmp_path / "nvcc", "compute_61\\ncompute_75\\ncompute_90\\ncompute_86")
    script = tmp_path / "script.cmake"
    script.write_text(
        "cmake_minimum_required(VERSION 3.25)\n"
        f'include("{ROOT}/cmake/architectures.cmake")\nmessage("${{CMAKE_CUDA_ARCHITECTURES}}")'
    )
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "CUDACXX": str(nvcc)}
    unset = ["env", "-u", "CUDAARCHS", "-u", "CUDA_VISIBLE_DEVICES"]
    assert execute(*unset, "cmake", "-P", script, env=environment).stderr.strip() == architectures


def test_each_gpu_cpu_and_toolkit_has_its_own_build(monkeypatch, tmp_path):
    folder = cache.build_folder.__wrapped__
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    folders = [folder(), folder()]
    monkeypatch.setattr(toolchain, "installed_gpus", lambda: [("Another", 75)])
    folders.append(folder())
    monkeypatch.setattr(toolchain, "_instruction_sets", lambda: ["flags: sse2"])
    folders.append(folder())
    monkeypatch.setenv("CUDACXX", str(nvcc := program(tmp_path / "nvcc", "12.4")))
    folders.append(folder())
    program(nvcc, "13.0.88")
    folders.append(folder())
    monkeypatch.setenv("CMAKE_TOOLCHAIN_FILE", "other.cmake")
    folders.append(folder())
    assert folders[0] == folders[1]
    assert len(set(folders)) == 6


@pytest.mark.parametrize(
    ("files", "jobs"),
    [
        ({"cpu.max": "max 100000", "memory.max": "max"}, 64),
        ({"job/cpu.max": "250000 100000"}, 3),
        ({"job/step/memory.max": "8000000000"}, 5),
        ({"memory/memory.limit_in_bytes": "1000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_build_stays_within_its_cgroup(monkeypatch, tmp_path, files, jobs):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    tree = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    tree["proc/self/cgroup"] = "3:memory:/a\n2:cpu,cpuacct:/a\n0::/job/step"
    for name, text in tree.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert build_jobs(tmp_path) == jobs


@pytest.mark.parametrize(
    ("variables", "folder"),
    [
        ("OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_LOCAL_RANK=0 OMPI_COMM_WORLD_SIZE=2", "rank-0"),
        ("SLURM_PROCID=5 SLURM_LOCALID=1 SLURM_STEP_NUM_TASKS=8", "rank-5"),
        ("PALS_RANKID=0 PALS_LOCAL_RANKID=0", "rank-0"),
        ("SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_STEP_NUM_TASKS=1", ""),
        ("SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_NTASKS=16", ""),
    ],
    ids=["mpirun", "srun", "Cray", "one task", "a batch script"],
)
def test_only_one_of_several_ranks_has_a_folder_of_its_own(tmp_path, variables, folder):
    run = ["run", built("faulty"), "--strategy=cpu_right", "--out", tmp_path]
    execute("env", *variables.split(), *COMMAND, *run)
    assert list(tmp_path.rglob("faulty.json")) == [tmp_path / folder / "faulty.json"]


@pytest.mark.parametrize(
    ("flags", "rank", "device"),
    [(["--device=2"], {}, "2"), ([], {"PALS_RANKID": "7", "PALS_LOCAL_RANKID": "5"}, "1")],
)
def test_a_race_opens_only_its_own_gpu_and_never_twice_at_once(tmp_path, flags, rank, device):
    machine = mocked(99000, 86, NO_CODE) | rank | {"MOCK_OPENED": str(tmp_path / "opened")}
    run = ["run", built("set_ups"), "--strategy=cpu_*", "--out", tmp_path / "out", *flags]
    stratbench(*run, env=machine | {"RACE": "axes"})
    assert set((tmp_path / "opened").read_text().split()) == {device}


def test_an_old_pynvml_is_never_loaded(tmp_path):
    (tmp_path / "pynvml.py").write_text("raise SystemExit(9)")
    folders = {"PYTHONPATH": f"{tmp_path}:{ENVIRONMENT['PYTHONPATH']}"}
    assert "Use " in stratbench("advise", "reduce_loop", "--from=h100", env=folders).stdout


def test_a_terminal_that_has_only_ascii():
    said = stratbench("advise", "reduce_loop", "--from=h100", env={"PYTHONIOENCODING": "ascii"})
    assert " us" in said.stdout


def test_a_closed_pipe_costs_neither_the_report_nor_the_exit_status(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    run = ["run", built("faulty"), "--strategy=cpu_right", "--out", tmp_path]
    said = stratbench(*run, stdout=writing, stderr=subprocess.PIPE).stderr
    stratbench("compare", "h100", "h100", "--json", stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert "pipe" not in said.lower()
    assert (tmp_path / "report.html").exists()


@pytest.mark.parametrize("studies", [["reduce_loop"], ["reduce_loop", "nested_loop"], []])
def test_a_mistyped_strategy_is_refused_even_beside_a_right_one(studies):
    built("reduce_loop")
    line = refusal("run", *studies, "--strategy=cpu_single", "--strategy=persistant_grid")
    assert "the nearest are persistent_grid" in line
