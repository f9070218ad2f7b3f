"""Runs the built programs as a user would."""

import csv
import functools
import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("STRATBENCH_BUILD", ROOT / "build")).resolve()
COMMAND = [sys.executable, "-m", "stratbench"]
ENVIRONMENT = os.environ | {
    "PYTHONPATH": f"{ROOT}/python:{ROOT}/plots",
    "STRATBENCH_BIN": str(BUILD / "bin"),
}
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}

QUICK_TO_BUILD = {
    "CUDAARCHS": "75-virtual",
    "CMAKE_TOOLCHAIN_FILE": str(ROOT / "tests" / "quick_build.cmake"),
}


def built(name):
    """Only a program that the build left out on purpose skips its test."""
    program = json.loads((BUILD / "programs.json").read_text()).get(name)
    assert program is not None, f"the build has no target for {name}"
    if "left_out" in program:
        pytest.skip(f"{name} is not built: {program['left_out']}")
    path = Path(program["path"])
    assert path.is_file(), f"{name} should have been built, as {path}"
    return path


def nvcc_of_the_build():
    entry = (BUILD / "CMakeCache.txt").read_text().partition("\nCMAKE_CUDA_COMPILER:")[2]
    return entry.partition("=")[2].partition("\n")[0] or "nvcc"


def execute(*command, status=0, env=None, **options):
    done = subprocess.run(
        list(map(str, command)),
        **{"capture_output": "stdout" not in options, "timeout": 1200} | options,
        env=ENVIRONMENT | (env or {}),
        text=True,
        check=False,
    )
    assert status is None or done.returncode == status, f"{done.stdout or ''}"[-3000:] + done.stderr
    return done


def stratbench(*arguments, **options):
    return execute(*COMMAND, *arguments, **options)


def as_a_user(*command, cwd, **options):
    """With none of the checkout's settings."""
    unset = ["env", "-u", "PYTHONPATH", "-u", "STRATBENCH_BIN"]
    return execute(
        *unset, *command, cwd=cwd, env=QUICK_TO_BUILD | {"XDG_CACHE_HOME": str(cwd)}, **options
    )


def refusal(*arguments, **options):
    """The one line that a command exits 2 with."""
    lines = stratbench(*arguments, status=2, **options).stderr.splitlines()
    assert len(lines) == 1, lines
    return lines[0]


def file_size_limit(most_bytes):
    """A `preexec_fn` under which a longer file fails to be written, as on a full disk."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    return limit


def program(path, output):
    path.write_text(f"#!/bin/sh\nprintf '{output}\\n'\n")
    path.chmod(0o755)
    return path


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def sets(text):
    return [f"--set={assignment}" for assignment in text.split()]


def solve(study, strategy, settings="", *extra, **options):
    command = [built(study), "--solve", f"--strategy={strategy}", *sets(settings), *extra]
    return execute(*command, **options).stdout


def rows_of(study, *flags, **options):
    """Of the binary alone."""
    printed = execute(built(study), "--benchmark_format=json", *flags, **options).stdout
    return json.loads(printed)["benchmarks"]


def table(text):
    return list(csv.DictReader(text.splitlines()))


def check(study, settings, *extra):
    """Checks every case, and returns the strategies that ran. One that fails fails the test."""
    lines = execute(built(study), "--check", "--deadline=300", *sets(settings), *extra).stdout
    right = [line for line in lines.splitlines() if line.endswith(" right")]
    return {line.split()[0].split("/")[1].split("@")[0] for line in right}


@functools.cache
def description(study):
    return json.loads(execute(built(study), "--describe").stdout)


def runnable(study):
    described = description(study)
    return {each["name"] for each in described["study"]["strategies"]} - set(
        described["cannot_run"]
    )


def why_no_gpu():
    return description("faulty")["why_no_gpu"]


def on_gpu(*values):
    return pytest.param(*values, marks=pytest.mark.gpu)


def read_strictly(path):
    return json.loads(path.read_text(), parse_constant=pytest.fail)
