"""Whether results from one GPU say much about another."""

from stratbench_plots.model import Result


def has_fast_doubles(architecture: int) -> bool:
    """These do doubles at half the rate of floats. All others do them at 1/32 or less."""
    return architecture in (60, 70, 80, 90, 100)


def is_of_another_class(result: Result, architecture: int) -> bool:
    measured = result.context.get("architecture")
    return isinstance(measured, int) and has_fast_doubles(measured) != has_fast_doubles(
        architecture
    )
