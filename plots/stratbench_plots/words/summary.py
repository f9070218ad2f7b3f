"""All of a run's answers on one screen."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.model import Result
from stratbench_plots.words import phrases
from stratbench_plots.words.answers import Answer, answer_of, as_sentence_start, technique
from stratbench_plots.words.warnings import warnings

LINES, COLUMNS = 40, 100
_GAIN_COLUMNS = 8


def _fitted(text: str, columns: int = COLUMNS) -> str:
    return textwrap.shorten(text, columns, placeholder=" ...")


def _with_gains(text: str, usual: str, rival: str) -> str:
    room = COLUMNS - 2 * _GAIN_COLUMNS
    return f"{text:<{room}}{usual:>{_GAIN_COLUMNS}}{rival:>{_GAIN_COLUMNS}}".rstrip()


def _answer_line(answer: Answer | None) -> str:
    if answer is None:
        return "  Nothing could be measured."
    study, verdict = answer.study, answer.verdict
    if not study.has_winners:
        return f"  {_fitted(answer.sentence, COLUMNS - 2)}"
    if verdict.is_disagreement:
        words = "The variants disagree"
    elif verdict.is_too_noisy:
        words = f"Too noisy to choose among {phrases.listed(verdict.leader_names)}"
    else:
        words = technique(study, verdict.choice.name)
        words = as_sentence_start(words) if study.topic else words
    marks = " *" * answer.loses_somewhere + " !" * bool(answer.shown.point.conditions)
    end = f", {answer.size}" * bool(answer.size) + marks
    words = _fitted(words, max(COLUMNS - 2 * _GAIN_COLUMNS - 2 - len(end), 10))
    gains = (answer.gain(verdict.baseline), answer.gain(verdict.best_rival))
    return _with_gains(f"  {words}{end}", *(gain or "-" for gain in gains))


def _answers(results: Sequence[Result]) -> Iterator[str]:
    for topic, members in groupby(results, key=lambda result: result.study.topic):
        if topic:
            yield f"== {topic} "[:COLUMNS].ljust(COLUMNS, "=")
        for result in members:
            yield _fitted(f"{result.study.name}: {result.study.question}")
            yield _answer_line(answer_of(result.study, judge(result)))


def warning_lines(results: Sequence[Result]) -> list[str]:
    """Failures come first, as there may be no room for all."""
    studies: dict[str, list[str]] = {}
    for result in sorted(results, key=lambda each: not any(case.failed for case in each.cases)):
        for warning in warnings(result):
            studies.setdefault(warning, []).append(result.study.name)
    return [
        _fitted(
            f"Warning: in {', '.join(names) if len(names) < 4 else f'{len(names)} studies'}, {text}"
        )
        for text, names in studies.items()
    ]


def summary(
    results: Sequence[Result], title: str, warned: list[str], ending: list[str]
) -> list[str]:
    ordered = sorted(results, key=lambda result: result.study.order)
    lines = [
        _with_gains(_fitted(title, COLUMNS - 2 * _GAIN_COLUMNS), "usual", "best"),
        _with_gains(
            "Each answer is at the study's default size, with its gain over:", "code", "rival"
        ),
        *_answers(ordered),
        "* Another strategy wins at other sizes or settings.   ! A warning applies to this answer.",
    ]
    room = max(LINES - len(lines) - len(ending), 2)
    if len(warned) > room:
        more = len(warned) - room + 1
        warned = [*warned[: room - 1], f"There are {more} more warnings in the report."]
    return lines + warned + ending
