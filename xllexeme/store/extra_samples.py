"""The samples from which senses are found: the scored ones, and the extra ones that add to them."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.schemas import SAMPLES, USAGES
from xllexeme.store.cells import cell_positions, in_order
from xllexeme.store.samples import scored_usages
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table
from xllexeme.store.vectors import vector_keys


class SampleTables(NamedTuple):
    """These are the names of a table of samples and of the table that holds their usages."""

    samples: str
    usages: str


SCORED = SampleTables("samples", "usages")
EXTRA = SampleTables("extra_samples", "extra_usages")


class UsageTables(NamedTuple):
    """This reads the usages of both kinds of sample. It can be sent to executors."""

    scored: Table
    extra: Table

    @classmethod
    def of(cls, snapshot: Snapshot) -> "UsageTables":
        """Return the tables of a snapshot, without reading any file yet."""
        return cls(snapshot.table(SCORED.usages), snapshot.table(EXTRA.usages))

    def rows(self, samples: pa.Table) -> pa.Table:
        """Return the samples' usages down to their depths. A column `extra` marks any extra samples."""
        if "extra" not in samples.column_names or not samples["extra"].to_numpy().any():
            return scored_usages(self.scored, samples)
        is_extra = samples["extra"].to_numpy()
        scored = scored_usages(self.scored, samples.filter(~is_extra))
        extra = scored_usages(self.extra, samples.filter(is_extra))
        return in_order(pa.concat_tables([scored, extra]), USAGES)


def sense_samples(snapshot: Snapshot, words: Collection[str] | None = None) -> pa.Table:
    """Return the samples from which the senses of these words, or of all, are found."""
    tables = (snapshot.table(SCORED.samples), snapshot.table(EXTRA.samples))
    scored, extra = (table.read(ordered=False) if words is None else table.lookup(words) for table in tables)
    return joined(scored, extra.filter(extra["encoded"].fill_null(False)))


def joined(scored: pa.Table, extra: pa.Table) -> pa.Table:
    """Return in order one sample for each cell, the extra one if it is in use, with a column `extra`."""
    extra = extra.filter(extra["depth"].to_numpy() > 0)
    scored = scored.filter(cell_positions(scored, extra) < 0)
    is_extra = np.repeat([False, True], [len(scored), len(extra)])
    return in_order(pa.concat_tables([scored, extra]).append_column("extra", [is_extra]), SAMPLES)


def usage_count(snapshot: Snapshot) -> int:
    """Count the usages of the scored samples and of the extra ones in use, each once."""
    columns = ["word", "period", "depth", "encoded"]
    scored, extra = (
        snapshot.table(tables.samples).read(columns, ordered=False) for tables in (SCORED, EXTRA)
    )
    return int(joined(scored, extra.filter(extra["encoded"].fill_null(False)))["depth"].to_numpy().sum())


def has_senses(snapshot: Snapshot) -> bool:
    """Say whether the snapshot stores the senses of its present samples."""
    return "score" in snapshot.manifest.stages and snapshot.has("senses") and snapshot.has("novelties")


def short_keys(usages: pa.Table) -> np.ndarray:
    """Return the number by which the tables of senses know each usage among those of its word."""
    return vector_keys(usages).astype(np.uint32).view(np.int32)
