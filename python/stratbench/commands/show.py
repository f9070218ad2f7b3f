"""`show`: the verdicts of saved results, on one screen or in full."""

from collections.abc import Sequence
from pathlib import Path

from stratbench.commands.saved import saved_result, saved_run
from stratbench.printing import say
from stratbench_plots.words.summary import summary, warning_lines
from stratbench_plots.words.terminal import verdict_lines


def show(studies: Sequence[str], source: Path | None) -> None:
    for name in studies:
        for line in verdict_lines(saved_result(name, source)):
            say(line)
    if not studies:
        run = saved_run(source)
        results = list(run.results.values())
        ending = [f"These results are in {run.path}; name a study for its detail."]
        for line in summary(results, f"Answers on {run.machine}", warning_lines(results), ending):
            say(line)
