"""What the user has named to be run: studies, binaries, and .cu and .py files."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from stratbench.building.build_options import LEFT_OUT, BuildOptions
from stratbench.building.one_file import build_file
from stratbench.building.script import launcher_of, script_and_race
from stratbench_plots.errors import BadInputError


@dataclass(frozen=True)
class Target:
    name: str
    """A study's name, or a binary's path."""
    words: Sequence[str]
    """As it was typed, with the options that build it."""
    run_with: str = ""
    """For a file of the user's, what its result says of those."""


def built_targets(
    typed: Sequence[str], options: BuildOptions, includes_source: bool = False
) -> list[Target]:
    if options.words and not any(name.endswith(".cu") for name in typed):
        raise BadInputError(f"{options.words[0]} applies only to a .cu file")
    shared = options if includes_source else options.without_values

    def for_the_result(words: Sequence[str]) -> str:
        """A result may be shared, and a home folder has its owner's name."""
        return shlex.join(word.replace(f"{Path.home()}/", f"{LEFT_OUT}/") for word in words)

    def target(name: str) -> Target:
        if name.endswith(".cu"):
            binary = build_file(Path(name), options)
            return Target(
                str(binary), [name, *options.words], for_the_result([name, *shared.words])
            )
        if script := script_and_race(name):
            return Target(str(launcher_of(*script)), [name], for_the_result([name]))
        return Target(name, [name])

    return [target(name) for name in dict.fromkeys(typed)]
