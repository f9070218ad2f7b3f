"""A script as a study binary: LIBRARY SCRIPT RACE, and then the flags of one."""

import ctypes
import hashlib
import importlib.util
import json
import os
import sys
from pathlib import Path

from stratbench.racing.answers import Answers
from stratbench.racing.faults import one_line, print_traceback
from stratbench.racing.race import Race
from stratbench.racing.standing_by import MAY_STAND_BY, STANDING_BY

# Not __main__, so that a script's own `if __name__ == "__main__"` is left out.
_MODULE = "stratbench_race"


def _race_in(script: Path, name: str) -> Race:
    spec = importlib.util.spec_from_file_location(_MODULE, script)
    assert spec is not None
    module = sys.modules[_MODULE] = importlib.util.module_from_spec(spec)
    try:
        # The loader might take its cached bytecode for that of a script that was just edited.
        exec(compile(script.read_bytes(), script, "exec"), vars(module))
    except BaseException as error:
        print_traceback(error, script.name)
        sys.exit(f"error: {script.name}: {one_line(error)}")
    races = {each.name: each for each in vars(module).values() if isinstance(each, Race)}
    if name in races or (not name and len(races) == 1):
        return races[name] if name else races.popitem()[1]
    if not races:
        sys.exit(f"error: {script.name}: no function has @stratbench.race(...) above it")
    sys.exit(f"error: name one of its races, as {script.name}:NAME; it has {', '.join(races)}")


def _sources(script: Path) -> dict[str, object]:
    """The script, and the modules that it has loaded from its own folder."""
    files = (vars(module).get("__file__") for module in list(sys.modules.values()) if module)
    paths = {Path(each) for each in files if isinstance(each, str) and each.endswith(".py")}
    own = {p for p in paths if p.is_relative_to(script.parent) and "-packages/" not in str(p)}
    texts = {
        str(path.relative_to(script.parent)): path.read_text(encoding="utf-8", errors="replace")
        for path in sorted(own | {script})
        if path.is_file() and not path.is_relative_to(Path(__file__).parents[1])
    }
    digest = hashlib.sha256(ascii(sorted(texts.values())).encode()).hexdigest()[:16]
    return {"source_hash": digest, "sources": texts}


def main() -> None:
    library, path, name, *flags = sys.argv[1:]
    script = Path(path)
    may_stand_by = os.environ.pop(MAY_STAND_BY, "")
    # Standard output is the harness's.
    sys.stdout = sys.stderr
    sys.argv, sys.path[0] = [path], str(script.parent)
    race = _race_in(script, name)

    harness = ctypes.CDLL(library)
    harness.stratbench_copy_capture.restype = ctypes.c_void_p
    harness.stratbench_copy_capture.argtypes = [ctypes.c_void_p]
    sources = _sources(script)

    def run(flags: list[str]) -> int:
        answers = Answers(race, sources, harness.stratbench_copy_capture)
        words = [os.fsencode(each) for each in [path, *flags]]
        return int(
            harness.stratbench_run_race(
                len(words),
                (ctypes.c_char_p * (len(words) + 1))(*words),
                ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(answers),
            )
        )

    status = run(flags)
    if status == 0 and may_stand_by:
        os.write(1, STANDING_BY)
        if line := sys.stdin.buffer.readline():
            status = run(json.loads(line))
    sys.exit(status)
