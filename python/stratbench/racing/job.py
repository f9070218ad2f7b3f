"""One call of a race's set-up, with the variants as functions that the harness can call."""

import ctypes
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from stratbench.racing.arrays import Array, arrays_in
from stratbench.racing.frameworks import CAPTURES, Capture, Keep, Work, forbid_falling_back
from stratbench.racing.returned import Outputs, returned_arrays
from stratbench.racing.setup import Declarations, Declared, Variant

_Call = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)
_SPARES, _RUNS_WITH_SPARES = 3, 8


@dataclass
class _Graph:
    """It holds the graph's memory."""

    capture: Capture
    answer: object = None
    replay: object = None


class Job:
    def __init__(
        self, declared: Declarations, on_fault: Callable[[BaseException, Variant], None]
    ) -> None:
        self.declared, self._on_fault = declared, on_fault
        self.answer: object = None
        """That of the last run."""
        self.outputs = Outputs(Declarations(), [])
        self._graphs: dict[tuple[str, int], _Graph] = {}
        self._calls: list[object] = []
        self._times_spoilt: Counter[tuple[str, int]] = Counter()

    def _callable(self, variant: Variant, work_at: dict[int, Work]) -> tuple[Any, int]:
        """This is inside the clock, so it does as little as it can."""

        def call(setting: int) -> int:
            try:
                self.answer = work_at[setting]()
            except BaseException as error:
                self._on_fault(error, variant)
                return 1
            return 0

        function = _Call(call)
        return function, ctypes.cast(function, ctypes.c_void_p).value or 0

    @staticmethod
    def _work(variant: Variant, setting: int) -> Work:
        return partial(variant.work, **{variant.knob: setting}) if variant.knob else variant.work

    def _address_of(self, variant: Variant) -> int:
        def first_call(setting: int) -> object:
            work = work_at[setting] = self._work(variant, setting)
            forbid_falling_back()
            answer = work()
            # JAX may hand its work to the GPU from another thread, after the call has returned.
            if any(array.framework == "jax" for _, array in arrays_in(answer)):
                wait = sys.modules["jax"].block_until_ready
                work_at[setting] = lambda: wait(work())
                wait(answer)
            return answer

        work_at: dict[int, Work] = {s: partial(first_call, s) for s in variant.settings or (0,)}
        function, address = self._callable(variant, work_at)
        self._calls.append(function)
        return address

    @property
    def _framework_for_graphs(self) -> str:
        used = {each.array.framework for each in self.declared.arrays if each.array.is_on_device}
        return used.pop() if len(used) == 1 and used <= set(CAPTURES) else ""

    @staticmethod
    def _array(each: Declared) -> dict[str, object]:
        array = each.array
        host = each.mirror if array.is_on_device else array
        return {
            "role": each.role, "name": each.name, "type": array.type,
            "count": len(array.span) // array.item_bytes,
            "on_device": array.span.start * array.is_on_device,
            "on_host": host.span.start if host else 0,
        }  # fmt: skip

    def described(self) -> dict[str, object]:
        declared = self.declared
        sides = {e.array.is_on_device for e in declared.arrays if e.role in ("output", "scratch")}
        if len(sides) > 1:
            raise ValueError("outputs and scratch must be all on the GPU, or all on the host")
        variants = [
            {
                "name": each.name, "knob": each.knob, "settings": each.settings,
                "call": self._address_of(each), "is_rival": each.is_rival,
                "also_as_graph": each.also_as_graph and bool(self._framework_for_graphs),
                "why_skipped": each.why_skipped,
            }
            for each in declared.variants
        ]  # fmt: skip
        reference = declared.reference and self._address_of(
            Variant("reference", declared.reference)
        )
        return {
            "arrays": [self._array(each) for each in declared.arrays], "variants": variants,
            "reference": reference or 0, "answers_on_host": sides == {False},
            "bytes": declared.bytes, "flops": declared.flops,
            "allows_unchecked": declared.allows_unchecked,
        }  # fmt: skip

    def _variant(self, name: str) -> Variant:
        return next(each for each in self.declared.variants if each.name == name)

    def _spoilt(self, answer: object) -> list[Array]:
        """All of it, but for the views of declared arrays."""
        declared = [a for each in self.declared.arrays for a in (each.array, each.mirror) if a]
        own = [array for _, array in arrays_in(answer) if not any(map(array.overlaps, declared))]
        for array in own:
            array.spoil()
        return own

    def spoil(self, name: str, setting: int) -> None:
        """The next answer will lie where the last did, or in another free block of its size."""
        self.outputs.forget_parts()
        last, self.answer = self._spoilt(self.answer), None
        self._times_spoilt[name, setting] += 1
        if self._times_spoilt[name, setting] <= _RUNS_WITH_SPARES:
            for spare in filter(None, [array.spare() for array in last * _SPARES]):
                spare.spoil()

    def spoil_graph(self, name: str, setting: int) -> None:
        self._spoilt(self._graphs[name, setting].answer)

    def prepare_capture(self, name: str, setting: int) -> None:
        # An earlier answer would keep autograd's nodes alive, and those are tied to their stream.
        self.answer = None
        self._graphs.pop((name, setting), None)
        work = self._work(self._variant(name), setting)
        self._graphs[name, setting] = _Graph(CAPTURES[self._framework_for_graphs](work))

    def begin_capture(self, name: str, setting: int) -> None:
        self._graphs[name, setting].capture.begin()

    def finish_capture(self, name: str, setting: int, keep: Keep, calls: int) -> int:
        """Returns the address of a function that replays it."""
        graph = self._graphs[name, setting]
        launch, answer = graph.capture.finish(keep, calls)
        graph.answer = kept = [array.own for array in returned_arrays(answer, self.declared)]

        def replay() -> object:
            launch()
            return kept

        graph.replay, address = self._callable(self._variant(name), {0: replay})
        return address

    def answer_from_graph(self, name: str, setting: int) -> None:
        self.answer = self._graphs[name, setting].answer

    def release(self) -> None:
        """Its functions refer to it, so without this its arrays would wait for a collection."""
        vars(self).clear()
