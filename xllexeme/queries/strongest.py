"""The rows among which a word's strongest pair of periods is chosen, corrected for that choice."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.change.weighing import bar_of, hidden_by_chance
from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.progress import log
from xllexeme.scoring.coverage import Coverage
from xllexeme.scoring.pair_scores import tested_now
from xllexeme.scoring.score_columns import nullable
from xllexeme.scoring.weighted import with_change
from xllexeme.store.snapshots import Snapshot

# An untested pair's promise is its shift, less so many times what chance could give.
_CAUTION = 3


def contenders(coverage: Coverage, scores: pa.Table, by: str) -> pa.Table:
    """Return those of all rows of some words that `candidate_pairs` needs, with their words' `choices`."""
    words = positions_in(scores["word"], scores["word"].unique())
    scores = scores.append_column("choices", [np.bincount(words)[words]])
    if by != "change":
        return scores.filter(_is_highest(words, scores[by].to_numpy()))
    kept = scores["p"].is_valid().to_numpy() | _is_highest(words, scores["shift"].to_numpy())
    lacks_test = coverage.lacks_test(scores)
    kept[lacks_test] |= _is_highest(words[lacks_test], _promise(scores)[lacks_test])
    return scores.filter(kept)


def candidate_pairs(snapshot: Snapshot, coverage: Coverage, rows: pa.Table, by: str) -> pa.Table:
    """Return the contenders that could be their word's strongest, with `change` and p corrected for that."""
    scores = rows.drop_columns("choices")
    if by == "change":
        untested = scores.filter(coverage.lacks_test(scores))
        if len(untested):
            scores = pa.concat_tables([scores, _test_most_promising(snapshot, untested)])
    choices = rows["choices"].to_numpy()[positions_in(scores["word"], rows["word"])]
    p = np.minimum(scores["p"].to_numpy() * choices, 1)
    scores = with_change(with_column(scores, "p", nullable(p)), bar_of(_least_by_word(scores["word"], p)))
    if by == "change":
        # Flags may yet put another of a word's significant pairs first.
        is_best = _is_best_of_word(scores["word"], scores["change"].to_numpy(), scores["shift"].to_numpy())
        scores = scores.filter((p < SIGNIFICANT) | is_best)
    return scores


def first_of_each_word(rows: pa.Table) -> pa.Table:
    """Keep the first row of each word, in the order of the rows."""
    return rows.take(_first_positions(rows["word"]))


def _test_most_promising(snapshot: Snapshot, untested: pa.Table) -> pa.Table:
    """Test one pair for each word, of those that a run of more than ten periods has left untested."""
    log.info("testing each word's most promising pair among those that the run left untested")
    best_first = untested.take(np.argsort(-_promise(untested), kind="stable"))
    return tested_now(snapshot, first_of_each_word(best_first))


def _promise(scores: pa.Table) -> np.ndarray:
    shift, apd, n_a, n_b = (scores[name].to_numpy() for name in ("shift", "apd", "n_a", "n_b"))
    # The largest shift is often that of the smallest sample.
    return shift - _CAUTION * hidden_by_chance(apd, n_a, n_b)


def _least_by_word(words: pa.ChunkedArray, values: np.ndarray) -> np.ndarray:
    """Return each word's least value, or NaN if it has none."""
    ascending = np.argsort(values)
    return values[ascending[_first_positions(words.take(ascending))]]


def _is_highest(words: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Mark the rows with their word's highest value, and all those of a word that has none."""
    values = np.where(np.isnan(values), -np.inf, values)
    highest = np.full(words.max(initial=0) + 1, -np.inf)
    np.maximum.at(highest, words, values)
    return values == highest[words]


def _is_best_of_word(words: pa.ChunkedArray, change: np.ndarray, shift: np.ndarray) -> np.ndarray:
    """Mark the row with each word's highest change, or failing any its highest shift."""
    best_first = np.lexsort([-shift, -change])
    is_best = np.zeros(len(words), bool)
    is_best[best_first[_first_positions(words.take(best_first))]] = True
    return is_best


def _first_positions(words: pa.ChunkedArray) -> np.ndarray:
    return positions_in(pc.unique(words), words)
