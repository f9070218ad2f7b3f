"""Turns the frames of a native call into the line of the user's own code that made it."""

import itertools
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import PurePath

_LIBRARY = re.compile(r"lib(cu|nv|nccl|stratbench_|torch|c10|c\.|stdc\+\+|pthread)|ld-linux")
_FOREIGN_SOURCE = re.compile(r"/usr/include/|/include/(.*/)?(cuda|cub/|thrust/|crt/|stratbench/)")
_SECONDS = 5

Frame = tuple[str, int]
Place = tuple[str, str]
"""A function, and FILE:LINE."""


def _frames_in(note: str) -> list[Frame]:
    pairs = (each.partition(" ") for each in note.split("\t") if each)
    return [(path, int(at)) for at, _, path in pairs if not _LIBRARY.match(PurePath(path).name)]


def _places(module: str, offsets: list[int]) -> list[list[Place]]:
    """For each offset, the functions that were inlined there, innermost first."""
    try:
        said = subprocess.run(
            ["addr2line", "--addresses", "--functions", "--inlines", f"--exe={module}"],
            input="\n".join(map(hex, offsets)), capture_output=True, text=True, errors="replace",
            timeout=_SECONDS, check=False,
        ).stdout  # fmt: skip
    except subprocess.TimeoutExpired:
        return []
    blocks = (block.splitlines() for block in re.split(r"(?m)^0x[0-9a-f]+\n", said)[1:])
    return [list(zip(lines[::2], lines[1::2], strict=False)) for lines in blocks]


def _users_line(places: list[Place]) -> str:
    for (inner, _), (function, line) in itertools.pairwise([("", ""), *places]):
        # A launch goes through a stub, and then through a function at the kernel's own line.
        is_of_launch = "__device_stub" in function or "__device_stub" in inner
        found = re.match(r"(.+):([1-9][0-9]*)", line)
        if found and found[1] != "??" and not is_of_launch and not _FOREIGN_SOURCE.search(line):
            return found[0]
    return ""


def lines_of(notes: dict[int, str]) -> dict[int, str]:
    """Those that can be had: the program must have been built with -g."""
    if shutil.which("addr2line") is None:
        return {}
    frames = {site: _frames_in(note) for site, note in notes.items()}
    offsets: dict[str, set[int]] = defaultdict(set)
    for module, offset in itertools.chain(*frames.values()):
        offsets[module].add(offset)
    known = {
        (module, offset): places
        for module, own in offsets.items()
        for offset, places in zip(sorted(own), _places(module, sorted(own)), strict=False)
    }
    return {
        site: _users_line([place for frame in own for place in known.get(frame, [])])
        for site, own in frames.items()
    }
