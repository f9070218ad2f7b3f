"""What the checks at some points say of a strategy at all of them."""

from dataclasses import replace

from stratbench_plots.model import Case, Point, Study


def _shows_a_fault(case: Case, point: Point) -> bool:
    """A large size may outlast the deadline, or be more than a launch can take. And if nothing has
    a time at a measured point, it is the set-up that has crashed."""
    if case.reason == "wrong_answer" or (point.is_odd_size and case.failed):
        return True
    return case.reason == "crash" and any(other.times for other in point.cases)


def with_soundness(study: Study, points: list[Point]) -> Study:
    """A variant and its graph are the same code, and stand or fall together."""

    def code_of(name: str) -> str:
        return (name in study.strategies and study.strategies[name].graph_of) or name

    wrong_at: dict[str, str] = {}
    at_odd_sizes: set[tuple[str, str]] = set()
    for point in points:
        for case in point.cases:
            if _shows_a_fault(case, point):
                wrong_at.setdefault(code_of(case.strategy), point.label)
            elif point.is_odd_size:
                at_odd_sizes.add((code_of(case.strategy), case.reason))
    strategies = {
        name: replace(
            strategy,
            wrong_at=wrong_at.get(code_of(name)),
            disagrees_everywhere=(code_of(name), "disagrees") in at_odd_sizes,
            holds_between_sizes=(code_of(name), "not_applicable") not in at_odd_sizes,
        )
        for name, strategy in study.strategies.items()
    }
    return replace(study, strategies=strategies)
