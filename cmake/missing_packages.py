"""Prints, as a CMake list, the unmet requirements in the named lists of pyproject.toml."""

import re
import sys
from importlib import metadata
from pathlib import Path


def release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def is_met(requirement: str) -> bool:
    name, _, least = requirement.partition(">=")
    try:
        return release(metadata.version(name)) >= release(least)
    except metadata.PackageNotFoundError:
        return False


# Python 3.10 has no TOML reader.
project = (Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8")
lists = re.findall(rf"^(?:{'|'.join(sys.argv[1:])}) = \[(.*?)\]", project, re.MULTILINE | re.DOTALL)
wanted = re.findall(r'"(.+?)"', "".join(lists))
print(";".join(each for each in wanted if not is_met(each)), end="")
