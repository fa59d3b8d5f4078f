"""A dated archive, read and checked once for whatever is to be learnt from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location
from xllexeme.common.progress import log
from xllexeme.contexts.languages import language_code
from xllexeme.contexts.periods import Period, choose_width, parse_periods, periods_for
from xllexeme.dating.dater import Dater
from xllexeme.dating.estimates import Model
from xllexeme.dating.folds import FOLDS, groups_of, has_authors
from xllexeme.dating.options import Options
from xllexeme.dating.paper.learning import PeriodLearner
from xllexeme.dating.sampling import sample
from xllexeme.dating.texts import Text, periods_of, read_texts, year_ranges
from xllexeme.dating.years.learning import YearLearner
from xllexeme.dating.years.model import YearModel


class Learner(Protocol):
    """A learner has counted the words of some texts, and fits models of its method to any of them."""

    def fit(self, rows: np.ndarray, groups: np.ndarray) -> Model:
        """Fit a model to the texts with these numbers. `groups` has the group of every text."""


class Study:
    """A study holds a sample of an archive's texts, with their groups and periods."""

    def __init__(self, archive: Location, options: Options) -> None:
        # Bad options are refused before the archive is read.
        if options.periods:
            parse_periods(options.periods)
        if options.language != Options.language:
            options = replace(options, language=language_code(options.language))
        self.archive = archive
        self.options = options
        self._learners: dict[str, Learner] = {}
        self._sample = sample(self._read(), options.seed)
        self.texts = self._sample.texts

        self.by_author = has_authors(self.texts)
        if options.unit and not self.by_author:
            raise UserError(f"--unit {options.unit} must name a field with {FOLDS} values or more")
        self.groups = groups_of(self.texts, self.by_author)

        if len({text.year for text in self.texts}) < 2:
            raise UserError(
                f"every document is of one period, {self.texts[0].date.label}: dating needs two or more"
            )
        self._period_setting = options.periods or (f"{_default_width(self.texts)}y",)
        years = [text.date.first_year for text in self.texts]
        self.periods = periods_for(self._period_setting, years)
        if options.periods and _periods_with_texts(self.texts, self.periods) < 2:
            raise UserError(
                f"fewer than two periods have documents: they date from {min(years)} to {max(years)}. "
                "Choose other --periods"
            )

    def every_text(self) -> Iterable[Text]:
        """Give all of the archive's texts, which are read again if the sample had no room for some."""
        return self.texts if self._sample.is_whole else self._read()

    def learner(self, method: str) -> Learner:
        """Return a method's learner for the study's texts, which are counted once for all splits."""
        if method not in self._learners:
            self._learners[method] = self.learner_of(self.texts, method)
        return self._learners[method]

    def learner_of(self, texts: Sequence[Text], method: str) -> Learner:
        """Make a method's learner for any texts, with the study's options and periods."""
        if method == "default":
            return YearLearner(texts)
        return PeriodLearner(texts, replace(self.options, method=method), self.periods)

    def train(self) -> Dater:
        """Fit the options' method to all of the study's texts."""
        grouped_by = "authors" if self.by_author else "works"
        log.info("learning from %d documents of %d %s", len(self.texts), self.groups.max() + 1, grouped_by)
        model = self.learner(self.options.method).fit(np.arange(len(self.texts)), self.groups)
        periods = model.periods(self._period_setting) if isinstance(model, YearModel) else self.periods
        seen = np.sort([text.key for text in self.texts])
        return Dater(model, np.array(periods), seen, self._sample.documents)

    def _read(self) -> Iterator[Text]:
        return read_texts(self.archive, self.options, self.options.unit)


def _periods_with_texts(texts: Sequence[Text], periods: Sequence[Period]) -> int:
    numbers = periods_of(texts, periods)
    return len(np.unique(numbers[numbers >= 0]))


def _default_width(texts: Sequence[Text]) -> int:
    """Choose a width that gives up to five periods, and is no narrower than most dates are."""
    firsts, lasts = year_ranges(texts)
    usual_width = int(np.median(lasts - firsts + 1))
    last = max(lasts.max(), firsts.min() + 4 * usual_width)
    return choose_width(range(firsts.min(), last + 1))
