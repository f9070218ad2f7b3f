"""`diagnose`: where the time of a program's loops goes, and what each change would gain."""

import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stratbench.diagnosis.diagnose import diagnose_own, diagnose_profile
from stratbench.diagnosis.nsys import read_nsys
from stratbench.diagnosis.pytorch import read_pytorch
from stratbench.diagnosis.recording import Recording
from stratbench.diagnosis.trace_file import Run, TraceFile, is_own_trace, write_trace
from stratbench.diagnosis.tracer import NoPricesError, Tracer, run_as_it_is
from stratbench.printing import note, say
from stratbench.running.ranks import own_rank
from stratbench_plots.diagnosis.model import Diagnosis
from stratbench_plots.diagnosis.terminal import screen
from stratbench_plots.diagnosis.write import refuse_foreign_files, write_diagnosis
from stratbench_plots.errors import BadInputError


def _own_diagnosis(path: Path) -> Diagnosis:
    try:
        file = TraceFile(path)
        return diagnose_own(file.traces(), file.run)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise BadInputError(f"{path}: is not a trace as stratbench writes it: {error!r}") from error


def diagnosis_of(path: Path) -> Diagnosis:
    with path.open("rb") as file:
        opening = file.read(16)
    if opening == b"SQLite format 3\0":
        return diagnose_profile(read_nsys(path), "Nsight Systems")
    if opening.startswith(b"PK"):
        if not is_own_trace(path):
            raise BadInputError(f"{path}: is a zip file, but not a whole trace of stratbench's")
        return _own_diagnosis(path)
    if path.suffix in (".nsys-rep", ".qdrep"):
        raise BadInputError(f"{path}: export it first, with: nsys export --type sqlite")
    traces = read_pytorch(path, opening.startswith(b"\x1f\x8b"))
    return diagnose_profile(traces, "PyTorch's profiler")


def _tell(diagnosis: Diagnosis, folder: Path, line_out: Callable[[str], None]) -> None:
    page = write_diagnosis(diagnosis, folder)
    for line in screen(diagnosis):
        line_out(line)
    if diagnosis.loops:
        line_out(f"Page: {page.resolve()}")


def diagnose_file(path: Path, folder: Path) -> None:
    refuse_foreign_files(folder)
    diagnosis = diagnosis_of(path)
    if not diagnosis.traced_us:
        raise BadInputError(f"{path}: holds no CUDA calls with work on a GPU; profile CUDA too")
    _tell(diagnosis, folder, say)


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    environment: Mapping[str, str]
    seconds: float | None
    twice: bool


def _why_nothing_was_seen(recordings: Sequence[Recording]) -> str:
    if faults := [each.fault for each in recordings if each.fault]:
        if "MULTIPLE_SUBSCRIBERS" in faults[0]:
            return "Nothing was traced, because another profiler is in the way."
        return f"Nothing was traced, because CUPTI refused: {faults[0]}."
    if recordings:
        return "The program gave the GPU no work that could be traced."
    return "The program made no CUDA calls."


def _trace_again(
    program: Program, tracer: Tracer, folder: Path, first: Sequence[Recording]
) -> list[Recording]:
    """Empty unless the same processes made the same calls."""
    note("Running it a second time, with less tracing.")
    folder.mkdir()
    settings = tracer.settings(folder, host_only=True)
    run_as_it_is(program.command, {**program.environment, **settings})
    again = [each for each in Recording.all_in(folder) if each.has("calls")]
    if len(again) == len(first) and all(
        np.array_equal(one.trace().calls["function"], two.trace().calls["function"])
        for one, two in zip(first, again, strict=True)
    ):
        return again
    note("The second run made other calls, so only the first is used.")
    return []


def _run_of(
    tracer: Tracer, recordings: Sequence[Recording], duration_us: float, host_only: bool
) -> Run:
    sharing = [one.id for one in recordings if any(map(one.shares_gpu_with, recordings))]
    try:
        return Run(duration_us, tracer.prices(recordings[0].gpu, host_only), "", sharing)
    except NoPricesError as error:
        return Run(duration_us, None, str(error), sharing)
    except KeyboardInterrupt:
        return Run(duration_us, None, "that was interrupted", sharing)


def diagnose_program(program: Program, folder: Path) -> int:
    """Standard output is the program's own, so all that is said goes to standard error."""
    if rank := own_rank():
        folder /= f"rank-{rank.number}"
    path = folder / "trace.zip"
    refuse_foreign_files(folder)
    if path.exists() and not is_own_trace(path):
        raise BadInputError(f"{path}: stratbench did not write it, so give another --out")
    tracer = Tracer.find()
    folder.mkdir(parents=True, exist_ok=True)
    # The program may run only once, so a folder that cannot be written must show itself first.
    with tempfile.TemporaryDirectory(prefix=".tracing-", dir=folder) as name:
        raw, start = Path(name), time.monotonic()
        settings = tracer.settings(raw, program.seconds)
        status = run_as_it_is(program.command, {**program.environment, **settings})
        end_us = 1e6 * time.monotonic()
        seen = Recording.all_in(raw)
        if not (working := [each for each in seen if each.has("work")]):
            note(_why_nothing_was_seen(seen))
            return status
        if cuts := [each.cut_at_us for each in working if each.cut_at_us]:
            end_us = max(cuts)
            note("The tracing ended before the program did, so the run counts only until then.")
        wants_again = program.twice and status == 0 and not cuts
        again = _trace_again(program, tracer, raw / "again", working) if wants_again else []
        write_trace(
            path, _run_of(tracer, working, end_us - 1e6 * start, bool(again)), working, again
        )
    _tell(diagnosis_of(path), folder, note)
    return status
