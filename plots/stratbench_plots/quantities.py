"""Numbers as people type them and as they like to read them."""

import math
import re
from decimal import Decimal

from stratbench_plots.errors import BadInputError

_UNITS = {"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 2**10, "mib": 2**20, "gib": 2**30}
_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_NUMBER = re.compile(rf"(-?)({_DECIMAL})(?:\^(-?{_DECIMAL}))?[ \t]*([a-z]*)")


def parse_number(typed: str) -> float:
    """Reads 10000, 1e4, 0.5, 2^20, 64KiB or 2MB, as the study binaries do."""
    match = _NUMBER.fullmatch(typed.strip(" \t").lower())
    if match and match[4] in _UNITS:
        try:
            number = math.pow(float(match[2]), float(match[3] or 1)) * _UNITS[match[4]]
        except (OverflowError, ValueError):
            number = math.inf
        if math.isfinite(number):
            return -number if match[1] else number
    raise BadInputError(f"'{typed}' is not a number such as 10000, 1e4, 2^20 or 64KiB")


def plain_digits(value: float | str) -> str:
    """As a row name spells it."""
    if isinstance(value, str):
        return value
    return str(int(value)) if value == int(value) else format(Decimal(repr(value)), "f")


def digits(number: float) -> str:
    """Three significant digits, with no exponent."""
    if not math.isfinite(number):
        return "unbounded"
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else plain_digits(rounded)


def _scaled(number: float, units: list[str]) -> str:
    """In the largest of these units, each 1000 times the last, that leaves at least 1."""
    step = 0
    while step + 1 < len(units) and number >= 999.5 * 1000**step:
        step += 1
    return f"{digits(number / 1000**step)}{units[step]}"


def duration(microseconds: float) -> str:
    return _scaled(1e6 * microseconds, [" ps", " ns", " µs", " ms", " s"])


def rate(per_second: float, unit: str) -> str:
    if unit == "byte":
        return _scaled(per_second, [" B", " kB", " MB", " GB"]) + "/s"
    if unit == "flop":
        return _scaled(per_second, [" ", " k", " M", " G", " T"]) + "FLOP/s"
    return _scaled(per_second, ["", " k", " M", " G"]) + "/s"


def times(ratio: float) -> str:
    if not math.isfinite(ratio):
        return "unbounded"
    return f"{ratio:.2f}x" if 0.1 <= ratio < 9.995 else f"{digits(ratio)}x"


def axis_value(value: float | str, unit: str = "") -> str:
    """A value for people: 64 KiB, 10,000 or 0.01."""
    if isinstance(value, str):
        return value
    if unit == "µs" and value > 0:
        return duration(value)
    if unit == "bytes":
        # 3.2 MB is 3125 KiB only by chance.
        round_in_tens = value == float(f"{value:.2g}")
        for name, size in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
            if value % size == 0 and not round_in_tens:
                return f"{value / size:.0f} {name}"
        return _scaled(value, [" B", " kB", " MB", " GB"])
    return f"{int(value):,}" if value == int(value) else plain_digits(float(f"{value:.6g}"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
