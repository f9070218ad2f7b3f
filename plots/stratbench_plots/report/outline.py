"""The whole report, from the answers on its first screen to the machines at its end."""

from collections.abc import Iterator, Sequence

from stratbench_plots.analysis.nodes import OddNode, alike_groups, odd_nodes
from stratbench_plots.analysis.rules import studies_with_rules, weigh_rules
from stratbench_plots.analysis.statistics import GPU_BAND, NOISE_BAND, TIE_BAND
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.figures.style import assign_looks
from stratbench_plots.model import Run
from stratbench_plots.report.document import Block, Fold, Heading, Paragraph, Table
from stratbench_plots.report.overview import overview
from stratbench_plots.report.study_section import Measured, study_sections
from stratbench_plots.report.tables import Row
from stratbench_plots.words.rules import figure_of, when_it_holds
from stratbench_plots.words.warnings import node_findings, warnings_of

_MOST_SIDE_BY_SIDE = 4

_HOW_TO_READ = (
    "A time is what the host waits for one whole job, from inputs in place to a usable answer. "
    "Only code that gave the right answer has one. Times are medians, with 95% intervals in "
    "brackets. A verdict holds for its own machine only.",
    f"One strategy beats another if it is surely more than {NOISE_BAND:.0%} faster. If it is "
    f"surely within {TIE_BAND:.0%}, they tie, and the simpler is called best. Otherwise the race "
    f"is too noisy to call. Between a race's variants that tie, {GPU_BAND:.0%} on the GPU alone "
    "decides. Output with gaps is never recommended.",
    "A rival is what an expert would use instead, such as a library's call or the CPU. The floor, "
    "or hardware limit, is one launch plus the least time for the job's traffic or arithmetic. It "
    "is left out where the data fits in L2.",
)


def _shown_in_full(runs: Sequence[Run], odd: list[OddNode]) -> list[Run]:
    """Of many alike nodes, one that is typical and some that are not."""
    shown = []
    for group in alike_groups(list(runs)):
        strange = [run for run in group if any(node.run is run for node in odd)]
        typical = [run for run in group if not any(node.run is run for node in odd)]
        few = len(group) <= _MOST_SIDE_BY_SIDE
        shown += group if few else (typical[:1] + strange)[:_MOST_SIDE_BY_SIDE]
    return shown


def _rules(runs: Sequence[Run]) -> Iterator[Block]:
    if studies_with_rules().isdisjoint(name for run in runs for name in run.results):
        return
    yield Heading(2, "Rules of thumb", "rules-of-thumb")
    yield Paragraph("Advice that is still found online, tested against these measurements.")
    for run in [run for run in runs if run.machine != "no GPU"] or runs[:1]:
        if len(runs) > 1:
            yield Heading(3, f"On {run.label}")
        rows: list[Row] = [
            [f"{number}. {each.rule}", when_it_holds(each), figure_of(each)]
            for number, each in enumerate(weigh_rules(run), 1)
        ]
        yield Table(["Rule", "When it holds", "For example"], rows, prose=True)


def _machines(runs: Sequence[Run]) -> Table:
    keys = {"GPU": "gpu", "Driver": "driver", "Toolkit": "toolkit", "Link": "link", "CPU": "cpu"}
    keys |= {"Cores": "num_cpus"}
    rows: list[Row] = []
    for run in runs:
        facts = [dict.fromkeys(r.fact(key) for r in run.results.values()) for key in keys.values()]
        date = max(result.fact("date") for result in run.results.values())[:10]
        rows.append([run.label, *map(", ".join, facts), date])
    return Table(["Machine", *keys, "Measured"], rows, prose=True)


def outline(runs: Sequence[Run], notice: str = "") -> list[Block]:
    odd = odd_nodes(list(runs))
    shown = _shown_in_full(runs, odd)
    studies: dict[str, list[Measured]] = {}
    for number, run in enumerate(shown, 1):
        for name, result in run.results.items():
            prefix = f"{number}-" * (len(shown) > 1)
            studies.setdefault(name, []).append(Measured(run.label, prefix, result, judge(result)))
    looks = assign_looks(each.result.study for measured in studies.values() for each in measured)

    ordered = sorted(studies.values(), key=lambda each: max(m.result.study.order for m in each))
    sections = study_sections(ordered, looks)
    warnings = [notice] * bool(notice) + node_findings(odd) + warnings_of(runs)
    warned = [Paragraph(text, warning=True) for text in warnings]
    how_to_read = Fold("How to read this", list(map(Paragraph, _HOW_TO_READ)))
    ending = [*_rules(shown), Heading(2, "Machines"), _machines(runs)]
    if len(ordered) == 1 and ordered[0][0].result.study.is_race and len(shown) == len(runs):
        return [Heading(1, sections[0].title), *warned, *sections[0].blocks, how_to_read, *ending]

    title = f"stratbench on {shown[0].label}" if len(shown) == 1 else "stratbench"
    blocks = [Heading(1, title), *warned, *overview(ordered, len(shown) > 1), how_to_read]
    if len(shown) < len(runs):
        blocks.append(Paragraph(f"{len(shown)} of {len(runs)} runs are shown; the CSV has all."))
    if not odd and any(len(group) > 1 for group in alike_groups(list(runs))):
        blocks.append(Paragraph("No run differs from the others on the same kind of machine."))
    return [*blocks, *sections, *ending]
