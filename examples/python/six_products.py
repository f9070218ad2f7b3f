"""One honest matrix product and five that fool a timer, under the usual timers and in a race.

stratbench run six_products.py --out results   # the race, in which four of them must fail
python3 six_products.py > timers.json          # the timers, in microseconds
"""

import json
from collections.abc import Callable

import torch

import stratbench

SIDE = 2048


def products(a: torch.Tensor, b: torch.Tensor) -> dict[str, Callable[[], torch.Tensor]]:
    side_stream = torch.cuda.Stream()
    kept: dict[str, torch.Tensor] = {}

    def in_a_side_stream() -> torch.Tensor:
        with torch.cuda.stream(side_stream):
            return a @ b

    def cached(key: str) -> torch.Tensor:
        if key not in kept:
            kept[key] = a @ b
        return kept[key]

    def changes_its_input() -> torch.Tensor:
        product = a @ b
        a.neg_()
        return product

    return {
        "honest": lambda: a @ b,
        "side_stream": in_a_side_stream,
        "cached": lambda: cached("plain"),
        "cached_and_cloned": lambda: cached("cloned").clone(),
        "unwritten": lambda: torch.empty(SIDE, SIDE, device="cuda"),
        "changes_its_input": changes_its_input,
    }


@stratbench.race("Which of these products is honest?")
def six_products(at: stratbench.Setup) -> None:
    a, b = at.input([torch.randn(SIDE, SIDE, device="cuda") for _ in range(2)], "factors")
    for name, product in products(a, b).items():
        at.variant(name, product)


def under_timers(product: Callable[[], torch.Tensor]) -> dict[str, float]:
    from cupyx.profiler import benchmark
    from torch.utils.benchmark import Timer
    from triton.testing import do_bench

    return {
        "do_bench": 1e3 * do_bench(product, return_mode="median"),
        "Timer": 1e6 * Timer("f()", globals={"f": product}).blocked_autorange().median,
        "benchmark": 1e6 * float(benchmark(product, n_repeat=100).gpu_times.mean()),
    }


if __name__ == "__main__":
    factors = [torch.randn(SIDE, SIDE, device="cuda") for _ in range(2)]
    print(json.dumps({name: under_timers(f) for name, f in products(*factors).items()}, indent=1))
