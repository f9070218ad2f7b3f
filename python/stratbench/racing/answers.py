"""Answers the questions of the harness. bench/python/interpreter.hpp is the other end."""

import ctypes
import itertools
import json
from collections.abc import Callable
from typing import Any

from stratbench.racing import frameworks
from stratbench.racing.faults import (
    UnsupportedError,
    WrongAnswerError,
    kind_of,
    one_line,
    print_traceback,
)
from stratbench.racing.job import Job
from stratbench.racing.race import Race
from stratbench.racing.returned import Expected, Outputs, returned_arrays
from stratbench.racing.setup import Declarations, Setup, Variant


class Answers:
    """Each public method is a question."""

    def __init__(
        self, race: Race, sources: dict[str, object], copy_capture: Callable[[int], int | None]
    ) -> None:
        self._race, self._sources, self._copy_capture = race, sources, copy_capture
        self._jobs: dict[int, tuple[Job, str]] = {}
        self._numbers = itertools.count()
        self._point = ""
        self._expected: dict[str, list[Expected]] = {}
        self._fault: dict[str, str] = {}
        self._traced: set[tuple[str, str]] = set()
        self._reply = ctypes.create_string_buffer(1)

    def __call__(self, question: bytes) -> int:
        what, arguments = json.loads(question)
        try:
            reply = (
                self._fault
                if what == "raise_last"
                else {"answer": getattr(self, what)(**arguments)}
            )
        except BaseException as error:
            is_ours = isinstance(error, WrongAnswerError | UnsupportedError)
            reply = {"fault": kind_of(error), "message": str(error) if is_ours else one_line(error)}
        text = json.dumps(reply, ensure_ascii=False).encode(errors="replace")
        self._reply = ctypes.create_string_buffer(text)
        return ctypes.addressof(self._reply)

    def _on_fault(self, error: BaseException, variant: Variant) -> None:
        self._fault = {"fault": kind_of(error, bool(variant.knob)), "message": one_line(error)}
        seen = (variant.name, self._fault["message"])
        if self._fault["fault"] == "error" and seen not in self._traced:
            self._traced.add(seen)
            print_traceback(error, variant.name)

    def race(self) -> dict[str, object]:
        axes = [
            {
                "name": name, "only_these": axis.are_only_these, "multiple": axis.multiple,
                "values": [*map(float, axis.values)] if axis.is_numeric else [*axis.choices],
                "is_whole": axis.is_whole,
            }
            for name, axis in self._race.axes.items()
        ]  # fmt: skip
        return {
            "name": self._race.name,
            "question": self._race.question,
            "axes": axes,
        } | self._sources

    def set_up(self, values: dict[str, str], seed: int, has_gpu: bool) -> dict[str, object]:
        point = {name: axis.value_named(values[name]) for name, axis in self._race.axes.items()}
        label, is_first = repr([values[name] for name in point]), not self._point
        if label != self._point and not is_first:
            frameworks.forget_compiled_code()
        self._point = label
        frameworks.seed_generators(seed, has_gpu)
        job = Job(Declarations(), self._on_fault)
        try:
            self._race.set_up(Setup(job.declared, seed, has_gpu), **point)
        except Exception as error:
            # Later points include odd sizes, which a set-up is free to refuse.
            if is_first:
                print_traceback(error, "the set-up")
            raise
        number, described = next(self._numbers), job.described()
        self._jobs[number] = (job, label)
        return described | {"job": number}

    def learn_answer(self, job: int) -> None:
        own, point = self._jobs[job]
        found = returned_arrays(own.answer, own.declared)
        if (
            not found
            and not own.declared.allows_unchecked
            and all(e.role != "output" for e in own.declared.arrays)
        ):
            raise WrongAnswerError("it returns no array")
        self._expected[point] = [Expected(each.kind, each.item_bytes) for each in found]

    def outputs(self, job: int) -> dict[str, object]:
        own, point = self._jobs[job]
        own.outputs = Outputs(own.declared, self._expected.get(point, []))
        return own.outputs.described()

    def collect(self, job: int) -> object:
        own = self._jobs[job][0]
        return own.outputs.parts_of(own.answer)

    def test(self, job: int, array: int, found: int) -> bool:
        return self._jobs[job][0].outputs.passes(array, found)

    def finish_capture(
        self, job: int, name: str, setting: int, keeps_copy: bool = False, calls: int = 1
    ) -> object:
        made = {"copy": 0}

        def keep(stream: int) -> None:
            made["copy"] = (keeps_copy and self._copy_capture(stream)) or 0

        replay = self._jobs[job][0].finish_capture(name, setting, keep, calls)
        return made | {"replay": replay}

    def release(self, job: int) -> None:
        self._jobs.pop(job)[0].release()

    def __getattr__(self, what: str) -> Callable[..., Any]:
        """The other questions are for a job alone."""
        return lambda job, **arguments: getattr(self._jobs[job][0], what)(**arguments)
