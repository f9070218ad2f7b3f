"""Finds study binaries, builds them for an installed package, and asks them about themselves."""

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stratbench.errors import BadInputError
from stratbench.model import Study
from stratbench.places import HOME
from stratbench.printing import say
from stratbench.reader import parse_study
from stratbench.running.cache import build, build_folder

_PREFIX = "stratbench-"


def builds_on_demand() -> bool:
    """The launcher that CMake writes says where its binaries are. A pip install has none yet."""
    return "STRATBENCH_BIN" not in os.environ


def built_studies() -> dict[str, Path]:
    folder = build_folder() / "bin" if builds_on_demand() else Path(os.environ["STRATBENCH_BIN"])
    paths = sorted(path for path in folder.glob(f"{_PREFIX}*") if os.access(path, os.X_OK))
    return {path.name.removeprefix(_PREFIX): path for path in paths}


def available_studies() -> list[str]:
    if builds_on_demand():
        return sorted(path.parent.name for path in HOME.glob("bench/*/study.cu"))
    return list(built_studies())


def _build(names: list[str]) -> None:
    say(f"Building {', '.join(names)} in {build_folder()}, once.", err=True)
    log = build_folder() / "build.log"
    if not build([_PREFIX + name for name in names], log, {}):
        raise BadInputError(f"the build failed. See {log}")


def find_binaries(targets: Sequence[str]) -> list[Path]:
    """Each target is a study's name or a binary's path. With none, every study."""
    available = available_studies()
    if not targets and not available:
        raise BadInputError("no study is built; STRATBENCH_STUDIES picks them")
    wanted = list(dict.fromkeys(targets or available))
    for target in wanted:
        if target not in available and not (Path(target).is_file() and os.access(target, os.X_OK)):
            raise BadInputError(
                f"{target}: no such study, binary or .cu file; there are {', '.join(available)}"
            )
    built = built_studies()
    if missing := [name for name in wanted if name in available and name not in built]:
        _build(missing)
        built = built_studies()
    return [built[target] if target in available else Path(target).resolve() for target in wanted]


def _ask(binary: Path, arguments: Sequence[str]) -> Any:
    try:
        done = subprocess.run([binary, *arguments], capture_output=True, timeout=300, check=False)
    except subprocess.TimeoutExpired as error:
        raise BadInputError(f"{binary}: gave no answer to {arguments[0]}") from error
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        said = "\n".join(e for e in lines if not e.startswith("warning: ")).removeprefix("error: ")
        raise BadInputError(said or f"{binary}: not a working study binary")
    try:
        answer = json.loads(done.stdout.splitlines()[-1])
        return answer | {"study": parse_study(answer["study"])}
    except (ValueError, LookupError, TypeError) as error:
        raise BadInputError(f"{binary}: not a study binary") from error


@dataclass(frozen=True)
class Plan:
    binary: Path
    study: Study
    cases: int
    takes_more_points: bool
    """False for a binary that was built against a release which could not narrow crossovers."""
    needs_gpu: bool
    arguments: Sequence[str]
    run_with: str = ""
    """For a .cu file, the arguments of `run` that build it."""


def plan(binary: Path, arguments: Sequence[str]) -> Plan:
    """Checks the arguments and the input, and leaves the GPU alone."""
    answer = _ask(binary, ["--plan", *arguments])
    return Plan(
        binary, answer["study"], len(answer["cases"]), "takes_more_points" in answer,
        answer.get("needs_gpu", False), arguments,
    )  # fmt: skip


@dataclass(frozen=True)
class Description:
    study: Study
    gpu: str
    cuda_driver: str
    devices: int
    bus_id: str
    why_no_gpu: str
    cannot_run: dict[str, str]
    has_unusable_gpu: bool
    """Whether the GPU, its driver and the binary do not go together. `why_no_gpu` says how."""

    @property
    def lack_of_gpu(self) -> str:
        what = "The GPU cannot be used" if self.has_unusable_gpu else "No GPU"
        return f"{what} ({self.why_no_gpu})"


def device_arguments(device: int | None) -> list[str]:
    return [] if device is None else [f"--device={device}"]


def describe(binary: Path, device: int | None) -> Description:
    answer = _ask(binary, ["--describe", *device_arguments(device)])
    machine = answer["machine"]
    return Description(
        answer["study"], machine["gpu"], machine["driver"], answer["devices"], answer["bus_id"],
        answer["why_no_gpu"], answer["cannot_run"], answer.get("has_unusable_gpu", False),
    )  # fmt: skip
