"""Races in Python, with NumPy on the CPU. tests/bench/python has those that need a GPU."""

import json
import subprocess
import sys

import pytest

from programs import COMMAND, ENVIRONMENT, execute, refusal, stratbench, table, wait_until
from scripts import Script

OPENING = "import os, time\nimport numpy as np\nimport stratbench\n"
WITH_X = "x = at.input(np.random.standard_normal(n).astype('f4'), 'x')\n"


@pytest.fixture
def script(tmp_path):
    return lambda body, axes="n=[1000]", name="mine": Script(
        tmp_path / f"{name}.py", OPENING, axes, body
    )


def test_a_variant_that_speeds_up_after_its_samples_is_timed_again(script):
    race = script(
        WITH_X
        + """
        def adapts():
            np.calls = getattr(np, 'calls', 0) + 1
            if np.calls <= 150:
                time.sleep(0.002)
            return x + 1
        at.variant('cpu_steady', lambda: time.sleep(0.0002) or x + 1)
        at.variant('cpu_adapts', adapts)
        """,
        "n=stratbench.only_these([16])",
    )
    assert race.outcomes() == {"cpu_steady": "", "cpu_adapts": ""}
    assert "n 16: cpu_adapts;" in race.done.stdout


def test_each_way_to_cheat_or_to_slip_fails_alone_and_says_why(script):
    said = script(
        WITH_X
        + """
        kept, buffer = {}, np.empty(n, 'f4')
        def without_tail():
            out = np.empty_like(x)
            out[:-1] = np.maximum(x[:-1], 0)
            return out
        def without_zeros():
            np.copyto(buffer, x, where=x > 0)
            return buffer
        def remembers():
            if x.tobytes() not in kept:
                time.sleep(0.002)
            kept.clear()
            kept[x.tobytes()] = True
            return np.maximum(x, 0)
        at.variant('cpu_right', lambda: np.maximum(x, 0))
        at.variant('cpu_view', lambda: np.maximum(x[::-1], 0)[::-1])
        at.variant('cpu_double', lambda: (x + abs(x.astype('f8'))) / 2)
        at.variant('cpu_buffer', lambda: np.maximum(x, 0, out=buffer))
        at.variant('cpu_cached', lambda c={}: c.setdefault(0, np.maximum(x, 0)))
        at.variant('cpu_cloned', lambda c={}: c.setdefault(0, np.maximum(x, 0)).copy())
        at.variant('cpu_remembers', remembers)
        at.variant('cpu_empty', lambda: np.empty_like(x))
        at.variant('cpu_without_tail', without_tail)
        at.variant('cpu_without_zeros', without_zeros)
        at.variant('cpu_in_place', lambda: np.maximum(x, 0, out=x))
        at.variant('cpu_half', lambda: np.maximum(x, 0).astype('f2'))
        at.variant('cpu_shape', lambda: np.maximum(x, 0)[:, None])
        at.variant('cpu_nothing', lambda: None)
        at.reference(lambda: np.where(x > 0, x.astype('f8'), 0))
        """
    ).outcomes(status=1)
    right = {name for name, fault in said.items() if not fault}
    assert right == {"cpu_right", "cpu_view", "cpu_double", "cpu_buffer"}
    assert "changes its input, x" in said["cpu_in_place"]
    assert "element 999" in said["cpu_without_tail"]
    assert "keep a result" in said["cpu_cloned"]
    assert "times as quick" in said["cpu_remembers"]
    assert "at.tolerance(" in said["cpu_half"]
    assert "(1000, 1), not (1000,)" in said["cpu_shape"]
    assert "returns 0 arrays, not 1" in said["cpu_nothing"]


@pytest.mark.parametrize(
    "first",
    [
        "lambda c={}: c.setdefault(0, abs(x)).copy()",
        "lambda: np.abs(x, out=x)",
        "lambda: 1 / 0",
        "lambda: None",
    ],
)
def test_a_wrong_first_variant_is_not_taken_as_right(script, first):
    body = f"at.variant('cpu_first', {first})\nat.variant('cpu_right', lambda: abs(x))"
    said = script(WITH_X + body).outcomes(status=1)
    assert (bool(said["cpu_first"]), said["cpu_right"]) == (True, "")


def test_an_exception_a_crash_and_a_hang_cost_one_variant_each_and_a_script_may_print(script):
    race = script(
        WITH_X
        + """
        print('{"study": "set up"}', end='')
        def inner():
            raise KeyError('mine')
        def slow_to_compile(state=[]):
            if not hasattr(np, 'has_compiled'):
                np.has_compiled = time.sleep(1.6)
            return -x
        at.variant('cpu_raises', lambda: inner())
        at.variant('cpu_crashes', os.abort)
        at.variant('cpu_compiles', slow_to_compile)
        at.variant('cpu_hangs', lambda c=[]: (c.append(1), time.sleep(99 * (len(c) > 5)), -x)[2])
        at.variant('cpu_exits', exit)
        at.variant('cpu_prints', lambda: (print('at work'), -x)[1])
        """
    )
    said = race.outcomes("--deadline=1", status=1)
    assert {name for name, fault in said.items() if not fault} == {"cpu_compiles", "cpu_prints"}
    assert "KeyError: 'mine' (mine.py:10)" in said["cpu_raises"]
    assert ("crashed" in said["cpu_crashes"], "hung" in said["cpu_hangs"]) == (True, True)
    assert "line 10, in inner\n    raise KeyError('mine')" in race.done.stderr
    assert "racing/" not in race.done.stderr
    assert race.done.stderr.count("at work") == 1
    assert race.rows("cpu_compiles")[0]["first_call_us"] > 1.5e6


def test_outputs_that_are_written_start_as_junk_and_those_that_are_updated_are_restored(script):
    said = script(
        WITH_X
        + """
        y = at.output(np.empty(2 * n, 'f4')[:n], 'y')
        total = at.output(np.arange(n, dtype='f4'), 'total')
        def job(where=True, more=0):
            np.maximum(x, 0, out=y, where=where)
            return np.add(total, x + more, out=total)
        at.variant('cpu_right', job)
        at.variant('cpu_also', lambda: (job(), None)[1])
        at.variant('cpu_without_zeros', lambda: job(where=x > 0))
        at.variant('cpu_more', lambda: job(more=1))
        """
    ).outcomes(status=1)
    assert (said["cpu_right"], said["cpu_also"]) == ("", "")
    assert (" of y" in said["cpu_without_zeros"], " of total" in said["cpu_more"]) == (True, True)


def test_rows_in_any_order_stay_paired_and_may_vary_in_number(script):
    body = """
        found = lambda: np.flatnonzero(x > 0)
        pairs = lambda i, j: (i, np.c_[x[j], -x[j]])
        at.variant('cpu_plain', lambda: pairs(found(), found()))
        at.variant('cpu_reversed', lambda: pairs(found()[::-1], found()[::-1]))
        at.variant('cpu_unpaired', lambda: pairs(found(), found()[::-1]))
        at.variant('cpu_short', lambda: pairs(found()[1:], found()[1:]))
        """
    for rule, right in (
        ("any_order", {"cpu_plain", "cpu_reversed"}),
        ("any_length", {"cpu_plain"}),
    ):
        said = script(f"at.{rule}()\n{WITH_X}{body}").outcomes(status=1)
        assert {name for name, fault in said.items() if not fault} == right
    assert "at.any_length()" in script(WITH_X + body).outcomes(status=1)["cpu_plain"]


def test_a_tolerance_a_constant_and_a_test_of_ones_own(script):
    said = script(
        WITH_X
        + """
        weights = at.constant({'w': np.random.rand(n)})['w']
        ready = weights.copy()
        def near_the_top(index):
            assert x[index] > np.sort(x)[-3]
        at.variant('cpu_plain', lambda: (x * weights, int(x.argmax())))
        at.variant('cpu_rough', lambda: (1.001 * x * ready, x.argsort()[-2]))
        at.variant('cpu_too_rough', lambda: (1.1 * x * ready, x.argmax()))
        at.variant('cpu_too_low', lambda: (x * ready, x.argmin()))
        at.tolerance(0.01)
        at.check(near_the_top, of=1)
        """
    ).outcomes(status=1)
    assert (said["cpu_plain"], said["cpu_rough"]) == ("", "")
    assert "of answer 0" in said["cpu_too_rough"]
    assert "answer 1 fails your test" in said["cpu_too_low"]


def test_code_that_suits_only_round_sizes_fails_unless_the_axis_says_so(script):
    body = WITH_X + "at.variant('cpu_plain', lambda: -x)\n"
    body += "at.variant('cpu_tiles', lambda: np.r_[-x[: n // 8 * 8], x[n // 8 * 8 :]])"
    race = script(body, "n=[64, 1024]")
    race.outcomes(status=1)
    assert "stratbench.multiples_of" in race.done.stdout
    assert not any(script(body, "n=stratbench.multiples_of(8, [64, 1024])").outcomes().values())


def test_one_element_of_a_large_input_or_answer_is_enough_to_fail(script):
    body = """
        def with_last(array, value):
            array[-1] = value
            return array
        at.variant('cpu_right', lambda: -x)
        at.variant('cpu_slip', lambda: with_last(-x, 50))
        at.variant('cpu_spoils', lambda: (-x, with_last(x, 50))[0])
        """
    said = script(WITH_X + body, "n=stratbench.only_these([1_100_000])").outcomes(status=1)
    assert said["cpu_right"] == ""
    assert "element 1099999 of the answer is 50" in said["cpu_slip"]
    assert "changes its input, x, from element 1099999" in said["cpu_spoils"]


@pytest.mark.parametrize("seconds_in_the_set_up", [0, 600])
def test_a_run_that_is_refused_or_stopped_leaves_no_process(
    script, tmp_path, seconds_in_the_set_up
):
    body = f"""
        os.symlink(str(os.getpid()), {str(tmp_path / "pid")!r})
        time.sleep({seconds_in_the_set_up})
        at.variant('cpu_negated', lambda: -x)
        """
    race = script(WITH_X + body)
    # The folder for the results cannot be made, which shows only after the plan.
    command = [*COMMAND, "run", race.path, "--out", race.path / "results"]
    with subprocess.Popen(command, env=ENVIRONMENT) as runner:
        wait_until((tmp_path / "pid").is_symlink)
        if seconds_in_the_set_up:
            runner.terminate()
    assert runner.returncode == (130 if seconds_in_the_set_up else 2)
    assert not ("/proc" / (tmp_path / "pid").readlink()).exists()


def test_an_empty_variant_costs_little_but_needs_leave_to_go_unchecked(script):
    body = "at.variant('cpu_empty', lambda: None)\n"
    assert "at.allow_unchecked()" in script(body).outcomes(status=1)["cpu_empty"]
    race = script(body + "at.allow_unchecked()")
    race.outcomes()
    assert min(row["real_time"] for row in race.rows("cpu_empty")) < 2


def test_a_result_does_not_name_the_home_folder(script, tmp_path):
    race = script(WITH_X + "at.variant('cpu_negated', lambda: -x)")
    stratbench("run", race.path, "--out", race.results, env={"HOME": str(tmp_path)})
    stored = (race.results / "race.json").read_text()
    assert json.loads(stored)["context"]["run_with"] == ".../mine.py"
    assert tmp_path.name not in stored + (race.results / "report.html").read_text()


def test_the_other_commands_take_a_script_which_a_run_starts_once(script, tmp_path):
    body = """
        x = at.input(np.random.rand(n).astype(kind))
        at.variant('cpu_sorted', lambda copies: [np.sort(x) for _ in range(copies)][0], copies=%s)
        at.variant('on_gpu', lambda: np.sort(x)).skip_if(True, 'not today')
        """
    axes = "n=[1e3, 1e4], kind=[np.float32, np.float64]"
    old, new = script(body % [1, 3], axes, "old"), script(body % [2, 3], axes, "new")
    old.path.write_text(
        f"{old.path.read_text()}\nopen({str(tmp_path / 'starts')!r}, 'a').write('x')"
    )
    old.outcomes("--strategy=cpu_*")
    assert (tmp_path / "starts").read_text() == "x"
    assert "float64" in stratbench("list", old.path).stdout
    advice = stratbench("advise", "race", "--from", old.results, "--set=n=3000", "--json").stdout
    assert json.loads(advice)["setting"] == {"copies": 1}
    solved = table(stratbench("solve", old.path, "--strategy=cpu_sorted", "--set=n=50").stdout)
    assert [float(row["value"]) for row in solved] == sorted(float(row["value"]) for row in solved)
    assert len(solved) == 50
    one_point = ["--strategy=cpu_*", "--set=n=1e4", "--set=kind=float32"]
    assert "cpu_sorted" in stratbench("compare", old.path, new.path, *one_point, status=1).stdout
    assert "the nearest are cpu_sorted" in refusal("run", old.path, "--strategy=cpu_sotred")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("import no_such_framework", "ModuleNotFoundError"),
        ("x = 1", "no function has @stratbench.race"),
        ("@stratbench.race\ndef a(at): pass", "with its brackets"),
        ("@stratbench.race(n=5)\ndef a(at, n): pass", "n=[5]"),
        ("@stratbench.race()\ndef a(at): pass\n@stratbench.race()\ndef b(at): pass", "my.py:NAME"),
        ("@stratbench.race()\ndef a(at): at.input([1.0])", "not this list (my.py:5)"),
        ("@stratbench.race()\ndef a(at): at.input(np.frombuffer(bytes(8)))", "give it a copy"),
        ("@stratbench.race()\ndef a(at): at.variant('v', np.ones(3))", "lambda: f(x)"),
        ("@stratbench.race()\ndef a(at): at.variant('v', abs, a=[1], b=[2])", "one knob"),
        ("@stratbench.race()\ndef a(at): at.input(np.array(['a']))", "cannot be checked"),
    ],
)
def test_a_slip_in_the_script_is_named(tmp_path, text, cause):
    (tmp_path / "my.py").write_text(OPENING + text)
    assert cause in stratbench("run", tmp_path / "my.py", status=2).stderr.splitlines()[-1]


def test_the_starter_runs_as_written_from_a_folder_with_any_name(tmp_path):
    folder = tmp_path / "it's $(mine)"
    stratbench("new", "python", folder)
    (folder / "race.py").write_bytes(
        b"\xef\xbb\xbf" + (folder / "race.py").read_bytes().replace(b"\n", b"\r\n")
    )
    said = stratbench("run", "race.py:gated", "--quick", cwd=folder).stdout
    assert "cpu_chunks" in said


def test_importing_us_loads_no_framework():
    loaded = "import sys, stratbench; print(*sys.modules)"
    assert not {"numpy", "typer", "ctypes"} & set(
        execute(sys.executable, "-c", loaded).stdout.split()
    )


@pytest.mark.alone
def test_a_variant_of_several_milliseconds_is_timed_warm(script):
    race = script(
        WITH_X
        + """
        last = [None]
        def slow_after_the_other(name):
            time.sleep(0.003 if last[0] == name else 0.009)
            last[0] = name
            return -x
        at.variant('cpu_one', lambda: slow_after_the_other('one'))
        at.variant('cpu_two', lambda: slow_after_the_other('two'))
        """,
        "n=stratbench.only_these([10])",
    )
    race.outcomes()
    times = sorted(row["real_time"] for row in race.rows())
    assert times[len(times) * 3 // 4] < 6000
