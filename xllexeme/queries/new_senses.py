"""The ranking behind `emerging`, without its quotations, which is cheap enough for the end of every run."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.measures import DISCOUNT
from xllexeme.common.columns import is_among, positions_in
from xllexeme.queries.sense_news import news_among
from xllexeme.scoring.senses.novelties import novelties
from xllexeme.store.curation.log import CurationLog
from xllexeme.store.snapshots import Snapshot

# Evidence counts as the p's number of zeros. With this many, a sense has half of its distance as its score.
_HALF_EVIDENCE = 3.0
# A topic's distance is small already, so it is lowered less than other look-alikes.
_TOPIC_DISCOUNT = 0.5
# A word's further rows are often pieces of its first.
_FURTHER_DISCOUNT = 0.5
_LEAST_P = 1e-300


def new_senses(snapshot: Snapshot, earlier: Snapshot | None = None) -> pa.Table:
    """Return the novelties as users have curated them, with `q`, `name` and `score`, the strongest first.

    With an `earlier` snapshot, only those stay that are news since then.
    """
    rows = novelties(snapshot)
    if earlier:
        rows = news_among(rows, snapshot, earlier)
    rows = _curated(snapshot, rows.append_column("name", pa.nulls(len(rows), pa.string())))
    evidence = -np.log10(np.maximum(rows["p"].to_numpy(), _LEAST_P))
    scores = rows["distance"].to_numpy() * evidence**2 / (evidence**2 + _HALF_EVIDENCE**2)
    discounts = np.where(is_among(rows["flag"], ["topic"]), _TOPIC_DISCOUNT, DISCOUNT)
    lowered = np.where(rows["flag"].is_valid(), np.minimum(scores, scores * discounts), scores)
    order = _highest_first(rows, lowered)
    firsts = order[positions_in(rows["word"].unique(), rows["word"].take(order))]
    is_further = np.ones(len(rows), bool)
    is_further[firsts] = False
    lowered = np.where(is_further, np.minimum(lowered, lowered * _FURTHER_DISCOUNT), lowered)
    return rows.append_column("score", [scores]).take(_highest_first(rows, lowered))


def _highest_first(rows: pa.Table, scores: np.ndarray) -> np.ndarray:
    keys = pa.table({"score": -scores, "word": rows["word"], "sense": rows["sense"]})
    return pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()


def _curated(snapshot: Snapshot, rows: pa.Table) -> pa.Table:
    is_curated = is_among(rows["word"], list(CurationLog(snapshot.folder).curated_words()))
    if not is_curated.any():
        return rows
    # Curation is replayed on vectors, which needs SciPy. Most queries do not wait for it.
    from xllexeme.queries.curated_novelties import curated_novelties

    return pa.concat_tables([rows.filter(~is_curated), curated_novelties(snapshot, rows.filter(is_curated))])
