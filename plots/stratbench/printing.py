"""Prints a line safely. Every command loads this at start-up, so it imports nothing slow."""

import sys


def without_controls(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def say(line: str = "", err: bool = False) -> None:
    """Names come from files, and must not steer the terminal or break a line in two."""
    print(without_controls(line), file=sys.stderr if err else sys.stdout, flush=True)
