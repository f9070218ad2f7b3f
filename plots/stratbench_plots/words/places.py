"""Sizes and settings as they are said in a sentence."""

import re
from collections.abc import Mapping

from stratbench_plots.model import Axis, Study, Value
from stratbench_plots.words.phrases import listed


def _quantity(axis: Axis, shown: str, is_one: bool) -> str:
    if axis.name == "bytes":
        return shown
    if not re.search("[^iu]s$", axis.name):
        return f"a{'n' * (axis.name[0] in 'aeiou')} {axis.name} of {shown}"
    if axis.kind != "count" or axis.unit == "bytes":
        return f"{axis.name} of {shown}"
    return f"{shown} {re.sub('(?<!ie)s$', '', axis.name) if is_one else axis.name}"


def amount(axis: Axis, low: Value, high: Value | None = None) -> str:
    """Such as "at 10,000 sites", "from 4 KiB to 1 MiB", "at a density of 0.1" or "at n = 5"."""
    if isinstance(low, str):
        return f"with {axis.name}={low}"
    is_letter = len(axis.name) <= 2
    if low == axis.unset and high in (None, low):
        return f"with {axis.name} unset"
    if low == axis.unset and high is not None:
        return f"up to {_quantity(axis, axis.show(high), high == 1)}"
    if high is None or high == low:
        shown = axis.show(low)
        return (
            f"at {axis.name} = {shown}" if is_letter else f"at {_quantity(axis, shown, low == 1)}"
        )
    span = f"{axis.show(low)} to {axis.show(high)}"
    if is_letter:
        return f"for {axis.name} from {span}"
    words = _quantity(axis, span, is_one=False)
    return f"{'from' if words.startswith(span) else 'for'} {words}"


def place(study: Study, values: Mapping[str, Value], every_axis: bool = False) -> str:
    """A point by its first size, and by whatever else differs from the defaults."""
    first = next((a.name for a in study.axes.values() if a.numeric and a.use == "always"), "")
    named = [
        amount(study.axes[name], value).split(" ", 1)
        for name, value in values.items()
        if every_axis or value != study.axes[name].default or name == first
    ]
    groups = ((word, [rest for own, rest in named if own == word]) for word in ("at", "with"))
    return ", ".join(f"{word} {listed(members)}" for word, members in groups if members)
