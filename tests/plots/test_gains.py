import pytest

from stratbench_plots.figures import gains


@pytest.mark.parametrize("ratio", [1, 7.5, 55, 409, 3020])
def test_the_last_label_of_the_axis_is_not_cut_off(monkeypatch, ratio):
    monkeypatch.setattr(gains, "to_svg", lambda figure: figure)
    gain = gains.Gain(ratio, f"{ratio}x")
    figure = gains.draw_gains([gains.Gains("study", "at 1 MiB", gain, gain)], "Gains")
    figure.draw_without_rendering()
    assert figure.get_tightbbox().x1 <= figure.get_figwidth()
