"""What a fair race needs of the frameworks that the script has loaded: seeds, compilers, graphs."""

import gc
import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, cast

from stratbench.racing.faults import UnsupportedError, one_line

Work = Callable[[], object]
Keep = Callable[[int], None]
"""Told the stream while it is still capturing."""


def seed_generators(seed: int, has_gpu: bool) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
    if has_gpu and (cupy := sys.modules.get("cupy")):
        cupy.random.seed(seed)


def forget_compiled_code() -> None:
    """Or else torch.compile makes slower code from the second shape, and none from the ninth."""
    if dynamo := sys.modules.get("torch._dynamo"):
        dynamo.reset()


def forbid_falling_back() -> None:
    """Each seed's set-up may make new modules, and each of those is compiled again."""
    if dynamo := sys.modules.get("torch._dynamo"):
        dynamo.config.cache_size_limit = max(dynamo.config.cache_size_limit, 256)
        if (
            hasattr(dynamo.config, "fail_on_recompile_limit_hit")
            and not dynamo.config.suppress_errors
        ):
            dynamo.config.fail_on_recompile_limit_hit = True


class Capture(ABC):
    """The framework captures, so that its allocator keeps the graph's memory."""

    def __init__(self, work: Work) -> None:
        self._work = work
        # A library makes its workspace for a stream when it first uses that stream.
        with self._in_own_stream():
            work()

    @abstractmethod
    def _in_own_stream(self) -> AbstractContextManager[int]:
        """Gives the stream's handle."""

    @abstractmethod
    def _begin(self) -> None: ...

    @abstractmethod
    def _end(self) -> Work:
        """Returns what replays the graph."""

    def _recover(self) -> None:  # noqa: B027
        """After a capture has failed."""

    def begin(self) -> None:
        # A collection might destroy an old graph, which is not allowed during a capture.
        self._was_collecting = gc.isenabled()
        gc.disable()
        with self._in_own_stream():
            self._begin()

    def finish(self, keep: Keep, calls: int) -> tuple[Work, object]:
        """Returns what replays the graph, and the answer that it writes."""
        try:
            with self._in_own_stream() as stream:
                try:
                    for _ in range(calls - 1):
                        self._work()
                    answer = self._work()
                    keep(stream)
                finally:
                    replay = self._end()
        except Exception as error:
            self._recover()
            cause = one_line(error.__context__ or error)
            raise UnsupportedError(f"it cannot be captured: {cause}") from None
        finally:
            if self._was_collecting:
                gc.enable()
        return replay, answer


class _TorchCapture(Capture):
    _stream: Any = None

    @contextmanager
    def _in_own_stream(self) -> Iterator[int]:
        cuda = sys.modules["torch"].cuda
        stream = _TorchCapture._stream = _TorchCapture._stream or cuda.Stream()
        with cuda.stream(stream):
            yield stream.cuda_stream

    def _begin(self) -> None:
        self._graph = sys.modules["torch"].cuda.CUDAGraph()
        self._graph.capture_begin(capture_error_mode="relaxed")

    def _end(self) -> Work:
        self._graph.capture_end()
        return cast(Work, self._graph.replay)

    def _recover(self) -> None:
        """A capture that fails leaves the generator capturing, until one has succeeded."""
        _TorchCapture._stream = None
        with suppress(Exception), self._in_own_stream():
            self._begin()
            try:
                sys.modules["torch"].zeros(1, device="cuda")
            finally:
                self._end()


class _CupyCapture(Capture):
    def __init__(self, work: Work) -> None:
        self._cuda = sys.modules["cupy"].cuda
        # CuPy's usual pool would give the graph's temporaries to others.
        self._pool, self._stream = self._cuda.MemoryPool(), self._cuda.Stream(non_blocking=True)
        super().__init__(work)

    @contextmanager
    def _in_own_stream(self) -> Iterator[int]:
        with self._stream, self._cuda.using_allocator(self._pool.malloc):
            yield self._stream.ptr

    def _begin(self) -> None:
        self._stream.begin_capture()

    def _end(self) -> Work:
        return cast(Work, self._stream.end_capture().launch)


CAPTURES: dict[str, Callable[[Work], Capture]] = {"torch": _TorchCapture, "cupy": _CupyCapture}
