"""One honest matrix product and five that fool a timer, under the usual timers and in a race.

stratbench run six_products.py --out results   # the race, in which four of them must fail
python3 six_products.py > timers.json          # the timers, in microseconds; needs cuda-bench
"""

import json
import tempfile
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


def under_nvbench(by_name: dict[str, Callable[[], torch.Tensor]]) -> dict[str, float]:
    from cuda import bench
    from cuda.bench.results import BenchmarkResult

    def measure(state: bench.State) -> None:
        product = by_name[state.get_string("product")]
        with torch.cuda.stream(torch.cuda.ExternalStream(state.get_stream().addressof())):
            state.exec(lambda _: product(), batched=False)

    bench.register(measure).add_string_axis("product", list(by_name)).set_timeout(0.5)
    with tempfile.NamedTemporaryFile(suffix=".json") as saved:
        bench.run_all_benchmarks(["nvbench", "--quiet", "--json", saved.name])
        states = BenchmarkResult.from_json(saved.name)["measure"]
    seconds = (state.summaries["nv/cold/time/gpu/mean"].value for state in states)
    return {name: 1e6 * each for name, each in zip(by_name, seconds, strict=True)}


if __name__ == "__main__":
    by_name = products(*(torch.randn(SIDE, SIDE, device="cuda") for _ in range(2)))
    times = {name: under_timers(product) for name, product in by_name.items()}
    for name, time in under_nvbench(by_name).items():
        times[name]["nvbench"] = time
    print(json.dumps(times, indent=1))
