"""Each flag of Google Benchmark 1.7 to 1.9 does what it says, or exits 2."""

import json
import time

import pytest

from programs import NO_GPU, built, execute, rows_of, stratbench
from stratbench_plots.reader import read_result

SLOW = ["--strategy=cpu_slow", "--set=size=1"]
NAME = "faulty/cpu_slow/size:1"


def printed(*flags):
    """With no GPU, on which other tests would earn it a warning."""
    return execute(built("faulty"), *SLOW, *flags, env=NO_GPU).stdout


def simulated_rows(*flags, **options):
    """Of a strategy that takes just 3 ms."""
    return rows_of("simulated", "--strategy=cpu_equal_a", "--set=spread=0", *flags, **options)


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        ("min_warmup_time", "0.5"),
        ("min_time", "0.1"),
        ("min_time", "0.1s"),
        ("min_time", "7x"),
        ("repetitions", "4"),
        ("enable_random_interleaving", "true"),
        ("report_aggregates_only", "false"),
        ("dry_run", "false"),
        ("list_tests", "false"),
        ("perf_counters", ""),
    ],
)
def test_neither_a_flag_nor_its_variable_bends_a_time(flag, value):
    rows = simulated_rows(f"--benchmark_{flag}={value}")
    assert {row["real_time"] for row in rows} == {3000}
    assert simulated_rows(env={f"BENCHMARK_{flag.upper()}": value}) == rows


def test_the_counts_of_samples_and_runs_are_those_asked_for():
    rows = simulated_rows("--benchmark_repetitions=4", "--benchmark_min_time=7x")
    assert [row["iterations"] for row in rows] == [7] * 4
    rows = simulated_rows("--benchmark_min_time=0.1s")
    assert all(100_000 <= row["iterations"] * row["real_time"] < 200_000 for row in rows)


def test_the_warm_up_takes_its_time():
    start = time.monotonic()
    printed("--benchmark_min_warmup_time=1.5", "--benchmark_repetitions=1")
    assert time.monotonic() - start > 1.5


@pytest.mark.parametrize(("unit", "value"), [("ns", 3e6), ("ms", 3), ("s", 0.003)])
def test_the_time_unit_reaches_the_console_and_a_file_that_reads_the_same(tmp_path, unit, value):
    flags = [f"--benchmark_time_unit={unit}", f"--benchmark_out={tmp_path / 'r.json'}"]
    said = execute(built("simulated"), "--strategy=cpu_equal_a", "--set=spread=0", *flags).stdout
    assert (float(said.split()[1]), said.split()[2]) == (value, unit)
    assert f'"time_unit":"{unit}"' in (tmp_path / "r.json").read_text()
    assert read_result(tmp_path / "r.json").cases[0].times == pytest.approx([3000] * 9)


@pytest.mark.parametrize("yes", ["", "=true", "=1", "=yes"])
def test_listing_and_a_dry_run_time_nothing(yes):
    assert printed(f"--benchmark_list_tests{yes}") == f"{NAME}\n"
    assert printed(f"--benchmark_dry_run{yes}").split() == [NAME, "right"]


def test_the_console_flags():
    def lines(flag):
        return printed("--benchmark_repetitions=2", flag).splitlines()

    assert lines("--benchmark_color=true")[0].startswith("\033[32m")
    assert lines("--benchmark_color=auto")[0].startswith(NAME)
    assert lines("--benchmark_counters_tabular=true")[0].split() == ["first_run_us", "setup_us"]
    assert len(lines("--benchmark_display_aggregates_only=true")) == 1
    assert len(lines("--benchmark_display_aggregates_only=false")) == 3


def test_context_is_recorded():
    flags = ["--benchmark_context=a=1,b=two", "--benchmark_dry_run", "--benchmark_format=json"]
    context = json.loads(printed(*flags))["context"]
    assert (context["a"], context["b"]) == ("1", "two")


@pytest.mark.parametrize(
    "flags",
    [
        "--benchmark_enable_random_interleaving=false",
        "--benchmark_report_aggregates_only",
        "--benchmark_display_aggregates_only=true --benchmark_format=json",
        "--benchmark_perf_counters=CYCLES",
        "--benchmark_format=csv",
        "--benchmark_out_format=console",
        "--benchmark_time_unit=h",
        "--benchmark_min_warmup_time=soon",
        "--benchmark_context=nothing",
        "--benchmark_context=source_hash=0",
        "--benchmark_filter=(",
        "--v=loud",
    ],
)
def test_what_cannot_be_done_exits_2_and_names_the_flag(flags):
    (line,) = execute(built("faulty"), *flags.split(), status=2).stderr.splitlines()
    assert flags.split()[0].partition("=")[0] in line


def test_the_variables_do_not_reach_the_binaries_of_a_run(tmp_path):
    variables = {"BENCHMARK_LIST_TESTS": "1", "BENCHMARK_FORMAT": "csv"}
    stratbench("run", built("faulty"), *SLOW, "--repetitions=3", "--out", tmp_path, env=variables)
    assert len(read_result(tmp_path / "faulty.json").cases[0].times) == 3
