"""How an exception in the user's code reaches the harness, and the user."""

import sys
import traceback
from pathlib import Path

_OURS = str(Path(__file__).parent)


class WrongAnswerError(Exception):
    pass


class UnsupportedError(Exception):
    """A skip, which is no failure."""


def _own_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [each for each in frames if not each.filename.startswith((_OURS, "<frozen"))]


def one_line(error: BaseException) -> str:
    """With the innermost line that is the user's own."""
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    said = type(error).__name__ + "".join(f": {line[:300]}" for line in lines[:1])
    frames = [each for each in _own_frames(error) if "-packages/" not in each.filename]
    return said + "".join(f" ({Path(each.filename).name}:{each.lineno})" for each in frames[-1:])


def print_traceback(error: BaseException, of_what: str) -> None:
    lines = [*traceback.format_list(_own_frames(error)), *traceback.format_exception_only(error)]
    print(f"Traceback of {of_what}:\n{''.join(lines)}", end="", file=sys.stderr, flush=True)


def kind_of(error: BaseException, has_knob: bool = False) -> str:
    """One that bench/python/interpreter.cpp knows."""
    name = type(error).__name__
    if isinstance(error, WrongAnswerError):
        return "wrong"
    # Triton raises this for a tile that the GPU has no room for.
    if isinstance(error, UnsupportedError) or (has_knob and name == "OutOfResources"):
        return "unsupported"
    return "memory" if isinstance(error, MemoryError) or name == "OutOfMemoryError" else "error"
