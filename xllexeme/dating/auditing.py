"""Find documents whose language disagrees with their date, each judged by a model that has not seen it."""

from collections.abc import Iterable, Iterator

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log, progress
from xllexeme.dating.dater import Dater
from xllexeme.dating.estimates import Dated, Row, estimates, year_columns
from xllexeme.dating.folds import FOLDS, group_key, spread_folds
from xllexeme.dating.options import MIN_YEARS
from xllexeme.dating.study import Study
from xllexeme.dating.texts import Text, in_batches
from xllexeme.dating.years.learning import YearLearner
from xllexeme.dating.years.model import YearModel

_ROUNDS = 3
# A date is set aside if it is missed by more than this many times the median error.
_TIMES_MEDIAN = 4


def suspects(judged: Iterable[Dated], threshold: float, min_years: int) -> list[Row]:
    """Return a row for each suspect. Its `score` is the gap to the stated date over the interval's reach.

    Reliable estimates come first. The others stay, since a text from outside the archive's years is one.
    """
    rows = []
    count = 0
    outside = 0
    for text, estimate in judged:
        gap = round(text.years_from(estimate.year))
        reach = estimate.year - estimate.low if gap > 0 else estimate.high - estimate.year
        score = abs(gap) / (0.5 + reach)
        count += 1
        if score > 1:
            outside += 1
        if score >= threshold and abs(gap) >= min_years:
            rows.append(
                {
                    "document": text.id,
                    "date": text.date.label,
                    **year_columns(estimate),
                    "gap": gap,
                    "score": round(score, 2),
                    "words": estimate.words,
                }
            )
    log.info("%d of %d documents are suspect; %d lie outside their 90%% interval", len(rows), count, outside)
    return sorted(rows, key=lambda row: (not row["reliable"], -row["score"], row["document"]))


def judged_by(dater: Dater, texts: Iterable[Text]) -> list[Dated]:
    """Return a trained model's estimates, or none if it has learnt from any of the texts."""
    if not isinstance(dater.model, YearModel):
        raise UserError("an audit needs calibrated intervals: train the model with the default --method")
    judged = []
    for text, estimate in estimates(dater.model, texts):
        if dater.has_seen(text):
            log.info("the model learnt from %s, so the archive is cross-validated in its place", text.id)
            return []
        judged.append(Dated(text.without_body(), estimate))
    return judged


def cross_judged(study: Study) -> Iterator[Dated]:
    """Yield each document of the archive, with the estimate of a model that knows nothing by its author."""
    learner = YearLearner(study.texts)
    folds = spread_folds(study.groups, learner.dates, FOLDS)
    fold_of = {group_key(text, study.by_author): fold for text, fold in zip(study.texts, folds, strict=True)}
    models: list[YearModel] = []
    with progress("learning", folds.max() + 1) as done:
        for fold in range(folds.max() + 1):
            models.append(_fit_to_sound_dates(learner, np.flatnonzero(folds != fold), study.groups))
            done(len(models))
    for batch in in_batches(study.every_text(), lambda text: len(text.body)):
        # No model has seen an author who is not in the sample.
        judges = np.array([fold_of.get(group_key(text, study.by_author), 0) for text in batch])
        for fold in np.unique(judges):
            yield from _judge(models[fold], [batch[row] for row in np.flatnonzero(judges == fold)])


def _judge(model: YearModel, texts: list[Text]) -> Iterator[Dated]:
    found = model.estimate([text.body for text in texts], ())
    for text, estimate in zip(texts, found, strict=True):
        if estimate:
            yield Dated(text, estimate)
        else:
            log.warning("cannot judge %s, which shares no word with the other documents", text.id)


def _fit_to_sound_dates(learner: YearLearner, rows: np.ndarray, groups: np.ndarray) -> YearModel:
    """Fit in rounds and set the worst dates aside, which would teach wrong words and widen every interval."""
    for _ in range(_ROUNDS):
        model, errors = learner.fit_with_errors(rows, groups)
        sound = rows[errors <= max(_TIMES_MEDIAN * np.median(errors), MIN_YEARS)]
        if len(sound) == len(rows) or not learner.can_fit(sound, groups):
            break
        rows = sound
    return model
