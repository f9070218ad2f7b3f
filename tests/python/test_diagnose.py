"""What `diagnose` finds in programs whose every microsecond is known. See profiles.py."""

import itertools
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from profiles import Program, save_as_nsys, save_as_pytorch

from stratbench.commands.diagnose import diagnosis_of
from stratbench.diagnosis.spans import Spans

MIB = 2**20


@pytest.fixture
def loops_of(tmp_path):
    numbers = itertools.count()

    def loops(program, save=save_as_nsys):
        return diagnosis_of(save(tmp_path / str(next(numbers)), program)).loops

    return loops


def repeated(one_pass, passes=50, **how):
    program = Program(**how)
    program.call("cudaMalloc", 300)
    program.copy("HtoD", MIB)
    program.kernel("set_up", 10)
    program.wait()
    for _ in range(passes):
        one_pass(program)
    program.copy("DtoH", MIB)
    return program


def sum_and_decide(program):
    program.kernel("terms", 3)
    program.kernel("total", 2)
    program.copy("DtoH", 8, pageable=True)
    program.host(1)


def waits_for_each(program):
    for name in "abcd":
        program.kernel(name, 4)
        program.wait()


def many_short_kernels(program):
    for name in "abcdef":
        program.kernel(name, 1)


def allocates(program):
    program.call("cudaMalloc", 60)
    program.kernel("work", 50)
    program.wait()
    program.call("cudaFree", 40)


def pageable_round_trip(program):
    program.copy("HtoD", 4 * MIB, pageable=True)
    program.kernel("work", 300)
    program.copy("DtoH", 4 * MIB, pageable=True)


def pinned_round_trip(program):
    program.copy("HtoD", 16 * MIB)
    program.kernel("work", 300)
    program.copy("DtoH", 16 * MIB)


def small_uploads(program):
    for _ in range(12):
        program.copy("HtoD", 400, pageable=True)
    program.kernel("work", 4)


def long_kernels(program):
    program.kernel("terms", 400)
    program.kernel("total", 90)
    program.copy("DtoH", 8, pageable=True)


def host_runs_ahead(program):
    program.kernel("a", 100)
    program.kernel("b", 100)


def slow_host(program):
    program.host(5000)
    sum_and_decide(program)


def host_works_between_launches(program):
    program.host(80)
    program.kernel("a", 3)


def already_a_graph(program):
    program.graph(5, 5, 5)


def pooled(program):
    program.call("cudaMallocAsync", 2)
    program.kernel("work", 50)
    program.call("cudaFreeAsync", 2)


@pytest.mark.parametrize(
    ("one_pass", "changes"),
    [
        (sum_and_decide, {"check_every", "while_graph", "graph"}),
        (waits_for_each, {"queue", "graph"}),
        (many_short_kernels, {"graph"}),
        (allocates, {"hoist_allocation", "queue"}),
        (pageable_round_trip, {"pin", "overlap"}),
        (pinned_round_trip, {"overlap"}),
        (small_uploads, {"batch_copies"}),
        (long_kernels, set()),
        (host_runs_ahead, set()),
        (slow_host, set()),
        (host_works_between_launches, set()),
        (already_a_graph, set()),
        (pooled, set()),
    ],
)
def test_only_the_changes_that_fit_are_offered(loops_of, one_pass, changes):
    loop, *_ = loops_of(repeated(one_pass))
    assert loop.passes == 50
    assert {change.name for change in loop.changes} == changes
    assert all(0 < change.addresses_us <= loop.pass_us for change in loop.changes)
    assert {(each.low_us, each.high_us, each.one_off_us) for each in loop.changes} <= {(None,) * 3}
    assert "Nsight Systems" in loop.declined


@pytest.mark.parametrize("save", [save_as_nsys, save_as_pytorch])
@pytest.mark.parametrize(
    ("one_pass", "parts"),
    [
        (allocates, {"kernels": 50, "allocation": 100, "launches": 4, "waits": 6}),
        (host_runs_ahead, {"kernels": 200}),
        (host_works_between_launches, {"kernels": 3, "launches": 4, "host": 77}),
    ],
)
def test_each_moment_of_a_pass_is_counted_once(loops_of, save, one_pass, parts):
    (loop,) = loops_of(repeated(one_pass), save)
    assert {part: time for part, time in loop.parts_us.items() if time > 0.1} == pytest.approx(
        parts, abs=0.1
    )
    assert loop.pass_us == pytest.approx(sum(parts.values()))


def test_short_pauses_are_a_frameworks_only_in_python(loops_of):
    (loop,) = loops_of(repeated(host_works_between_launches, kernels_from="at::native"))
    assert [change.name for change in loop.changes] == ["graph"]
    assert not loops_of(repeated(slow_host, kernels_from="at::native"))[0].changes
    assert not loops_of(repeated(host_works_between_launches, kernels_from="heat"))[0].changes


def test_polling_is_a_wait_however_many_polls_it_takes(loops_of):
    times = random.Random(1)

    def one_pass(program):
        program.kernel("work", times.uniform(2, 6))
        program.poll()

    (loop,) = loops_of(repeated(one_pass))
    assert (loop.passes, loop.counts["waits"]) == (50, 1)
    assert "queue" in [change.name for change in loop.changes]


def test_a_slow_start_is_left_out_of_the_mean(loops_of):
    delays = iter([90_000, 40_000, 3000])

    def one_pass(program):
        if delay := next(delays, 0):
            program.call("cudaMalloc", delay)
        long_kernels(program)

    (loop,) = loops_of(repeated(one_pass))
    assert (loop.passes, loop.parts_us["allocation"], loop.changes) == (50, 0, [])


def test_a_training_step_is_one_pass_with_its_layers_and_its_backward_thread(loops_of):
    def step(program):
        program.thread = 1
        program.copy("HtoD", 1000)
        for name in ["product", "bias", "activate"] * 12 + ["loss"]:
            program.kernel(name, 5)
        program.thread = 2
        for name in ["of_input", "of_weights", "product", "sum"] * 12:
            program.kernel(name, 5)

    (loop,) = loops_of(repeated(step, passes=3), save_as_pytorch)
    assert (loop.passes, loop.counts["kernels"]) == (3, 85)


def test_an_inner_loop_of_varying_length_is_summed_over_its_entries(loops_of):
    lengths = [31, 17, 44, 9, 26, 38]
    program = Program()
    for length in lengths:
        program.kernel("assemble", 20)
        for _ in range(length):
            sum_and_decide(program)
    (loop,) = loops_of(program)
    assert (loop.passes, loop.counts["kernels"]) == (sum(lengths), 2)


def test_loops_come_longest_first(loops_of):
    program = repeated(waits_for_each)
    for _ in range(20):
        host_runs_ahead(program)
    loops = loops_of(program)
    assert [(loop.passes, round(loop.pass_us)) for loop in loops] == [(20, 200), (50, 56)]
    assert 0.9 < sum(loop.share for loop in loops) <= 1


def test_several_streams_and_threads_are_named(loops_of):
    def two_streams(program):
        program.kernel("a", 50, stream=7)
        program.kernel("b", 50, stream=8, blocks=1)

    (loop,) = loops_of(repeated(two_streams))
    assert "several streams" in loop.declined
    assert (loop.pass_us, loop.thin_kernels) == (pytest.approx(50), [])

    program, draws = Program(), random.Random(2)
    for _ in range(200):
        program.thread = 1
        host_runs_ahead(program)
        program.thread = 2
        for _ in range(draws.choice([0, 0, 1, 2])):
            program.kernel(f"other_{draws.randrange(9)}", 1, stream=8)
    (loop,) = loops_of(program)
    assert (loop.passes, "threads" in loop.declined) == (200, True)


@pytest.mark.parametrize(
    ("name", "time", "blocks", "is_thin"),
    [
        ("serial", 900, 1, True),
        ("wide", 900, 500, False),
        ("tiny", 3, 1, False),
        ("ncclAll", 900, 2, False),
    ],
)
def test_a_long_kernel_of_few_blocks_is_named(loops_of, name, time, blocks, is_thin):
    def one_pass(program):
        program.kernel(name, time, blocks=blocks)
        program.kernel("rest", 4)

    (loop,) = loops_of(repeated(one_pass))
    assert [(each.name, each.blocks) for each in loop.thin_kernels] == [(name, blocks)] * is_thin


def test_the_drivers_part_of_a_call_is_not_counted_again(loops_of):
    def one_pass(program):
        start = program.now
        program.host(1)
        program.kernel("work", 2, by="cuLaunchKernel")
        program.now = start
        program.call("cudaLaunchKernel", 6)

    (loop,) = loops_of(repeated(one_pass), save_as_pytorch)
    assert (loop.passes, loop.counts["kernels"], loop.pass_us) == (50, 1, pytest.approx(6))


def test_a_graph_that_nsys_recorded_whole_is_work_on_the_gpu(loops_of):
    program = repeated(lambda each: each.graph(90))
    program.work = [("graph", *row[1:]) if row[1] == "node_0" else row for row in program.work]
    (loop,) = loops_of(program)
    assert (loop.parts_us["kernels"], loop.changes, loop.thin_kernels) == (
        pytest.approx(90),
        [],
        [],
    )


def test_work_that_the_profiler_lost_is_not_taken_for_idle_time(loops_of):
    def one_pass(program):
        program.kernel("prepare", 3)
        program.graph(900)
        program.wait()

    program = repeated(one_pass)
    program.work = [row for row in program.work if row[1] != "node_0"]
    (loop,) = loops_of(program)
    assert (loop.is_whole, loop.changes) == (False, [])


@settings(max_examples=60)
@given(st.lists(st.integers(0, 5), min_size=1, max_size=60), st.integers(8, 30), st.randoms())
def test_any_body_is_found_between_other_work(tmp_path_factory, body, passes, draws):
    program = Program()
    around = [[f"other_{draws.randrange(10**9)}_{k}" for k in range(9)] for _ in range(2)]
    for name in around[0] + [f"k{number}" for number in [*body, "last"]] * passes + around[1]:
        program.kernel(name, 10)
    loop, *_ = diagnosis_of(save_as_pytorch(tmp_path_factory.mktemp("any") / "a", program)).loops
    # A body that is nearly all one inner loop is taken for that loop.
    assert loop.passes % passes == 0
    assert 0.97 <= loop.passes * loop.counts["kernels"] / (passes * (len(body) + 1)) <= 1
    assert loop.pass_us == pytest.approx(10 * loop.counts["kernels"])


@given(*[st.lists(st.tuples(st.integers(0, 40), st.integers(0, 9)), max_size=12)] * 2)
def test_spans_cover_what_a_count_of_cells_covers(spans, windows):
    def edges(pairs):
        starts, lengths = np.array(pairs, float).reshape(-1, 2).T
        return starts, starts + lengths

    cells = {cell for start, length in spans for cell in range(start, start + length)}
    counted = sum(len(cells & set(range(start, start + length))) for start, length in windows)
    assert Spans.covering(*edges(spans)).time_within(*edges(windows)) == counted
