"""One word's sample, with the sense and the part of speech of each usage."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.queries.any_word import NoUsagesError, in_sample, senses_in_sample, senses_of, stored_senses
from xllexeme.queries.arguments import chosen_periods
from xllexeme.queries.curate.addresses import find_sense
from xllexeme.queries.late_sample import draw_sample
from xllexeme.queries.shown_senses import ShownSenses
from xllexeme.queries.stored_model import StoredModels
from xllexeme.queries.usage_filters import UsageFilters, with_labels
from xllexeme.queries.usage_labels import known_labels, wanted_labels
from xllexeme.store.citations import cite, matching
from xllexeme.store.parts import Parts
from xllexeme.store.samples import scored_usages
from xllexeme.store.snapshots import Snapshot


def usages(models: StoredModels, word: str, filters: UsageFilters) -> pa.Table:
    """Return the sample of a word that is spelt as stored, with its sentences, by period and priority."""
    snapshot = models.snapshot
    if filters.needs_labels:
        return _labelled(snapshot, senses_of(models, word), filters)
    if shown := stored_senses(models, word):
        return _labelled(snapshot, shown, filters)
    samples = snapshot.table("samples").lookup([word])
    rows = scored_usages(snapshot.table("usages"), samples) if len(samples) else draw_sample(snapshot, word)
    try:
        snapshot.require("score")
        shown = senses_in_sample(models, word, rows)
    except NoUsagesError as error:
        log.info("%s", error)
        rows = rows[:0]
    except UserError as error:
        # The sentences can be read without a model.
        # A handler that kept the error itself would keep the store open.
        log.warning("sense and pos are left empty: %s", str(error))
    else:
        return _labelled(snapshot, shown, filters)
    return with_labels(cite(Parts(snapshot), rows.filter(_passing(snapshot, rows, filters))))


def _labelled(snapshot: Snapshot, shown: ShownSenses, filters: UsageFilters) -> pa.Table:
    word = shown.word
    rows = np.lexsort([word.usages["rank"].to_numpy(), word.change.periods])
    rows = rows[_passing(snapshot, word.usages, filters)[rows]]
    is_listed = in_sample(snapshot, shown)
    if filters.sense is not None:
        is_listed = _listed_of_sense(shown, find_sense(shown, filters.sense), is_listed)
    rows = rows[is_listed[rows]]
    labels = known_labels(snapshot, shown, rows)
    kept = wanted_labels(snapshot, shown, labels, filters)
    return with_labels(cite(Parts(snapshot), word.usages.take(rows[kept])), labels.filter(kept))


def _listed_of_sense(shown: ShownSenses, sense: int, is_sampled: np.ndarray) -> np.ndarray:
    """Mark a sense's usages in the sample, or the deeper ones if it is too rare to have any there."""
    members = shown.senses == sense
    if not (members & is_sampled).any():
        return members
    if deeper := (members & ~is_sampled).sum():
        log.info("at least %s more usages of this sense lie outside the sample: add --all", f"{deeper:,}")
    return members & is_sampled


def _passing(snapshot: Snapshot, rows: pa.Table, filters: UsageFilters) -> np.ndarray:
    """Mark the usages that --period and --where keep."""
    kept = is_among(rows["period"], chosen_periods(snapshot, filters.period))
    kept[kept] = matching(Parts(snapshot), rows.filter(kept), filters.where)
    return kept
