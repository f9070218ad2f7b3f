"""Made-up programs, run on a made-up GPU, and saved as each profiler would save them."""

import gzip
import itertools
import json
import sqlite3
from collections import defaultdict
from contextlib import closing

import numpy as np

from stratbench.diagnosis.prices import Prices, Tracing
from stratbench.diagnosis.recording import RAW_CALL, RAW_WORK, Recording
from stratbench.diagnosis.trace_file import Run, write_trace

LATENCY = 3


class Program:
    """Times are microseconds. A stream does its work in order, and a wait ends when that has."""

    def __init__(self, process=4242, kernels_from="app"):
        self.process, self.thread, self.now = process, 1, 1000.0
        self.calls, self.work, self.is_python = [], [], False
        self._free, self._namespace = defaultdict(float), kernels_from

    def host(self, time):
        self.now += time

    def call(self, name, time):
        self.calls.append((name, self.now, self.now + time, self.thread, len(self.calls) + 1))
        self.now += time

    def _queue(self, kind, name, time, stream, size, issued):
        start = max(issued + LATENCY, self._free[stream])
        self._free[stream] = start + time
        self.work.append((kind, name, start, start + time, stream, len(self.calls), size))

    def kernel(self, name, time, stream=7, blocks=1000, by="cudaLaunchKernel"):
        self.call(by, 4)
        signature = f"void {self._namespace}::{name}<float, 4>(float*, int)"
        self._queue("kernel", signature, time, stream, blocks, self.now)

    def graph(self, *times):
        self.call("cudaGraphLaunch", 4)
        for number, time in enumerate(times):
            self._queue("kernel", f"node_{number}", time, 7, 1000, self.now)

    def copy(self, way, size, pageable=False, blocking=True, stream=7):
        issued = self.now
        self.call("cudaMemcpy" if blocking else "cudaMemcpyAsync", 2)
        time = 2 + size / (10e3 if pageable else 50e3)
        self._queue("copy", (way, pageable), time, stream, size, issued)
        if blocking:
            self.now = self._free[stream] + LATENCY
            self.calls[-1] = (self.calls[-1][0], issued, self.now, *self.calls[-1][3:])

    def wait(self):
        self.call("cudaDeviceSynchronize", max(max(self._free.values()) - self.now, 0) + LATENCY)

    def poll(self):
        while self.now < max(self._free.values()) + LATENCY:
            self.call("cudaEventQuery", 0.5)
            self.host(0.25)

    def events(self):
        for name, start, end, thread, correlation in self.calls:
            category = "cuda_runtime" if name.startswith("cuda") else "cuda_driver"
            yield {
                "ph": "X",
                "cat": category,
                "name": name,
                "pid": self.process,
                "tid": thread,
                "ts": start,
                "dur": end - start,
                "args": {"correlation": correlation},
            }
        for kind, name, start, end, stream, correlation, size in self.work:
            details = {"device": 0, "stream": stream, "correlation": correlation}
            if kind == "copy":
                memory = "Pageable" if name[1] else "Pinned"
                ends = f"{memory} -> Device" if name[0] == "HtoD" else f"Device -> {memory}"
                kind, name = "gpu_memcpy", f"Memcpy {name[0]} ({ends})"
            details |= {"grid": [size, 1, 1]} if kind == "kernel" else {"bytes": size}
            yield {
                "ph": "X",
                "cat": kind,
                "name": name,
                "pid": 0,
                "tid": stream,
                "ts": start,
                "dur": end - start,
                "args": details,
            }


def save_as_pytorch(path, program):
    top = {"deviceProperties": [{"id": 0, "numSms": 132}], "traceEvents": list(program.events())}
    text = json.dumps(top).encode()
    path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)
    return path


def save_as_nsys(path, *programs):
    strings, tables = {}, defaultdict(list)

    def string(text):
        return strings.setdefault(text, len(strings))

    for program in programs:
        process = (1 << 48) + (program.process << 24)
        for name, start, end, thread, correlation in program.calls:
            tables["RUNTIME"].append(
                {
                    "start": round(1e3 * start),
                    "end": round(1e3 * end),
                    "globalTid": process + thread,
                    "correlationId": correlation,
                    "nameId": string(f"{name}_v7000"),
                }
            )
        for kind, name, start, end, stream, correlation, size in program.work:
            row = {
                "start": round(1e3 * start),
                "end": round(1e3 * end),
                "deviceId": 0,
                "streamId": stream,
                "correlationId": correlation,
                "globalPid": process,
            }
            if kind == "graph":
                tables["GRAPH_TRACE"].append(row)
            elif kind == "kernel":
                grid = {"gridX": size, "gridY": 1, "gridZ": 1}
                tables["KERNEL"].append(row | grid | {"demangledName": string(name)})
            else:
                is_up, host = name[0] == "HtoD", 0 if name[1] else 1
                kinds = {"srcKind": host if is_up else 2, "dstKind": 2 if is_up else host}
                tables["MEMCPY"].append(row | kinds | {"copyKind": 2 - is_up, "bytes": size})

    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT)")
        database.executemany("INSERT INTO StringIds (value, id) VALUES (?, ?)", strings.items())
        for name, rows in tables.items():
            table, marks = f"CUPTI_ACTIVITY_KIND_{name}", ", ".join(f":{key}" for key in rows[0])
            database.execute(f"CREATE TABLE {table} ({', '.join(rows[0])})")
            database.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
    return path


def prices():
    """Those of the made-up GPU, on which the tracer costs nothing."""
    rows = {"multiprocessors": 132, "queued_launch": 4, "idle_wait": 0, "launch_and_wait": 11}
    rows |= {"launch_and_read": 13, "short_and_read": 12, "queued_graph": 4, "graph_node": 1}
    rows |= dict.fromkeys(["long_in_stream", "long_in_graph", "long_as_graph"], 20)
    rows |= {"long_and_copy_in_stream": 22, "long_and_fill_in_graph": 21, "graph_build": 5}
    rows |= {"while_pass": 5, "pin_4_mib": 2000, "both_ways_4_mib": 86, "pack_1_mib": 100}
    for memory, rate in (("pinned", 50e3), ("pageable", 10e3)):
        for way, size in itertools.product(("upload", "download"), (4, 2**24)):
            rows[f"{memory} {way} {size}"] = 2 * LATENCY + 2 + size / rate
    return Tracing(Prices(rows), Prices(rows), 1, 0)


def record(folder, program):
    """Leaves the files that our tracer would."""
    functions, kernels = (
        defaultdict(itertools.count(1).__next__),
        defaultdict(itertools.count(1).__next__),
    )
    calls = [
        (round(1e3 * start), round(1e3 * end), functions[name], thread, correlation, 0)
        for name, start, end, thread, correlation in program.calls
    ]
    work = []
    for kind, name, start, end, stream, correlation, size in program.work:
        what = (
            (kernels[name], 0, 0, 0)
            if kind == "kernel"
            else (0, 0, 1 + (name[0] == "DtoH"), name[1])
        )
        work.append((round(1e3 * start), round(1e3 * end), size, correlation, stream, *what))
    notes = [f"process\t{program.process}\t", f"python\t{program.is_python:d}\t"]
    notes += [f"function\t{number}\t{name}" for name, number in functions.items()]
    notes += [f"kernel\t{number}\t{name}" for name, number in kernels.items()]
    folder.mkdir()
    (folder / "notes").write_text("".join(f"{line}\n" for line in notes))
    np.array(calls, RAW_CALL).tofile(folder / "calls")
    np.array(work, RAW_WORK).tofile(folder / "work")
    return Recording(folder)


def save_as_own(path, program):
    recording = record(path.with_name(f"{path.name}.raw"), program)
    write_trace(path, Run(program.now, prices()), [recording])
    return path
