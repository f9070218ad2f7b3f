"""A study's answer in plain words: the technique, where it holds, and what wins elsewhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from stratbench_plots.analysis.ranges import Slice, all_slices, leads
from stratbench_plots.analysis.verdicts import Entry, Judged, Verdict, distance, headline
from stratbench_plots.model import Axis, Study, caution
from stratbench_plots.quantities import counted, plain_digits, times
from stratbench_plots.words import phrases


def amount(axis: Axis, low: float, high: float | None = None) -> str:
    """Such as "at 10,000 sites", "from 4 KiB to 1 MiB" or "at density 0.1"."""
    is_plural = axis.kind == "count" and axis.unit != "bytes" and re.search("[^iu]s$", axis.name)
    if high is None or high == low:
        if axis.name == "bytes":
            return f"at {axis.show(low)}"
        noun = re.sub("(?<!ie)s$", "", axis.name) if low == 1 else axis.name
        return f"at {axis.show(low)} {noun}" if is_plural else f"at {axis.name} {axis.show(low)}"
    span = f"{axis.show(low)} to {axis.show(high)}"
    if axis.name == "bytes":
        return f"from {span}"
    return f"from {span} {axis.name}" if is_plural else f"for {axis.name} {span}"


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

    @property
    def sentence(self) -> str:
        study, verdict = self.study, self.verdict
        if not study.has_winners:
            name, entry = next(iter(verdict.entries.items()))
            prices = counted(len(verdict.entries), "price")
            return f"{prices}, such as {phrases.price(entry)} for {technique(study, name)}."
        rests_on = [self.shown.point]
        place = f" {self.size}" * bool(self.size)
        if verdict.is_disagreement:
            return f"The variants disagree{place}, so none is recommended.{caution(rests_on)}"
        if verdict.is_too_noisy:
            among = phrases.listed([named_technique(study, name) for name in verdict.leader_names])
            return f"It is too noisy{place} to choose among {among}.{caution(rests_on)}"
        said = f"Use {named_technique(study, verdict.choice.name)}."
        spans = []
        for along in self.slices:
            held = self._held(along)
            spans.append(amount(along.axis, along.x(held[0]), along.x(held[-1])))
            rests_on += [along.points[index].point for index in held]
        if spans:
            only = "" if verdict.choice.strategy.holds_between_sizes else " at the sizes measured"
            said += f" Nothing beats it{only} {', or '.join(spans)}."
        elif self.size:
            said += f" It was measured only {self.size}."
        if needs := verdict.choice.strategy.problem_needs:
            said += f" It needs {needs}."
        if given_up := verdict.choice.strategy.sacrifices:
            said += f" It gives up {phrases.listed(given_up)}."
        return said + caution(rests_on)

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
                        where = [f"{k}={plain_digits(v)}" for k, v in changed.items()]
                        yield winner, f"with {phrases.listed(where)}"

    def _worst_loss(self) -> Iterator[tuple[str, str]]:
        """The point at which the choice is furthest behind, however many settings differ."""

        def lag(each: Judged) -> float:
            entry = each.verdict.entries.get(self.verdict.choice.name)
            return entry.time / each.verdict.choice.time if entry else 0

        if worst := max(filter(self._beaten_at, self.judged), key=lag, default=None):
            yield worst.verdict.choice.name, f"at {self.study.describe(worst.point.values)}"

    @property
    def other_winners(self) -> dict[str, list[str]]:
        """Each strategy that wins where the choice does not, and those places."""
        places: dict[str, list[str]] = {}
        for name, place in [*self._other_sizes(), *self._other_choices()] or self._worst_loss():
            places.setdefault(name, []).append(place)
        return places if self.recommends_one else {}

    @property
    def loses_somewhere(self) -> bool:
        return self.study.has_winners and any(map(self._beaten_at, self.judged))

    @property
    def elsewhere(self) -> list[str]:
        said = []
        for name, places in self.other_winners.items():
            subject = named_technique(self.study, name)
            subject = as_sentence_start(subject) if self.study.topic else subject
            said.append(f"{subject} wins {', and '.join(places)}.")
        return said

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

    def gain_in_words(self, other: Entry | None, role: str) -> str:
        if not self.study.has_winners:
            return ""
        if other is None:
            return f"The {role} was not timed here."
        said = {"unknown": "Not known over", "itself": "", "a tie": "None: it ties with"}
        opening = said.get(gain := self.gain(other), f"{gain} over")
        if not opening:
            return f"None: it is the {role}."
        return f"{opening} {technique(self.study, other.name)}{f', {self.size}' * bool(self.size)}."


def answer_of(study: Study, judged: list[Judged]) -> Answer | None:
    shown = headline(study, judged)
    return Answer(study, judged, shown) if shown else None
