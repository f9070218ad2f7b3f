"""Prints a line safely. Every command loads this at start-up, so it imports nothing slow."""

import os
import sys
from pathlib import Path

_IN_ASCII = str.maketrans({"\N{MICRO SIGN}": "u"})


def without_controls(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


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


def say(line: str = "", err: bool = False) -> None:
    """Names come from files, and must not steer the terminal or break a line in two."""
    write(without_controls(line), err)
