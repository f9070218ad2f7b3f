"""Diagnoses the slow form of each program here, and then measures its other forms.

    python3 examples/diagnose/try_predictions.py build OUT.json [PROGRAM...]

`build` is a build with the tests. It prints the table of docs/diagnose.md.
"""

import json
import math
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
TURNS = 3


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def measured(program: list[str], forms: list[str]) -> dict[str, float]:
    """The median time of a pass in each form. The forms take turns, and must agree."""
    answers, times = [], {form: list[float]() for form in forms}
    turns = forms * TURNS
    for form, line in zip(turns, output_of(*program, *turns).splitlines(), strict=True):
        answer, _, time = re.findall(r"-?[0-9][0-9.e+-]*", line)
        answers.append(float(answer))
        times[form].append(float(time))
    if not math.isclose(min(answers), max(answers), rel_tol=1e-4):
        sys.exit(f"The forms of {program[-1]} disagree: {answers}")
    return {form: statistics.median(own) for form, own in times.items()}


def trial_of(source: Path, build: Path) -> dict[str, Any]:
    is_script = source.suffix == ".py"
    program = [sys.executable, str(source)] if is_script else [f"{build}/examples/{source.stem}"]
    usage = subprocess.run(program, capture_output=True, text=True, check=False).stderr
    with tempfile.TemporaryDirectory() as out:
        output_of(build / "bin" / "stratbench", "diagnose", "--out", out, "--", *program, "slow")
        loop = json.loads((Path(out) / "diagnosis.json").read_text())["loops"][0]
    return {
        "program": source.stem,
        "shaped_the_model": source.parent == HERE,
        "pass_us": loop["pass_us"],
        "declined": loop["declined"],
        "predicted_us": {
            each["name"]: [each["low_us"], each["high_us"]] for each in loop["changes"]
        },
        "measured_us": measured(program, usage.rpartition("forms:")[2].split()),
    }


def table(trials: list[dict[str, Any]]) -> list[str]:
    rows = ["| Program | Change | Predicted gain | Measured gain |", "|---|---|---|---|"]
    for trial in trials:
        times = dict(trial["measured_us"])
        before = times.pop("slow")
        for form, time in times.items():
            predicted = "declined" if trial["declined"] else "not named"
            if not trial["declined"] and form in trial["predicted_us"]:
                most, least = (trial["pass_us"] / each for each in trial["predicted_us"][form])
                predicted = f"{least:.2f}-{most:.2f}x"
            rows.append(f"| `{trial['program']}` | `{form}` | {predicted} | {before / time:.2f}x |")
    return rows


def main(build: str, out: str, *wanted: str) -> None:
    sources = [*HERE.glob("*.cu"), *HERE.glob("trial/*.cu"), *HERE.glob("trial/*_*.py")]
    gpu = output_of("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").splitlines()[0]
    trials = []
    for source in sorted(sources, key=lambda path: (path.parent, path.name)):
        if not wanted or source.stem in wanted:
            trials.append(trial_of(source, Path(build).resolve()))
            Path(out).write_text(json.dumps({"gpu": gpu, "trials": trials}, indent=1) + "\n")
    print(*table(trials), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
