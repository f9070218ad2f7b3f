"""Keeps two processes from writing the same folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from stratbench_plots.errors import BadInputError


@contextmanager
def exclusive(folder: Path, wait: bool = False) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)
    try:
        # Some cluster file systems have no locks, and that is no reason to refuse a run.
        with suppress(OSError):
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError as error:
                raise BadInputError(f"{folder}: another run is writing there") from error
        yield
    finally:
        os.close(handle)
