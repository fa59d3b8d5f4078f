"""The sense and the part of speech of usages, and the filters on both."""

import numpy as np
import pyarrow as pa

from xllexeme.queries.any_word import senses_of, stored_senses
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.curate.addresses import find_sense
from xllexeme.queries.shown_senses import ShownSenses
from xllexeme.queries.stored_model import StoredModels, as_directions
from xllexeme.queries.usage_filters import LABELS, UsageFilters
from xllexeme.queries.usage_rows import place_positions, rows_at
from xllexeme.scoring.tagging import has_tag, tags_of
from xllexeme.store.snapshots import Snapshot


def wanted_labels(
    snapshot: Snapshot, shown: ShownSenses, labels: pa.Table, filters: UsageFilters
) -> np.ndarray:
    """Mark those of a word's labels that --sense and --pos keep, or refuse what cannot be told."""
    kept = np.ones(len(labels), bool)
    if filters.sense is not None:
        kept &= labels["sense"].to_numpy() == find_sense(shown, filters.sense)
    if filters.tags:
        kept &= has_tag(snapshot, shown.word.word, labels["pos"].combine_chunks(), filters.tags)
    return kept


def known_labels(snapshot: Snapshot, shown: ShownSenses, rows: np.ndarray) -> pa.Table:
    """Return the `sense` and `pos` of these of the usages that have a sense."""
    word = shown.word
    tags = tags_of(snapshot, word.word, word.usages.take(rows), word.change.directions[rows])
    return _labels(shown.senses[rows], tags)


def wanted_occurrences(
    models: StoredModels, word: str, occurrences: pa.Table, filters: UsageFilters
) -> tuple[pa.Table | None, np.ndarray]:
    """Return the labels that some cited occurrences have or the filters need, and mark the wanted ones."""
    snapshot = models.snapshot
    if not filters.needs_labels:
        stored = stored_senses(models, word)
        labels = labels_where_known(snapshot, stored, occurrences) if stored else None
        return labels, np.ones(len(occurrences), bool)
    shown = senses_of(models, word)
    # A filter that cannot be applied is refused before the long work.
    wanted_labels(snapshot, shown, known_labels(snapshot, shown, np.arange(1)), filters)
    labels = _labels_of_all(models, shown, occurrences)
    return labels, wanted_labels(snapshot, shown, labels, filters)


def labels_where_known(snapshot: Snapshot, shown: ShownSenses, usages: pa.Table) -> pa.Table:
    """Return the labels of some occurrences of the word, and null for those that have no sense."""
    places = place_positions(usages, shown.word.usages)
    is_known = places >= 0
    labels = known_labels(snapshot, shown, places[is_known])
    return labels.take(pa.array(np.cumsum(is_known) - 1, mask=~is_known))


def _labels_of_all(models: StoredModels, shown: ShownSenses, occurrences: pa.Table) -> pa.Table:
    """Return the labels of some cited occurrences of the word. Those that have no sense are encoded."""
    snapshot = models.snapshot
    word = shown.word.word
    places = place_positions(occurrences, shown.word.usages)
    is_new = places < 0
    labels = known_labels(snapshot, shown, places[~is_new])
    if not is_new.any():
        return labels
    new = occurrences.filter(is_new)
    usages = rows_at(Concordance(snapshot, [word]), new)
    directions = as_directions(models.vectors(word, usages))
    senses = shown.assign(new, directions).senses
    labels = pa.concat_tables([labels, _labels(senses, tags_of(snapshot, word, usages, directions))])
    return labels.take(np.argsort(np.argsort(is_new, kind="stable")))


def _labels(senses: np.ndarray, tags: pa.Array) -> pa.Table:
    return pa.table([pa.array(senses, pa.int64()), tags], schema=LABELS)
