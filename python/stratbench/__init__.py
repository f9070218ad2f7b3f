"""Runs the stratbench studies, and turns their results into verdicts."""

__version__ = "0.1.0"
