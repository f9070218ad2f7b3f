"""`diagnose -- PROGRAM` with no GPU. A script stands in for the tracer, by leaving its files."""

import json
import signal
import subprocess
import sys
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from profiles import Program, record, save_as_own

from programs import (
    BUILD,
    COMMAND,
    ENVIRONMENT,
    NO_GPU,
    built,
    execute,
    refusal,
    stratbench,
    wait_until,
)
from stratbench.commands.diagnose import diagnosis_of
from stratbench.diagnosis.lines import lines_of
from stratbench_plots.errors import BadInputError

LEAVE = 'cp -r "$0"/* "$STRATBENCH_TRACE_FOLDER"'


def waiting(process=4242):
    program = Program(process)
    for _ in range(50):
        program.kernel("work", 3)
        program.wait()
    return program


@pytest.fixture
def traced(tmp_path):
    """The arguments that diagnose a script, whose $0 is the files of two processes."""
    built("stratbench_tracer")
    (tmp_path / "raw").mkdir()
    for process in (11, 12):
        record(tmp_path / "raw" / str(process), waiting(process))
    command = ["diagnose", "--out", tmp_path / "out", "--", "sh", "-c"]
    return lambda script, *more: [*command, script, tmp_path / "raw", *more]


def test_the_program_runs_once_with_its_own_input_output_environment_and_status(traced, tmp_path):
    script = f'{LEAVE}; cat; echo "$1 $BENCHMARK_SECRET"; exit 7'
    env = NO_GPU | {"BENCHMARK_SECRET": "hunter2"}
    done = stratbench(*traced(script, "--out=swordfish"), input="typed\n", status=7, env=env)
    assert done.stdout == "typed\n--out=swordfish hunter2\n"
    assert "in process 11" in done.stderr
    files = sorted((tmp_path / "out").iterdir())
    assert [path.name for path in files] == ["diagnosis.html", "diagnosis.json", "trace.zip"]
    kept = (
        files[0].read_bytes() + files[1].read_bytes() + zipfile.ZipFile(files[2]).read("index.json")
    )
    assert b"swordfish" not in kept
    assert b"hunter2" not in kept
    stratbench("diagnose", "--from", files[2], "--out", tmp_path / "again")
    assert (tmp_path / "again" / "diagnosis.json").read_text() == files[1].read_text()


def test_a_crash_in_the_middle_of_a_write_gives_what_was_seen(traced, tmp_path):
    cut_short = 'for f in "$STRATBENCH_TRACE_FOLDER"/*/*; do printf kernel >> "$f"; done'
    stratbench(*traced(f"{LEAVE}; {cut_short}; kill -SEGV $$"), status=139, env=NO_GPU)
    loops = json.loads((tmp_path / "out" / "diagnosis.json").read_text())["loops"]
    assert [(loop["process"], loop["passes"]) for loop in loops] == [(11, 50), (12, 50)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_program_and_not_the_diagnosis(traced, tmp_path, number):
    arguments = traced(f'{LEAVE}; sleep 0.3; touch "$0.ready"; exec sleep 60')
    with subprocess.Popen(
        [*COMMAND, *arguments], env=ENVIRONMENT | NO_GPU, stderr=subprocess.PIPE, text=True,
        start_new_session=True,
    ) as command:  # fmt: skip
        wait_until((tmp_path / "raw.ready").exists)
        command.send_signal(number)
        assert "50 passes" in command.communicate(timeout=50)[1]
    assert command.returncode == 128 + number


@pytest.mark.parametrize(
    ("notes", "line"),
    [
        ("", "made no CUDA calls"),
        ("process\t1\t\n", "gave the GPU no work"),
        (
            "process\t1\t\nfault\t39\tCUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED\n",
            "another profiler",
        ),
    ],
)
def test_with_nothing_to_diagnose_one_line_says_why(traced, notes, line):
    script = 'cd "$STRATBENCH_TRACE_FOLDER"; mkdir a; printf %s "$1" > a/notes; exit 3'
    (said,) = stratbench(*traced(script, notes), status=3).stderr.splitlines()
    assert line in said


def test_what_is_in_the_way_is_refused_before_the_program_runs(traced, tmp_path):
    arguments = traced('touch "$0.ran"')
    assert "another profiler" in refusal(*arguments, env={"CUDA_INJECTION64_PATH": "/nsys.so"})
    assert "CUPTI" in refusal(*arguments, env={"STRATBENCH_BIN": str(tmp_path / "bin")})
    assert "--seconds" in refusal("diagnose", "--seconds=nan", *arguments[1:])
    assert "either" in refusal("diagnose", "--from", BUILD / "programs.json", *arguments[1:])
    assert "No such file" in refusal(*arguments[:4], tmp_path / "absent")
    (tmp_path / "out" / "trace.zip").write_text("mine")
    assert "did not write it" in refusal(*arguments)
    assert not (tmp_path / "raw.ran").exists()


def test_a_frame_gives_the_users_line_and_skips_those_of_libraries(tmp_path):
    source = tmp_path / "my program.cpp"
    source.write_text(
        "#include <cstdio>\n"
        '#define FRAME std::printf("%lu ", (unsigned long)__builtin_return_address(0) - 1)\n'
        "void launch() { FRAME; }\n"
        "void __device_stub__kernel() { FRAME; launch(); }\n"
        "void kernel() { FRAME; __device_stub__kernel(); }\n"
        "int main() {\n  kernel();\n}\n"
    )
    for flags, line in ((["-g"], f"{source}:7"), ([], "")):
        execute("c++", "-no-pie", *flags, source, "-o", tmp_path / "my program")
        offsets = execute(tmp_path / "my program").stdout.split()[::-1]
        frames = [
            f"5 {sys.prefix}/libcupti.so.13",
            *(f"{at} {tmp_path}/my program" for at in offsets),
        ]
        assert lines_of({1: "\t".join(frames)}) == {1: line}


@settings(max_examples=150)
@given(st.data())
def test_a_damaged_trace_is_diagnosed_or_refused(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("damaged")
    with zipfile.ZipFile(save_as_own(folder / "whole", waiting())) as whole:
        members = {name: bytearray(whole.read(name)) for name in whole.namelist()}
        comment = whole.comment
    member = members[data.draw(st.sampled_from(sorted(members)))]
    start = data.draw(st.integers(0, len(member) - 1))
    member[start : start + data.draw(st.integers(0, 8))] = data.draw(st.binary(max_size=8))
    with zipfile.ZipFile(folder / "damaged", "w") as damaged:
        damaged.comment = comment
        for name, content in members.items():
            damaged.writestr(name, bytes(content))
    with suppress(BadInputError):
        assert all(loop.pass_us > 0 for loop in diagnosis_of(folder / "damaged").loops)
