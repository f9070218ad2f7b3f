"""`include-dir`: a folder in which the strategies lie as <stratbench/...>."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from stratbench.places import HOME, user_cache


def include_dir() -> Path:
    """The project keeps them under another name, so this is a link, one for each installation."""
    folder = user_cache() / f"include-{hashlib.sha256(os.fsencode(HOME)).hexdigest()[:16]}"
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        (folder / "stratbench").symlink_to(HOME / "strategies")
    return folder
