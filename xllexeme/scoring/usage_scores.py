"""The measures that a run does not store, computed from the vectors."""

from collections import defaultdict

import numpy as np
import pyarrow as pa

from xllexeme.change.clusters import find_senses
from xllexeme.change.measures import FURTHER
from xllexeme.change.usage_measures import further_scores
from xllexeme.common.progress import progress
from xllexeme.scoring.words import Words
from xllexeme.store.snapshots import Snapshot


def with_further_scores(snapshot: Snapshot, scores: pa.Table) -> pa.Table:
    """Senses are found in all of a word's periods together, so they are those of its profile."""
    wanted = defaultdict(list)
    for number, row in enumerate(scores.select(["word", "period_a", "period_b"]).to_pylist()):
        wanted[row["word"]].append((number, row["period_a"], row["period_b"]))
    values = {name: np.full(len(scores), np.nan) for name in FURTHER}
    with progress("finding senses", len(wanted)) as update:
        for done, word in enumerate(Words.of(snapshot).as_scored(snapshot.table("samples").lookup(wanted))):
            senses = find_senses(word.change.directions)
            for number, a, b in (pair for pair in wanted[word.word] if set(pair[1:]) <= set(word.held)):
                for name, value in further_scores(
                    word.change, senses, word.held.index(a), word.held.index(b)
                ).items():
                    values[name][number] = value
            update(done)
    for name, column in values.items():
        scores = scores.add_column(
            scores.column_names.index("model"), name, pa.array(column, mask=np.isnan(column))
        )
    return scores
