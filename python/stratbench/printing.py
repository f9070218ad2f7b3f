"""Prints a line safely. Every command loads this at start-up, so it imports nothing slow."""

import os
import sys
from pathlib import Path

from stratbench_plots.words.plain import without_controls

_IN_ASCII = str.maketrans({"\N{MICRO SIGN}": "u"})


def write(text: str, err: bool = False) -> None:
    """A reader that stops early, as `head` does, costs neither the results nor the exit status."""
    stream = sys.stderr if err else sys.stdout
    if not stream.encoding.lower().startswith("utf"):
        text = text.translate(_IN_ASCII)
    try:
        print(
            text.encode(stream.encoding, "replace").decode(stream.encoding), file=stream, flush=True
        )
    except BrokenPipeError:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def note(line: str) -> None:
    """For what is no part of the answer."""
    say(line, err=True)


def say(line: str = "", err: bool = False) -> None:
    write(without_controls(line), err)
