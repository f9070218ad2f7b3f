"""A wrong variant does not win, and a right one does not fail. See named_races.hpp."""

import json
import re

import pytest

from programs import ROOT, built, execute, on_gpu, refusal, stratbench, table
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.reader import read_result


def measured(folder, race, *flags, on="cpu", **environment):
    out = folder / "slips.json"
    command = [built(f"slips_on_{on}"), f"--benchmark_out={out}", *flags]
    assert execute(*command, env={"RACE": race} | environment, status=None).returncode in (0, 1)
    return read_result(out)


def errors(result):
    return {case.strategy: case.error for case in result.cases if case.error}


def cautions(result):
    kinds = {each.kind for point in result.points for each in point.conditions}
    return kinds & {"disagreement", "fixed_inputs", "few_checks", "unchecked"}


def advice(folder, *flags):
    return json.loads(stratbench("advise", "slips", "--from", folder, "--json", *flags).stdout)


def exported(folder):
    stratbench("export", "slips", "--from", folder / "slips.json", "--out", folder / "export")
    ranges = json.loads((folder / "export" / "slips_choice.json").read_text())["ranges"]
    return [(each["from"]["n"], each["to"]["n"], each["strategy"]) for each in ranges]


STALE = "may keep a result from an earlier run"
UNCLEARED = "not clear it"


@pytest.mark.parametrize(
    ("on", "race", "messages"),
    [
        (
            "cpu",
            "changed_input",
            {
                "sorts_first": "changes its input, keys",
                "once_while_timed": "keys, from element 3",
                "past_the_end": "past the end of y",
            },
        ),
        (
            "cpu",
            "stale",
            {"remembers": STALE, "prepared": "constant", "notices_new_inputs": "times as quick"},
        ),
        ("cpu", "stale_with_own_generator", {"remembers": STALE}),
        (
            "cpu",
            "stale_with_fixed_generator",
            {"remembers": STALE, "prepared": "the very same answer"},
        ),
        ("cpu", "stale_first", {"remembers": STALE}),
        ("cpu", "reference_with_a_copy", {"prepared": STALE}),
        ("cpu", "weights", {"keeps_x": STALE}),
        ("cpu", "layouts", {}),
        ("cpu", "layouts_with_fixed_generator", {}),
        ("cpu", "masked", {"zeros": "the worst is element"}),
        ("cpu", "small_step_in_float", {"first_quarter": "did not write it"}),
        ("cpu", "small_step_to_another_array", {}),
        ("cpu", "small_step_in_half", {}),
        ("cpu", "half_means", {}),
        ("cpu", "tiny_half_means", {}),
        ("cpu", "sums_of_both_signs", {}),
        ("cpu", "sums_of_one_sign", {}),
        ("cpu", "prefix_sums", {}),
        ("cpu", "products_of_both_signs", {}),
        ("cpu", "products_of_one_sign", {}),
        ("cpu", "infinite_mask", {}),
        ("cpu", "integer_histogram", {"no_clear": UNCLEARED, "maximum": UNCLEARED}),
        ("cpu", "float_histogram", {"no_clear": UNCLEARED, "maximum": UNCLEARED}),
        (
            "cpu",
            "any_order",
            {"pairs": "in sorted order", "count": "is 5000, and it has room for 1000"},
        ),
        ("cpu", "points_in_any_order", {}),
        ("cpu", "declared_fields", {"ids": "element 0 of hits, field 1 is 1"}),
        ("cpu", "undeclared_fields", {"to_the_bit": "at.fields"}),
        ("cpu", "known_types", {"part": "element 5 of turns.imag", "lane": "element 6 of cells.w"}),
        ("cpu", "own_test", {"smallest": "index fails your test", "prepared": STALE}),
        ("cpu", "pitched_rows", {"cell": "row 3, column 19 of y is 4"}),
        on_gpu("gpu", "stale", {"in_place": "changes its input, x", "cached": STALE}),
        on_gpu("gpu", "integer_atomics", {"no_clear": UNCLEARED}),
        on_gpu("gpu", "float_atomics", {"no_clear": UNCLEARED}),
        on_gpu("gpu", "atomic_sum", {"no_clear": UNCLEARED}),
        on_gpu("gpu", "rare_slip", {"seldom": "data race"}),
    ],
)
def test_the_wrong_fail_and_the_right_are_timed(tmp_path, on, race, messages):
    result = measured(tmp_path, race, on=on)
    for case in result.cases:
        assert case.failed if "wrong" in case.strategy else case.times, (case.name, case.error)
    said = {name.partition("wrong_")[2]: error for name, error in errors(result).items()}
    for name, message in messages.items():
        assert message in said[name]
    assert not any("tolerance" in error for error in said.values())
    assert not cautions(result)


@pytest.mark.parametrize("race", ["sums_of_both_signs", "sums_of_one_sign", "half_means", "masked"])
def test_the_outcome_is_the_same_for_other_seeds(race):
    seeds = ",".join(map(str, range(1, 21)))
    command = [built("slips_on_cpu"), "--check", "--deadline=0.1", f"--set=seed={seeds}"]
    lines = execute(*command, env={"RACE": race}, status=1).stdout.splitlines()
    assert len(lines) >= 60
    assert [line for line in lines if line.endswith(" right") == ("_wrong_" in line)] == []


def test_a_slip_in_one_run_of_fifty_is_caught_ninety_nine_times_in_a_hundred(tmp_path):
    result = measured(tmp_path, "rare_slips")
    assert set(errors(result)) == {f"cpu_slips_{number}" for number in range(228)}


@pytest.mark.parametrize(
    ("race", "cause"),
    [
        ("all_infinite", "nothing but infinities"),
        ("nearly_all_nan", "little but NaN"),
        ("wide_tolerance", "no more than the error that is allowed"),
        ("lenient_test", "passes before anything has run"),
        ("cast_structs", "at.fields"),
    ],
)
def test_a_check_that_nothing_could_fail_is_an_error(tmp_path, race, cause):
    (case,) = measured(tmp_path, race).cases
    assert case.failed
    assert cause in case.error


def supervised(folder, race, status):
    done = stratbench(
        "run", built("slips_on_cpu"), "--out", folder, env={"RACE": race}, status=status
    )
    return done, read_result(folder / "slips.json")


@pytest.mark.parametrize("race", ["stale_integers", "stale_integers_first"])
def test_a_cached_result_of_fixed_integers_fails(tmp_path, race):
    _, result = supervised(tmp_path, race, status=1)
    assert set(errors(result)) == {"cpu_wrong_keeps", "cpu_wrong_remembers", "cpu_wrong_prepared"}
    assert not cautions(result)


def test_right_code_that_cannot_take_altered_integers_passes_in_silence(tmp_path):
    done, result = supervised(tmp_path, "permutation", status=0)
    assert not errors(result)
    assert "process" not in done.stderr
    assert "crash" not in done.stderr


def test_a_cached_result_of_an_undeclared_input_gets_no_time(tmp_path):
    said = errors(measured(tmp_path, "undeclared_input"))
    assert list(said) == ["cpu_remembers"]
    assert "its first call may do more" in said["cpu_remembers"]


def test_a_slow_variant_has_all_its_checked_runs_before_it_is_recommended(tmp_path):
    result = measured(tmp_path, "slow_job", "--deadline=0.5")
    assert [case.counters["checked_runs"] for case in result.cases] == [256]


def test_inputs_that_cannot_be_varied_get_a_caution(tmp_path):
    assert cautions(measured(tmp_path, "fixed_integers")) == {"fixed_inputs"}


@pytest.mark.parametrize("race", ["coarse_product", "small_rows"])
def test_a_disagreement_has_times_and_errors_but_no_winner(tmp_path, race):
    run = ["run", built("slips_on_cpu"), "--out", tmp_path]
    said = stratbench(*run, env={"RACE": race}).stdout
    assert "no winner, since the variants disagree" in said
    assert "largest error" in said
    assert re.search(r"cpu_(coarse|flushes) +[\d.]+ .s .* (0\.\d+|[\d.]+e-\d+)\s", said)
    assert "The variants disagree" in (tmp_path / "report.md").read_text()
    assert (advice(tmp_path)["recommended"], advice(tmp_path)["outcome"]) == (None, "disagree")
    assert "disagree" in refusal("export", "slips", "--from", tmp_path, "--out", tmp_path / "no")


@pytest.mark.parametrize("reference", [{}, {"REFERENCE": "1"}], ids=["alone", "with a reference"])
def test_the_printed_tolerance_allows_the_difference(tmp_path, reference):
    result = measured(tmp_path, "coarse_product", **reference)
    assert list(errors(result)) == ["cpu_coarse"] * len(reference)
    said = [*errors(result).values(), *(each.message for each in result.points[0].conditions)]
    limits = re.search(r"at\.tolerance\(c, (.*?)\)", "".join(said))[1]
    allowed = measured(tmp_path, "coarse_product", TOLERANCE=limits, **reference)
    assert not errors(allowed)
    assert not cautions(allowed)
    assert judge(allowed)[0].verdict.entries["cpu_coarse"].largest_error > 1e-3


def test_nothing_is_claimed_at_or_towards_a_size_where_the_first_variant_is_less_exact(tmp_path):
    result = measured(tmp_path, "stuck_sum")
    assert not errors(result)
    assert [each.verdict.is_disagreement for each in judge(result)] == [False, False, True]
    assert [each[:2] for each in exported(tmp_path)] == [(100, 100), (1000, 1000)]


def run_sizes(folder, race, status):
    run = ["run", built("slips_on_cpu"), "--out", folder]
    return stratbench(*run, env={"RACE": race}, status=status).stdout


@pytest.mark.parametrize("race", ["no_tail", "no_tail_first", "crash_at_odd_sizes"])
def test_a_variant_that_is_wrong_at_an_odd_size_is_recommended_nowhere(tmp_path, race):
    said = run_sizes(tmp_path, race, status=1)
    assert list(errors(read_result(tmp_path / "slips.json"))) == ["cpu_no_tail"]
    assert "n 1,024: cpu_whole" in said
    assert "cpu_no_tail is recommended nowhere" in said
    assert "Values::multiples_of" in said
    assert "Use cpu_whole" in (tmp_path / "report.md").read_text()
    assert advice(tmp_path, "--set=n=1024")["recommended"] == "cpu_whole"
    assert exported(tmp_path) == [(1024, 4096, "cpu_whole")]


def test_compare_fails_a_run_that_is_newly_wrong_at_an_odd_size(tmp_path):
    run_sizes(tmp_path / "old", "only_these", status=0)
    run_sizes(tmp_path / "new", "no_tail", status=1)
    said = stratbench("compare", tmp_path / "old", tmp_path / "new", status=1).stdout
    assert "now failing: slips/cpu_no_tail/n:1031" in said


@pytest.mark.parametrize("race", ["declined_tail", "round_set_up", "only_these"])
def test_code_for_some_sizes_is_recommended_only_at_those(tmp_path, race):
    run_sizes(tmp_path, race, status=0)
    assert advice(tmp_path, "--set=n=1024")["recommended"] == "cpu_no_tail"
    assert exported(tmp_path) == [(1024, 1024, "cpu_no_tail"), (4096, 4096, "cpu_no_tail")]
    between = stratbench("advise", "slips", "--from", tmp_path, "--set=n=2001", status=None)
    assert "No advice" in between.stdout or "is not one of" in between.stderr


def test_multiples_are_claimed_and_nothing_else(tmp_path):
    run_sizes(tmp_path, "multiples", status=0)
    assert advice(tmp_path, "--set=n=2048")["recommended"] == "cpu_no_tail"
    assert "multiple of 64" in refusal("advise", "slips", "--from", tmp_path, "--set=n=2001")
    assert exported(tmp_path) == [(1024, 4096, "cpu_no_tail")]
    assert "fmod(point.n, 64.0)" in (tmp_path / "export" / "slips_choice.hpp").read_text()


def test_a_lost_term_shows_at_the_small_size(tmp_path):
    for each in judge(measured(tmp_path, "lost_term")):
        verdict = each.verdict
        assert not verdict.recommends_one or "cpu_loses_one" not in verdict.entries


def test_a_patterns_arrays_get_the_same_checker(tmp_path):
    result = measured(tmp_path, "", on="pattern")
    said = errors(result)
    assert "element 0 of temperature" in said["cpu_wrong_sign"]
    assert "changes its input, heat" in said["cpu_wrong_input"]
    assert "number 0 of the answer of problem 0" in said["cpu_wrong_cache"]
    assert "data race" in said["cpu_wrong_seldom"]
    assert "Axis::only" in said["cpu_no_tail"]
    judged = judge(result)
    assert len(judged) == 2
    for each in judged:
        assert set(each.verdict.entries) == {"cpu_mine", "cpu_threads"} | (
            {"block_each"} if result.has_gpu else set()
        )


@pytest.mark.parametrize(
    "pattern", ["reduce_loop", "solver_loop", "ensemble", "event_loop", "compaction"]
)
def test_a_strategy_of_ones_own_is_a_rival_in_every_pattern(tmp_path, pattern):
    out = tmp_path / "own.json"
    execute(built("own_strategies"), f"--benchmark_out={out}", env={"PATTERN": pattern})
    result = read_result(out)
    entries = judge(result)[0].verdict.entries
    assert entries["cpu_mine"].strategy.is_rival
    assert ("mine" in entries) == (result.has_gpu and "mine" in result.study.strategies)


def test_that_strategy_is_the_one_in_the_manual():
    page = (ROOT / "docs" / "your-own-problem.md").read_text()
    snippet = page[page.index("struct Mine {") :].partition("\n};")[0]
    assert snippet in (ROOT / "tests" / "bench" / "check" / "own_strategies.cu").read_text()


def solved(race, variant, *flags, **options):
    command = [built("slips_on_cpu"), "--solve", f"--strategy={variant}", *flags]
    return execute(*command, env={"RACE": race}, **options)


def test_solve_prints_no_wrong_answer():
    done = solved("stale", "cpu_wrong_remembers", status=1)
    assert not done.stdout
    assert "wrong answer" in done.stderr


@pytest.mark.parametrize("race", ["stale", "stale_with_own_generator"])
def test_a_seed_gives_a_race_other_inputs(race):
    usual, zero, seven, again = (
        table(solved(race, "cpu_two_stages", *seed).stdout)
        for seed in ([], ["--set=seed=0"], ["--set=seed=7"], ["--set=seed=7"])
    )
    assert usual == zero != seven == again


@pytest.mark.gpu
@pytest.mark.alone
def test_a_graph_that_leaves_work_out_gets_no_time(tmp_path):
    said = errors(measured(tmp_path, "work_outside_the_graph", on="gpu"))
    assert "default stream" in said.pop("wrong_per_thread")
    assert set(said) == {
        f"{name}_graph"
        for name in (
            "another_stream",
            "another_thread",
            "unwaited",
            "unwaited_and_short",
            "busy_host",
        )
    }
    assert all(error.startswith("skipped") for error in said.values())
    said = errors(measured(tmp_path, "host_code", on="gpu"))
    assert list(said) == ["packs_graph"]
    assert said["packs_graph"].startswith(
        "skipped: a graph replays none of the variant's host code"
    )


@pytest.mark.gpu
def test_kernels_that_are_wrong_at_an_odd_size_lose_their_graphs_too(tmp_path):
    for each in judge(measured(tmp_path, "no_tail", on="gpu")):
        assert set(each.verdict.entries) == {"whole", "whole_graph"}


@pytest.mark.gpu
@pytest.mark.alone
def test_restoring_a_large_output_leaves_l2_warm(tmp_path):
    def times(*flags):
        result = measured(tmp_path, "large_output", *flags, on="gpu")
        return [each.verdict.choice.time for each in judge(result)]

    (small, large), (cold, _) = times(), times("--cold")
    assert cold > 1.25 * small
    assert large < 1.1 * small
