"""The decorator that makes a race of a set-up, and its axes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any


@dataclass(frozen=True)
class Axis:
    values: tuple[Any, ...]
    are_only_these: bool = False
    multiple: int = 1

    @property
    def is_numeric(self) -> bool:
        return all(isinstance(each, Real) and not isinstance(each, bool) for each in self.values)

    @property
    def is_whole(self) -> bool:
        """Sizes are often typed as 1e6, so only small floats such as 1.0 are taken for reals."""
        if not self.is_numeric or not all(float(each).is_integer() for each in self.values):
            return False
        return max(self.values) >= 1000 or not any(isinstance(v, float) for v in self.values)

    @property
    def choices(self) -> dict[str, Any]:
        """By the names that rows give them, such as float16 for torch.float16."""
        return {
            each if isinstance(each, str)
            else getattr(each, "__name__", str(each).removeprefix("torch.")): each
            for each in self.values
        }  # fmt: skip

    def value_named(self, name: str) -> Any:
        if not self.is_numeric:
            return self.choices[name]
        return int(float(name)) if self.is_whole else float(name)


def only_these(values: Iterable[Any]) -> Axis:
    """For an axis whose code is meant for no other values. No others are measured or checked."""
    return Axis(tuple(values), are_only_these=True)


def multiples_of(multiple: int, values: Iterable[int]) -> Axis:
    """For an axis whose code takes only multiples of a number, such as a tile's size."""
    return Axis(tuple(values), multiple=multiple)


@dataclass(frozen=True)
class Race:
    set_up: Callable[..., object]
    question: str
    axes: dict[str, Axis]

    @property
    def name(self) -> str:
        return self.set_up.__name__


def race(
    question: str = "Which variant is the fastest?", /, **axes: Iterable[Any] | Axis
) -> Callable[[Callable[..., object]], Race]:
    """Makes a race of a function, which `stratbench run FILE.py` then runs.

    Each keyword is an axis, with the numbers or the choices to measure. The function gets a `Setup`
    and the axes' values. It is called a few times for each point, with several seeds.
    """
    if not isinstance(question, str):
        raise TypeError("write @stratbench.race(), with its brackets and any axes inside them")
    listed = {}
    for name, given in axes.items():
        if not isinstance(given, Axis | Iterable) or isinstance(given, str):
            raise TypeError(f"the axis {name} needs a list of values, as in {name}=[{given!r}]")
        listed[name] = given if isinstance(given, Axis) else Axis(tuple(given))
        if not listed[name].values:
            raise ValueError(f"the axis {name} has no values")
    return lambda set_up: Race(set_up, question, listed)
