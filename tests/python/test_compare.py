import json
import random
from itertools import permutations

import pytest

from programs import ROOT, built, execute, refusal, stratbench
from stratbench_plots.analysis.comparison import compare
from stratbench_plots.analysis.ruling import Ruling
from stratbench_plots.reader import read_run
from synthetic import crossing_at, flat, race, result, save, strategy

POINTS = [{"size": size} for size in range(1, 61)]


def compared(folder, old, new):
    return compare([read_run(save(folder / "old", old))], [read_run(save(folder / "new", new))])


def confirmed(comparison):
    return {c.strategy for c in comparison.slowdowns_beyond(0.05) if not c.may_be_the_host}


def command(folder, old, new, *flags, status):
    paths = save(folder / "old", old).parent, save(folder / "new", new).parent
    return stratbench("compare", *paths, *flags, status=status).stdout


def test_among_120_cases_one_slowed_by_a_tenth_is_caught_and_no_other(tmp_path):
    caught = false_alarms = 0
    for seed in range(100):
        old = result({"a": flat(1), "b": flat(2)}, POINTS, noise=0.02, seed=seed)
        slowed = {"a": lambda size: 1.1 if size == 7 else 1, "b": flat(2)}
        found = compared(tmp_path, old, result(slowed, POINTS, noise=0.02, seed=1000 + seed))
        caught += "made_up/a/size:7" in [change.name for change in found.slowdowns_beyond(0.05)]
        false_alarms += any(change.name != "made_up/a/size:7" for change in found.changes)
    assert caught >= 95
    assert false_alarms <= 5


def test_the_threshold_decides_the_exit_status(tmp_path):
    old, new = result({"a": flat(1)}), result({"a": flat(1.2)}, seed=2)
    assert "slower: made_up/a/size:10:" in command(tmp_path, old, new, status=1)
    command(tmp_path, old, new, "--threshold=0.1", status=1)
    command(tmp_path, old, new, "--threshold=30%", status=0)
    assert "faster" in command(tmp_path, new, old, status=0)


def test_a_moved_crossover_and_its_new_winners(tmp_path):
    found = compared(tmp_path, result(crossing_at(300)), result(crossing_at(30000), seed=2))
    assert [each.new.point.values["size"] for each in found.new_winners] == [1000, 10000]
    assert [(each.old.low, each.new.low) for each in found.moved] == [(100, 10000)]


def test_a_subset_against_a_full_run_changes_nothing(tmp_path):
    full = result({"a": flat(3), "b": flat(2), "c": flat(1)})
    subset = result({"a": flat(3), "b": flat(2)}, [{"size": 100}], seed=2)
    found = compared(tmp_path, full, subset)
    assert (found.cases, found.unmatched) == (2, 19)
    assert not found.changes + found.new_winners + found.moved


def test_a_case_that_now_fails_is_a_regression(tmp_path):
    new = result({"a": flat(1), "b": flat("failed: wrong answer")})
    assert "now failing" in command(tmp_path, result({"a": flat(1), "b": flat(1)}), new, status=1)


def test_runs_with_nothing_in_common_are_refused(tmp_path):
    paths = [
        save(tmp_path / str(size), result({"a": flat(1)}, [{"size": size}])) for size in (1, 2)
    ]
    assert "in common" in refusal("compare", *paths)


def of_code(version, laws, *points, **options):
    """A strategy with a knob is given once for each setting, as "fused@block:256"."""
    raw = result(laws, *points, seed=version, **options)
    knob = {"name": "block", "default": 1, "range": ""}
    declared = (each["name"].partition("@") for each in raw["study"]["strategies"])
    by_name = {name: strategy(name, knob=knob if at else None) for name, at, _ in declared}
    raw["study"]["strategies"] = list(by_name.values())
    raw["context"] |= {"source_hash": version, "all_settings": True}
    return raw


TUNED = {"two": flat(9), "fused@block:256": flat(2), "fused@block:512": flat(3)}


@pytest.mark.parametrize(
    ("laws", "gone", "slower"),
    [
        ({"fused@block:16": flat(9)}, "fused@block:256", "made_up/fused@block:16/size:10"),
        ({"fused@block:512": flat(3)}, "fused@block:256", "made_up/fused@block:512/size:10"),
        ({"renamed": flat(6)}, "fused", "made_up/renamed/size:10 in place of fused"),
        ({}, "fused", "made_up/two/size:10 in place of fused"),
    ],
    ids=["other settings", "its best setting lost", "renamed", "deleted"],
)
def test_what_would_be_shipped_is_judged_whatever_it_is_called(tmp_path, laws, gone, slower):
    old, new = of_code("old", TUNED), of_code("new", {"two": flat(9)} | laws)
    said = json.loads(command(tmp_path, old, new, "--json", status=1))
    assert slower in said["slowdowns"]
    assert f"made_up/{gone}" in said["gone"]
    assert said["new"] == [f"made_up/{name}" for name in laws if name not in TUNED]
    assert f"Gone: made_up/{gone}" in command(tmp_path, old, new, status=1)


@pytest.mark.parametrize(
    "laws", [{"renamed": flat(2)}, {"fused@block:256": flat(2), "fused@block:512": flat(30)}]
)
def test_a_change_that_nobody_would_ship_passes(tmp_path, laws):
    command(tmp_path, of_code("old", TUNED), of_code("new", {"two": flat(9)} | laws), status=0)


def test_a_deliberate_subset_of_changed_code_passes(tmp_path):
    one_setting = of_code("new", {"two": flat(9), "fused@block:512": flat(3)})
    one_setting["context"]["all_settings"] = False
    command(tmp_path, of_code("old", TUNED), one_setting, status=0)
    one_strategy = of_code("new", {"two": flat(9)})
    one_strategy["study"]["strategies"].append(strategy("renamed"))
    command(tmp_path, of_code("old", TUNED), one_strategy, status=0)


def test_a_slowdown_in_doubt_of_changed_code_is_undecided_if_it_cannot_be_measured(tmp_path):
    def lone(version, time):
        return of_code(version, {"cpu_a": flat(time)}, [{"size": 1}])

    said = command(tmp_path, lone("old", 1), lone("new", 1.75), "--markdown", status=3)
    assert said.startswith("## stratbench compare: undecided")
    assert "was not measured on this machine" in said
    assert "Outcome: passed" in command(tmp_path, lone("old", 1), lone("old", 1.75), status=0)


def test_the_time_on_the_gpu_alone_is_guarded_too(tmp_path):
    old, new = race({"a": (10, 2)}), race({"a": (10, 4)}, seed=2)
    said = json.loads(command(tmp_path, old, new, "--json", status=1))
    assert said["slowdowns"] == ["made_up/a/size:1 on the GPU alone"]


@pytest.mark.parametrize("cases", [2, 3, 6, 12])
def test_two_runs_a_side_of_unchanged_code_seldom_list_a_change(tmp_path, cases):
    generator = random.Random(cases)

    def run(name):
        laws = {"a": lambda **_: generator.lognormvariate(0, 0.05)}
        raw = result(laws, POINTS[:cases], noise=0.003, seed=generator.random())
        return read_run(save(tmp_path / name, raw))

    listed = (compare([run("a"), run("b")], [run("c"), run("d")]).changes for _ in range(300))
    assert sum(map(bool, listed)) <= 15


def wandering(seed, slowed=1.0):
    """Each process gives each case a time of its own, which its samples cannot show."""
    generator = random.Random(seed)

    def law(factor):
        return lambda **_: factor * generator.lognormvariate(0, 0.015)

    return result({"a": law(slowed), "b": law(2), "c": law(3)}, POINTS, noise=0.002, seed=seed)


def test_noise_between_runs_raises_no_alarm_and_hides_no_real_slowdown(tmp_path):
    alarms = caught = 0
    for seed in range(20):
        old = wandering(seed)
        alarms += bool(compared(tmp_path, old, wandering(100 + seed)).slowdowns_beyond(0.05))
        caught += bool(compared(tmp_path, old, wandering(100 + seed, 1.15)).slowdowns_beyond(0.05))
    assert alarms <= 1
    assert caught == 20


def test_a_busy_moment_of_the_host_is_listed_and_a_slower_strategy_fails(tmp_path):
    def over_the_link(law, seed):
        raw = result({"a": law, "b": flat(2), "c": flat(3)}, seed=seed)
        for point in raw["points"]:
            point["link_bytes"] = 1000
        return raw

    def at_one_point(factor):
        return over_the_link(lambda size: factor if size == 100 else 1, seed=2)

    old = over_the_link(flat(1), seed=1)
    said = json.loads(command(tmp_path, old, at_one_point(1.3), "--json", status=0))
    assert said["unconfirmed"] == ["made_up/a/size:100"]
    assert "--remeasure settles them" in command(tmp_path, old, at_one_point(1.3), status=0)
    command(tmp_path, old, at_one_point(2), status=1)
    command(tmp_path, old, over_the_link(flat(1.15), seed=2), status=1)


def test_a_median_that_a_busy_host_doubled_is_unconfirmed_while_some_samples_kept_up(tmp_path):
    old, new = (result({"a": flat(1)}, [{"size": 1}], seed=seed) for seed in (1, 2))
    for row in new["benchmarks"][:7]:
        row["real_time"] *= 2
    command(tmp_path, old, new, status=0)
    for row in new["benchmarks"][7:]:
        row["real_time"] *= 2
    command(tmp_path, old, new, status=1)


@pytest.mark.parametrize("machine", ["first", "second"])
def test_real_runs_of_the_same_code_pass_and_a_planted_slowdown_does_not(tmp_path, machine):
    execute("tar", "-xf", ROOT / "tests" / "python" / "quick_runs_h100.tar.xz", "-C", tmp_path)
    runs = [read_run(folder) for folder in (tmp_path / machine / "unchanged").iterdir()]
    planted = read_run(tmp_path / machine / "planted")

    def blamed(old, new):
        found = compare([old], [new])
        return confirmed(found) | {fault.name for fault in found.faults}

    assert sum(bool(blamed(*pair)) for pair in permutations(runs, 2)) <= 1
    for run in runs:
        ruling = Ruling([run], [planted], compare([run], [planted]), 0.05)
        assert ruling.outcome != "passed"
        assert {each.strategy for each in ruling.slowdowns} <= {"resident"}
        assert "resident" in {each.strategy for each in ruling.slowdowns + ruling.unconfirmed}


def test_a_case_that_sleeps_is_as_unsteady_as_the_host(tmp_path):
    def asleep(time):
        raw = result({"a": flat(time)}, [{"size": 1}], noise=0.002, seed=time)
        raw["context"]["cpu_clock_step_us"] = 0.3
        return raw | {"benchmarks": [row | {"cpu_time": time / 4} for row in raw["benchmarks"]]}

    assert "unconfirmed" in command(tmp_path, asleep(100), asleep(120), status=0)


def test_several_runs_a_side_show_which_case_is_unsteady(tmp_path):
    for side, unsteady in (("old", [1, 1.4, 1.1]), ("new", [1.5, 1, 1.35])):
        for number, time in enumerate(unsteady):
            laws = {"unsteady": flat(time), "slowed": flat(1 if side == "old" else 1.15)}
            save(tmp_path / side / str(number), result(laws, [{"size": 1}], seed=f"{side}{number}"))
    said = stratbench("compare", tmp_path / "old", tmp_path / "new", "--json", status=1).stdout
    assert json.loads(said)["slowdowns"] == ["made_up/slowed/size:1"]


def on_machine(raw, launch_us, cpu="Test CPU"):
    raw["context"] |= {"cpu": cpu, "ceilings": {"launch_us": launch_us, "device_gb_per_s": 3000}}
    return raw


def test_a_shift_of_everything_is_the_machines_only_if_its_probes_moved_too(tmp_path):
    old, slower = (
        on_machine(result({"a": flat(1), "b": flat(2)}), 8),
        {"a": flat(1.2), "b": flat(2.4)},
    )
    command(tmp_path, old, on_machine(result(slower, seed=2), 8), status=1)
    said = command(tmp_path, old, on_machine(result(slower, seed=2), 10, "Other CPU"), status=0)
    assert "The machine changed: CPU from Test CPU to Other CPU." in said
    assert "put down to the machine" in said
    command(
        tmp_path, old, on_machine(result({"a": flat(1), "b": flat(2.4)}, seed=2), 8.1), status=1
    )


def stopped(raw):
    raw["context"]["complete"] = False


def skipped(raw):
    raw["benchmarks"][0] |= {"error_occurred": True, "error_message": "skipped: no room"}


def one_slow_sample(raw):
    raw["benchmarks"][3]["real_time"] *= 10


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (stopped, "incomplete: made_up: the new run lacks points, because it was stopped"),
        (skipped, "now skipped: made_up/a/size:10: no room"),
        (one_slow_sample, "now stalling: made_up/a/size:10: one sample took"),
    ],
)
def test_a_fault_of_the_new_run_fails_and_is_named(tmp_path, spoil, cause):
    old, new = result({"a": flat(1)}), result({"a": flat(1)}, seed=2)
    command(tmp_path, old, new, status=0)
    spoil(new)
    assert cause in command(tmp_path, old, new, status=1)
    (fault,) = json.loads(command(tmp_path, old, new, "--json", status=1))["faults"]
    assert cause.startswith(f"{fault['kind']}: {fault['name']}")


def test_a_lone_repetition_shows_a_large_slowdown_only(tmp_path):
    def once(time):
        raw = result({"a": flat(time)}, [{"size": 1}], seed=time)
        return raw | {"benchmarks": raw["benchmarks"][:1]}

    assert "slower: made_up/a/size:1" in command(tmp_path, once(1), once(10), status=1)
    command(tmp_path, once(1), once(1.1), status=0)


def test_a_slow_case_may_be_left_out_only_if_it_was_far_behind(tmp_path):
    new = result({"a": flat(1), "b": flat("skipped: slow, and far behind")})
    command(tmp_path, result({"a": flat(1), "b": flat(3)}), new, status=0)
    command(tmp_path, result({"a": flat(1), "b": flat(1)}), new, status=1)


def test_markdown_gives_the_warnings_and_keeps_names_as_text(tmp_path):
    new = result({"<b>*a*": flat(2)})
    new["context"]["throttle_reasons"] = "power cap"
    said = command(tmp_path, result({"<b>*a*": flat(1)}), new, "--markdown", status=1)
    assert said.startswith("## stratbench compare: failed")
    assert "the driver reported throttling: power cap" in said
    assert r"- slower: made_up/&lt;b&gt;\*a\*/size:10:" in said


def test_a_suspect_is_measured_again_if_asked(tmp_path):
    (tmp_path / "stratbench-simulated").symlink_to(built("simulated"))
    here = {"env": {"STRATBENCH_BIN": str(tmp_path)}, "cwd": tmp_path}
    stratbench("run", "--strategy=cpu_tuned", "--set=knob=16", "--out=true", **here)
    for name, factor in (("quicker", 0.5), ("unlucky", 2)):
        raw = json.loads((tmp_path / "true" / "simulated.json").read_text())
        for row in raw["benchmarks"]:
            row["real_time"] *= factor
        save(tmp_path / name, raw)

    stratbench("compare", "true", "unlucky", status=1, **here)
    assert (
        "measured again" in stratbench("compare", "true", "unlucky", "--remeasure", **here).stdout
    )
    stratbench("compare", "quicker", "true", "--remeasure", status=1, **here)
