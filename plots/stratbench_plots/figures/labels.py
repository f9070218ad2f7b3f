"""Puts each line's name beside it, where the name hides the least."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

Place = tuple[float, float]

_GAP = 4.0
_STEPS = 10


@dataclass(frozen=True)
class Box:
    left: float
    bottom: float
    width: float
    height: float

    def nearest_to(self, place: Place) -> Place:
        return (
            min(max(place[0], self.left), self.left + self.width),
            min(max(place[1], self.bottom), self.bottom + self.height),
        )

    def distance_to(self, place: Place) -> float:
        return math.dist(place, self.nearest_to(place))

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.left + other.width
            and other.left < self.left + self.width
            and self.bottom < other.bottom + other.height
            and other.bottom < self.bottom + self.height
        )


@dataclass(frozen=True)
class Label:
    box: Box
    points_at: Place | None
    """A place on its line, if another line is as near to the box."""


def _traced(line: Sequence[Place], step: float) -> list[Place]:
    """Places along the line, about `step` apart."""
    places = list(line[:1])
    for (x0, y0), (x1, y1) in pairwise(line):
        count = max(round(math.dist((x0, y0), (x1, y1)) / step), 1)
        places += [
            (x0 + (x1 - x0) * k / count, y0 + (y1 - y0) * k / count) for k in range(1, count + 1)
        ]
    return places


def _candidates(trace: list[Place], size: Place, room: Place) -> Iterator[tuple[float, Box]]:
    """Boxes above and below the line, each with a cost that grows with its distance."""
    width, height = size
    for x, y in trace[:: max(len(trace) // _STEPS, 1)]:
        for side, rows in product((0, 0.5, 1), range(-4, 4)):
            left = min(max(x - side * width, 0), max(room[0] - width, 0))
            bottom = y + rows * height + (_GAP if rows >= 0 else -_GAP)
            box = Box(left, min(max(bottom, 0), room[1] - height), width, height)
            yield 8 * max(rows, -1 - rows) + 3 * (1 - x / room[0]), box


def _judged(box: Box, own: list[Place], others: list[Place]) -> tuple[float, Label]:
    """What the box hides, and whether it could be taken for another line's."""
    to_own, to_others = ([box.distance_to(place) for place in trace] for trace in (own, others))
    hidden = sum(distance < 1.5 for distance in to_own + to_others)
    is_clear = min(to_own) + 2 < min(to_others, default=math.inf) and min(to_own) < box.height
    label = Label(box, None if is_clear else own[to_own.index(min(to_own))])
    return 4 * hidden + 20 * (not is_clear), label


def place_labels(
    lines: Sequence[Sequence[Place]], sizes: Sequence[Place], room: Place, taken: Sequence[Box] = ()
) -> list[Label]:
    """A label of the given size for each line, inside a room that starts at (0, 0). All lengths are
    in points. No two labels meet, unless the room is too small for that."""
    traces = [_traced(line, 5) for line in lines]
    labels: list[Label] = []
    for own, size in zip(traces, sizes, strict=True):
        others = [place for trace in traces if trace is not own for place in trace]
        boxes = [*taken, *(label.box for label in labels)]
        options = [
            (cost + 1000 * any(map(box.meets, boxes)), box)
            for cost, box in _candidates(own, size, room)
        ]
        best_cost, best = math.inf, Label(options[0][1], None)
        for cost, box in sorted(options, key=lambda option: option[0]):
            if cost >= best_cost:
                break
            more, label = _judged(box, own, others)
            if cost + more < best_cost:
                best_cost, best = cost + more, label
        labels.append(best)
    return labels
