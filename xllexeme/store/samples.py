"""The scored sample: which of the drawn usages count, and under which model."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in, with_column
from xllexeme.store.manifest import Model
from xllexeme.store.tables import DataFile, Table

Pair = tuple[str, str]


def scored_usages(usages: Table, samples: pa.Table) -> pa.Table:
    """The usages of these rows of the samples table, down to each row's depth, by word, period and rank."""
    rows = usages.lookup(pc.unique(samples["word"]).to_pylist())
    return rows.filter(is_scored(rows, samples))


def is_scored(rows: pa.Table, samples: pa.Table) -> np.ndarray:
    """For rows of the usages table whose words are among these samples."""
    words, periods = pc.unique(samples["word"]), pc.unique(samples["period"])
    # The spare last column answers for the periods that were not asked for.
    depth = np.zeros((len(words), len(periods) + 1), np.int32)
    depth[positions_in(samples["word"], words), positions_in(samples["period"], periods)] = samples["depth"]
    limits = depth[positions_in(rows["word"], words), positions_in(rows["period"], periods)]
    return rows["rank"].to_numpy() < limits


def samples_in(samples: pa.Table, file: DataFile) -> pa.Table:
    """The rows of the samples table whose usages are in this file."""
    word = samples["word"]
    return samples.filter(pc.and_(pc.greater_equal(word, file.low), pc.less_equal(word, file.high)))


def shallow(samples: pa.Table, depth: int) -> pa.Table:
    """The same samples, no deeper than this."""
    return with_column(samples, "depth", np.minimum(samples["depth"].to_numpy(), depth))


def with_first_numbers(samples: pa.Table) -> pa.Table:
    """Adds `first`: the number of a sample's first usage among all scored usages of its period."""
    depth, first = samples["depth"].to_numpy().astype(np.int64), np.zeros(len(samples), np.int64)
    periods = positions_in(samples["period"], pc.unique(samples["period"]))
    for own in (periods == period for period in np.unique(periods)):
        first[own] = np.cumsum(depth[own]) - depth[own]
    return samples.append_column("first", [first])


def by_model(samples: pa.Table, models: Sequence[Model]) -> list[tuple[Model, pa.Table]]:
    """The first model scores every word but those that the second has confirmed."""
    confirmed = samples["confirmed"]
    shares = (samples.filter(pc.invert(confirmed)), samples.filter(confirmed))
    return [(model, share) for model, share in zip(models, shares, strict=False) if len(share)]
