import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from programs import built, check, execute, file_size_limit, on_gpu, refusal, runnable, solve, table

SIDE_BY_SIDE = {"side_by_side", "side_by_side_drawn", "side_by_side_direct"}
DECAY = {
    "t_final": 1e9,
    "n_intervals": 2,
    "species": [{"name": "X", "initial": 24}],
    "reactions": [{"reactants": {"X": 1}, "products": {}, "rate": 1}],
}


def model(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(DECAY | changes))
    return path


def for_one_run():
    return runnable("event_loop") - SIDE_BY_SIDE


def reacting(reactants, products, rate=1):
    return {"reactions": [{"reactants": reactants, "products": products, "rate": rate}]}


@pytest.mark.parametrize(
    "settings",
    [
        "reactions=2,31,32,33,1025,4096 events=100 batch=16",
        "events=1,48,49 batch=1,16,48 sink=memory,csv",
        "reactions=7,40 events=300 batch=128 rows=wide",
    ],
)
def test_every_strategy_gives_the_references_events(settings):
    assert check("event_loop", settings) == for_one_run()


@pytest.mark.parametrize(
    ("changes", "events"),
    [({}, 24), ({"t_final": 1e-12}, 0), ({"species": [{"name": "X", "initial": 0}]}, 0)],
    ids=["extinction", "final time at once", "extinct at once"],
)
def test_a_run_that_ends_by_itself(tmp_path, changes, events):
    path = model(tmp_path, **changes)
    assert check("event_loop", "batch=7,8 sink=memory,csv", "--input", path) == for_one_run()
    assert re.fullmatch(
        r"(\d+\.\d{6},0\n)*", log := solve("event_loop", "cpu_single", "sink=csv", "--input", path)
    )
    assert log.count("\n") == events


def test_the_direct_method_is_not_timed_on_a_run_of_another_length(tmp_path):
    path = model(tmp_path, t_final=0.5, reactions=2 * DECAY["reactions"])
    first, direct = (
        solve("event_loop", s, "", "--input", path).count("\n")
        for s in ("cpu_single", "cpu_direct")
    )
    assert first != direct
    assert "cpu_direct" not in check("event_loop", "", "--input", path)
    assert "cpu_direct" in check("event_loop", f"events={min(first, direct)}", "--input", path)


def test_a_reaction_of_high_order_with_many_products(tmp_path):
    species = [{"name": name, "initial": 30} for name in "ABCDEFG"]
    path = model(tmp_path, species=species, **reacting({"A": 3, "B": 1}, dict.fromkeys("CDEFG", 2)))
    assert check("event_loop", "batch=4", "--input", path) == for_one_run()
    assert solve("event_loop", "cpu_single", "", "--input", path).count("\n") == 10


@pytest.mark.gpu
@pytest.mark.parametrize(
    "strategy",
    [
        "mapped_sync",
        "batched",
        "persistent_ring",
        "drawn_ahead",
        "quick_steps",
        "drawn_ahead_quick",
    ],
)
def test_trajectories_side_by_side_are_the_cpus(tmp_path, strategy):
    path = model(tmp_path, t_final=2, n_intervals=4)
    wanted = ["trajectories=40 print=each", "--input", path]
    ours, cpus = (sorted(solve("event_loop", s, *wanted).split()) for s in (strategy, "cpu_single"))
    assert ours == cpus


@pytest.mark.gpu
def test_trajectories_by_the_direct_method_are_the_cpus(tmp_path):
    path = model(tmp_path, t_final=2, n_intervals=4, reactions=3 * DECAY["reactions"])
    wanted = ["trajectories=40 print=each", "--input", path]
    ours, cpus = (
        sorted(solve("event_loop", s, *wanted).split()) for s in ("direct_warp", "cpu_direct")
    )
    assert ours == cpus


def test_every_one_of_many_trajectories_is_checked(tmp_path):
    racing = runnable("event_loop") & {"cpu_direct", *SIDE_BY_SIDE}
    assert (
        check(
            "event_loop",
            "trajectories=1,3,301 reactions=2,32,33,1025 events=50 lanes=1,2,4,8,16,32",
        )
        == racing
    )
    assert check("event_loop", "trajectories=7", "--input", model(tmp_path)) == racing
    assert "no records" in refusal("run", "event_loop", "--set=trajectories=2", "--set=sink=csv")
    assert "10^10" in refusal("run", "event_loop", "--set=trajectories=1e6")


def test_moments_have_the_tables_columns_and_names_stay_text(tmp_path):
    species = [{"name": "X", "initial": 24}, {"name": '=a,"b"', "initial": 5}]
    rows = table(
        solve(
            "event_loop",
            "cpu_single",
            "trajectories=9",
            "--input",
            model(tmp_path, species=species),
        )
    )
    assert list(rows[0]) == ["time", "X-mean", "X-sd", '\'=a,"b"-mean', '\'=a,"b"-sd']
    assert [list(row.values()) for row in rows[::2]] == [
        ["0", "24", "0", "5", "0"],
        ["1000000000", "0", "0", "5", "0"],
    ]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (reacting({"Y": 1}, {}), 'reactions[0]: reactants: unknown species "Y"'),
        (reacting({"X": 1}, {}, rate=-1), "rate: -1 is negative"),
        (reacting({"X": 1}, {}, rate="1"), "must be a number"),
        (reacting({"X": 7}, {}), "the limit is 6"),
        ({"species": [{"name": "X", "initial": -2}]}, "initial: -2 is negative"),
        ({"species": [{"name": "X", "initial": 1.5}]}, "whole number"),
        ({"species": DECAY["species"] * 2}, "used twice"),
        ({"reactions": DECAY["reactions"] * 16385}, "limit of 16384"),
        ({"t_final": None}, "t_final"),
    ],
)
def test_a_bad_model_exits_2_with_the_place_and_the_cause(tmp_path, changes, cause):
    built("event_loop")
    line = refusal(
        "solve", "event_loop", "--strategy=cpu_single", "--input", model(tmp_path, **changes)
    )
    assert "model.json" in line
    assert cause in line


@settings(max_examples=60)
@given(
    st.integers(0, len(json.dumps(DECAY)) - 1), st.sampled_from(["", "-", "{", '"', "]", "e9", "é"])
)
def test_a_damaged_model_is_read_or_refused(tmp_path_factory, place, insert):
    text = json.dumps(DECAY)
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(text[:place] + insert + text[place + 1 :])
    done = execute(built("event_loop"), "--plan", "--input", path, status=None)
    assert done.returncode == 0 or (done.returncode == 2 and done.stderr.count("\n") == 1)


@pytest.mark.parametrize("strategy", ["cpu_single", on_gpu("drawn_ahead")])
def test_a_model_that_explodes_is_refused(tmp_path, strategy):
    built("event_loop")
    path = model(tmp_path, **reacting({"X": 1}, {"X": 2}))
    line = refusal(
        "solve", "event_loop", "--strategy", strategy, "--set=trajectories=1000", "--input", path
    )
    assert "limit of 10000000 events" in line


@pytest.mark.parametrize("events", [3, 100000])
def test_a_full_disk_is_an_error(events):
    command = [built("event_loop"), "--solve", "--strategy=cpu_single", f"--set=events={events}"]
    with Path("/dev/full").open("w") as full:
        assert (
            "No space left"
            in execute(*command, stdout=full, stderr=subprocess.PIPE, status=1).stderr
        )


def test_a_log_that_is_cut_short_fails_the_case():
    command = [built("event_loop"), "--strategy=cpu_single", "--set=sink=csv"]
    assert (
        "cannot write the event log"
        in execute(*command, status=1, preexec_fn=file_size_limit(1000)).stdout
    )


@pytest.mark.parametrize("strategy", ["cpu_single", on_gpu("drawn_ahead")])
def test_memory_does_not_grow_with_the_events_written(strategy):
    def peak_kib(events):
        flags = ["--check", f"--strategy={strategy}", "--set=sink=csv", "--set=reactions=2"]
        command = [built("event_loop"), *flags, "--set=batch=16384", f"--set=events={events}"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak_kib(10_000_000) < peak_kib(1000) + 16_000
