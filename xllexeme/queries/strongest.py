"""Each word's strongest pair of periods, corrected for having been chosen."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.scores import DEVIATIONS
from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.progress import log
from xllexeme.scoring.coverage import Coverage
from xllexeme.scoring.pair_scores import tested_now, with_q
from xllexeme.store.snapshots import Snapshot


def strongest(
    snapshot: Snapshot, coverage: Coverage, scores: pa.Table, by: str, rank: Callable[[pa.Table], pa.Table]
) -> pa.Table:
    """One row for each word of `scores`, ranked."""
    choices = pc.value_counts(scores["word"])
    if by == "change":
        scores = pa.concat_tables(
            [scores, _best_untested(snapshot, scores.filter(coverage.lacks_test(scores)))]
        )
    pairs = choices.field("counts").to_numpy()[positions_in(scores["word"], choices.field("values"))]
    shift, change, p = (scores[name].to_numpy() for name in ("shift", "change", "p"))
    # The best of k normal draws passes this many deviations as rarely as one draw passes the usual number.
    deviations = np.sqrt(DEVIATIONS**2 + 2 * np.log(pairs))
    corrected = change - (shift - change) * (deviations / DEVIATIONS - 1)
    scores = _with_numbers(scores, "change", corrected)
    scores = _with_numbers(scores, "p", np.minimum(p * pairs, 1))
    if by == "change":
        # Below zero the correction favours whichever pair varies least, so there it does not choose the pair.
        scores = scores.filter((corrected > 0) | _is_best_of_word(scores["word"], change, shift))
    best = _first_of_each_word(rank(scores))
    return with_q(best)


def _best_untested(snapshot: Snapshot, rest: pa.Table) -> pa.Table:
    """Beyond ten periods a run leaves pairs untested. Of those, each word's most promising is tested now."""
    if not len(rest):
        return rest
    log.info("testing each word's most promising pair among those that the run left untested")
    shift, apd, n_a, n_b = (rest[name].to_numpy() for name in ("shift", "apd", "n_a", "n_b"))
    # The largest shift is often that of the smallest sample, whose deviation is about apd over its size.
    promise = shift - DEVIATIONS * apd * (1 / n_a + 1 / n_b) / 2
    return tested_now(snapshot, _first_of_each_word(rest.take(np.argsort(-promise, kind="stable"))))


def _is_best_of_word(words: pa.ChunkedArray, change: np.ndarray, shift: np.ndarray) -> np.ndarray:
    """Which row has each word's highest change, or failing any its highest shift."""
    order = np.lexsort([-shift, -change])
    is_best = np.zeros(len(order), bool)
    is_best[order[positions_in(pc.unique(words), words.take(order))]] = True
    return is_best


def _first_of_each_word(rows: pa.Table) -> pa.Table:
    return rows.take(positions_in(pc.unique(rows["word"]), rows["word"]))


def _with_numbers(rows: pa.Table, name: str, values: np.ndarray) -> pa.Table:
    return with_column(rows, name, pa.array(values, mask=np.isnan(values)))
