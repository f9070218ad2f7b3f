from programs import refusal, stratbench
from stratbench.analysis.comparison import compare
from stratbench.reader import read_run
from synthetic import crossing_at, flat, result, save

POINTS = [{"size": size} for size in range(1, 61)]


def compared(folder, old, new):
    return compare(read_run(save(folder / "old", old)), read_run(save(folder / "new", new)))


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
    paths = [save(tmp_path / name, result({name: flat(1)})) for name in "ab"]
    assert "in common" in refusal("compare", *paths)
