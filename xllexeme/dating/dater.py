"""A trained model as users hold it: to date texts with, to save and to load."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.periods import Period
from xllexeme.dating import files
from xllexeme.dating.model import Estimate, Method, YearModel
from xllexeme.dating.options import Options
from xllexeme.dating.texts import Location, Text, in_batches, read_texts
from xllexeme.dating.words import body

Row = dict[str, Any]
NO_WORDS = "has no word that the dating model knows"
_NAMED = 5


@dataclass
class Dater:
    model: Method
    # The first and last year of each period.
    bounds: np.ndarray
    # The sorted hashes of the texts that it learnt from, a sample of the archive's `documents`.
    seen: np.ndarray
    documents: int

    @classmethod
    def load(cls, path: Location) -> "Dater":
        with files.reading(path) as arrays:
            dater = cls(files.model_in(arrays), arrays["bounds"], arrays["seen"], int(arrays["documents"]))
            # A damaged file fails here, and not halfway through an archive.
            dater.model.estimate([" ".join(dater.model.vocabulary[:20])], dater.periods)
        return dater

    def save(self, path: Location) -> None:
        files.write(path, self.model, bounds=self.bounds, seen=self.seen, documents=self.documents)

    @property
    def periods(self) -> list[Period]:
        return [Period(*years) for years in self.bounds.tolist()]

    def has_seen(self, text: Text) -> bool:
        key = text.key
        return key in self.seen[np.searchsorted(self.seen, key) :][:1]

    def date(self, text: str, periods: Any = None) -> Row:
        """One text's row."""
        shown = self.periods_for(Options.of({"periods": periods}))
        (estimate,) = self.model.estimate([body(text)], shown)
        if estimate is None:
            raise UserError(f"the text {NO_WORDS if text.strip() else 'is empty'}")
        return _row(estimate, shown)

    def predict(self, path: Location, **settings: Any) -> list[Row]:
        """A row for each document of a file or an archive. Whatever date a document states is ignored."""
        options = Options.of(settings)
        periods = self.periods_for(options)
        found = estimates(self.model, read_texts(path, options, undated=True), periods)
        return [{"document": text.id, **_row(estimate, periods)} for text, estimate in found]

    def periods_for(self, options: Options) -> list[Period]:
        if not options.periods:
            return self.periods
        if not isinstance(self.model, YearModel):
            raise UserError("a model of the paper's method keeps the --periods that it was trained with")
        return self.model.periods(options.periods)


def estimates(
    model: Method, texts: Iterable[Text], periods: Sequence[Period] = ()
) -> Iterator[tuple[Text, Estimate]]:
    """The texts that can be dated. The others are logged, and an error if there are no more."""
    names: list[str] = []
    dated = 0
    for batch in in_batches(texts, lambda text: len(text.body)):
        for text, estimate in zip(batch, model.estimate([text.body for text in batch], periods), strict=True):
            if estimate:
                dated += 1
                yield text, estimate
            else:
                names.append(text.id)
    named = ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if names[_NAMED:] else "")
    if names and not dated:
        raise UserError(f"cannot date {named}: the text {NO_WORDS}")
    if names:
        log.warning("left out %s: the text %s", named, NO_WORDS)


def _row(estimate: Estimate, periods: Sequence[Period]) -> Row:
    chances = {
        period.label: round(chance, 4) for period, chance in zip(periods, estimate.periods, strict=True)
    }
    return {**year_columns(estimate), **chances, "words": estimate.words}


def year_columns(estimate: Estimate) -> Row:
    """Give the columns that every estimate is shown with."""
    interval = {"year_low": estimate.low, "year_high": estimate.high}
    return {"year": estimate.year, **interval, "reliable": estimate.reliable}
