"""Builds a user's .cu file against the cached harness, with no project of their own."""

import hashlib
import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from stratbench.building.cache import build, build_folder
from stratbench.places import HOME
from stratbench.printing import say
from stratbench_plots.errors import BadInputError

# CMake, make or the shell that nvcc starts would take these for their own syntax.
_SYNTAX = re.compile(r"""[;"'`$\\#:|<>\[\]\x00-\x1f]""")
_BUILD_TOOL_LINE = re.compile(r"\[[ \d%/]+\] |g?make(\[\d+\])?: |ninja: |FAILED: |-- ")


@dataclass(frozen=True)
class BuildOptions:
    include_folders: Sequence[Path] = ()
    defines: Sequence[str] = ()
    library_folders: Sequence[Path] = ()
    libraries: Sequence[str] = ()
    nvcc_flags: Sequence[str] = ()

    @property
    def words(self) -> list[str]:
        """As they would be typed."""
        return [
            *(f"-I{folder}" for folder in self.include_folders),
            *(f"-D{define}" for define in self.defines),
            *(f"-L{folder}" for folder in self.library_folders),
            *(f"-l{library}" for library in self.libraries),
            *(f"--nvcc-flag={flag}" for flag in self.nvcc_flags),
        ]


def _plain(text: str) -> str:
    if found := _SYNTAX.search(text):
        raise BadInputError(f"{text}: the build tools cannot take the character {found[0]!r}")
    return text


def _folders(paths: Sequence[Path]) -> str:
    for path in paths:
        if not path.is_dir():
            raise BadInputError(f"{path}: no such folder")
    return ";".join(_plain(str(path.resolve())) for path in paths)


def _options_header(options: BuildOptions) -> str:
    """A header carries a define's commas and quotes whole, and puts it in the source hash."""
    lines = [f"// Compiled with {flag}" for flag in options.nvcc_flags]
    for define in options.defines:
        name, equals, value = define.partition("=")
        if not re.fullmatch(r"[A-Za-z_]\w*(\([\w, ]*\))?", name) or not define.isprintable():
            raise BadInputError(f"-D{define}: write it as -DNAME or -DNAME=VALUE")
        lines.append(f"#define {name} {value if equals else 1}")
    return "".join(f"{line}\n" for line in lines)


def _pattern(source: Path) -> str:
    """The pattern whose strategies the file races, so that their text goes into its results."""
    found = re.search(rb"stratbench/bench/(\w+)/own_problem", source.read_bytes())
    return found[1].decode() if found and (HOME / "bench" / found[1].decode()).is_dir() else ""


def _build_file(source: Path, options: BuildOptions) -> Path:
    for library in options.libraries:
        if not re.fullmatch(r"\w[\w.+-]*", library):
            raise BadInputError(f"-l{library}: name a library, such as -lcublas")
    header = _options_header(options)
    flags = [word for flag in options.nvcc_flags for word in _plain(flag).split()]
    variables = {
        "STRATBENCH_FILE": _plain(str(source.resolve())),
        "STRATBENCH_FILE_PATTERN": _pattern(source),
        "STRATBENCH_FILE_INCLUDE_FOLDERS": _folders(options.include_folders),
        "STRATBENCH_FILE_LIBRARY_FOLDERS": _folders(options.library_folders),
        "STRATBENCH_FILE_LIBRARIES": ";".join(options.libraries),
        "STRATBENCH_FILE_FLAGS": shlex.join(flags),
    }
    name = hashlib.sha256(os.fsencode(repr([variables, header]))).hexdigest()[:16]
    folder = build_folder() / "files" / name
    is_first = not any(build_folder().glob("libstratbench_bench.*"))
    say(f"Building {source}" + f", and once the harness, in {build_folder()}" * is_first, err=True)
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "options.cuh").exists():
        (folder / "options.cuh").write_text(header, encoding="utf-8")

    log = folder / "build.log"
    compiled = build([f"stratbench-{name}"], log, variables | {"STRATBENCH_FILE_FOLDER": folder})
    said = log.read_text(encoding="utf-8", errors="replace")
    for line in said.splitlines():
        if line and not _BUILD_TOOL_LINE.match(line):
            say(line, err=True)
    if not compiled:
        hint = "; name a library as in -lcublas" * ("undefined reference" in said)
        raise BadInputError(f"{source}: does not build; the compiler's lines are above{hint}")
    return folder / "study"


def build_files(targets: Sequence[str], options: BuildOptions) -> dict[str, str]:
    """The targets, with each .cu file's binary in its place, and the arguments that build those."""
    if options.words and not any(target.endswith(".cu") for target in targets):
        raise BadInputError(f"{options.words[0]} applies only to a .cu file")
    built = {}
    for target in targets:
        if target.endswith(".cu"):
            built[str(_build_file(Path(target), options))] = shlex.join([target, *options.words])
        else:
            built[target] = ""
    return built
