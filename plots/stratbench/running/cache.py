"""The build folder in the user's cache, where the command builds what CMake has not."""

import hashlib
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from stratbench.errors import BadInputError
from stratbench.places import HOME, user_cache
from stratbench.running.cgroup import build_jobs
from stratbench.running.locks import exclusive
from stratbench.running.toolchain import toolchain_and_machine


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
    if shutil.which("cmake") is None:
        raise BadInputError("building a study needs CMake 3.25 or later on the PATH")
    folder = str(build_folder())
    jobs = str(build_jobs())
    configure = ["cmake", "-S", str(HOME), "-B", folder, "-DSTRATBENCH_PYTHON=OFF"]
    # The file of an earlier command may be gone by now.
    configure += ["-USTRATBENCH_FILE*", *(f"-D{key}={value}" for key, value in variables.items())]

    def succeeds(command: list[str]) -> bool:
        with log.open("wb") as output:
            return not subprocess.run(command, stdout=output, stderr=output, check=False).returncode

    with exclusive(build_folder(), wait=True):
        # Configuring takes seconds, and an edit of the same file does not need it again.
        configured = build_folder() / "configured-with"
        if not configured.exists() or configured.read_text(encoding="ascii") != ascii(configure):
            configured.unlink(missing_ok=True)
            if not succeeds(configure):
                raise BadInputError(f"the build failed; it needs the CUDA toolkit. See {log}")
            configured.write_text(ascii(configure), encoding="ascii")
        return succeeds(["cmake", "--build", folder, "--parallel", jobs, "--target", *targets])
