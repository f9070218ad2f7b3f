"""Data flows one way, and nothing includes or imports against it."""

import re

import pytest

from programs import ROOT


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("strategies", r"#include <stratbench/(bench/|race\.cuh)"),
        ("bench/check", r"#include <stratbench/(bench/race/|race\.cuh)"),
        ("bench/harness", r"#include <stratbench/(bench/race/|race\.cuh)"),
        ("plots", r"^\s*(from|import) stratbench\b"),
        (
            "plots/stratbench_plots/analysis",
            r"import.*\b(words|figures|report)\b|plots\.(words|figures|report)",
        ),
        ("plots/stratbench_plots/words", r"stratbench_plots\.(figures|report)"),
    ],
)
def test_a_folder_depends_only_on_those_before_it(folder, forbidden):
    sources = [
        path
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".cpp", ".hpp", ".cu", ".cuh")
    ]
    assert sources
    assert [p.name for p in sources if re.search(forbidden, p.read_text(), re.MULTILINE)] == []
