"""The `run` command for one point of a study: whether it would be taken, and running it."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from stratbench.building.build_options import LEFT_OUT
from stratbench.running.binaries import built_studies, plan
from stratbench.running.recipes import Recipe, recall
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import Result, Study, Value
from stratbench_plots.quantities import plain_digits
from stratbench_plots.reader import read_result


def recipe_of(result: Result) -> Recipe:
    """It also treats L2 as this result did."""
    try:
        stored = shlex.split(unquote(result.fact("run_with")))
    except ValueError as error:
        raise BadInputError(f"{result.path}: damaged result: run_with: {error}") from error
    recipe = recall(result) or Recipe(stored or [result.study.name])
    return replace(recipe, words=[*recipe.words, *["--cold"] * result.is_cold])


def settings(study: Study, values: Mapping[str, Value]) -> list[str]:
    return [
        word
        for name, value in values.items()
        if study.axes[name].is_mentioned_at(value)
        for word in ("--set", f"{name}={plain_digits(value)}")
    ]


def why_not_measurable(study: Study, values: Mapping[str, Value]) -> str:
    """A result holds each axis's limits. Only the binary knows the limits on several together."""
    for name, value in values.items():
        axis = study.axes[name]
        if isinstance(value, str) or value == axis.default or axis.least <= value <= axis.most:
            continue
        return f"{name} must be from {axis.show(axis.least)} to {axis.show(axis.most)}"
    if binary := built_studies().get(study.name):
        try:
            plan(binary, settings(study, values))
        except BadInputError as error:
            return str(error)
    return ""


def measure_point(
    recipe: Recipe, study: Study, values: Mapping[str, Value], folder: Path
) -> Result:
    """In a process of its own, whose verdicts are not shown. A failed case is in the result."""
    if any(LEFT_OUT in word for word in recipe.words):
        raise BadInputError(
            f"the result leaves out parts of {shlex.join(recipe.words)}; run that in full"
        )
    command = [sys.executable, "-m", "stratbench", "run", *recipe.words, *settings(study, values)]
    if not all(strategy.on_cpu for strategy in study.strategies.values()):
        command.append("--require-gpu")
    # CMake's launcher finds our packages through sys.path alone.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    done = subprocess.run(
        [*command, f"--out={folder.resolve()}"],
        cwd=recipe.folder,
        capture_output=True,
        errors="replace",
        env=environment,
        check=False,
    )
    if done.returncode not in (0, 1):
        raise BadInputError(done.stderr.strip().rpartition("\n")[2].removeprefix("error: "))
    return read_result(folder / f"{study.name}.json")
