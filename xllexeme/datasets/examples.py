"""What annotated data holds: judged pairs of usages, and words tagged with their sense."""

from collections.abc import Sequence
from typing import NamedTuple

from xllexeme.common.errors import UserError

# A text, and the start and end of the target in it.
Usage = tuple[str, int, int]


class Pair(NamedTuple):
    """Two usages of a word, as people judged them.

    `sameness` is 1 for one meaning, 0 for unrelated ones, and between them for graded judgments.
    """

    word: str
    first: Usage
    second: Usage
    sameness: float

    @property
    def same(self) -> bool:
        """Whether the pair counts as one meaning where a yes or a no is needed."""
        return self.sameness >= 0.5


class TaggedWord(NamedTuple):
    """A usage with its dictionary sense. `field` is the sense's broad class, such as noun.artifact."""

    usage: Usage
    lemma: str
    sense: str
    field: str

    @property
    def text(self) -> str:
        """The sentence in which the word stands."""
        text, _, _ = self.usage
        return text


class Link(NamedTuple):
    """A pair within a batch, by the positions of its usages."""

    first: int
    second: int
    sameness: float
    weight: float = 1.0


class Batch(NamedTuple):
    """The usages of one training step, and the pairs among them on which the loss is taken."""

    usages: list[Usage]
    links: list[Link]

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> "Batch":
        """Make a batch in which each pair has two usages to itself."""
        batch = cls([], [])
        for pair in pairs:
            position = len(batch.usages)
            batch.usages.extend([pair.first, pair.second])
            batch.links.append(Link(position, position + 1, pair.sameness))
        return batch


def checked_usage(text: str, start: str | int, end: str | int) -> Usage:
    """Return the usage that a file's cells state, or refuse a span that marks no word."""
    first = whole_number(start)
    stop = whole_number(end)
    if not isinstance(text, str) or not 0 <= first < stop <= len(text) or text[first:stop].isspace():
        raise UserError(f"the span {start}:{end} marks nothing in {str(text)[:40]!r}")
    return text, first, stop


def whole_number(value: str | int) -> int:
    """Read a position, which a spreadsheet may have written as 3.0."""
    try:
        return int(str(value).strip().removesuffix(".0"))
    except ValueError:
        raise UserError(f"expected a whole number as a position, not {value!r}") from None
