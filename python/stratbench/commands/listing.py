"""`list`: studies, axes, strategies, and what this GPU cannot run."""

from stratbench.places import DEFAULT_PUBLISHED
from stratbench.printing import say
from stratbench.running.binaries import available_studies, built_studies, describe
from stratbench.running.request import Request
from stratbench_plots.reader import read_result
from stratbench_plots.words.terminal import study_lines


def list_studies(request: Request) -> None:
    binaries = request.binaries if request.targets else list(built_studies().values())
    descriptions = [describe(binary, request.to_declare) for binary in binaries]
    for first in descriptions[:1]:
        say(f"{first.lack_of_gpu}." if first.why_no_gpu else f"GPU: {first.gpu}")
    for each in descriptions:
        for line in ["", *study_lines(each.study, each.cannot_run)]:
            say(line)

    # Building every study just to list it would take minutes; its published result describes it.
    for name in [] if request.targets else sorted(set(available_studies()) - set(built_studies())):
        published = DEFAULT_PUBLISHED / f"{name}.json"
        lines = study_lines(read_result(published).study, {}) if published.exists() else [name]
        for line in ["", *lines, f"  Not built yet: `list {name}` builds it and checks this GPU."]:
            say(line)
