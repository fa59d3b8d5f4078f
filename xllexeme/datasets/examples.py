"""What annotated data holds: judged pairs of usages, and words tagged with their sense."""

from collections.abc import Sequence
from typing import NamedTuple

from xllexeme.common.errors import UserError

Usage = tuple[str, int, int]


class Pair(NamedTuple):
    """`sameness` is 1 for one meaning, 0 for unrelated ones, and between them for graded judgments."""

    word: str
    first: Usage
    second: Usage
    sameness: float

    @property
    def same(self) -> bool:
        return self.sameness >= 0.5


class TaggedWord(NamedTuple):
    """`field` is the broad class of the sense, such as WordNet's noun.artifact."""

    usage: Usage
    lemma: str
    sense: str
    field: str


class Link(NamedTuple):
    """A pair within a batch, by the positions of its usages."""

    first: int
    second: int
    sameness: float
    weight: float = 1.0


class Batch(NamedTuple):
    usages: list[Usage]
    links: list[Link]

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> "Batch":
        usages = [usage for pair in pairs for usage in (pair.first, pair.second)]
        return cls(usages, [Link(2 * n, 2 * n + 1, pair.sameness) for n, pair in enumerate(pairs)])


def checked_usage(text: str, start: str | int, end: str | int) -> Usage:
    first, stop = whole_number(start), whole_number(end)
    if not isinstance(text, str) or not 0 <= first < stop <= len(text) or text[first:stop].isspace():
        raise UserError(f"the span {start}:{end} marks nothing in {str(text)[:40]!r}")
    return text, first, stop


def whole_number(value: str | int) -> int:
    try:
        return int(str(value).strip().removesuffix(".0"))
    except ValueError:
        raise UserError(f"expected a whole number as a position, not {value!r}") from None
