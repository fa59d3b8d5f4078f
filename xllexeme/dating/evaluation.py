"""How well a method dates what it has not seen, and the paper's control."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.periods import Period
from xllexeme.dating.chunks import Chunks, cut
from xllexeme.dating.dater import Dater, Row, estimates
from xllexeme.dating.folds import FOLDS, random_folds, units_of
from xllexeme.dating.model import Estimate
from xllexeme.dating.options import Options
from xllexeme.dating.paper import fit_classifier
from xllexeme.dating.study import Study
from xllexeme.dating.texts import Location, Text, periods_of, read_texts

Dated = tuple[Text, Estimate]
_MOST_SOURCES = 500


def cross_validate(study: Study, methods: Sequence[str], splits: Sequence[str]) -> Iterator[Row]:
    if "author" in splits and not study.by_author:
        raise UserError(f"a split by author needs {FOLDS} authors or more: name their field with --unit")
    for split, method in product(splits, methods):
        log.info("scoring the method %s, split by %s", method, split)
        yield {"method": method, "split": split, **scores(held_out(study, method, split), study.periods)}


def held_out(study: Study, method: str, split: str) -> Iterator[Dated]:
    """Each document with the estimate of a model of the other folds; or a quarter of the chunks."""
    texts, seed = study.texts, study.options.seed
    if split == "chunk":
        options = study.options
        texts = [
            t._replace(body=own)
            for t in texts
            for own in cut(t.body, options.language, options.chunk_sentences)
        ]
        tests = [_quarter(periods_of(texts, study.periods), seed)]
    else:
        folds = random_folds(units_of(texts, split == "author"), FOLDS, seed)
        tests = [folds == fold for fold in np.unique(folds)]
    learner = study.learner_of(texts, method) if split == "chunk" else study.learner(method)
    units = units_of(texts, study.by_author)
    for test in tests:
        model = learner.fit(np.flatnonzero(~test), units)
        yield from estimates(model, (texts[row] for row in np.flatnonzero(test)), study.periods)


def _quarter(classes: np.ndarray, seed: int) -> np.ndarray:
    """A random quarter of each class."""
    order = np.lexsort((np.random.default_rng(seed).random(len(classes)), classes))
    return np.argsort(order) % 4 == 3


def score_model(dater: Dater, archive: Location, options: Options) -> Row:
    periods, seen = dater.periods_for(options), []

    def unseen() -> Iterator[Text]:
        for text in read_texts(archive, options):
            if dater.has_seen(text):
                seen.append(text.id)
            else:
                yield text

    found = [(text._replace(body=""), own) for text, own in estimates(dater.model, unseen(), periods)]
    if not found:
        raise UserError("the model learnt from all of these documents: leave out --model to cross-validate")
    if seen:
        log.warning("left out %d documents that the model learnt from, such as %s", len(seen), seen[0])
    return scores(found, periods)


def scores(dated: Iterable[Dated], periods: Sequence[Period]) -> Row:
    if not (dated := list(dated)):
        raise UserError("too few chunks to hold out a quarter: lower --chunk-sentences")
    errors = np.array([text.years_from(own.year) for text, own in dated])
    covered = [own.low <= text.date.last_year and text.date.first_year <= own.high for text, own in dated]
    reliable = np.array([own.reliable for _, own in dated])
    true = periods_of([text for text, _ in dated], periods)
    right = np.array([np.argmax(own.periods) for _, own in dated]) == true
    recalls = [right[true == period].mean() for period in np.unique(true[true >= 0])]
    return {
        "texts": len(dated),
        "mean_error": float(np.abs(errors).mean()),
        "median_error": float(np.median(np.abs(errors))),
        "bias": float(errors.mean()),
        "coverage": float(np.mean(covered)),
        "width": float(np.mean([own.high - own.low + 1 for _, own in dated])),
        "reliable": float(reliable.mean()),
        "reliable_misses": float(np.mean(reliable & ~np.array(covered))),
        "accuracy": float(right[true >= 0].mean()) if recalls else None,
        "balanced_accuracy": float(np.mean(recalls)) if recalls else None,
    }


def control(study: Study) -> Iterator[Row]:
    """How well the paper's method tells a chunk's document. If well, a split by chunk flatters it."""
    options = study.options
    chunks = Chunks([text.body for text in study.texts], options.language, options.chunk_sentences)
    # A forest's size grows with the square of its classes.
    several = np.flatnonzero(np.bincount(chunks.sources) > 1)[:_MOST_SOURCES]
    rows = np.flatnonzero(np.isin(chunks.sources, several))
    if len(several) < 2:
        raise UserError("the control needs two documents of several chunks: lower --chunk-sentences")
    sources = chunks.sources[rows]
    test = _quarter(sources, options.seed)
    for method in ("paper", "bayes"):
        fitted, _, table = fit_classifier(method, chunks, rows[~test], sources[~test], options.seed)
        yield {
            "method": method,
            "documents": len(several),
            "chunks": int(test.sum()),
            "accuracy": float(fitted.score(table[rows[test]], sources[test])),
            "chance": float(np.mean(sources[test] == np.bincount(sources[~test]).argmax())),
        }
