"""What the user has named to be run: studies, binaries, and .cu files, which are built here."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from stratbench.building.build_options import BuildOptions
from stratbench.building.one_file import build_file
from stratbench_plots.errors import BadInputError


@dataclass(frozen=True)
class Target:
    name: str
    """A study's name, or a binary's path."""
    words: Sequence[str]
    """As it was typed, with the options that build it."""
    run_with: str = ""
    """For a .cu file, what its result says of those."""


def built_targets(
    typed: Sequence[str], options: BuildOptions, includes_source: bool = False
) -> list[Target]:
    if options.words and not any(name.endswith(".cu") for name in typed):
        raise BadInputError(f"{options.words[0]} applies only to a .cu file")
    shared = options if includes_source else options.without_values
    return [
        Target(
            str(build_file(Path(name), options)),
            [name, *options.words],
            shlex.join([name, *shared.words]),
        )
        if name.endswith(".cu")
        else Target(name, [name])
        for name in dict.fromkeys(typed)
    ]
