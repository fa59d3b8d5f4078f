"""A trained model as users hold it: to date texts with, to save and to load."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location
from xllexeme.contexts.periods import Period
from xllexeme.dating.body import body
from xllexeme.dating.estimates import NO_WORDS, Estimate, Model, Row, estimates, year_columns
from xllexeme.dating.model_files import model_in, open_arrays, write_model
from xllexeme.dating.options import Options
from xllexeme.dating.texts import Text, read_texts
from xllexeme.dating.years.model import YearModel


@dataclass
class Dater:
    """A dater holds a model of either method, its periods, and a record of what it learnt from."""

    model: Model
    # The first and last year of each period.
    bounds: np.ndarray
    # The sorted hashes of the texts that it learnt from, a sample of the archive's `documents`.
    seen: np.ndarray
    documents: int

    @classmethod
    def load(cls, path: Location) -> "Dater":
        """Read the file that `save` wrote. No code in it can run."""
        with open_arrays(path) as arrays:
            dater = cls(model_in(arrays), arrays["bounds"], arrays["seen"], int(arrays["documents"]))
            # A damaged file fails here, and not halfway through an archive.
            dater.model.estimate([" ".join(dater.model.vocabulary[:20])], dater.periods)
        return dater

    def save(self, path: Location) -> None:
        """Write one file, which may replace an earlier dating model and nothing else."""
        write_model(path, self.model, bounds=self.bounds, seen=self.seen, documents=self.documents)

    @property
    def periods(self) -> list[Period]:
        """These periods were chosen in training, and are reported by default."""
        return [Period(first, last) for first, last in self.bounds.tolist()]

    def has_seen(self, text: Text) -> bool:
        """Tell whether the model learnt from a text with this body."""
        key = text.key
        place = np.searchsorted(self.seen, key)
        return key in self.seen[place : place + 1]

    def date(self, text: str, periods: Any = None) -> Row:
        """Return one text's year and interval, each period's probability, and the words that decided."""
        shown = self.periods_for(Options.of({"periods": periods}))
        (estimate,) = self.model.estimate([body(text)], shown)
        if estimate is None:
            raise UserError(f"the text {NO_WORDS if text.strip() else 'is empty'}")
        return _row(estimate, shown)

    def predict(self, path: Location, **settings: Any) -> list[Row]:
        """Return a row for each document of a file or an archive, whatever date it states."""
        options = Options.of(settings)
        periods = self.periods_for(options)
        found = estimates(self.model, read_texts(path, options, undated=True), periods)
        return [{"document": text.id, **_row(estimate, periods)} for text, estimate in found]

    def periods_for(self, options: Options) -> list[Period]:
        """Return the periods that the options ask for, or else those of the training."""
        if not options.periods:
            return self.periods
        if not isinstance(self.model, YearModel):
            raise UserError("a model of the paper's method keeps the --periods that it was trained with")
        return self.model.periods(options.periods)


def _row(estimate: Estimate, periods: Sequence[Period]) -> Row:
    row = year_columns(estimate)
    for period, probability in zip(periods, estimate.periods, strict=True):
        row[period.label] = round(probability, 4)
    row["words"] = estimate.words
    return row
