"""Runs the stratbench studies, and turns their results into verdicts."""
