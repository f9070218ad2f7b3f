"""Builds a user's .cu file against the cached harness, with no project of their own."""

import hashlib
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from stratbench.building.build_options import BuildOptions, plain_path
from stratbench.building.cache import build, build_folder
from stratbench.places import HOME
from stratbench.printing import say
from stratbench_plots.errors import BadInputError

_BUILD_TOOL_LINE = re.compile(r"\[[ \d%/]+\] |g?make(\[\d+\])?: |ninja: |FAILED: |-- ")
_SOURCE_SUFFIXES = (".cu", ".cpp", ".cc", ".cxx", ".c", ".o", ".a", ".so")


def _folders(paths: Sequence[Path]) -> str:
    for path in paths:
        if not path.is_dir():
            raise BadInputError(f"{path}: no such folder")
    return ";".join(map(plain_path, paths))


def _further_sources(paths: Sequence[Path]) -> str:
    for path in paths:
        if not path.is_file():
            raise BadInputError(f"--source {path}: no such file")
        if path.suffix not in _SOURCE_SUFFIXES:
            raise BadInputError(f"--source {path}: it must end in {' '.join(_SOURCE_SUFFIXES)}")
    return ";".join(dict.fromkeys(map(plain_path, paths)))


def _pattern(source: Path) -> str:
    """The pattern whose strategies the file races, so that their text goes into its results."""
    found = re.search(rb"stratbench/bench/(\w+)/own_problem", source.read_bytes())
    return found[1].decode() if found and (HOME / "bench" / found[1].decode()).is_dir() else ""


def build_file(source: Path, options: BuildOptions) -> Path:
    for library in options.libraries:
        if not re.fullmatch(r"\w[\w.+-]*", library):
            raise BadInputError(f"-l{library}: name a library, such as -lcublas")
    header = options.header
    variables = {
        "STRATBENCH_FILE": plain_path(source),
        "STRATBENCH_FILE_SOURCES": _further_sources(options.sources),
        "STRATBENCH_FILE_PATTERN": _pattern(source),
        "STRATBENCH_FILE_INCLUDE_FOLDERS": _folders(options.include_folders),
        "STRATBENCH_FILE_LIBRARY_FOLDERS": _folders(options.library_folders),
        "STRATBENCH_FILE_LIBRARIES": ";".join(options.libraries),
        "STRATBENCH_FILE_FLAGS": shlex.join(options.flags_for_nvcc),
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
        hint = "; add a file with --source, or a library as in -lcublas"
        hint *= "undefined reference" in said
        raise BadInputError(f"{source}: does not build; the compiler's lines are above{hint}")
    return folder / "study"


def flags_for_a_makefile() -> list[str]:
    """Builds the harness, and returns what nvcc needs after a race's own files."""
    log = build_folder() / "build.log"
    if not any(build_folder().glob("libstratbench_bench.*")):
        say(f"Building the harness in {build_folder()}, once.", err=True)
    if not build(["stratbench_bench"], log, {}):
        raise BadInputError(f"the build failed. See {log}")
    return (build_folder() / "nvcc_flags.txt").read_text(encoding="utf-8").splitlines()
