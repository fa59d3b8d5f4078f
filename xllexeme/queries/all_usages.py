"""Every occurrence of one word in the archive."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import pyarrow as pa

from xllexeme.common.checks import checked_texts
from xllexeme.common.columns import is_among, sort_by
from xllexeme.common.errors import UserError
from xllexeme.contexts import metadata
from xllexeme.queries.arguments import Period, chosen_periods
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.excerpts import EARLIEST_FIRST
from xllexeme.queries.word_lookup import checked_word, find_word, lexicon_of_words, suggestion
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts, parts_of
from xllexeme.store.snapshots import Snapshot

# An answer is held in memory and sorted, and printing so many rows takes about half a gigabyte.
MOST_USAGES = 200_000


def all_usages(
    snapshot: Snapshot, word: str, period: Period | None = None, where: Iterable[str] | str = ()
) -> pa.Table:
    """Return every occurrence, the earliest first, with repeats and with documents outside the periods."""
    periods = None if period is None else chosen_periods(snapshot, period)
    conditions = metadata.parse_where(checked_texts("--where", where))
    concordance = _concordance_of(snapshot, checked_word(word))
    if not conditions:
        _check_size(concordance, _counted(concordance, periods))
    none = cite(Parts(snapshot), snapshot.table("usages").empty())
    tables = []
    total = 0
    for found in concordance.find(
        periods, partial(metadata.matches, where=conditions) if conditions else None
    ):
        total += len(found.sources)
        _check_size(concordance, total)
        labels = concordance.periods_of(found.documents).take(found.sources)
        tables.append(found.cited().append_column("period", labels))
    if not total:
        _check_fields(snapshot, conditions)
        return none
    return sort_by(pa.concat_tables(tables), *EARLIEST_FIRST).select(none.column_names).cast(none.schema)


def _concordance_of(snapshot: Snapshot, given: str) -> Concordance:
    """Return the concordance of the first word that the user may mean and that the archive has."""
    for word in _possible_words(snapshot, given):
        concordance = Concordance(snapshot, [word])
        postings = concordance.postings([])
        if postings is None and any(len(found.sources) for found in concordance.find()):
            return concordance
        if postings is not None and len(postings):
            return concordance
    raise UserError(f"the word {given!r} is not in the archive{suggestion(snapshot, given)}")


def _possible_words(snapshot: Snapshot, given: str) -> Iterator[str]:
    # With a word list any spelling finds all forms, and only the listed one has postings.
    has_list = bool(snapshot.manifest.settings.words)
    if not has_list:
        yield from dict.fromkeys([given, given.lower(), given.capitalize()])
    with suppress(UserError):
        yield find_word(snapshot, given)
    if given:
        yield given if has_list else lexicon_of_words(snapshot).word(given)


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
