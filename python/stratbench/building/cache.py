"""The build folder in the user's cache, where the command builds what CMake has not."""

import hashlib
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from stratbench.building.cgroup import build_jobs
from stratbench.building.toolchain import toolchain_and_machine
from stratbench.locks import exclusive
from stratbench.places import HOME, user_cache
from stratbench_plots.errors import BadInputError


@cache
def build_folder() -> Path:
    """One for all that a build depends on, since nodes that differ may share a home folder."""
    digest = hashlib.sha256(ascii([HOME, toolchain_and_machine()]).encode())
    digest.update((HOME / "CMakeLists.txt").read_bytes())
    for folder in ("strategies", "bench", "cmake"):
        for path in sorted((HOME / folder).rglob("*.*")):
            digest.update(path.read_bytes())
    return user_cache() / digest.hexdigest()[:16]


def build(targets: Sequence[str], log: Path, variables: Mapping[str, object]) -> bool:
    """Returns whether the targets compiled. The log then holds what the compiler said."""
    # The file of an earlier command may be gone by now, so its variables are unset.
    settings = ["-S", str(HOME), "-USTRATBENCH_FILE*"]
    settings += ["-DSTRATBENCH_PYTHON=OFF", "-DSTRATBENCH_RARE_TYPES=OFF"]
    return build_in(build_folder(), targets, log, variables, settings)


def build_in(
    folder: Path,
    targets: Sequence[str],
    log: Path,
    variables: Mapping[str, object],
    settings: Sequence[str] = (),
) -> bool:
    """Without `settings`, the folder must have been configured before."""
    if shutil.which("cmake") is None:
        raise BadInputError("building a study needs CMake 3.25 or later on the PATH")
    configure = ["cmake", *settings, *(f"-D{key}={value}" for key, value in variables.items())]
    configure += ["-B", str(folder)] if settings else [str(folder)]

    def succeeds(command: list[str]) -> bool:
        with log.open("wb") as output:
            return not subprocess.run(command, stdout=output, stderr=output, check=False).returncode

    with exclusive(folder, wait=True):
        # Configuring takes seconds, and an edit of the same file does not need it again.
        configured = folder / "configured-with"
        last = configured.read_text(encoding="ascii") if configured.exists() else ""
        if not settings or last != ascii(configure):
            configured.unlink(missing_ok=True)
            if not succeeds(configure):
                raise BadInputError(f"the build failed; it needs the CUDA toolkit. See {log}")
            configured.write_text(ascii(configure), encoding="ascii")
        jobs = str(build_jobs())
        return succeeds(["cmake", "--build", str(folder), "--parallel", jobs, "--target", *targets])
