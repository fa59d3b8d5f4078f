"""Measure how well a method dates what it has not seen."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location
from xllexeme.common.progress import log
from xllexeme.contexts.periods import Period
from xllexeme.dating.dater import Dater
from xllexeme.dating.estimates import Dated, Estimate, Row, estimates
from xllexeme.dating.folds import FOLDS, groups_of, random_folds, random_quarter
from xllexeme.dating.options import Options
from xllexeme.dating.paper.chunks import cut
from xllexeme.dating.study import Study
from xllexeme.dating.texts import Text, periods_of, read_texts


def cross_validate(study: Study, methods: Sequence[str], splits: Sequence[str]) -> Iterator[Row]:
    """Yield a row of figures for each split and method."""
    if "author" in splits and not study.by_author:
        raise UserError(f"a split by author needs {FOLDS} authors or more: name their field with --unit")
    for split, method in product(splits, methods):
        log.info("scoring the method %s, split by %s", method, split)
        yield {"method": method, "split": split, **scores(held_out(study, method, split), study.periods)}


def held_out(study: Study, method: str, split: str) -> Iterator[Dated]:
    """Date each document with a model of the other folds, or a quarter of the chunks with one of the rest."""
    seed = study.options.seed
    if split == "chunk":
        texts = _as_chunks(study.texts, study.options)
        tests = [random_quarter(periods_of(texts, study.periods), seed)]
        learner = study.learner_of(texts, method)
    else:
        texts = study.texts
        folds = random_folds(groups_of(texts, by_author=split == "author"), FOLDS, seed)
        tests = [folds == fold for fold in np.unique(folds)]
        learner = study.learner(method)
    groups = groups_of(texts, study.by_author)
    for is_tested in tests:
        model = learner.fit(np.flatnonzero(~is_tested), groups)
        yield from estimates(model, (texts[row] for row in np.flatnonzero(is_tested)), study.periods)


def score_model(dater: Dater, archive: Location, options: Options) -> Row:
    """Return a trained model's figures on those of an archive's documents that it did not learn from."""
    periods = dater.periods_for(options)
    seen = []

    def unseen() -> Iterator[Text]:
        for text in read_texts(archive, options):
            if dater.has_seen(text):
                seen.append(text.id)
            else:
                yield text

    found = estimates(dater.model, unseen(), periods)
    dated = [Dated(text.without_body(), estimate) for text, estimate in found]
    if not dated:
        raise UserError("the model learnt from all of these documents: leave out --model to cross-validate")
    if seen:
        log.warning("left out %d documents that the model learnt from, such as %s", len(seen), seen[0])
    return scores(dated, periods)


def scores(dated: Iterable[Dated], periods: Sequence[Period]) -> Row:
    """Sum up how far the estimates are from the stated dates, and how often their intervals hold."""
    dated = list(dated)
    if not dated:
        raise UserError("too few chunks to hold out a quarter: lower --chunk-sentences")
    errors = np.array([text.years_from(estimate.year) for text, estimate in dated])
    covered = np.array([_covers(estimate, text) for text, estimate in dated])
    widths = [estimate.high - estimate.low + 1 for _, estimate in dated]
    reliable = np.array([estimate.reliable for _, estimate in dated])
    return {
        "texts": len(dated),
        "mean_error": float(np.abs(errors).mean()),
        "median_error": float(np.median(np.abs(errors))),
        "bias": float(errors.mean()),
        "coverage": float(covered.mean()),
        "width": float(np.mean(widths)),
        "reliable": float(reliable.mean()),
        "reliable_misses": float(np.mean(reliable & ~covered)),
        **_accuracies(dated, periods),
    }


def _covers(estimate: Estimate, text: Text) -> bool:
    return estimate.low <= text.date.last_year and text.date.first_year <= estimate.high


def _accuracies(dated: list[Dated], periods: Sequence[Period]) -> Row:
    """Say how often the likeliest period is right, among the texts that lie within one."""
    true = periods_of([text for text, _ in dated], periods)
    likeliest = np.array([np.argmax(estimate.periods) for _, estimate in dated])
    is_placed = true >= 0
    if not is_placed.any():
        return {"accuracy": None, "balanced_accuracy": None}
    is_right = likeliest == true
    recalls = [is_right[true == period].mean() for period in np.unique(true[is_placed])]
    return {"accuracy": float(is_right[is_placed].mean()), "balanced_accuracy": float(np.mean(recalls))}


def _as_chunks(texts: Sequence[Text], options: Options) -> list[Text]:
    chunks = []
    for text in texts:
        for chunk in cut(text.body, options.language, options.chunk_sentences):
            chunks.append(text._replace(body=chunk))
    return chunks
