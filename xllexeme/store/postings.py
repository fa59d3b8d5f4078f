"""Where words stand in the parts, by the postings."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import is_among, runs, sort_by
from xllexeme.store.parts import parts_of
from xllexeme.store.snapshots import Snapshot


def postings_of(snapshot: Snapshot, words: Collection[str], columns: list[str]) -> pa.Table:
    """Return the `word`, `part` and these columns of the words' postings that count, in no order."""
    rows = snapshot.table("postings").lookup(words, ["word", "part", *columns], ordered=False)
    return rows.filter(is_among(rows["part"], [part.name for part in parts_of(snapshot)]))


def blocks_by_part(postings: pa.Table) -> dict[str, np.ndarray]:
    """Return for each part the sorted blocks that any of these postings names."""
    postings = sort_by(postings, "part")
    return {
        postings["part"][rows.start].as_py(): np.unique(pc.list_flatten(postings["blocks"][rows]))
        for rows in runs(postings["part"])
    }
