"""The simulator against the DSMTS tables, and against BioNetGen on two large networks."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from programs import on_gpu, solve, table

RUNS = 10_000
MODELS = sorted(
    path.stem for path in Path(os.environ.get("STRATBENCH_DATA", "")).glob("dsmts/*.json")
)


def trajectories(path, strategy, runs):
    """For each species, its counts as sample times by runs."""
    head, *lines = solve(
        "event_loop", strategy, f"trajectories={runs} print=each", "--input", path
    ).split()
    rows = np.loadtxt(lines, delimiter=",")
    counts = rows[np.lexsort((rows[:, 0], rows[:, 1]))].reshape(-1, runs, rows.shape[1])
    return {name: counts[:, :, column] for column, name in enumerate(head.split(",")) if column > 1}


def gate(counts, expected):
    """The largest |Z| and |W|, and how often the suite's own limits on Z and Y are passed.

    The suite's Y assumes normal counts, and fails a correct simulator on its heavy-tailed models. W
    divides by the observed spread of the squared deviations instead."""
    largest_z = largest_w = official = 0
    for name in (
        column.removesuffix("-mean") for column in expected[0] if column.endswith("-mean")
    ):
        for found, row in zip(counts[name], expected, strict=True):
            mean, sd = float(row[f"{name}-mean"]), float(row[f"{name}-sd"])
            if sd == 0:
                assert (found == mean).all()
                continue
            squares = (found - mean) ** 2
            z = abs(found.mean() - mean) / sd * RUNS**0.5
            y = abs(squares.mean() / sd**2 - 1) * (RUNS / 2) ** 0.5
            largest_z = max(largest_z, z)
            largest_w = max(largest_w, abs(squares.mean() - sd**2) / squares.std() * RUNS**0.5)
            official += int(z >= 3) + int(y >= 5)
    return largest_z, largest_w, official


@pytest.mark.parametrize(
    "strategy", ["cpu_single", "cpu_direct", on_gpu("drawn_ahead_quick"), on_gpu("direct_warp")]
)
@pytest.mark.parametrize("name", MODELS)
def test_dsmts(data, name, strategy):
    counts = trajectories(data / "dsmts" / f"{name}.json", strategy, RUNS)
    z, w, official = gate(counts, table((data / "dsmts" / f"{name}.expected.csv").read_text()))
    print(f"{name} {strategy}: |Z| {z:.2f}, |W| {w:.2f}, {official} outside the suite's own limits")
    assert 0 < z < 5
    assert w < 6


def test_the_gate_catches_a_rate_that_is_two_percent_high(data, tmp_path):
    model = json.loads((data / "dsmts" / "dsmts-001-01.json").read_text())
    model["reactions"][0]["rate"] *= 1.02
    (tmp_path / "wrong.json").write_text(json.dumps(model))
    counts = trajectories(tmp_path / "wrong.json", "cpu_single", RUNS)
    assert gate(counts, table((data / "dsmts" / "dsmts-001-01.expected.csv").read_text()))[0] > 5


@pytest.mark.parametrize(
    "strategy", ["cpu_direct", on_gpu("batched"), on_gpu("drawn_ahead"), on_gpu("direct_warp")]
)
@pytest.mark.parametrize(
    ("name", "runs"), [("harris2009-signalling", 1000), ("faeder2003-fceri", 400)]
)
def test_large_networks(data, name, runs, strategy):
    folder = data / "networks"
    counts = trajectories(folder / f"{name}.json", strategy, runs)
    described = json.loads((folder / f"{name}.observables.json").read_text())
    reference = table((folder / f"{name}.reference.csv").read_text())
    scale = (1 / runs + 1 / described["reference_runs"]) ** 0.5
    statistics, conserved = [], 0
    for observable, weights in described["observables"].items():
        found = sum(weight * counts[species] for species, weight in weights.items())
        means, sds = (
            np.array([float(row[f"{observable}-{what}"]) for row in reference])
            for what in ("mean", "sd")
        )
        noisy = sds >= 0.5
        statistics += list(abs(found.mean(axis=1) - means)[noisy] / (sds[noisy] * scale))
        if not sds.any() and means[0] > 0:
            assert (found == means[0]).all(), observable
            conserved += 1
    print(f"{name} {strategy}: largest statistic {max(statistics):.2f}, {conserved} sums conserved")
    assert max(statistics) < 5
    assert conserved >= 3
