"""Counting words' units and capitals in the sentences, where the stored counts cannot give them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import positions_in
from xllexeme.contexts.metadata import unit_keys
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.turnover.copies import Copies
from xllexeme.store.snapshots import Snapshot


class Tallies(NamedTuple):
    """Tallies sum up each word's usages in its two periods."""

    units: np.ndarray
    documents: np.ndarray
    occurrences: np.ndarray
    capitals: np.ndarray


def tallies_of(
    snapshot: Snapshot, rows: pa.Table, with_capitals: bool = False, only: Copies | None = None
) -> Tallies:
    """Tally each `word` in its `period_a` and `period_b`. Capitals take whole documents to tell."""
    labels = list(snapshot.manifest.periods)
    pairs = np.column_stack([positions_in(rows[side], labels) for side in ("period_a", "period_b")])
    concordance = Concordance(snapshot, rows["word"].to_pylist(), only.parts if only else None)
    occurrences = np.zeros(len(rows), np.int64)
    documents = np.zeros(len(rows), np.int64)
    capitals = np.zeros(len(rows), np.int64)
    word_units = [pa.table({"word": pa.array([], pa.int32()), "unit": pa.array([], pa.int64())})]
    searched = [labels[period] for period in np.unique(pairs)]
    for found in concordance.find(searched, only.among if only else None, scan=with_capitals):
        words = positions_in(found.words, rows["word"])
        periods = positions_in(concordance.periods_of(found.documents), labels)[found.sources]
        in_pair = (pairs[words] == periods[:, None]).any(axis=1)
        occurrences += np.bincount(words[in_pair], minlength=len(rows))
        if with_capitals:
            is_capital = found.usages["capital"].to_numpy()
            capitals += np.bincount(words[in_pair & is_capital], minlength=len(rows))
        holders = _distinct(pa.table({"word": words[in_pair], "source": found.sources[in_pair]}))
        documents += np.bincount(holders["word"].to_numpy(), minlength=len(rows))
        sources, source_of_usage = np.unique(found.sources[in_pair], return_inverse=True)
        units = unit_keys(found.documents.take(sources), snapshot.manifest.settings.unit)
        word_units.append(_distinct(pa.table({"word": words[in_pair], "unit": units[source_of_usage]})))
    units = np.bincount(_distinct(pa.concat_tables(word_units))["word"].to_numpy(), minlength=len(rows))
    return Tallies(units, documents, occurrences, capitals)


def _distinct(rows: pa.Table) -> pa.Table:
    return rows.group_by(rows.column_names, use_threads=False).aggregate([])
