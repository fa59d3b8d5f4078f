"""The samples after some of their usages have gone."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.hashing import mix
from xllexeme.contexts.sampling import NO_LIMIT
from xllexeme.store.cells import cell_names, cell_positions

# The columns of the usages that `shrink_samples` needs.
SHRINKING_COLUMNS = ["word", "period", "rank", "unit"]


class Shrunk(NamedTuple):
    """What is left of a samples table."""

    samples: pa.Table

    def among(self, rows: pa.Table) -> pa.Table:
        """Return what is left of these rows of the table."""
        places = cell_positions(rows, self.samples)
        return self.samples.take(places[places >= 0])


def shrink_samples(samples: pa.Table, usages: Iterable[pa.Table]) -> Shrunk:
    """Count the remaining usages, which come in whole cells and still have their old ranks."""
    cells = cell_names(samples)
    old_depth = samples["depth"].to_numpy()
    drawn = np.zeros(len(samples), np.int64)
    depth = np.zeros(len(samples), np.int64)
    units = np.zeros(len(samples), np.int64)
    for rows in usages:
        cell = positions_in(cell_names(rows), cells)
        # An earlier `forget` may have emptied a sample and left the usages beyond its depth.
        rows = rows.filter(cell >= 0)
        cell = cell[cell >= 0]
        rank = rows["rank"].to_numpy()
        is_scored = rank < old_depth[cell]
        _, first_of_unit = np.unique(mix(rows["unit"].to_numpy(), cell), return_index=True)
        drawn += np.bincount(cell, minlength=len(samples))
        depth += np.bincount(cell[is_scored], minlength=len(samples))
        units += np.bincount(cell[first_of_unit], minlength=len(samples))

    old_digest = samples["digest"].to_numpy()
    has_shrunk = drawn != samples["drawn"].to_numpy()
    digest = np.where(has_shrunk, mix(old_digest, drawn).view(np.int64), old_digest)
    for name, values in {"drawn": drawn, "depth": depth, "units": units, "digest": digest}.items():
        samples = with_column(samples, name, values)
    samples = with_column(samples, "cutoff", pc.if_else(has_shrunk, NO_LIMIT, samples["cutoff"]))
    # An extra sample that is not in use has had no depth all along.
    return Shrunk(samples.filter((depth > 0) | ((old_depth == 0) & (drawn > 0))))
