"""The sample and the counts of a word that no run has sampled. It is the sample that a run would draw."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import batches, positions_in, with_column
from xllexeme.common.schemas import USAGES
from xllexeme.common.threads import side_by_side
from xllexeme.contexts import sampling
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.period_sizes import counts_by_word
from xllexeme.queries.usage_rows import rows_in
from xllexeme.store.parts import Parts, block_rows, document_rows, parts_of, with_days
from xllexeme.store.postings import blocks_by_part
from xllexeme.store.snapshots import Snapshot

_PARTS_AT_ONCE = 16
_CELL_AND_PLACE = ["period", "priority", "start"]


def draw_sample(snapshot: Snapshot, word: str) -> pa.Table:
    """Return rows of the usages table, by period and rank, for every period that has the word."""
    concordance = Concordance(snapshot, [word])
    size = snapshot.manifest.settings.sample
    counts = _stored_counts(snapshot, word)
    limits = np.where(counts > 0, sampling.limits(np.maximum(counts, 1), size), sampling.NO_LIMIT)
    usages = _drawn(concordance, limits)
    periods = positions_in(usages["period"], list(snapshot.manifest.periods))
    if (np.bincount(periods, minlength=len(counts)) < np.minimum(counts, size)).any():
        return _drawn(concordance, np.full(len(counts), sampling.NO_LIMIT))
    return usages


def period_counts(snapshot: Snapshot, word: str) -> dict[str, int]:
    """Count a word's usages in each period. One that a store's word list lacks is counted in the text."""
    periods = list(snapshot.manifest.periods)
    counts = _stored_counts(snapshot, word)
    if snapshot.manifest.settings.words and not counts.any():
        found = _candidates(Concordance(snapshot, [word]), np.full(len(periods), sampling.NO_LIMIT))
        usages = pa.concat_tables(candidates.select(_CELL_AND_PLACE) for candidates in found)
        distinct = usages.group_by(_CELL_AND_PLACE, use_threads=False).aggregate([])
        counts = np.bincount(positions_in(distinct["period"], periods), minlength=len(periods))
    return dict(zip(periods, counts.tolist(), strict=True))


def _stored_counts(snapshot: Snapshot, word: str) -> np.ndarray:
    counts = counts_by_word(snapshot, [word])[word]
    return np.array([counts.get(period, 0) for period in snapshot.manifest.periods], np.int64)


def _drawn(concordance: Concordance, limits: np.ndarray) -> pa.Table:
    """Draw among the usages whose priority is within their period's limit."""
    manifest = concordance.snapshot.manifest
    kept: list[pa.Table] = []
    for candidates in _candidates(concordance, limits):
        # Of the copies of a sentence the first is kept, which matters if the snapshot marks no repeats.
        candidates = pa.concat_tables([*kept, candidates]).sort_by("first_day")
        drawn = sampling.draw(candidates.drop_columns("rank"), manifest.settings.sample)
        kept = [drawn.select(candidates.column_names).cast(candidates.schema)]
    [usages] = kept
    order = np.argsort(positions_in(usages["period"], list(manifest.periods)), kind="stable")
    return usages.select(USAGES.schema.names).take(order)


def _candidates(concordance: Concordance, limits: np.ndarray) -> Iterator[pa.Table]:
    """Yield at least one table of the usages that count, with their `priority` and `first_day`."""
    none = np.empty(0, np.int64)
    empty = _with_order(USAGES.schema.empty_table(), none, none)
    yield empty
    for batch in batches(list(_promising_blocks(concordance, limits).items()), _PARTS_AT_ONCE):
        found = side_by_side(lambda search: _in_part(concordance, *search, limits), batch)
        yield pa.concat_tables([empty, *filter(None, found)])


def _promising_blocks(concordance: Concordance, limits: np.ndarray) -> dict[str, np.ndarray | None]:
    """Return by part the blocks that may hold usages within the limits, or None if all may."""
    snapshot = concordance.snapshot
    postings = concordance.postings(["period", "blocks", "levels"])
    if postings is None:
        return dict.fromkeys(part.name for part in parts_of(snapshot))
    postings = postings.filter(postings["period"].is_valid()).combine_chunks()
    parents = np.repeat(np.arange(len(postings)), pc.list_value_length(postings["blocks"]))
    least_levels = sampling.levels(limits)[positions_in(postings["period"], list(snapshot.manifest.periods))]
    is_promising = pc.list_flatten(postings["levels"]).to_numpy() >= least_levels[parents]
    blocks = pc.list_flatten(postings["blocks"]).filter(is_promising).combine_chunks()
    bounds = np.searchsorted(parents[is_promising], np.arange(len(postings) + 1))
    postings = with_column(postings, "blocks", pa.ListArray.from_arrays(bounds, blocks))
    return dict(blocks_by_part(postings.filter(np.diff(bounds) > 0)))


def _in_part(
    concordance: Concordance, part: str, blocks: np.ndarray | None, limits: np.ndarray
) -> pa.Table | None:
    snapshot = concordance.snapshot
    parts = Parts(snapshot)
    documents = with_days(parts.documents.read_file(part))
    owners = document_rows(documents)
    periods = positions_in(concordance.periods_of(documents), list(snapshot.manifest.periods))
    rows = np.arange(len(owners)) if blocks is None else block_rows(blocks, len(owners))
    rows = rows[((periods >= 0) & concordance.counted(documents))[owners[rows]]]
    if snapshot.has("remarks"):
        repeats = snapshot.table("remarks").lookup([part], ["repeats"])["repeats"]
        rows = np.setdiff1d(rows, pc.list_flatten(repeats).to_numpy(), assume_unique=True)
    if not len(rows):
        return None
    wordings = parts.sentences.take(part, rows, ["wording"])["wording"].to_numpy()
    priorities = sampling.priorities(wordings, snapshot.manifest.settings.seed)
    is_within = priorities <= limits[periods[owners[rows]]]
    if not is_within.any():
        return None
    usages = rows_in(concordance, part, documents, rows[is_within])
    places = np.searchsorted(rows, usages["sentence_row"].to_numpy())
    return _with_order(usages, priorities[places], documents["first_day"].to_numpy()[owners[rows[places]]])


def _with_order(usages: pa.Table, priorities: np.ndarray, days: np.ndarray) -> pa.Table:
    return usages.append_column("priority", [priorities]).append_column("first_day", [days.astype(np.int64)])
