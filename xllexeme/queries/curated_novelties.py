"""Novelties after users have named, merged, split or dismissed their senses."""

from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.queries.shown_senses import curate_found
from xllexeme.scoring.senses.finding import novelty_row
from xllexeme.scoring.senses.reading import word_senses
from xllexeme.store.extra_samples import short_keys
from xllexeme.store.snapshots import Snapshot


def curated_novelties(snapshot: Snapshot, rows: pa.Table) -> pa.Table:
    """Describe anew each sense that holds usages of these rows' senses, and keep it if it is still new.

    It takes the period, p and q of the most significant row that it draws on, since no test fits a choice
    that was made by eye.
    """
    by_word: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in rows.sort_by("p").to_pylist():
        by_word[row["word"]].append(row)
    kept = []
    for found in word_senses(snapshot, list(by_word)):
        shown = curate_found(snapshot, found)
        done = set(shown.dismissed)
        for row in by_word[found.word.word]:
            members = found.senses == row["sense"]
            if row["is_part"]:
                # A topic is known only by its typical usages.
                members &= np.isin(short_keys(found.word.usages), row["typical"])
            for sense in sorted(_heirs(shown.senses, members) - done):
                done.add(sense)
                named = row | {"sense": sense, "name": shown.names.get(sense)}
                if described := novelty_row(found.word, shown.senses == sense, row["period"]):
                    kept.append(named | described | {"is_part": False})
                elif row["is_part"]:
                    kept.append(named)
    return pa.Table.from_pylist(kept, rows.schema)


def _heirs(senses: np.ndarray, members: np.ndarray) -> set[int]:
    """Return the senses that have most of these usages, or that have most of their own among them."""
    ids, counts = np.unique(senses[members], return_counts=True)
    sizes = np.array([(senses == sense).sum() for sense in ids])
    return set(ids[2 * counts > np.minimum(members.sum(), sizes)].tolist())
