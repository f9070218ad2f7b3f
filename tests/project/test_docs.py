"""The manual points at pictures whose names change with the published runs."""

import json
import re
import runpy

import pytest

from programs import ROOT, solve, table

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", prose):
        target = page.parent / path
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_tables_are_those_of_the_published_results():
    script = runpy.run_path(str(ROOT / "docs" / "tables.py"))
    for page in script["PAGES"]:
        assert script["filled"](page) == page.read_text(), "docs/tables.py fills them again"


def test_every_study_has_a_page():
    studies = {path.parent.name for path in ROOT.glob("bench/*/study.cu")}
    assert studies == {path.stem for path in ROOT.glob("docs/studies/*.md")}


def test_the_manuals_model_runs(tmp_path):
    page = (ROOT / "docs" / "studies" / "event_loop.md").read_text()
    model = tmp_path / "model.json"
    model.write_text(page.partition("```json")[2].partition("```")[0])
    rows = table(solve("event_loop", "cpu_single", "trajectories=20", "--input", model))
    assert len(rows) == 11
    assert float(rows[-1]["B-mean"]) > 0
    assert float(rows[-1]["A-mean"]) + 2 * float(rows[-1]["B-mean"]) == pytest.approx(80)


@pytest.fixture
def trials():
    return json.loads((ROOT / "results" / "diagnose" / "trials.json").read_text())["trials"]


def test_the_table_of_predictions_is_the_published_one(trials):
    script = runpy.run_path(str(ROOT / "examples" / "diagnose" / "try_predictions.py"))
    assert "\n".join(script["table"](trials)) in (ROOT / "docs" / "diagnose.md").read_text()


def test_the_published_predictions_hold_for_programs_that_did_not_shape_the_model(trials):
    within = []
    for trial in (each for each in trials if not each["shaped_the_model"] and not each["declined"]):
        for name in trial["predicted_us"].keys() & trial["measured_us"].keys():
            most, least = (trial["pass_us"] / time for time in trial["predicted_us"][name])
            gain = trial["measured_us"]["slow"] / trial["measured_us"][name]
            within.append(least / 1.25 <= gain <= 1.25 * most)
            assert gain >= 1.05 or most < 1.2
    assert sum(within) >= 0.9 * len(within) >= 9
