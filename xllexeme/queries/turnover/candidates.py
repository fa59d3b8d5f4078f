"""The words that one of two periods lacks, from the counts alone."""

from contextlib import nullcontext

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.presence import Presence
from xllexeme.common.columns import is_among, positions_in
from xllexeme.common.errors import UserError
from xllexeme.queries.arguments import main_pair
from xllexeme.queries.period_sizes import running_words
from xllexeme.scoring.coverage import Coverage
from xllexeme.store.locks import pin
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

TRENDS = ("appears", "disappears")
# The columns of the vocabulary that are added up over a word's two periods.
SUMMED = ["occurrences", "capitals", "documents"]


def missing_words(snapshot: Snapshot, pair: Pair, other_pairs: bool) -> pa.Table:
    """Return in no order each such `word` with its `trend`, its periods and its count in each.

    With `other_pairs`, a word about which the pair can say nothing is judged on the outermost that can.
    The columns of SUMMED are added if the snapshot has a vocabulary.
    """
    periods = list(snapshot.manifest.periods)
    cells = _frequent_cells(snapshot)
    coded = cells["word"].combine_chunks().dictionary_encode()
    words = coded.dictionary
    word_of_cell = coded.indices.to_numpy()
    period_of_cell = positions_in(cells["period"], periods)
    counts = np.zeros((len(words), len(periods)), np.int64)
    counts[word_of_cell, period_of_cell] = cells["count"].to_numpy()
    sizes = np.array(list(running_words(snapshot).values()))
    presence = Presence(counts, sizes, snapshot.manifest.settings.min_count)

    pairs = np.tile([periods.index(period) for period in pair], (len(words), 1))
    if other_pairs:
        unclear = presence.is_unclear(pairs)
        pairs[unclear] = presence._replace(counts=counts[unclear]).outermost_clear()
    earlier, later = pairs.T
    appears = presence.is_missing(full=later, empty=earlier)
    found = np.flatnonzero(appears | presence.is_missing(full=earlier, empty=later))
    labels = pa.array(periods)
    columns = {
        "word": words.take(found),
        "trend": pa.array(TRENDS).take(np.where(appears[found], 0, 1)),
        "period_a": labels.take(earlier[found]),
        "period_b": labels.take(later[found]),
        "count_a": counts[found, earlier[found]],
        "count_b": counts[found, later[found]],
    }
    if snapshot.has("vocabulary"):
        in_pair = (period_of_cell == earlier[word_of_cell]) | (period_of_cell == later[word_of_cell])
        for name in SUMMED:
            sums = np.bincount(word_of_cell[in_pair], cells[name].to_numpy()[in_pair], len(words))
            columns[name] = sums[found].astype(np.int64)
    return pa.table(columns)


def not_listed_in(earlier: Snapshot, candidates: pa.Table, pair: Pair | None) -> pa.Table:
    """Keep the candidates that an earlier snapshot lacks or gives another trend, on this pair or its main."""
    earlier.require("extract")
    periods = list(earlier.manifest.periods)
    if pair and not set(pair) <= set(periods):
        raise UserError(f"snapshot {earlier.manifest.number} lacks one of the periods {' and '.join(pair)}")
    with pin(earlier) or nullcontext():
        listed = missing_words(earlier, pair or main_pair(Coverage.of(earlier)), other_pairs=not pair)
    places = positions_in(candidates["word"], listed["word"])
    trends_before = listed["trend"].take(pa.array(places, mask=places < 0))
    return candidates.filter(pc.not_equal(candidates["trend"], trends_before).fill_null(True))


def _frequent_cells(snapshot: Snapshot) -> pa.Table:
    """Return all cells of the words that are frequent in some period."""
    columns = ["word", "period", "count"]
    if snapshot.has("vocabulary"):
        return snapshot.table("vocabulary").read([*columns, *SUMMED], ordered=False)
    cells = snapshot.table("frequencies").read(columns, ordered=False)
    frequent = cells["word"].filter(cells["count"].to_numpy() >= snapshot.manifest.settings.min_count)
    return cells.filter(is_among(cells["word"], frequent))
