"""Finds what is compiled besides studies: in a wheel, beside the binaries, or in the cache."""

import os
from pathlib import Path

from stratbench.building.cache import build, build_folder
from stratbench.places import PACKAGE
from stratbench.printing import note
from stratbench_plots.errors import BadInputError


def libexec_with(target: str, files: list[str], what: str) -> Path:
    """The folder that has these files, if this build can make them."""
    if "STRATBENCH_BIN" in os.environ:
        return Path(os.environ["STRATBENCH_BIN"]).resolve().parent / "libexec" / "stratbench"
    if (PACKAGE / "libexec").is_dir():
        return PACKAGE / "libexec"
    folder, log = build_folder() / "libexec" / "stratbench", build_folder() / "build.log"
    if not all((folder / name).exists() for name in files):
        note(f"Building {what} in {build_folder()}, once.")
        if not build([target], log, {}):
            raise BadInputError(f"the build failed. See {log}")
    return folder
