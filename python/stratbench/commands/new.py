"""`new`: a starter that races the user's kernels, or a pattern's strategies on their problem."""

import re
import sys
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from stratbench.places import HOME, PACKAGE
from stratbench_plots.errors import BadInputError

_STARTERS = PACKAGE / "starters"


def patterns() -> list[str]:
    return sorted(path.stem for path in _STARTERS.iterdir() if path.suffix in (".cu", ".py"))


def _cmake_string(value: object) -> str:
    return '"' + re.sub(r'[\\"$]', r"\\\g<0>", str(value)) + '"'


def new_project(pattern: str, folder: Path) -> Path:
    """Returns the file to edit."""
    if pattern not in patterns():
        raise BadInputError(f"there is no pattern '{pattern}'; there are {', '.join(patterns())}")
    templates = Environment(
        loader=PackageLoader("stratbench", "starters"),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
    )
    templates.filters["cmake"] = _cmake_string
    name = re.sub(r"[^a-z0-9]+", "_", folder.resolve().name.lower()).strip("_")[:64] or "my_problem"
    values = {"name": name, "pattern": pattern, "home": HOME, "python": sys.executable}
    (path,) = _STARTERS.glob(f"{pattern}.[cp]*")
    starter = path.read_text(encoding="utf-8").replace('"my_problem"', f'"{name}"')
    files = {"race.py" if pattern == "python" else "kernels.cu": starter}
    if pattern not in ("kernels", "python"):
        files = {
            "problem.cu": starter,
            "CMakeLists.txt": templates.get_template("CMakeLists.txt.jinja").render(values),
            "CMakePresets.json": templates.get_template("CMakePresets.json").render(),
        }
    for file in files:
        if (folder / file).exists():
            raise BadInputError(f"{folder / file}: exists already, and is left as it is")
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in files.items():
        (folder / file).write_text(text, encoding="utf-8")
    return folder / next(iter(files))
