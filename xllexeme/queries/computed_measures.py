"""The measures that a run does not store, computed from a snapshot's vectors."""

from collections import defaultdict

import numpy as np
import pyarrow as pa

from xllexeme.change.clustered_pair import ClusteredPair
from xllexeme.change.measures import COMPUTED, compute_measures
from xllexeme.common.progress import progress
from xllexeme.queries.any_word import Sample
from xllexeme.queries.shown_senses import shown_senses
from xllexeme.scoring.score_columns import nullable
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot


def with_computed_measures(snapshot: Snapshot, scores: pa.Table) -> pa.Table:
    """Return the rows with a column for each measure that is not stored. The senses are a profile's."""
    wanted = _pairs_by_word(scores)
    columns = {name: np.full(len(scores), np.nan) for name in COMPUTED}
    with progress("measuring", len(wanted)) as update:
        for done, shown in enumerate(shown_senses(snapshot, wanted)):
            sample = Sample.of(snapshot, shown)
            word = sample.word
            for row, pair in wanted[word.word].items():
                if word.is_in(pair):
                    values = compute_measures(
                        ClusteredPair(word.change, sample.numbers, *word.numbers_of(pair))
                    )
                    for name, value in values.items():
                        columns[name][row] = value
            update(done)
    for name, column in columns.items():
        scores = scores.add_column(scores.column_names.index("model"), name, nullable(column))
    return scores


def _pairs_by_word(scores: pa.Table) -> dict[str, dict[int, Pair]]:
    """Return for each word the numbers of its rows, and the pair of periods of each."""
    pairs: dict[str, dict[int, Pair]] = defaultdict(dict)
    for number, row in enumerate(scores.select(["word", "period_a", "period_b"]).to_pylist()):
        pairs[row["word"]][number] = (row["period_a"], row["period_b"])
    return pairs
