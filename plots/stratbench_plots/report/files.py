"""Looks at a file that is in the way, and replaces it."""

import re
from pathlib import Path


def begins_with(path: Path, opening: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return re.match(opening, file.read(2**20), re.DOTALL) is not None


def replace(path: Path, text: str) -> None:
    """In one step, so that a full disk leaves the earlier file whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(text.encode())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
