"""Every occurrence of one word in the archive."""

from collections.abc import Iterable
from functools import partial

import pyarrow as pa

from xllexeme.common.columns import is_among, sort_by
from xllexeme.common.errors import UserError
from xllexeme.contexts import metadata
from xllexeme.queries.arguments import chosen_periods
from xllexeme.queries.concordance import Concordance, DocumentFilter
from xllexeme.queries.excerpts import EARLIEST_FIRST
from xllexeme.queries.stored_model import StoredModels
from xllexeme.queries.usage_filters import UsageFilters, with_labels
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts, parts_of
from xllexeme.store.snapshots import Snapshot

# An answer is held in memory and sorted, and printing so many rows takes about half a gigabyte.
MOST_USAGES = 200_000


def all_usages(models: StoredModels, word: str, filters: UsageFilters) -> pa.Table:
    """Return every occurrence, the earliest first, with repeats and with documents outside the periods.

    The word is spelt as stored. A model is loaded only if the filters need every usage's labels.
    """
    snapshot = models.snapshot
    periods = None if filters.period is None else chosen_periods(snapshot, filters.period)
    conditions = metadata.parse_where(filters.where)
    concordance = Concordance(snapshot, [word])
    if not conditions:
        _check_size(concordance, _counted(concordance, periods))
    found = occurrences(
        concordance, periods, partial(metadata.matches, where=conditions) if conditions else None
    )
    none = cite(Parts(snapshot), snapshot.table("usages").empty())
    if found is None:
        _check_fields(snapshot, conditions)
        return with_labels(none)
    cited = found.select(none.column_names).cast(none.schema)
    if not filters.needs_labels and not _may_have_senses(snapshot, word):
        return with_labels(cited)
    # Senses need SciPy, which a word that has none does not wait for.
    from xllexeme.queries.usage_labels import wanted_occurrences

    labels, kept = wanted_occurrences(models, word, found, filters)
    return with_labels(cited, labels).filter(kept)


def occurrences(
    concordance: Concordance, periods: list[str] | None = None, wanted: DocumentFilter | None = None
) -> pa.Table | None:
    """Cite one word's occurrences with their periods and places, the earliest first, if there are any."""
    tables = []
    total = 0
    for found in concordance.find(periods, wanted):
        total += len(found.sources)
        _check_size(concordance, total)
        labels = concordance.periods_of(found.documents).take(found.sources)
        tables.append(found.cited().append_column("period", labels))
    return sort_by(pa.concat_tables(tables), *EARLIEST_FIRST) if total else None


def _may_have_senses(snapshot: Snapshot, word: str) -> bool:
    """Say whether the word is frequent in some period, as all are that have senses."""
    counts = snapshot.table("frequencies").lookup([word], ["count"])["count"].to_numpy()
    settings = snapshot.manifest.settings
    return bool(counts.max(initial=0) >= (1 if settings.words else settings.min_count))


def _counted(concordance: Concordance, periods: list[str] | None) -> int:
    """Return how many occurrences there are at least, so that too many are refused before any is read."""
    rows = concordance.snapshot.table("frequencies").lookup(
        concordance.words.to_pylist(), ["period", "count"]
    )
    if periods is not None:
        rows = rows.filter(is_among(rows["period"], periods))
    return sum(rows["count"].to_pylist())


def _check_size(concordance: Concordance, usages: int) -> None:
    if usages > MOST_USAGES:
        raise UserError(
            f"{concordance.words[0].as_py()!r} has over {MOST_USAGES:,} usages, which is the limit of --all: "
            "ask for fewer with --period or --where, as in --where year=1950"
        )


def _check_fields(snapshot: Snapshot, names: Iterable[str]) -> None:
    """Refuse a filter on a field that no document has. The first part mostly shows that there is none."""
    known: set[str] = set()
    for part in parts_of(snapshot):
        if known.issuperset(names):
            return
        known |= metadata.field_names(Parts(snapshot).documents.read_file(part.name, ["metadata"]))
    metadata.check_fields(names, known)
