"""CuPy: Jacobi sweeps over a plate, with the largest change read after each."""

from collections.abc import Callable
from functools import partial

import cupy
from forms import run_form

cupy.cuda.Stream(non_blocking=True).use()
plate = cupy.zeros((384, 384), cupy.float32)
plate[0] = 100
change = cupy.zeros(1, cupy.float32)


def sweep(times: int) -> None:
    for _ in range(times):
        inner = (plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:]) / 4
        change[0] = abs(inner - plate[1:-1, 1:-1]).max()
        plate[1:-1, 1:-1] = inner


def form(sweeps: int, as_graph: bool) -> tuple[Callable[[], float], int]:
    plate[1:] = 0
    sweep(3)
    launch = partial(sweep, sweeps)
    if as_graph:
        stream = cupy.cuda.get_current_stream()
        stream.begin_capture()
        sweep(sweeps)
        launch = stream.end_capture().launch

    def advance() -> float:
        launch()
        return change.item()

    return advance, sweeps


run_form(
    {
        "slow": partial(form, 1, as_graph=False),
        "check_every": partial(form, 16, as_graph=False),
        "graph": partial(form, 1, as_graph=True),
        "check_every+graph": partial(form, 16, as_graph=True),
    },
    passes=3200,
)
