"""What a release promised. released_rows.json lists the cases of its sweeps, by their points."""

import json

import pytest

from programs import ROOT, built, execute

GROUPS = json.loads((ROOT / "tests" / "released_rows.json").read_text())


@pytest.mark.parametrize("study", sorted({group["study"] for group in GROUPS}))
def test_every_released_row_is_in_a_sweep(study):
    released = {
        f"{study}/{case}{point}"
        for group in GROUPS
        if group["study"] == study
        for case in group["cases"].split()
        for point in group["points"]
    }
    planned = {
        name
        for sweep in ([], ["--full"], ["--quick"])
        for name in execute(built(study), "--benchmark_list_tests", *sweep).stdout.split()
    }
    assert released <= planned
