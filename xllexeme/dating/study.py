"""A dated archive, read and checked once for whatever is to be learnt from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.languages import language_code
from xllexeme.contexts.periods import Period, choose_width, parse_periods, periods_for
from xllexeme.dating.dater import Dater
from xllexeme.dating.folds import FOLDS, has_authors, units_of
from xllexeme.dating.learning import YearLearner
from xllexeme.dating.model import Method, YearModel
from xllexeme.dating.options import Options
from xllexeme.dating.paper import PeriodLearner
from xllexeme.dating.texts import Location, Text, periods_of, read_texts, sample


class Learner(Protocol):
    def fit(self, rows: np.ndarray, units: np.ndarray) -> Method: ...


class Study:
    def __init__(self, archive: Location, options: Options) -> None:
        if options.periods:
            parse_periods(options.periods)
        if options.language != Options.language:
            options = replace(options, language=language_code(options.language))
        self.archive, self.options = archive, options
        self._learners: dict[str, Learner] = {}
        self.texts, self.documents, self._is_whole = sample(self._read(), options.seed)
        self.by_author = has_authors(self.texts)
        if options.unit and not self.by_author:
            raise UserError(f"--unit {options.unit} must name a field with {FOLDS} values or more")
        self.units = units_of(self.texts, self.by_author)
        if len({text.year for text in self.texts}) < 2:
            raise UserError(
                f"every document is of one period, {self.texts[0].date.label}: dating needs two or more"
            )
        years = [text.date.first_year for text in self.texts]
        self.setting = options.periods or (f"{_width(self.texts)}y",)
        self.periods = periods_for(self.setting, years)
        if options.periods and len({n for n in periods_of(self.texts, self.periods).tolist() if n >= 0}) < 2:
            raise UserError(
                f"fewer than two periods have documents: they date from {min(years)} to {max(years)}. "
                "Choose other --periods"
            )

    def _read(self) -> Iterator[Text]:
        return read_texts(self.archive, self.options, self.options.unit)

    def every_text(self) -> Iterable[Text]:
        """Also those that the sample had no room for."""
        return self.texts if self._is_whole else self._read()

    def learner(self, method: str) -> Learner:
        """That of the archive's own texts, which are counted once for all splits."""
        if method not in self._learners:
            self._learners[method] = self.learner_of(self.texts, method)
        return self._learners[method]

    def learner_of(self, texts: Sequence[Text], method: str) -> Learner:
        if method == "default":
            return YearLearner(texts)
        return PeriodLearner(texts, replace(self.options, method=method), self.periods)

    def train(self) -> Dater:
        units = "authors" if self.by_author else "works"
        log.info("learning from %d documents of %d %s", len(self.texts), self.units.max() + 1, units)
        model = self.learner(self.options.method).fit(np.arange(len(self.texts)), self.units)
        periods: list[Period] = model.periods(self.setting) if isinstance(model, YearModel) else self.periods
        return Dater(model, np.array(periods), np.sort([text.key for text in self.texts]), self.documents)


def _width(texts: Sequence[Text]) -> int:
    """That of up to five periods from the first year to the last, and no narrower than most dates are."""
    firsts, lasts = np.array([text.date[1:] for text in texts]).T
    last = max(lasts.max(), firsts.min() + 4 * int(np.median(lasts - firsts + 1)))
    return choose_width(range(firsts.min(), last + 1))
