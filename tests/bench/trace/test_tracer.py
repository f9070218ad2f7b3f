"""The tracer, in real programs on a GPU."""

import importlib.util
import json
import re
import sys
import time

import pytest

from programs import ROOT, built, execute, stratbench

pytestmark = [pytest.mark.gpu, pytest.mark.alone]


@pytest.fixture
def diagnose(tmp_path):
    built("stratbench_tracer")

    def run(*command, options=(), status=0):
        done = stratbench("diagnose", "--out", tmp_path, *options, "--", *command, status=status)
        return done, json.loads((tmp_path / "diagnosis.json").read_text())["loops"]

    return run


def line_with(source, text):
    lines = source.read_text().splitlines()
    return f"{source.name}:{1 + next(i for i, line in enumerate(lines) if text in line)}"


def test_a_program_of_a_second_is_diagnosed_in_ten(diagnose):
    start = time.monotonic()
    done, (loop,) = diagnose(built("endings"), "fork", 1)
    assert time.monotonic() - start < 10
    assert (loop["passes"], loop["declined"]) == (int(done.stdout), None)
    assert {change["name"] for change in loop["changes"]} == {"queue", "graph"}


@pytest.mark.parametrize(("ending", "status"), [("_exit", 7), ("crash", 139), ("reset", 0)])
def test_any_ending_gives_all_but_the_last_moments(diagnose, ending, status):
    done, (loop,) = diagnose(built("endings"), ending, 0.4, status=status)
    assert 0.8 * int(done.stdout) <= loop["passes"] <= int(done.stdout)


def test_seconds_ends_the_tracing_but_not_the_program(diagnose):
    done, (loop,) = diagnose(built("endings"), "return", 1, options=["--seconds=0.2"])
    assert 0.1 * int(done.stdout) < loop["passes"] < 0.3 * int(done.stdout)


def test_each_child_has_its_own_loop_and_those_that_share_a_gpu_get_no_promise(diagnose):
    script = '"$0" return 1 & "$0" return 1; wait; "$0" return 0.2'
    _, loops = diagnose("sh", "-c", script, built("endings"))
    declined = [loop["declined"] for loop in sorted(loops, key=lambda loop: loop["process"])]
    assert declined == ["several processes use the same GPU"] * 2 + [None]


@pytest.mark.parametrize("options", [[], ["--twice"]])
def test_the_example_of_the_manual_gains_what_is_promised(diagnose, options):
    program = built("sum_and_decide")
    done, (loop,) = diagnose(program, "slow", options=options)
    assert len(done.stdout.splitlines()) == 1 + len(options)
    source = ROOT / "examples" / "diagnose" / "sum_and_decide.cu"
    assert loop["lines"]["copies"] == line_with(source, "cudaMemcpy(&slope")
    assert loop["lines"]["kernels"] in {line_with(source, f" {k}<<<") for k in ("slopes", "total")}
    best = loop["changes"][0]
    after = float(re.findall(r"([0-9.]+) us", execute(program, best["name"]).stdout)[0])
    assert best["low_us"] / 1.25 <= after <= 1.25 * best["high_us"]


@pytest.mark.skipif(importlib.util.find_spec("torch") is None, reason="PyTorch is not installed")
def test_python_has_its_lines_beside_a_thread_that_holds_the_lock(diagnose, tmp_path):
    script = tmp_path / "train.py"
    script.write_text(
        "import threading, torch\n"
        "w = torch.ones(4096, device='cuda', requires_grad=True)\n"
        "def allocate():\n"
        "    for n in range(300): torch.empty(n << 12, device='cuda')\n"
        "threading.Thread(target=allocate).start()\n"
        "for _ in range(400):\n"
        "    loss = w.sin().sum()\n"
        "    loss.backward()\n"
        "    loss.item()\n"
    )
    _, loops = diagnose(sys.executable, script)
    assert loops[0]["lines"]["waits"] == "train.py:9"
    assert loops[0]["lines"]["launches"] in ("train.py:7", "train.py:8")


def test_explain_lists_what_each_variant_gave_the_gpu(tmp_path):
    built("stratbench_tracer")
    race = [built("fused_or_not"), "--set=n=1000", "--strategy=three*", "--strategy=fused"]
    said = stratbench("run", *race, "--explain", "--out", tmp_path).stdout
    parts = re.split(r"(?m)^  (\w+), timed at", said.partition("One traced run")[2])
    listed = dict(zip(parts[1::2], parts[2::2], strict=True))
    kernels = {name: sorted(re.findall(r"1 x (\w+)", text)) for name, text in listed.items()}
    three = ["axpy", "clip", "scale"]
    assert kernels == {"fused": ["fused"], "three": three, "three_graph": three}
    assert [name for name, text in listed.items() if "1 graph launch" in text] == ["three_graph"]
