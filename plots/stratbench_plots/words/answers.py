"""A study's answer in plain words: the technique, where it holds, and what wins elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from stratbench_plots.analysis.ranges import Slice, all_slices, leads
from stratbench_plots.analysis.verdicts import Entry, Judged, Verdict, distance, headline
from stratbench_plots.model import Point, Study, caution
from stratbench_plots.quantities import counted, times
from stratbench_plots.words import phrases
from stratbench_plots.words.places import amount, place


def technique(study: Study, name: str) -> str:
    """Our own studies describe each strategy as a noun. Users know their variants by name."""
    if not study.topic:
        return name
    words = study.strategies[name].description
    return words[:1].lower() + words[1:]


def named_technique(study: Study, name: str) -> str:
    return f"{technique(study, name)} ({name})" if study.topic else name


def as_sentence_start(words: str) -> str:
    """A name from code, such as cudaMemcpy, keeps its case."""
    first = words.split(" ")[0].rstrip(",")
    return words[:1].upper() + words[1:] if first.isalpha() and first.islower() else words


@dataclass(frozen=True)
class Answer:
    study: Study
    judged: list[Judged]
    shown: Judged
    """The point nearest the study's defaults."""

    @property
    def verdict(self) -> Verdict:
        return self.shown.verdict

    @property
    def recommends_one(self) -> bool:
        return self.study.has_winners and self.verdict.recommends_one

    @cached_property
    def slices(self) -> list[Slice]:
        """Those through the shown point. The axes of the study's figures come first."""
        drawn = [figure.x for figure in self.study.figures] + list(self.study.axes)
        through = (s for s in all_slices(self.study, self.judged) if self._index_in(s) is not None)
        return sorted(through, key=lambda along: drawn.index(along.axis.name))

    def _index_in(self, along: Slice) -> int | None:
        return next((i for i, each in enumerate(along.points) if each is self.shown), None)

    @property
    def size(self) -> str:
        """The shown point, by its main axis alone."""
        numeric = [
            axis for axis in self.study.axes.values() if axis.numeric and axis.use == "always"
        ]
        if axis := next(iter([along.axis for along in self.slices] + numeric), None):
            return amount(axis, float(self.shown.point.values[axis.name]))
        return ""

    def _held(self, along: Slice) -> range:
        """As far to either side as the choice is among the leaders of a decided race."""

        def leads_at(index: int) -> bool:
            if not 0 <= index < len(along.points):
                return False
            verdict = along.points[index].verdict
            return verdict.recommends_one and self.verdict.choice.name in verdict.as_good_names

        first = last = self._index_in(along) or 0
        while leads_at(first - 1):
            first -= 1
        while leads_at(last + 1):
            last += 1
        return range(first, last + 1)

    def _subject(self, name: str) -> str:
        words = named_technique(self.study, name)
        return as_sentence_start(words) + "," * (", " in words) if self.study.topic else words

    def _is_best(self, along: Slice) -> tuple[str, list[Point]]:
        held = self._held(along)
        span = amount(along.axis, along.x(held[0]), along.x(held[-1]))
        return span, [along.points[index].point for index in held]

    def _said(self, with_terms: bool) -> str:
        study, verdict = self.study, self.verdict
        if not study.has_winners:
            name, entry = next(iter(verdict.entries.items()))
            prices = counted(len(verdict.entries), "price")
            return (
                f"There are {prices}, such as {phrases.price(entry)} for {technique(study, name)}."
            )
        rests_on = [self.shown.point]
        size = f" {self.size}" * bool(self.size)
        if verdict.is_disagreement:
            return f"The variants disagree{size}, so none is recommended.{caution(rests_on)}"
        if verdict.is_too_noisy:
            among = phrases.listed([named_technique(study, name) for name in verdict.leader_names])
            return f"It is too noisy{size} to choose among {among}.{caution(rests_on)}"
        strategy = verdict.choice.strategy
        span, rests_on = self._is_best(self.slices[0]) if self.slices else (self.size, rests_on)
        span += ", at the sizes measured" * (len(rests_on) > 1 and not strategy.holds_between_sizes)
        said = f"{self._subject(strategy.name)} is best{f' {span}' * bool(span)}."
        return said + phrases.terms(strategy) * with_terms + caution(rests_on)

    @property
    def sentence(self) -> str:
        """The choice along the main axis, and what it asks in return."""
        return self._said(with_terms=True)

    @property
    def where_best(self) -> str:
        """Each range moves one axis away from the shown point."""
        held = [self._is_best(along) for along in self.slices[1:] if self.recommends_one]
        held = [(span, points) for span, points in held if len(points) > 1]
        spans = ", and ".join(span for span, _ in held)
        doubt = caution(point for _, points in held for point in points)
        also = f" {as_sentence_start(self.size)}, it is also best {spans}.{doubt}"
        return self._said(with_terms=False) + also * bool(held)

    def _beaten_at(self, each: Judged) -> bool:
        verdict = each.verdict
        return verdict.recommends_one and self.verdict.choice.name not in verdict.unbeaten_names

    def _other_sizes(self) -> Iterator[tuple[str, str]]:
        for along in self.slices:
            for lead in leads(along):
                stretch = range(lead.first, lead.last + 1)
                won = [along.x(i) for i in stretch if self._beaten_at(along.points[i])]
                if won and lead.strategy not in ("", self.verdict.choice.name):
                    yield lead.strategy, amount(along.axis, won[0], won[-1])

    def _other_choices(self) -> Iterator[tuple[str, str]]:
        """For each other value of each axis of choices, the verdict nearest the shown point."""
        values = self.shown.point.values
        seen: set[tuple[str, str]] = set()
        said: list[tuple[str, set[tuple[str, str]]]] = []
        for each in sorted(self.judged, key=lambda other: distance(other.point.values, values)):
            changed = {k: v for k, v in each.point.values.items() if v != values[k]}
            axes = self.study.axes
            kinds = [(k, v) for k, v in changed.items() if isinstance(v, str)]
            kinds += [(k, "") for k in changed if values[k] == axes[k].unset]
            if kinds and not seen.issuperset(kinds) and not each.point.narrows:
                # An axis that is unset by default is followed until another strategy wins.
                seen.update(kind for kind in kinds if kind[1] or self._beaten_at(each))
                if self._beaten_at(each):
                    winner = each.verdict.choice.name
                    if not any(name == winner and set(kinds) > known for name, known in said):
                        said.append((winner, set(kinds)))
                        yield winner, place(self.study, changed, every_axis=True)

    def _worst_loss(self) -> Iterator[tuple[str, str]]:
        """The point at which the choice is furthest behind, however many settings differ."""

        def lag(each: Judged) -> float:
            entry = each.verdict.entries.get(self.verdict.choice.name)
            return entry.time / each.verdict.choice.time if entry else 0

        if worst := max(filter(self._beaten_at, self.judged), key=lag, default=None):
            yield worst.verdict.choice.name, place(self.study, worst.point.values)

    @property
    def other_winners(self) -> dict[str, list[str]]:
        """Each strategy that wins where the choice does not, and those places."""
        places: dict[str, list[str]] = {}
        for name, where in [*self._other_sizes(), *self._other_choices()] or self._worst_loss():
            places.setdefault(name, []).append(where)
        return places if self.recommends_one else {}

    @property
    def loses_somewhere(self) -> bool:
        return self.study.has_winners and any(map(self._beaten_at, self.judged))

    @property
    def elsewhere(self) -> list[str]:
        won = self.other_winners.items()
        return [f"{self._subject(name)} wins {', and '.join(places)}." for name, places in won]

    def gain(self, other: Entry | None) -> str:
        """In a word or a number."""
        verdict = self.verdict
        if other is None or not self.study.has_winners:
            return ""
        if not verdict.recommends_one and other.name in verdict.leader_names:
            return "unknown"
        if other is verdict.choice:
            return "itself"
        ratio = verdict.gain_over(other)
        return "a tie" if other in verdict.leaders or ratio is None else times(ratio.value)


def answer_of(study: Study, judged: list[Judged]) -> Answer | None:
    shown = headline(study, judged)
    return Answer(study, judged, shown) if shown else None
