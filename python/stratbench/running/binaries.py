"""Finds study binaries, builds them for an installed package, and asks them about themselves."""

import json
import os
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stratbench.building.cache import build, build_folder, build_in
from stratbench.places import HOME
from stratbench.printing import say
from stratbench.running.child import Standby
from stratbench.running.ranks import own_rank
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import Study
from stratbench_plots.reader import parse_study

_PREFIX = "stratbench-"
_MOST_LINES_SHOWN = 40
_SECONDS_TO_ANSWER = 300
_ONE_AT_A_TIME = threading.Lock()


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
                f"{target}: no such study, binary or race; there are {', '.join(available)}"
            )
    built = built_studies()
    if missing := [name for name in wanted if name in available and name not in built]:
        _build(missing)
        built = built_studies()
    return [built[target] if target in available else Path(target).resolve() for target in wanted]


def with_rare_types(binary: Path, name: str) -> Path:
    """Builds the study again where it was built, or in the cache if it was installed from there."""
    wanted = {f"STRATBENCH_RARE_TYPES_OF_{name}": "ON"}
    is_in_place = (binary.parents[1] / "CMakeCache.txt").is_file()
    folder = binary.parents[1] if is_in_place else build_folder()
    say(f"Building the rarer types of {name} in {folder}, once.", err=True)
    targets, log = [_PREFIX + name], folder / "build.log"
    if not (build_in(folder, targets, log, wanted) if is_in_place else build(targets, log, wanted)):
        raise BadInputError(f"the build failed. See {log}")
    return folder / "bin" / targets[0]


def _ask(binary: Path, arguments: Sequence[str], standby: Standby | None = None) -> Any:
    # A GPU in exclusive-process mode takes one of us at a time. A race opens it even to plan.
    opens_gpu = arguments[0] == "--describe" or binary not in built_studies().values()
    command = [str(binary), *arguments]
    try:
        with _ONE_AT_A_TIME if opens_gpu else nullcontext():
            done = (
                standby.ask(command, _SECONDS_TO_ANSWER)
                if standby
                else subprocess.run(
                    command, capture_output=True, timeout=_SECONDS_TO_ANSWER, check=False
                )
            )
    except subprocess.TimeoutExpired as error:
        raise BadInputError(f"{binary}: gave no answer to {arguments[0]}") from error
    printed, opening, rest = done.stdout.decode(errors="replace").partition('{"study":')
    if done.returncode == 0 and opening:
        try:
            answer = json.JSONDecoder().raw_decode(opening + rest)[0]
            return answer | {"study": parse_study(answer["study"])}
        except (ValueError, LookupError, TypeError) as error:
            raise BadInputError(f"{binary}: not a study binary") from error
    lines = [*printed.splitlines(), *done.stderr.decode(errors="replace").splitlines()]
    if lines and lines[-1].startswith("error: "):
        cause = lines.pop().removeprefix("error: ")
    elif done.returncode < 0:
        cause = f"the set-up crashed: {signal.strsignal(-done.returncode)}"
    else:
        cause = (
            f"the set-up ended the process with status {done.returncode}, or {binary} is not a "
            "study binary"
        )
    for line in lines[-_MOST_LINES_SHOWN:]:
        say(line, err=True)
    raise BadInputError(cause)


@dataclass(frozen=True)
class Description:
    study: Study
    gpu: str
    why_no_gpu: str
    cannot_run: dict[str, str]
    has_unusable_gpu: bool
    """Whether the GPU, its driver and the binary do not go together. `why_no_gpu` says how."""

    @property
    def lack_of_gpu(self) -> str:
        what = "The GPU cannot be used" if self.has_unusable_gpu else "No GPU"
        return f"{what} ({self.why_no_gpu})"


def _description_in(answer: Any) -> Description:
    return Description(
        answer["study"], answer["machine"]["gpu"], answer["why_no_gpu"], answer["cannot_run"],
        answer["has_unusable_gpu"],
    )  # fmt: skip


@dataclass(frozen=True)
class Plan:
    binary: Path
    study: Study
    cases: int
    needs_gpu: bool
    lacks_rare_types: bool
    """Whether the build left out the types that no default sweep uses."""
    needs_rare_types: bool
    arguments: Sequence[str]
    description: Description | None
    """Only a race has opened the GPU, and so can give it."""
    run_with: str = ""
    """For a .cu file, what its result says of how it was built."""
    words: Sequence[str] = ()
    """The arguments of `run` that give this study again, unless its name is enough."""

    @property
    def command(self) -> list[str]:
        """What another process needs to time some of these cases again."""
        kept = ("--input=", "--device=", "--local-rank=")
        return [str(self.binary), *(each for each in self.arguments if each.startswith(kept))]


def plan(binary: Path, arguments: Sequence[str], standby: Standby | None = None) -> Plan:
    """Checks the arguments and the input. Only a race opens the GPU for that."""
    answer = _ask(binary, ["--plan", *arguments], standby)
    return Plan(
        binary, answer["study"], len(answer["cases"]), answer["needs_gpu"],
        answer["lacks_rare_types"], answer["needs_rare_types"], arguments,
        _description_in(answer) if "machine" in answer else None,
    )  # fmt: skip


def plan_and_build(binary: Path, arguments: Sequence[str], standby: Standby | None = None) -> Plan:
    """The same, for a binary that has all the types that these arguments need."""
    found = plan(binary, arguments, standby)
    if found.needs_rare_types:
        return plan(with_rare_types(binary, found.study.name), arguments)
    return found


def device_arguments(device: int | None) -> list[str]:
    if device is not None:
        return [f"--device={device}"]
    return [f"--local-rank={rank.on_node}"] if (rank := own_rank()) else []


def describe(binary: Path, arguments: Sequence[str]) -> Description:
    return _description_in(_ask(binary, ["--describe", *arguments]))
