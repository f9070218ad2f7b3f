"""No strategy of a pattern escapes the emulator unnoticed."""

import re

import pytest

from programs import ROOT, built, description, execute


@pytest.mark.parametrize(
    ("pattern", "suite"),
    [
        ("reduce_loop", "ReduceLoop"),
        ("event_loop", "EventLoop"),
        ("compaction", "Compaction"),
        ("solver_loop", "SolverLoop"),
        ("ensemble", "Ensemble"),
    ],
)
def test_every_gpu_strategy_is_emulated_or_named_in_the_manual(pattern, suite):
    listed = execute(built("emulated_kernels"), "--gtest_list_tests").stdout
    manual = (ROOT / "docs" / "tests.md").read_text().partition("It cannot run")[2]
    names = [each["name"] for each in description(pattern)["study"]["strategies"]]
    for name in (name for name in names if not name.startswith("cpu_")):
        assert bool(re.search(rf"{suite}\w*/{name}\.", listed)) != (f"`{name}`" in manual), name
