"""Runs programs under the tracer, and measures the prices."""

import ctypes
import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stratbench.building.compiled import libexec_with
from stratbench.diagnosis.prices import Prices, Tracing
from stratbench.diagnosis.recording import Recording
from stratbench.diagnosis.trace import Call
from stratbench_plots.errors import BadInputError

_INJECTION = "CUDA_INJECTION64_PATH"
_PRICES_SECONDS = 60
_FILES = _LIBRARY, _PRICES = ["libstratbench_tracer.so", "stratbench_prices"]


class NoPricesError(Exception):
    pass


@dataclass(frozen=True)
class Tracer:
    folder: Path

    @staticmethod
    def find() -> "Tracer":
        if os.environ.get(_INJECTION):
            raise BadInputError(f"another profiler is in the way: {_INJECTION} is already set")
        tracer = Tracer(libexec_with("stratbench_diagnose", _FILES, "the tracer"))
        if not all((tracer.folder / name).exists() for name in _FILES):
            raise BadInputError("tracing needs CUPTI, and the CUDA toolkit of this build has none")
        try:
            # The driver would fail to load it in silence.
            ctypes.CDLL(str(tracer._library))
        except OSError as error:
            raise BadInputError(f"tracing needs CUPTI, which cannot be loaded: {error}") from None
        return tracer

    @property
    def _library(self) -> Path:
        return self.folder / _LIBRARY

    @property
    def _prices(self) -> Path:
        return self.folder / _PRICES

    def settings(
        self, folder: Path, seconds: float | None = None, host_only: bool = False
    ) -> dict[str, str]:
        """The variables under which a program is traced into that folder."""
        return {
            _INJECTION: str(self._library.resolve()),
            "STRATBENCH_TRACE_FOLDER": str(folder.resolve()),
            "STRATBENCH_TRACE_SECONDS": str(seconds or ""),
            "STRATBENCH_TRACE_HOST_ONLY": "1" * host_only,
        }

    def _measure(self, gpu: str, settings: Mapping[str, str]) -> Prices:
        try:
            done = subprocess.run(
                [self._prices], env={**os.environ, **settings, "CUDA_VISIBLE_DEVICES": gpu},
                stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
                timeout=_PRICES_SECONDS, check=False,
            )  # fmt: skip
        except subprocess.TimeoutExpired:
            raise NoPricesError("the GPU is too busy") from None
        if done.returncode != 0:
            raise NoPricesError(done.stderr.strip().rpartition("\n")[2] or "their program crashed")
        return Prices(json.loads(done.stdout))

    def _measure_traced(self, gpu: str, host_only: bool) -> tuple[Prices, float, float]:
        """Also an empty kernel's time, and the pause between two calls with nothing between."""
        with tempfile.TemporaryDirectory() as name:
            prices = self._measure(gpu, self.settings(Path(name), host_only=host_only))
            traces = [each.trace() for each in Recording.all_in(Path(name)) if each.has("calls")]
        if not traces:
            raise NoPricesError("CUPTI did not trace their program")
        calls, work = traces[0].calls, traces[0].work
        waits = calls["kind"] == Call.WAIT
        pauses = (calls["start"][1:] - calls["end"][:-1])[waits[1:] & waits[:-1]]
        empty = [n for n, name in traces[0].kernel_names.items() if "count_launch" in name]
        times = (work["end"] - work["start"])[np.isin(work["name"], empty)]
        return prices, float(np.median(times)) if len(times) else 0, float(np.median(pauses))

    def prices(self, gpu: str, host_only: bool) -> Tracing:
        """`host_only` says how the host's times were taken."""
        plain = self._measure(gpu, {})
        traced, empty_kernel, pause = self._measure_traced(gpu, False)
        if host_only:
            traced, _, pause = self._measure_traced(gpu, True)
        return Tracing(plain, traced, empty_kernel, pause)


def run_as_it_is(command: Sequence[str], environment: Mapping[str, str]) -> int:
    """With our input, output and signals. Returns its status as a shell would give it."""
    with subprocess.Popen(command, env=environment, close_fds=False) as program:

        def pass_on(number: int, _: object) -> None:
            # The terminal sends Ctrl-C to the program itself, which must not get it twice.
            if number != signal.SIGINT or not _is_in_foreground():
                program.send_signal(number)

        stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)
        before = {number: signal.signal(number, pass_on) for number in stops}
        status = program.wait()
        for number, handler in before.items():
            signal.signal(number, handler)
    return status if status >= 0 else 128 - status


def _is_in_foreground() -> bool:
    try:
        with Path("/dev/tty").open("rb") as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
