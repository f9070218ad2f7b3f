"""Makes a study binary of a race in Python: a few lines of shell that start it."""

import hashlib
import os
import shlex
import shutil
import sys
from pathlib import Path

from stratbench.building.compiled import libexec_with
from stratbench.locks import exclusive
from stratbench.places import PACKAGE, user_cache
from stratbench_plots.errors import BadInputError

_LIBRARY = "libstratbench_python.so"
# Our folder is on the path only while we are imported, so it hides none of the script's packages.
_START = (
    "import sys; sys.path[0] = sys.argv.pop(1); "
    "import stratbench.racing.child; stratbench.racing.child.main()"
)


def script_and_race(typed: str) -> tuple[Path, str] | None:
    """For FILE.py, or FILE.py:RACE."""
    path, colon, race = typed.rpartition(".py:")
    if colon and race.isidentifier():
        return Path(f"{path}.py"), race
    return (Path(typed), "") if typed.endswith(".py") else None


def _users_python() -> str:
    """Ours, unless CMake made that just for the command, with none of the user's packages."""
    build = Path(os.environ.get("STRATBENCH_BIN", "/")).resolve().parent
    is_only_ours = Path(sys.prefix).resolve() == build / "venv"
    return (is_only_ours and shutil.which("python3")) or sys.executable


def launcher_of(script: Path, race: str) -> Path:
    if not script.is_file():
        raise BadInputError(f"{script}: no such file")
    library = libexec_with("stratbench_python", [_LIBRARY], "the harness") / _LIBRARY
    if not library.exists():
        raise BadInputError(f"{library}: is missing; build the target stratbench_python")
    words = [_users_python(), "-c", _START, PACKAGE.parent, library, script.resolve(), race]
    text = os.fsencode(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
    folder = user_cache() / "scripts" / hashlib.sha256(text).hexdigest()[:16]
    with exclusive(folder, wait=True):
        if not os.access(launcher := folder / "study", os.X_OK):
            launcher.write_bytes(text)
            launcher.chmod(0o700)
    return launcher
