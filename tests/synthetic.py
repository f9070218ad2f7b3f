"""Made-up result files with planted truths."""

import json
import math
import random

from stratbench_plots.reader import read_result

SIZES = [10**power for power in range(1, 8)]


def noisy(generator, time, noise, count=9):
    return [time * math.exp(generator.gauss(0, noise)) for _ in range(count)]


def axis(name, default):
    kind = "choice" if isinstance(default, str) else "count"
    fields = {"name": name, "help": "", "kind": kind, "use": "always", "unit": name}
    return fields | {"default": default, "least": 0, "most": 1e12, "choices": []}


def strategy(name, **fields):
    plain = {
        "description": "made up",
        "needs": [],
        "architecture": 75,
        "gives_up": [],
        "knob": None,
    }
    return {"name": name, "file": "made_up.cuh"} | plain | fields


def result(laws, points=None, noise=0.01, seed=1, name="made_up", gpu="Test GPU", traits=None):
    """`laws` maps each strategy, simplest first, to its true time as a function of the axes. A law
    may return a text instead, for an error row. The first strategy is the baseline."""
    generator = random.Random(seed)
    points = points or [{"size": size} for size in SIZES]
    rows, entries = [], []
    for values in points:
        label = "".join(f"/{key}:{value}" for key, value in values.items())
        entries.append({"label": label, "axes": values, "units": 1})
        for title, law in laws.items():
            head, time = {"name": f"{name}/{title}{label}", "run_type": "iteration"}, law(**values)
            if isinstance(time, str):
                rows.append(head | {"error_occurred": True, "error_message": time})
                continue
            for sample in noisy(generator, time, noise):
                rows.append(head | {"real_time": sample, "cpu_time": sample, "time_unit": "us"})
    first = next(iter(points[0]))
    study = {
        "name": name,
        "question": "Which is quicker?",
        "baseline": next(iter(laws)),
        "unit": "item",
        "takes_input": False,
        "axes": [axis(key, value) for key, value in points[0].items()],
        "figures": [{"kind": "time", "x": first, "y": "", "strategy": "", "names": []}],
        "strategies": [strategy(title, **(traits or {}).get(title, {})) for title in laws],
        "sources": {"made_up.cuh": "// made up"},
    }
    context = {"stratbench_schema": 1, "gpu": gpu, "complete": True}
    return {"context": context, "study": study, "points": entries, "benchmarks": rows}


def race(variants, gpu_noise=0.003, one_offs=None, **options):
    """`variants` maps each name to its whole time, and its time on the GPU alone or None."""
    graphs = {name: {"graph_of": name[:-6]} for name in variants if name.endswith("_graph")}
    laws = {name: flat(whole) for name, (whole, _) in variants.items()}
    raw = result(laws, [{"size": 1}], traits=graphs, **options)
    raw["study"]["unit"] = "job"
    generator = random.Random(-options.get("seed", 1) * 7919)
    for row in raw["benchmarks"]:
        name = row["name"].split("/")[1]
        row["setup_us"] = (one_offs or {}).get(name, 0)
        if on_gpu := variants[name][1]:
            (row["gpu_time_us"],) = noisy(generator, on_gpu, gpu_noise, 1)
    return raw


def with_outliers(raw, name):
    """Two of that strategy's nine samples at each point take ten times as long."""
    rows = [row for row in raw["benchmarks"] if row["name"].split("/")[1] == name]
    for row in rows[0::9] + rows[4::9]:
        row["real_time"] *= 10
    return raw


def save(folder, raw, name="made_up"):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.json"
    path.write_text(json.dumps(raw))
    return path


def loaded(folder, raw):
    return read_result(save(folder, raw))


def flat(time):
    return lambda **_: time


def crossing_at(size_of_crossing):
    """`small` wins below that size, and `large` above."""
    return {"small": lambda size: size / size_of_crossing, "large": flat(1)}
