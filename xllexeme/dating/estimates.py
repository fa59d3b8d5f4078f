"""What every dating model gives for a text, and how a model is run over many."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.periods import Period
from xllexeme.dating.texts import Text, in_batches

# A row of a command's output.
Row = dict[str, Any]
COVERAGE = 0.9
# The quantiles of an interval's low end, of the year, and of the high end.
LEVELS = ((1 - COVERAGE) / 2, 0.5, (1 + COVERAGE) / 2)
NO_WORDS = "has no word that the dating model knows"
_MOST_NAMED = 5


class Estimate(NamedTuple):
    """An estimate has a year, its 90% interval, each period's probability, and the words that decided it."""

    year: int
    low: int
    high: int
    # Whether the interval can be trusted: it is calibrated, and on texts like this one.
    reliable: bool
    periods: list[float]
    words: list[str]


class Dated(NamedTuple):
    """A text and its estimate are kept together, to compare the stated date with the estimated one."""

    text: Text
    estimate: Estimate


class Model(Protocol):
    """A model of either method dates texts by the words of its vocabulary."""

    vocabulary: list[str]

    def estimate(self, bodies: Sequence[str], periods: Sequence[Period]) -> list[Estimate | None]:
        """Return an estimate for each text, or None for one without a word to go by."""


def estimates(model: Model, texts: Iterable[Text], periods: Sequence[Period] = ()) -> Iterator[Dated]:
    """Yield the texts that can be dated. Log the others, or raise an error if none can be dated."""
    left_out: list[str] = []
    has_dated_any = False
    for batch in in_batches(texts, lambda text: len(text.body)):
        found = model.estimate([text.body for text in batch], periods)
        for text, estimate in zip(batch, found, strict=True):
            if estimate:
                has_dated_any = True
                yield Dated(text, estimate)
            else:
                left_out.append(text.id)
    if not left_out:
        return
    named = ", ".join(left_out[:_MOST_NAMED])
    if len(left_out) > _MOST_NAMED:
        named += f" and {len(left_out) - _MOST_NAMED:,} more"
    if not has_dated_any:
        raise UserError(f"cannot date {named}: the text {NO_WORDS}")
    log.warning("left out %s: the text %s", named, NO_WORDS)


def year_columns(estimate: Estimate) -> Row:
    """Give the columns that every estimate is shown with."""
    return {
        "year": estimate.year,
        "year_low": estimate.low,
        "year_high": estimate.high,
        "reliable": estimate.reliable,
    }
