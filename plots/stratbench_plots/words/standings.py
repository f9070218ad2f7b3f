"""A user's variants at one point, ranked, for the terminal."""

import textwrap
from collections.abc import Iterator

from stratbench_plots.analysis.verdicts import Entry, Judged
from stratbench_plots.model import Study, caution
from stratbench_plots.quantities import duration
from stratbench_plots.words import phrases

COLUMNS = 100
_INDENT = " " * 4


def wrapped(text: str, indent: str = _INDENT) -> list[str]:
    return textwrap.wrap(
        text, COLUMNS, initial_indent=indent, subsequent_indent=_INDENT, break_long_words=False,
        break_on_hyphens=False,
    )  # fmt: skip


def _figures(entry: Entry, each: Judged) -> dict[str, str]:
    return {
        "whole job": duration(entry.time),
        "in a stream": duration(entry.in_stream) if entry.in_stream else "",
        "GPU alone": duration(entry.on_gpu.median) if entry.on_gpu else "",
        "one-off": duration(entry.one_off) if entry.one_off > entry.time else "",
        "largest error": phrases.error(entry),
        "rate": next(iter(phrases.rates(entry, each.point)), ""),
    }


def _table(each: Judged) -> Iterator[str]:
    entries = sorted(each.verdict.entries.values(), key=lambda entry: entry.time)
    rows = [(entry.title, _figures(entry, each)) for entry in entries]
    heads = [head for head in rows[0][1] if any(figures[head] for _, figures in rows)]
    rows.insert(0, ("", {head: head for head in heads}))
    widths = {head: 2 + max(len(figures[head]) for _, figures in rows) for head in heads}
    room = min(max(len(title) for title, _ in rows), COLUMNS - len(_INDENT) - sum(widths.values()))
    for title, figures in rows:
        if len(title) > room:
            yield _INDENT + title[: COLUMNS - len(_INDENT)]
        cells = "".join((figures[head] or "-").rjust(widths[head]) for head in heads)
        yield _INDENT + (title if len(title) <= room else "").ljust(room) + cells


def standings(study: Study, each: Judged) -> Iterator[str]:
    verdict, variants = each.verdict, each.verdict.of_variants
    variant = verdict.variant_of(verdict.choice)
    # Alone, this line would then seem to say that nothing gains, or that the wrong variant does.
    hides_the_graph = variant is not verdict.choice and (
        variants.choice is not variant or variants.choice is verdict.baseline
    )
    said = "without a graph, " * hides_the_graph + phrases.answer(variants)
    if not verdict.is_disagreement:
        gain = (
            phrases.gain(variants) if variants.best_rival else phrases.gain_over_baseline(variants)
        )
        said += f"; {duration(variants.choice.time)}; gain: {gain}"
    place = study.describe(each.point.values) or "Use"
    yield from wrapped(f"{place}: {said}{caution([each.point])}", "  ")
    sentences = [phrases.cost_to_neighbour(verdict), *phrases.of_clocks_and_graphs(verdict)]
    if verdict.recommends_one and variant.one_off > 100 * variant.time:
        sentences += phrases.repayment(verdict)
    for sentence in sentences:
        yield from wrapped(sentence)
    yield from _table(each)
    yield ""
