"""How a script that has planned a run waits for the flags with which to measure it."""

MAY_STAND_BY = "STRATBENCH_MAY_STAND_BY"
"""The runner's offer, in the environment."""
STANDING_BY = b'{"standing_by":true}\n'
"""The script's answer, on standard output. It then reads one line, a list of flags in JSON."""
