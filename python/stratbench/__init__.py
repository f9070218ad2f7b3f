"""Runs the stratbench studies, turns their results into verdicts, and races Python callables."""

from stratbench.racing.race import multiples_of, only_these, race
from stratbench.racing.setup import Setup, Variant

__all__ = ["Setup", "Variant", "multiples_of", "only_these", "race"]
__version__ = "0.1.0"
