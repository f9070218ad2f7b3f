"""Whether results from one GPU say much about another."""

from stratbench.model import Result

# These do doubles at half the rate of floats. All others do them at 1/32 or less.
_FAST_DOUBLES = {60, 70, 80, 90, 100}


def other_class(result: Result, own_name: str, own_architecture: int) -> str:
    """A warning, or nothing if the two GPUs are of one class."""
    measured = result.context.get("architecture")
    is_fast = own_architecture in _FAST_DOUBLES
    if not isinstance(measured, int) or (measured in _FAST_DOUBLES) == is_fast:
        return ""
    ways = ["--measure"]
    if (precision := result.study.axes.get("precision")) and "float" in precision.choices:
        ways.append("--set precision=float")
    return (
        f"your GPU, {own_name}, is of another class than the one measured: its doubles are "
        f"{'fast' if is_fast else 'slow'}, and the winner may differ. Try {' or '.join(ways)}."
    )
