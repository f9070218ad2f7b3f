"""What `diagnose` predicts, for made-up programs and for traces of real ones."""

import itertools
import json
import random

import pytest
from profiles import Program, save_as_own

from programs import ROOT, execute
from stratbench.commands.diagnose import diagnosis_of
from stratbench_plots.diagnosis.terminal import screen

MIB = 2**20


@pytest.fixture
def loop_of(tmp_path):
    numbers = itertools.count()

    def loop(one_pass, passes=160, entries=1, first=lambda program: None):
        program = Program()
        first(program)
        for entry in range(entries):
            program.kernel(f"set_up_{entry}", 1)
            for _ in range(passes):
                one_pass(program)
            program.wait()
        return diagnosis_of(save_as_own(tmp_path / str(next(numbers)), program)).loops[0]

    return loop


def named(loop):
    return {change.name: change for change in loop.changes}


def waiting(program, waits=True):
    for name in "abc":
        program.kernel(name, 6)
        if waits:
            program.wait()


def allocating(program, allocates=True):
    if allocates:
        program.call("cudaMalloc", 80)
    program.kernel("work", 30)
    program.wait()


def copying(program, pageable=True):
    program.copy("HtoD", 8 * MIB, pageable)
    program.kernel("work", 100)
    program.copy("DtoH", 4 * MIB, pageable)


def in_pieces(program, pieces=20):
    for _ in range(pieces):
        program.copy("DtoH", 20 * 512 // pieces)
    program.kernel("work", 10)


def deciding(program):
    program.kernel("terms", 3)
    program.kernel("total", 2)
    program.copy("DtoH", 8)


@pytest.mark.parametrize(
    ("one_pass", "change", "changed"),
    [
        (waiting, "queue", {"waits": False}),
        (allocating, "hoist_allocation", {"allocates": False}),
        (copying, "pin", {"pageable": False}),
        (in_pieces, "batch_copies", {"pieces": 1}),
    ],
)
def test_the_range_holds_the_time_of_the_changed_program(loop_of, one_pass, change, changed):
    predicted = named(loop_of(one_pass))[change]
    after = loop_of(lambda program: one_pass(program, **changed)).pass_us
    assert 0.9 * predicted.low_us <= after <= 1.1 * predicted.high_us
    assert predicted.high_us < 1.5 * predicted.low_us


def test_changes_that_combine_are_priced_together_and_come_first(loop_of):
    loop = loop_of(deciding)
    together, changes = loop.changes[0], named(loop)
    assert together.name == "check_every+graph"
    assert 5 <= together.low_us <= together.high_us < changes["check_every"].high_us
    assert together.one_off_us >= 16 * 2 * 5
    assert changes["check_every"].needs in together.needs
    assert (loop.passes_after, loop.declined) == (16, None)


def test_overlap_is_held_to_the_slowest_engine(loop_of):
    overlap = named(loop_of(copying))["overlap"]
    assert overlap.low_us == pytest.approx(8 * MIB / 50e3, rel=0.05)
    assert overlap.one_off_us == pytest.approx(3 * 3 * 2000)


def test_a_short_loop_is_not_promised_the_gain_of_reading_every_16_passes(loop_of):
    assert not any("check_every" in name for name in named(loop_of(deciding, 5, entries=40)))


def test_the_hosts_own_code_stays(loop_of):
    def with_own_code(time):
        return loop_of(lambda program: (waiting(program), program.host(time)))

    assert all(change.high_us >= 60 for change in with_own_code(60).changes)
    assert with_own_code(60).changes
    assert with_own_code(600).changes == []


def test_one_kernel_that_is_launched_thrice_between_waits_is_a_pass_of_three(loop_of):
    loop = loop_of(lambda p: ([p.kernel("same", 5) for _ in range(3)], p.wait()))
    assert (loop.counts["kernels"], loop.counts["waits"], loop.declined) == (3, 1, None)


def test_the_whole_run_gains_less_than_its_loop(loop_of):
    def change_after(start_up):
        loop = loop_of(waiting, first=lambda program: program.host(start_up))
        return loop.pass_us / named(loop)["queue"].low_us, named(loop)["queue"].program_gain[1]

    gain, at_once = change_after(0)
    assert gain > at_once > 1.5 > 1.01 > change_after(1e6)[1] > 1


def test_a_cost_that_this_run_would_not_repay_is_said(tmp_path):
    program = Program()
    for _ in range(8):
        program.copy("HtoD", MIB // 4, pageable=True)
        program.kernel("work", 5)
    said = " ".join(" ".join(screen(diagnosis_of(save_as_own(tmp_path / "t", program)))).split())
    assert "so this run is too short" in said
    assert "The whole run would" not in said


def slow_to_wake(program):
    program.kernel("work", 5)
    program.call("cudaDeviceSynchronize", 300)


def in_two_streams(program):
    waiting(program)
    program.kernel("beside", 5, stream=8)


def erratic(program, chance=random.Random(1)):  # noqa: B008
    program.kernel("work", 5)
    for _ in range(chance.randrange(4)):
        program.call("cudaEventRecord", 1)
    program.wait()


@pytest.mark.parametrize(
    ("one_pass", "first", "reason"),
    [
        (slow_to_wake, "cudaMalloc", "do not add up"),
        (in_two_streams, "cudaMalloc", "several streams"),
        (erratic, "cudaMalloc", "different calls"),
        (waiting, "cudaMallocManaged", "managed memory"),
    ],
)
def test_where_the_model_does_not_apply_nothing_is_promised(loop_of, one_pass, first, reason):
    loop = loop_of(one_pass, first=lambda program: program.call(first, 100))
    assert reason in loop.declined
    assert sum(loop.parts_us.values()) == pytest.approx(loop.pass_us)
    assert all(each.low_us is each.high_us is each.program_gain is None for each in loop.changes)


def test_a_spell_of_a_busy_host_is_no_ground_for_a_promise(loop_of):
    def loop_with(kernel_us):
        numbers = itertools.count()

        def one_pass(program):
            program.is_python = True
            pause = 8 if next(numbers) < 40 else 24
            for name in "abcdefgh":
                program.host(pause)
                program.kernel(name, kernel_us)

        return loop_of(one_pass, passes=320)

    # On a quiet host these kernels hide their launches, so a graph would gain nothing.
    hidden = loop_with(16)
    assert "pace" in hidden.declined
    assert all(each.high_us is None for each in hidden.changes)
    assert named(loop_with(2))["graph"].high_us is not None


@pytest.mark.parametrize("seed", range(60))
def test_any_promise_is_a_gain_and_leaves_time_for_the_kernels(loop_of, seed):
    chance = random.Random(seed)
    calls = [
        lambda p, n: p.kernel(f"k{n}", 1 + n % 97),
        lambda p, n: p.copy("HtoD", 4 << n % 22, n % 3 == 0, blocking=n % 3 != 1),
        lambda p, n: p.copy("DtoH", 4 << n % 22 * (n % 2), n % 3 == 0, blocking=n % 3 != 1),
        lambda p, n: p.wait(),
        lambda p, n: p.host(n % 50),
        lambda p, n: p.call("cudaMalloc", n % 100),
    ]
    body = [
        (each, chance.randrange(1000)) for each in [calls[0], *chance.choices(calls, k=seed % 9)]
    ]
    loop = loop_of(lambda program: [call(program, n) for call, n in body], passes=48)
    assert sum(loop.parts_us.values()) == pytest.approx(loop.pass_us)
    assert min(loop.parts_us.values()) >= 0
    predicted = [change for change in loop.changes if change.high_us is not None]
    assert bool(predicted) == bool(loop.changes and not loop.declined)
    for change in predicted:
        assert 0.7 * loop.parts_us["kernels"] <= change.low_us <= change.high_us
        assert change.high_us * 1.1 <= loop.pass_us
    assert not predicted or min(each.high_us for each in predicted) * 1.2 <= loop.pass_us


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """The first moments of the examples' slow forms, cut from the published run's traces."""
    folder = tmp_path_factory.mktemp("recorded")
    execute("tar", "-xf", ROOT / "tests" / "python" / "recorded_traces.tar", "-C", folder)
    return folder


@pytest.mark.parametrize(
    ("program", "best"),
    [
        ("report_each_step", "check_every+graph"),
        ("sum_and_decide", "check_every+graph"),
        ("padded_output", "pin"),
        ("many_small_kernels", "graph"),
        ("probes", "batch_copies"),
        ("thrust_sort", "graph+hoist_allocation"),
    ],
)
def test_a_recorded_trace_predicts_the_published_gains(recorded, program, best):
    trials = json.loads((ROOT / "results" / "diagnose" / "trials.json").read_text())["trials"]
    measured = next(each for each in trials if each["program"] == program)["measured_us"]
    loop = diagnosis_of(recorded / f"{program}.zip").loops[0]
    assert loop.changes[0].name == best
    assert loop.lines["kernels"].startswith(f"{program}.cu:")
    tried = [change for change in loop.changes if change.name in measured]
    assert tried
    for change in tried:
        gain = measured["slow"] / measured[change.name]
        assert loop.pass_us / change.high_us / 1.25 <= gain <= 1.25 * loop.pass_us / change.low_us


def test_a_recorded_loop_in_one_thread_gets_only_a_bound(recorded):
    loop = diagnosis_of(recorded / "loop_in_one_thread.zip").loops[0]
    assert (loop.changes, [each.name for each in loop.thin_kernels]) == ([], ["smooth_all"])
