"""The scored sample: which of the drawn usages count, and under which model."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import in_batches, positions_in, run_starts, with_column
from xllexeme.common.hashing import mix
from xllexeme.store.manifest import Model
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table

# The labels of two periods, the earlier first.
Pair = tuple[str, str]
# One task holds these usages' vectors.
_USAGES_IN_PORTION = 100_000


def scored_usages(usages: Table, samples: pa.Table) -> pa.Table:
    """Return the usages of these samples, down to each one's depth, by word, period and rank."""
    depths_of = depth_lookup(samples)
    rows = usages.lookup(pc.unique(samples["word"]).to_pylist(), cells=lambda block: depths_of(block) > 0)
    return rows.filter(rows["rank"].to_numpy() < depths_of(rows))


def is_scored(rows: pa.Table, samples: pa.Table) -> np.ndarray:
    """Mark the usages that lie within the depth of one of these samples."""
    return rows["rank"].to_numpy() < depth_lookup(samples)(rows)


def depth_lookup(samples: pa.Table) -> Callable[[pa.Table], np.ndarray]:
    """Return a function that gives the depth of the sample of each row's word and period, or 0."""
    words = pc.unique(samples["word"])
    periods = pc.unique(samples["period"])
    # The spare last row and column answer for the words and periods that were not asked for.
    depth = np.zeros((len(words) + 1, len(periods) + 1), np.int32)
    depth[positions_in(samples["word"], words), positions_in(samples["period"], periods)] = samples["depth"]
    return lambda rows: depth[positions_in(rows["word"], words), positions_in(rows["period"], periods)]


def in_portions(samples: pa.Table, at_least: int = 1) -> list[pa.Table]:
    """Cut rows of the samples table into runs of whole words, each with few enough usages to hold."""
    return by_whole_words(samples, _USAGES_IN_PORTION, at_least, weight="drawn")


def by_whole_words(rows: pa.Table, limit: int, at_least: int, weight: str | None = None) -> list[pa.Table]:
    """Cut rows into runs of whole words. Each has about `limit` words, or that sum of a column `weight`."""
    starts = run_starts(rows["word"])
    if not len(starts):
        return []
    sizes = np.ones(len(starts), np.int64)
    if weight:
        sizes = np.add.reduceat(rows[weight].to_numpy().astype(np.int64), starts)
    bounds = np.append(starts, len(rows))
    # `take` copies, and a slice would be sent to an executor with all of its parent's memory.
    batches = in_batches(sizes, limit, at_least)
    return [rows.take(np.arange(bounds[batch.start], bounds[batch.stop])) for batch in batches]


def scored_digests(samples: pa.Table) -> np.ndarray:
    """Return for each row of the samples table a hash of the usages that are scored."""
    return mix(samples["digest"].to_numpy(), samples["depth"].to_numpy()).view(np.int64)


def no_deeper_than(samples: pa.Table, depth: int) -> pa.Table:
    """Return the same samples, no deeper than this."""
    return with_column(samples, "depth", np.minimum(samples["depth"].to_numpy(), depth))


def with_first_numbers(samples: pa.Table) -> pa.Table:
    """Add the column `first`: the number of a sample's first usage among all scored ones of its period."""
    depth = samples["depth"].to_numpy().astype(np.int64)
    first = np.zeros(len(samples), np.int64)
    periods = positions_in(samples["period"], pc.unique(samples["period"]))
    for period in np.unique(periods):
        in_period = periods == period
        first[in_period] = np.cumsum(depth[in_period]) - depth[in_period]
    return samples.append_column("first", [first])


def by_model(samples: pa.Table, models: Sequence[Model]) -> list[tuple[Model, pa.Table]]:
    """Give each model the samples that it scores: the second has the confirmed, and the first all others."""
    confirmed = samples["confirmed"]
    portions = (samples.filter(pc.invert(confirmed)), samples.filter(confirmed))
    return [(model, portion) for model, portion in zip(models, portions, strict=False) if len(portion)]


def scoring_model(snapshot: Snapshot, word: str) -> Model:
    """Return the model that scores a word, which is the second only if that has confirmed it."""
    first, *others = snapshot.manifest.models
    if others and any(snapshot.table("samples").lookup([word], ["confirmed"])["confirmed"].to_pylist()):
        return others[0]
    return first
