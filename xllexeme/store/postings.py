"""Where words stand in the parts, by the postings."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import is_among, runs, sort_by
from xllexeme.store.parts import parts_of
from xllexeme.store.snapshots import Snapshot

# The columns that say exactly where a word stands in a part that seldom has it.
PLACE_COLUMNS = ["usage_rows", "usage_starts", "usage_lengths"]


def postings_of(snapshot: Snapshot, words: Collection[str], columns: list[str]) -> pa.Table:
    """Return the `word`, `part` and these columns of the words' postings that count, in no order."""
    rows = snapshot.table("postings").lookup(words, ["word", "part", *columns], ordered=False)
    return rows.filter(is_among(rows["part"], [part.name for part in parts_of(snapshot)]))


def places_of(postings: pa.Table) -> pa.Table:
    """Return the `word`, `part`, `row`, `start` and `end` of the placed usages, by part and row."""
    rows, starts, lengths = (pc.list_flatten(postings[name]) for name in PLACE_COLUMNS)
    parents = np.repeat(np.arange(len(postings)), pc.list_value_length(postings["usage_rows"]).fill_null(0))
    places = {
        "word": postings["word"].take(parents),
        "part": postings["part"].take(parents),
        "row": rows,
        "start": starts,
        "end": pc.add(starts, lengths),
    }
    return sort_by(pa.table(places), "part", "row")


def blocks_by_part(postings: pa.Table) -> dict[str, np.ndarray]:
    """Return for each part the sorted blocks that any of these postings names."""
    postings = sort_by(postings, "part")
    return {
        postings["part"][rows.start].as_py(): np.unique(pc.list_flatten(postings["blocks"][rows]))
        for rows in runs(postings["part"])
    }
