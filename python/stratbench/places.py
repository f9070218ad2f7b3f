"""Where the project's sources, its published results and the user's own results are."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# A wheel carries the project inside the package. Elsewhere the package lies inside the project.
HOME = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
PUBLISHED = HOME / "results"
DEFAULT_PUBLISHED = PUBLISHED / "h100"


def own_results() -> Path:
    return Path(os.environ.get("STRATBENCH_RESULTS", "stratbench-results"))


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "stratbench"


def results_at(typed: Path) -> Path:
    """The path as typed, or else the published folder of that name, such as h200."""
    published = PUBLISHED / typed
    return published if not typed.exists() and published.exists() else typed
