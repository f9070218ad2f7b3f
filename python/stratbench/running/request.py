"""What `run` was asked for, and how that applies to each study."""

import fnmatch
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from stratbench.running.binaries import (
    Plan,
    available_studies,
    device_arguments,
    find_binaries,
    plan,
    plan_and_build,
)
from stratbench.running.child import Standby
from stratbench.running.targets import Target
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import Study


@dataclass(frozen=True)
class Request:
    targets: Sequence[Target]
    strategies: Sequence[str]
    sets: Sequence[str]
    input: Path | None
    flags: Sequence[str] = ()
    device: int | None = None

    @property
    def binaries(self) -> list[Path]:
        return find_binaries([target.name for target in self.targets])

    @property
    def _input_arguments(self) -> list[str]:
        return [f"--input={self.input}"] if self.input else []

    @property
    def to_declare(self) -> list[str]:
        """A race runs its set-up to learn its own variants, for which it needs these."""
        named_input = self._input_arguments if self.targets else []
        return [*named_input, *device_arguments(self.device)]

    @property
    def is_for_the_default_sweep(self) -> bool:
        is_chosen = self.strategies or self.sets or self.input
        return not is_chosen and {"--quick", "--full"}.isdisjoint(self.flags)

    @property
    def arguments(self) -> list[str]:
        return [
            *self.flags,
            *(f"--strategy={glob}" for glob in self.strategies),
            *(f"--set={assignment}" for assignment in self.sets),
            *self._input_arguments,
            *device_arguments(self.device),
        ]

    def _globs_in(self, study: Study) -> list[str]:
        return [glob for glob in self.strategies if fnmatch.filter(study.strategies, glob)]

    def _concerns(self, study: Study) -> bool:
        settable = {*study.axes, *(each.knob for each in study.strategies.values())}
        return (
            all(each.partition("=")[0].strip() in settable for each in self.sets)
            and (not self.strategies or bool(self._globs_in(study)))
            and (self.input is None or study.takes_input)
        )

    def _shared_out(self, binaries: Sequence[Path]) -> dict[Path, "Request"]:
        """A binary refuses a --strategy that matches nothing, so each gets only its own."""
        studies = {binary: plan(binary, self.to_declare).study for binary in binaries}
        names = {name for study in studies.values() for name in study.strategies}
        for glob in self.strategies:
            if not fnmatch.filter(names, glob):
                nearest = ", ".join(get_close_matches(glob.lower(), names, cutoff=0))
                raise BadInputError(
                    f"--strategy {glob} matches none of the strategies; the nearest are {nearest}"
                )
        if not self.targets:
            studies = {binary: study for binary, study in studies.items() if self._concerns(study)}
            if not studies:
                raise BadInputError(
                    "no study has all of that --set, --strategy and --input; see list"
                )
            if self.input and len(studies) > 1:
                raise BadInputError(f"--input {self.input}: name the study that should read it")
        return {
            binary: replace(self, strategies=self._globs_in(study) or self.strategies)
            for binary, study in studies.items()
        }

    def _words_of(self, target: Target) -> list[str]:
        """None for a built-in study on its own inputs, whose name is all that is needed."""
        if target.name in available_studies() and not self.input:
            return []
        return [*target.words, *self._input_arguments]

    def plans(self, standby: Standby | None = None) -> list[Plan]:
        """All are checked before any runs. With no study named, those that the options fit."""
        if self.input and self.input.exists() and not (self.input.is_file() or self.input.is_dir()):
            raise BadInputError(
                f"{self.input}: run reads its input more than once; save it to a file"
            )
        binaries = self.binaries
        requests = dict.fromkeys(binaries, self)
        picks_studies = not self.targets and (self.sets or self.input)
        if len(self.targets) != 1 and (self.strategies or (len(binaries) > 1 and picks_studies)):
            requests = self._shared_out(binaries)
        try:
            # A process that stood by would share the GPU with the other targets.
            if standby and len(self.targets) == 1:
                plans = [plan_and_build(binaries[0], self.arguments, standby)]
            else:
                with ThreadPoolExecutor(4) as pool:
                    arguments = (each.arguments for each in requests.values())
                    plans = list(pool.map(plan_and_build, requests, arguments))
        except BadInputError as error:
            # A script takes seconds to start, so it is asked for the nearest names only now.
            if "--strategy" in str(error):
                self._shared_out(binaries)
            raise
        by_binary = {find_binaries([target.name])[0]: target for target in self.targets}
        plans = [
            replace(each, run_with=target.run_with, words=self._words_of(target))
            if (target := by_binary.get(each.binary))
            else each
            for each in plans
        ]
        names = [each.study.name for each in plans]
        for name in names:
            if names.count(name) > 1 or "/" in name:
                raise BadInputError(f"the study name '{name}' is used twice, or holds a slash")
        return sorted(plans, key=lambda each: each.study.has_winners)
