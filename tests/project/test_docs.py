"""The manual points at pictures whose names change with the published runs."""

import re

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
