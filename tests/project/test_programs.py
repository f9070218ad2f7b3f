"""A program that goes missing must not turn its tests off."""

import json

import pytest

import programs


@pytest.mark.parametrize(
    ("name", "outcome"),
    [("unbuilt", AssertionError), ("renamed", AssertionError), ("unwanted", pytest.skip.Exception)],
)
def test_only_a_program_that_was_left_out_on_purpose_is_a_skip(
    monkeypatch, tmp_path, name, outcome
):
    listed = {"unbuilt": {"path": str(tmp_path / "unbuilt")}, "unwanted": {"left_out": "by choice"}}
    (tmp_path / "programs.json").write_text(json.dumps(listed))
    monkeypatch.setattr(programs, "BUILD", tmp_path)
    with pytest.raises(outcome):
        programs.built(name)
