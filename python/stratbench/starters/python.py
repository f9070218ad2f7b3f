"""A race of two ways to do one job. Put yours in their place, and then: stratbench run race.py

This needs only NumPy. On a GPU, a race looks the same, but its names do not start with cpu_:

    x = at.input(torch.randn(n, device="cuda"))
    compiled = torch.compile(gated)
    at.variant("eager", lambda: gated(x))
    at.variant("compiled", lambda: compiled(x))
"""

import numpy as np
from numpy.typing import NDArray

import stratbench

Floats = NDArray[np.float32]


def with_temporaries(x: Floats) -> Floats:
    return np.asarray(x / (1 + np.exp(-x)))


def in_chunks(x: Floats, chunk: int) -> Floats:
    out = np.empty_like(x)
    for first in range(0, len(x), chunk):
        out[first : first + chunk] = with_temporaries(x[first : first + chunk])
    return out


@stratbench.race(n=[1_000, 1_000_000])
def gated(at: stratbench.Setup, n: int) -> None:
    # The check gives a declared input other values too, so no variant can keep its answer.
    x = at.input(np.random.default_rng(at.seed).standard_normal(n, np.float32))
    # The first variant is the baseline, and its answer is taken as the right one.
    at.variant("cpu_whole", lambda: with_temporaries(x))
    at.variant("cpu_chunks", lambda chunk: in_chunks(x, chunk), chunk=[4096, 65536])
