"""The rows of scores of a word that no run has scored. They have the measures, and no test."""

from itertools import combinations

import pyarrow as pa

from xllexeme.change.clustered_pair import ClusteredPair
from xllexeme.change.measures import COMPUTED, compute_measures
from xllexeme.common.progress import log
from xllexeme.queries.any_word import Sample, senses_of
from xllexeme.queries.stored_model import StoredModels
from xllexeme.scoring.score_columns import as_shown
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot


def unscored_drift(models: StoredModels, word: str, by: str) -> pa.Table:
    """Return the word's rows, with a column for the measure, and log why they have no test."""
    snapshot = models.snapshot
    sample = Sample.of(snapshot, senses_of(models, word))
    if len(sample.word.held) < 2:
        log.info("%r occurs only in %s, so there is nothing to compare", word, *sample.word.held)
    else:
        log.info("no run has scored %r, so p, q and change are null", word)
    rows = unscored_rows(snapshot, sample)
    return _with_computed(rows, sample) if by in COMPUTED else rows


def unscored_rows(snapshot: Snapshot, sample: Sample, pairs: list[Pair] | None = None) -> pa.Table:
    """Return a row for each of these pairs, or else for every two periods that have the word."""
    word = sample.word
    counts = dict(zip(word.held, word.change.counts.tolist(), strict=True))
    rows = []
    for a, b in combinations(word.held, 2) if pairs is None else pairs:
        row = {"word": word.word, "period_a": a, "period_b": b, "model": snapshot.manifest.models[0].name}
        rows.append(row | {"n_a": counts.get(a, 0), "n_b": counts.get(b, 0)})
        if word.is_in((a, b)):
            rows[-1] |= word.change.scores(*word.numbers_of((a, b)), seed=None)._asdict()
    return pa.Table.from_pylist(rows, as_shown({"word": pa.array([], pa.string())}).schema)


def _with_computed(rows: pa.Table, sample: Sample) -> pa.Table:
    """Return the rows with a column for each measure that a run does not store."""
    word = sample.word
    pairs = zip(rows["period_a"].to_pylist(), rows["period_b"].to_pylist(), strict=True)
    values = [
        compute_measures(ClusteredPair(word.change, sample.numbers, *word.numbers_of(pair))) for pair in pairs
    ]
    for name in COMPUTED:
        column = pa.array([row[name] for row in values], pa.float64())
        rows = rows.add_column(rows.column_names.index("model"), name, column)
    return rows
