"""How to run a user's study again. A result may be shared, so this stays on the machine.

It is kept under the result's hashes. So nothing in a result from elsewhere can name what is run.
"""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from stratbench.places import user_cache
from stratbench_plots.model import Result


@dataclass(frozen=True)
class Recipe:
    words: Sequence[str]
    """The arguments of `run` that name the study, build it, and give it its input."""
    folder: str = "."
    """Where they were typed."""
    command: Sequence[str] = ()
    """The binary that those gave, and its input."""


def _path_for(result: Result) -> Path:
    key = ascii([result.study.name, result.fact("source_hash"), result.fact("input_hash")])
    return user_cache() / "recipes" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"


def remember(result: Result, words: Sequence[str], command: Sequence[str]) -> None:
    """A home folder that cannot be written must not cost a finished run."""
    with suppress(OSError):
        path = _path_for(result)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.write_text(
            json.dumps(asdict(Recipe(words, str(Path.cwd()), command))), encoding="ascii"
        )


def recall(result: Result) -> Recipe | None:
    try:
        recipe = Recipe(**json.loads(_path_for(result).read_bytes()))
    except (OSError, ValueError):
        return None
    return recipe if Path(recipe.folder).is_dir() else None
