"""Makes outputs of what the variants return, and hands each run's answer to the checker."""

import ctypes
import math
from dataclasses import dataclass
from typing import Any

from stratbench.racing.arrays import Array, Kind, arrays_in
from stratbench.racing.faults import WrongAnswerError
from stratbench.racing.setup import Declarations, Rule, place_of

_MOST_COLUMNS = 4096


@dataclass(frozen=True)
class Expected:
    """One of the arrays that the first variant returned."""

    kind: Kind
    item_bytes: int

    @property
    def row(self) -> int:
        return math.prod(self.kind.shape[1:])


def returned_arrays(answer: object, declared: Declarations) -> list[Array]:
    """Code that writes an output in place often returns that too, and it is checked already."""
    written = [a for e in declared.arrays if e.role == "output" for a in (e.array, e.mirror) if a]
    found = (array for _, array in arrays_in(answer, with_numbers=True))
    return [array for array in found if not any(map(array.overlaps, written))]


class Outputs:
    """Numbered as the checker's arrays: the declared ones, the returned, and their lengths."""

    def __init__(self, declared: Declarations, expected: list[Expected]) -> None:
        self._declared, self._expected = declared, expected
        self._first = len(declared.arrays)
        self._kinds = {i: e.array.kind for i, e in enumerate(declared.arrays) if e.role == "output"}
        self._kinds |= {self._first + i: each.kind for i, each in enumerate(expected)}
        self._rules = [(rule, self._places_of(rule)) for rule in declared.rules]
        self._lengths: dict[int, ctypes.c_int64] = {}
        self._length_of: dict[int, int] = {}
        for rule, places in self._rules:
            returned = [p for p in places if p >= self._first and self._kinds[p].shape]
            for group in [returned] if rule.any_order else [[place] for place in returned]:
                if rule.varies_in_length and group:
                    place = self._first + len(expected) + len(self._lengths)
                    self._lengths[place] = ctypes.c_int64()
                    self._length_of |= dict.fromkeys(group, place)
        self._kept: list[object] = []

    def _places_of(self, rule: Rule) -> list[int]:
        if not self._kinds:
            return []
        places = [
            self._first + each if isinstance(each, int) else place_of(each, self._declared.arrays)
            for each in rule.outputs
        ]
        if any(place not in self._kinds for place in places):
            raise ValueError(
                f"a rule names no output; variants return {len(self._expected)} arrays"
            )
        if rule.test and not places and len(self._kinds) > 1:
            raise ValueError("the race has several outputs, so tell at.check which, with of=")
        floats = [
            p for p, kind in self._kinds.items() if "float" in kind.type or "complex" in kind.type
        ]
        return places or (floats if rule.tolerance else list(self._kinds))

    def _name(self, place: int) -> str:
        if place < self._first:
            return self._declared.arrays[place].name
        return "the answer" if len(self._expected) == 1 else f"answer {place - self._first}"

    def _rows_of_room(self, place: int) -> int:
        """A filter returns no more than it is given, and other lengths vary little."""
        expected = self._expected[place - self._first]
        given = max((math.prod(each.array.shape) for each in self._declared.arrays), default=0)
        return max(2 * expected.kind.shape[0] + 1024, given // max(expected.row, 1))

    def _array(self, place: int) -> dict[str, object]:
        expected = self._expected[place - self._first]
        array = {"name": self._name(place), "type": expected.kind.type}
        if place not in self._length_of:
            return array | {"count": math.prod(expected.kind.shape)}
        if not 0 < expected.row <= _MOST_COLUMNS:
            raise ValueError(f"rows of any order or number have 1 to {_MOST_COLUMNS} elements")
        return array | {"count": self._rows_of_room(place), "width": expected.row}

    def _rule(self, place: int) -> dict[str, object]:
        own = [rule for rule, places in self._rules if place in places]
        selector = place - self._first if place >= self._first else "THAT_OUTPUT"
        return {
            "array": place,
            "selector": f", of={selector}" * (len(self._kinds) > 1),
            "tolerance": next((rule.tolerance for rule in own[::-1] if rule.tolerance), None),
            "any_order": any(rule.any_order for rule in own),
            "count": self._length_of.get(place),
            "has_test": any(rule.test for rule in own),
        }

    def described(self) -> dict[str, object]:
        arrays = [self._array(place) for place in self._kinds if place >= self._first]
        arrays += [
            {
                "name": "the answer's length",
                "type": "int64",
                "count": 1,
                "on_host": ctypes.addressof(n),
            }
            for n in self._lengths.values()
        ]
        return {
            "arrays": [each | {"role": "output", "is_returned": True} for each in arrays],
            "rules": [self._rule(place) for place in self._kinds],
        }

    def _expect_shape(self, place: int, array: Array) -> None:
        wanted, name = self._kinds[place], self._name(place)
        if ("complex" in array.type) != ("complex" in wanted.type) or (
            "float" in array.type and "float" not in wanted.type
        ):
            raise WrongAnswerError(f"{name} holds {array.type}, not {wanted.type}")
        may_vary = place in self._length_of
        if array.shape[may_vary:] != wanted.shape[may_vary:] or len(array.shape) < may_vary:
            advice = "; if its length depends on the inputs, call at.any_length()"
            is_length = array.shape[1:] == wanted.shape[1:] and array.shape and wanted.shape
            raise WrongAnswerError(
                f"{name} has the shape {array.shape}, not {wanted.shape}" + advice * bool(is_length)
            )
        if may_vary and array.shape[0] > self._rows_of_room(place):
            raise WrongAnswerError(
                f"{name} has {array.shape[0]} rows, far more than on other inputs"
            )

    def parts_of(self, answer: object) -> list[dict[str, object]]:
        """Where the checker is to copy each output from."""
        found = returned_arrays(answer, self._declared) if self._expected else []
        if len(found) != len(self._expected):
            raise WrongAnswerError(f"it returns {len(found)} arrays, not {len(self._expected)}")
        parts, self._kept = [], []
        lengths: dict[int, int] = {}
        for place, array in enumerate(found, self._first):
            self._expect_shape(place, array)
            self._kept.append(packed := array.packed_as(self._kinds[place].type))
            size = math.prod(packed.shape) * packed.item_bytes
            parts.append((place, packed.pointer, size, packed.is_on_device))
            if place not in self._length_of:
                continue
            if lengths.setdefault(self._length_of[place], array.shape[0]) != array.shape[0]:
                raise WrongAnswerError("arrays that at.any_order pairs differ in length")
        for place, length in lengths.items():
            self._kept.append(number := ctypes.c_int64(length))
            parts.append((place, ctypes.addressof(number), ctypes.sizeof(number), False))
        return [
            dict(zip(("array", "from", "bytes", "is_on_device"), p, strict=True)) for p in parts
        ]

    def forget_parts(self) -> None:
        self._kept = []

    def _found_at(self, place: int, address: int) -> Any:
        kind = self._kinds[place]
        if place < self._first:
            declared = self._declared.arrays[place].array
            mirror = declared.mirror_on_host()
            ctypes.memmove(mirror.span.start, address, len(mirror.span))
            packed = mirror.packed_as(kind.type)
            address, item_bytes = packed.pointer, packed.item_bytes
        else:
            item_bytes = self._expected[place - self._first].item_bytes
        shape = kind.shape
        if place in self._length_of:
            shape = (self._lengths[self._length_of[place]].value, *shape[1:])
        content = bytearray((ctypes.c_char * (math.prod(shape) * item_bytes)).from_address(address))
        return kind.holding(content, shape)

    def passes(self, place: int, address: int) -> bool:
        """The user's test gets an array like the first variant's, on the same device."""
        tests = (rule.test for rule, places in self._rules if place in places)
        try:
            # A test that only asserts returns nothing.
            verdicts = (test(self._found_at(place, address)) for test in tests if test)
            return all(verdict is None or bool(verdict) for verdict in verdicts)
        except AssertionError:
            return False
