"""The files that `diagnose` reads and writes."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from profiles import Program, save_as_nsys, save_as_pytorch

from programs import ROOT, refusal, stratbench
from stratbench.commands.diagnose import diagnosis_of
from stratbench.diagnosis.changes import REMEDIES
from stratbench_plots.diagnosis.terminal import screen
from stratbench_plots.errors import BadInputError


def slow_program(name="work", passes=20, process=4242):
    program = Program(process)
    for _ in range(passes):
        program.call("cudaMalloc", 20)
        program.kernel(name, 3)
        program.kernel("total", 2)
        program.copy("DtoH", 8)
    return program


def diagnosed(source, folder):
    said = stratbench("diagnose", "--from", source, "--out", folder).stdout
    return said, json.loads((folder / "diagnosis.json").read_text())


def test_the_screen_the_json_and_the_page_agree_and_names_stay_text(tmp_path):
    program = slow_program()
    program.work = [
        (k, n.replace("void app::work", 'a&"b\x1b[2J') if k == "kernel" else n, *rest)
        for k, n, *rest in program.work
    ]
    said, saved = diagnosed(
        save_as_pytorch(tmp_path / "my trace.json.gz", program), tmp_path / "out"
    )
    (loop,) = saved["loops"]
    assert (saved["stratbench_diagnosis"], loop["passes"]) == (1, 20)
    assert sum(loop["parts_us"].values()) == pytest.approx(loop["pass_us"])
    assert {"name", "low_us", "high_us", "one_off_us", "needs"} <= set(loop["changes"][0])
    page = (tmp_path / "out" / "diagnosis.html").read_text()
    for change in loop["changes"]:
        assert change["name"] in said
        assert change["name"] in page
    assert "a&amp;&#34;b" in page
    assert "\x1b" not in said
    assert len(said.splitlines()) <= 44
    assert max(len(line) for line in said.splitlines()[:-1]) <= 100


def test_each_process_has_its_own_loops_and_the_screen_stays_short(tmp_path):
    ranks = [slow_program(passes=20 + rank, process=100 + rank) for rank in range(8)]
    diagnosis = diagnosis_of(save_as_nsys(tmp_path / "a?b#c.sqlite", *ranks))
    found = [(loop.process, loop.passes) for loop in diagnosis.loops]
    assert found == [(100 + rank, 20 + rank) for rank in reversed(range(8))]
    assert "The page has 7 more loops." in screen(diagnosis)


def test_a_program_without_a_loop_gets_one_line(tmp_path):
    said, saved = diagnosed(save_as_nsys(tmp_path / "a", slow_program(passes=2)), tmp_path)
    assert (said.count("\n"), "No loop" in said, saved["loops"]) == (1, True, [])


def test_what_is_not_a_trace_is_refused_with_the_cause(tmp_path):
    whole = save_as_pytorch(tmp_path / "whole.json", slow_program()).read_bytes()
    database = save_as_nsys(tmp_path / "whole.sqlite", slow_program(passes=500)).read_bytes()
    merged = [*slow_program().events(), *slow_program(process=1).events()]
    with closing(sqlite3.connect(tmp_path / "other.sqlite")) as other:
        other.execute("CREATE TABLE people (name)")
    for name, contents, cause in [
        ("cut.json", whole[:-99], "line 1"),
        ("cut.json.gz", gzip.compress(whole)[:-99], "not a whole gzip file"),
        ("cut.sqlite", database[: len(database) // 2], "not a whole export"),
        ("run.nsys-rep", b"NVIDIA", "nsys export --type sqlite"),
        ("result.json", b'{"benchmarks": []}', "has no traceEvents"),
        ("merged.json", json.dumps({"traceEvents": merged}).encode(), "one rank"),
        ("other.sqlite", (tmp_path / "other.sqlite").read_bytes(), "no export of Nsight"),
    ]:
        (tmp_path / name).write_bytes(contents)
        with pytest.raises(BadInputError, match=f"{name}: .*{cause}"):
            diagnosis_of(tmp_path / name)
    (tmp_path / "cpu.json").write_text('{"traceEvents": [{"ph": "X", "cat": "cpu_op"}]}')
    assert "no CUDA calls" in refusal("diagnose", "--from", tmp_path / "cpu.json", cwd=tmp_path)
    with (tmp_path / "huge.json").open("wb") as huge:
        huge.truncate(2**30 + 1)
    assert "1 GiB" in refusal("diagnose", "--from", tmp_path / "huge.json", cwd=tmp_path)


@settings(max_examples=150)
@given(
    st.integers(0, 69),
    st.sampled_from(
        ["ts", "dur", "name", "pid", "tid", "args", "stream", "correlation", "grid", "bytes"]
    ),
    st.sampled_from(
        [None, -1, 0, 1e17, 1e300, float("nan"), 2**70, "", "7", "\ud800", [], {}, [1, "x"]]
    ),
)
def test_any_one_damaged_value_is_read_or_refused(tmp_path_factory, place, key, value):
    events = list(slow_program(passes=10).events())
    (events[place] if key in events[place] else events[place]["args"])[key] = value
    path = tmp_path_factory.mktemp("damaged") / "a.json"
    path.write_text(json.dumps({"traceEvents": events}))
    with suppress(BadInputError):
        diagnosis = diagnosis_of(path)
        assert "\n".join(screen(diagnosis)).encode()
        for loop in diagnosis.loops:
            assert sum(loop.parts_us.values()) == pytest.approx(loop.pass_us)


def test_a_users_file_is_never_replaced_and_results_still_open(tmp_path):
    source = save_as_nsys(tmp_path / "a.sqlite", slow_program())
    folder = tmp_path / "results"
    folder.mkdir()
    shutil.copy(ROOT / "results" / "h100" / "waiting.json", folder)
    assert diagnosed(source, folder) == diagnosed(source, folder)
    assert "waiting" in stratbench("show", "--from", folder).stdout
    (folder / "diagnosis.html").write_text("mine")
    assert "did not write" in refusal("diagnose", "--from", source, "--out", folder)
    assert (folder / "diagnosis.html").read_text() == "mine"


@pytest.mark.parametrize("name", REMEDIES)
def test_a_change_points_at_a_header_and_a_study_that_exist(name):
    assert (ROOT / "strategies" / REMEDIES[name].shown_by.removeprefix("stratbench/")).is_file()
    assert (ROOT / "bench" / REMEDIES[name].study).is_dir()


def test_the_samples_of_both_profilers(data):
    alexnet, streams, two_gpus = (
        diagnosis_of(data / "profiles" / name)
        for name in (
            "kineto_alexnet.json.gz",
            "kineto_multi_stream.json.gz",
            "nsys_h100_2gpu_1s.sqlite",
        )
    )
    # The first has a warm-up and a measured forward pass, with 78 of its 79 kernels in them.
    (forward,) = alexnet.loops
    assert (forward.passes, forward.counts["kernels"]) == (2, 39)
    assert [change.name for change in forward.changes] == ["hoist_allocation"]
    assert (len(streams.traced_us), streams.loops) == (1, [])
    # The last uploads each layer's weights just before it needs them.
    assert set(two_gpus.traced_us) == {111, 112}
    for loop in two_gpus.loops[:2]:
        assert (loop.passes, loop.counts["copies"]) == (9, 16)
        assert loop.parts_us["copies"] > 0.9 * loop.pass_us
