"""Adds up the GPU's work by kernel, and by the direction of a copy."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from stratbench.diagnosis.trace import Trace, Work
from stratbench_plots.diagnosis.model import Activity

_OPERATION = re.compile(r"\b(?!\w*(?:Unary|Binary)Functor)\w*(?:_kernel_cuda|Functor\w*|Ops)\b")
_NAMES_OF_COPIES = {
    Work.UPLOAD: "copies to the device",
    Work.DOWNLOAD: "copies to the host",
    Work.DEVICE_COPY: "copies within the GPU",
    Work.FILL: "fills",
}


def short_name(signature: str) -> str:
    """A kernel's name without its namespaces, template arguments and parameters."""
    name = signature[:20_000].replace("(anonymous namespace)::", "").replace("<unnamed>::", "")
    while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    name = re.split("::| ", name.partition("<")[0].partition("(")[0].strip())[-1]
    # PyTorch has one kernel for most of its operations, and names the operation in the arguments.
    if signature.startswith("void at::") and (operation := _OPERATION.search(signature[:2000])):
        name += f" ({operation[0]})"
    return (name.strip() or signature)[:200].encode(errors="replace").decode()


def kernels(trace: Trace, wanted: NDArray[np.bool_], passes: int) -> Iterator[tuple[Activity, int]]:
    """Each with the most blocks that it was launched with."""
    work, rows = trace.work, wanted & (trace.work["kind"] == Work.KERNEL)
    numbers, which = np.unique(work["name"][rows], return_inverse=True)
    counts, times = np.bincount(which), np.bincount(which, work["end"][rows] - work["start"][rows])
    blocks = np.zeros(len(numbers), np.int64)
    np.maximum.at(blocks, which, work["size"][rows])
    for number, count, time, most in zip(numbers.tolist(), counts, times, blocks, strict=True):
        name = short_name(trace.kernel_names.get(number, "a kernel"))
        yield Activity(name, count / passes, time / passes, None), int(most)


def _copies(trace: Trace, wanted: NDArray[np.bool_], passes: int) -> Iterator[Activity]:
    work = trace.work
    for kind, name in _NAMES_OF_COPIES.items():
        if (rows := wanted & (work["kind"] == kind)).any():
            time = (work["end"][rows] - work["start"][rows]).sum() / passes
            size = work["size"][rows].sum(dtype=float) / passes
            yield Activity(name, int(rows.sum()) / passes, float(time), float(size))


def activities(trace: Trace, wanted: NDArray[np.bool_], passes: int) -> list[Activity]:
    """Of these rows of work, in a mean one of so many passes. The longest comes first."""
    found = [*(each for each, _ in kernels(trace, wanted, passes)), *_copies(trace, wanted, passes)]
    return sorted(found, key=lambda each: -each.time_us)
