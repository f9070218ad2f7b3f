"""All that a race declares at one point: its arrays, its variants, and how to check them."""

import math
import operator
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from stratbench.racing.arrays import Array, arrays_in, as_array

_Arrays = TypeVar("_Arrays")


@dataclass
class Variant:
    """One way of doing the job. Its methods return it, so that they can be chained."""

    name: str
    work: Callable[..., object]
    knob: str = ""
    settings: tuple[int, ...] = ()
    is_rival: bool = False
    also_as_graph: bool = True
    why_skipped: str = ""

    def rival(self) -> "Variant":
        """Marks it as a library's call. Verdicts give their gain over the best rival."""
        self.is_rival = True
        return self

    def no_graph(self) -> "Variant":
        """Never captures it, which leaves out its graph's row and its time on the GPU alone."""
        self.also_as_graph = False
        return self

    def skip_if(self, condition: object, reason: str) -> "Variant":
        """Leaves it out at this point, with that reason."""
        self.why_skipped = reason if condition else self.why_skipped
        return self


@dataclass
class Declared:
    role: str
    name: str
    array: Array
    mirror: Array | None = None


@dataclass
class Rule:
    """How some outputs are compared. With none named, it is for all that it can be for."""

    outputs: tuple[object, ...]
    tolerance: tuple[float, float] | None = None
    any_order: bool = False
    varies_in_length: bool = False
    test: Callable[[Any], object] | None = None


@dataclass
class Declarations:
    arrays: list[Declared] = field(default_factory=list)
    variants: list[Variant] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    reference: Callable[[], object] | None = None
    bytes: float = 0
    flops: tuple[float, float] = (0, 0)
    allows_unchecked: bool = False


class Setup:
    """What a race's function gets as `at`.

    Where a method takes `of` or `outputs`, name a declared output by the array itself, and one that
    variants return by its place among those that they return, from 0.
    """

    def __init__(self, declared: Declarations, seed: int, has_gpu: bool) -> None:
        self._declared = declared
        self.seed = seed
        """For your own generators. Those of Python, NumPy, PyTorch and CuPy are seeded for you."""
        self.device = "cuda" if has_gpu else "cpu"
        """With "cpu", only the variants whose names start with cpu_ are run."""

    def _add(self, role: str, given: _Arrays, name: str) -> _Arrays:
        name = name or f"the {role} of line {sys._getframe(2).f_lineno}"
        found = list(arrays_in(given))
        if not found:
            raise TypeError(
                f"at.{role} takes an array of PyTorch, CuPy, JAX or NumPy, a module, or a list or "
                f"a dictionary of those, and not this {type(given).__name__}"
            )
        for path, array in found:
            if not array.can_be_written:
                raise ValueError(f"the check must write to {name}{path}, so give it a copy")
            if 0 not in array.shape:
                self._declared.arrays.append(Declared(role, name + path, array))
        return given

    def input(self, array: _Arrays, name: str = "") -> _Arrays:
        """No variant may change it, or keep anything made from it. The check varies it."""
        return self._add("input", array, name)

    def constant(self, array: _Arrays, name: str = "") -> _Arrays:
        """An input that never varies, such as weights. A variant may prepare from it."""
        return self._add("constant", array, name)

    def output(self, array: _Arrays, name: str = "") -> _Arrays:
        """One that variants write in place. It is restored before each run, and compared after."""
        return self._add("output", array, name)

    def scratch(self, array: _Arrays, name: str = "") -> _Arrays:
        """Working memory or state that is restored before each run, and not compared."""
        return self._add("scratch", array, name)

    def on_host(self, array: Any) -> Any:
        """The host's copy of a declared array, which the check keeps in step, for cpu_ variants.

        It is a tensor for a tensor, and otherwise a NumPy array.
        """
        declared = self._declared.arrays[place_of(array, self._declared.arrays)]
        if not declared.array.is_on_device:
            return array
        declared.mirror = declared.mirror or declared.array.mirror_on_host()
        return declared.mirror.own

    def variant(self, name: str, work: Callable[..., object], /, **knob: Iterable[int]) -> Variant:
        """`work()` does the job, and returns its answer or writes the outputs.

        The answer is an array, a number, or a tuple of them. The first variant is the baseline, and
        without a `reference` its answer is taken as right. With a knob, as in `block=[128, 256]`,
        `work` takes that keyword, and the best setting stands for the variant.
        """
        if not callable(work):
            raise TypeError(f"the variant {name} needs a function, as in lambda: f(x)")
        if len(knob) > 1:
            raise TypeError(
                f"{name} can have one knob; make a variant for each value of the others"
            )
        variant = Variant(str(name), work)
        for variant.knob, settings in knob.items():
            variant.settings = tuple(map(operator.index, settings))
        self._declared.variants.append(variant)
        return variant

    def reference(self, work: Callable[[], object]) -> None:
        """Untimed code that gives the right answer as a variant would, in any precision."""
        self._declared.reference = work

    def tolerance(self, relative: float, absolute: float = 0, of: object = None) -> None:
        """A float is right within `absolute + relative * abs(expected)`, and not by the default."""
        if not all(isinstance(n, int | float) and 0 <= n < math.inf for n in (relative, absolute)):
            raise ValueError("at.tolerance takes two numbers that are not negative, and then of=")
        self._declared.rules.append(Rule(_named(of), tolerance=(relative, absolute)))

    def any_order(self, *outputs: object) -> None:
        """The rows may come in any order. Returned arrays that are named together stay paired, and
        their length may depend on the inputs."""
        self._declared.rules.append(Rule(outputs, any_order=True, varies_in_length=True))

    def any_length(self, *outputs: object) -> None:
        """The length of these returned arrays depends on the inputs, as that of a filter does."""
        self._declared.rules.append(Rule(outputs, varies_in_length=True))

    def check(self, test: Callable[[Any], object], of: object = None) -> None:
        """`test(found)` says whether an output is right, in place of the comparison."""
        if not callable(test):
            raise TypeError("at.check takes a function of the output, and then of=")
        self._declared.rules.append(Rule(_named(of), test=test))

    def allow_unchecked(self) -> None:
        """Allows a race with no answer that can be checked. Its verdicts say "unchecked"."""
        self._declared.allows_unchecked = True

    def bytes(self, moved: float) -> None:
        """The least that the job must read and write, for rates and for the floor."""
        self._declared.bytes = float(moved)

    def flops(self, in_float: float, in_double: float = 0) -> None:
        """The least that the job must compute."""
        self._declared.flops = (float(in_float), float(in_double))


def _named(output: object) -> tuple[object, ...]:
    return () if output is None else (output,)


def place_of(given: object, arrays: list[Declared]) -> int:
    wanted = as_array(given)
    for place, each in enumerate(arrays):
        if wanted and (each.array.span, each.array.shape) == (wanted.span, wanted.shape):
            return place
    raise ValueError(
        "that is no array which at.input, at.constant, at.output or at.scratch has had"
    )
