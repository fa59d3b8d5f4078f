"""One word's drift beside another's, such as its translation in the same store or in another."""

import numpy as np
import pyarrow as pa

from xllexeme.common.progress import log
from xllexeme.queries.word_lookup import find_word
from xllexeme.scoring.words import Words
from xllexeme.store.snapshots import Snapshot


def with_distances(rows: pa.Table, one: tuple[Snapshot, str], other: tuple[Snapshot, str]) -> pa.Table:
    """Adds `apart_a` and `apart_b`: the cosine distance between the two words' means in each period."""
    ours, theirs = _means(*one), _means(*other)
    if len({snapshot.manifest.models[0].fingerprint for snapshot, _ in (one, other)}) > 1:
        log.warning("the two stores have different models: compare the shapes of the drift, not its size")
        theirs = {}
    apart = {period: float(1 - ours[period] @ theirs[period]) for period in ours.keys() & theirs.keys()}
    for side in "ab":
        column = pa.array(map(apart.get, rows[f"period_{side}"].to_pylist()), pa.float64())
        rows = rows.append_column(f"apart_{side}", column)
    return rows


def _means(snapshot: Snapshot, word: str) -> dict[str, np.ndarray]:
    words, samples = Words.of(snapshot), snapshot.table("samples").lookup([find_word(snapshot, word)])
    return {
        period: mean / np.linalg.norm(mean)
        for found in words.each(samples, words.models[0])
        for period, mean in zip(found.held, found.change.means, strict=True)
    }
