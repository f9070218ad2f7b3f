"""A loop just as its trace shows it, with the changes that fit but no predictions."""

from collections.abc import Iterator, Sequence

import numpy as np

from stratbench.diagnosis.activities import activities, kernels
from stratbench.diagnosis.changes import REMEDIES, fitting_changes, is_worthwhile
from stratbench.diagnosis.passes import PARTS, Passes
from stratbench.diagnosis.trace import Call, Table, Work
from stratbench_plots.diagnosis.model import MOST_SPANS, Change, Loop, Span, ThinKernel


def _thin_kernels(passes: Passes) -> Iterator[ThinKernel]:
    """Beside other streams a kernel need not fill the GPU, and one of NCCL's is meant not to."""
    few = max((passes.trace.multiprocessors or 0) // 8, 2)
    for kernel, blocks in kernels(passes.trace, passes.is_work(Work.KERNEL), passes.timed):
        # A short kernel is little but its launch, however many blocks it has.
        is_long = kernel.time_us >= 20 * kernel.count and is_worthwhile(kernel.time_us, passes)
        is_alone = passes.streams == 1 and not kernel.name.startswith("nccl")
        if 0 < blocks <= few and is_long and is_alone:
            yield ThinKernel(kernel.name, blocks, min(kernel.time_us, passes.duration))


def _timeline(passes: Passes) -> list[Span]:
    """The pass of median length, as far as a figure can show it."""
    median = np.argsort(passes.ends - passes.starts, kind="stable")[passes.timed // 2]
    start, end = float(passes.starts[median]), float(passes.ends[median])
    work, calls = passes.trace.work, passes.trace.calls

    def within(table: Table) -> Table:
        rows = table[(table["end"] > start) & (table["start"] < end)]
        return rows[np.argsort(rows["start"], kind="stable")[:MOST_SPANS]]

    def span(lane: str, part: str, row: np.void) -> Span:
        first, last = max(float(row["start"]), start), min(float(row["end"]), end)
        return Span(lane, part, first - start, last - start)

    of_call = {kind: part for part, (_, kinds) in PARTS.items() for kind in kinds}
    of_work = {kind: part for part, (kinds, _) in PARTS.items() for kind in kinds}
    spans = [span("host", of_call[Call(row["kind"])], row) for row in within(calls)]
    spans += [span("GPU", of_work[Work(row["kind"])], row) for row in within(work)]
    return sorted(spans, key=lambda each: each.start_us)[:MOST_SPANS]


def as_traced(passes: Passes, declined: str) -> Loop:
    return Loop(
        process=passes.trace.process,
        passes=passes.loop.passes,
        pass_us=passes.duration,
        parts_us=passes.parts,
        counts={
            "kernels": passes.count(passes.is_work(Work.KERNEL)),
            "copies": passes.count(passes.is_work(Work.UPLOAD, Work.DOWNLOAD, Work.DEVICE_COPY)),
            "fills": passes.count(passes.is_work(Work.FILL)),
            "waits": passes.count(passes.is_call(Call.WAIT)),
            "allocation": passes.count(passes.is_call(Call.ALLOCATION, Call.POOLED_ALLOCATION)),
        },
        heaviest=activities(passes.trace, passes.is_work(*Work), passes.timed)[:8],
        is_whole=passes.is_whole,
        declined=declined,
        changes=[change_of([name], time) for name, time in fitting_changes(passes).items()],
        thin_kernels=list(_thin_kernels(passes)),
        timeline=_timeline(passes),
    )


def change_of(names: Sequence[str], addresses_us: float) -> Change:
    remedies = [REMEDIES[name] for name in names]
    return Change(
        "+".join(names), ". ".join(each.does for each in remedies), addresses_us,
        " ".join(each.needs for each in remedies),
        list(dict.fromkeys(each.shown_by for each in remedies)),
        list(dict.fromkeys(each.study for each in remedies)),
    )  # fmt: skip
