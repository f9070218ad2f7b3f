"""Which strategies an added point leaves out. test_sampling.py has where the points go."""

import pytest

from stratbench_plots.analysis.narrowing import wanted_points
from synthetic import flat, loaded, result

CROSSING = {"usual": flat(9e6), "small": lambda size: 100 * size, "large": flat(3000)}


@pytest.mark.parametrize(
    ("others", "left_out"),
    [
        ({"slow": lambda size: 9000 + 100 * size}, {"slow"}),
        ({"close_at_one_end": lambda size: 4000 + 500 * (1000 - size) / 100}, set()),
        ({"slow": flat(2e4), "slow_graph": flat(2e4)}, {"slow", "slow_graph"}),
        ({"slow": flat(2e4), "slow_graph": flat(3500)}, set()),
    ],
)
def test_only_what_is_far_behind_on_both_sides_and_in_both_forms(tmp_path, others, left_out):
    traits = {"slow_graph": {"graph_of": "slow"}}
    raw = result(CROSSING | others, [{"size": 1}, {"size": 1000}], traits=traits)
    (wanted,) = wanted_points(loaded(tmp_path, raw))
    assert set(wanted.far_behind) == left_out
