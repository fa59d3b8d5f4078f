"""The list of words that appear or disappear, with their units and flags."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.thresholds import MIN_UNITS
from xllexeme.common.columns import positions_in
from xllexeme.common.progress import log
from xllexeme.queries.arguments import Period, check_count, chosen_pair
from xllexeme.queries.omissions import is_on_other_pair, on_other_pairs
from xllexeme.queries.since import Since, earlier_snapshot
from xllexeme.queries.turnover.candidates import SUMMED, TRENDS, missing_words, not_listed_in
from xllexeme.queries.turnover.copies import Copies
from xllexeme.queries.turnover.tallies import tallies_of
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot


class Turnover(NamedTuple):
    """A turnover has the first `rows` of each trend, the `total` of words, and notes on all of them."""

    rows: pa.Table
    total: int
    notes: list[str]


def turnover(
    snapshot: Snapshot,
    n: int | None = 20,
    between: Sequence[Period] | None = None,
    since: Since | None = None,
) -> pa.Table:
    """Return the `n` words that appear, then the `n` that disappear, and log those on other periods."""
    check_count(n)
    earlier = None if since is None else earlier_snapshot(snapshot, since)
    found = find_turnover(snapshot, chosen_pair(snapshot, between), n, not between, earlier)
    for note in found.notes:
        log.info("%s", note)
    return found.rows


def find_turnover(
    snapshot: Snapshot, pair: Pair, n: int | None, other_pairs: bool, earlier: Snapshot | None = None
) -> Turnover:
    """List the first `n` words of each trend, or all, without those that an `earlier` snapshot lists.

    `missing_words` explains `other_pairs`.
    """
    candidates = missing_words(snapshot, pair, other_pairs)
    if earlier:
        candidates = not_listed_in(earlier, candidates, None if other_pairs else pair)
    listing = _Listing(snapshot, candidates, pair)
    places = len(candidates) if n is None else n
    # A word's documents bound its units, so the first places are settled once all that hold them are counted.
    reach = places
    while listing.is_estimate[listing.first(places)].any():
        contenders = listing.first(reach)
        listing.count_units(contenders[listing.is_estimate[contenders]])
        reach = min(2 * reach, len(candidates))
    elsewhere = candidates.filter(is_on_other_pair(candidates, pair))
    commonest = elsewhere.append_column("count", pc.add(elsewhere["count_a"], elsewhere["count_b"]))
    commonest = commonest.sort_by([("count", "descending"), ("word", "ascending")])
    return Turnover(listing.rows(listing.first(places)), len(candidates), on_other_pairs(commonest, pair))


class _Listing:
    """A listing orders the candidates by what is known of their units, which `is_estimate` may overstate."""

    def __init__(self, snapshot: Snapshot, candidates: pa.Table, pair: Pair) -> None:
        self._snapshot = snapshot
        self._candidates = candidates.select([name for name in candidates.column_names if name not in SUMMED])
        manifest = snapshot.manifest
        self.is_estimate = np.zeros(len(candidates), bool)
        if snapshot.has("vocabulary"):
            occurrences, capitals, documents = (candidates[name].to_numpy() for name in SUMMED)
            self._units = documents.copy()
            # The usages in a copy are repeats.
            has_repeats = occurrences > pc.add(candidates["count_a"], candidates["count_b"]).to_numpy()
            if manifest.in_shared_units:
                self.is_estimate[:] = True
            else:
                self.is_estimate = has_repeats
        else:
            self._units, _, occurrences, capitals = tallies_of(snapshot, candidates, with_capitals=True)
        self._is_name = capitals > occurrences / 2
        sizes = np.array(list(manifest.periods.values()))
        a, b = (positions_in(candidates[side], list(manifest.periods)) for side in ("period_a", "period_b"))
        self._has_many_documents = np.minimum(sizes[a], sizes[b]) >= MIN_UNITS
        self._is_elsewhere = is_on_other_pair(candidates, pair)
        self._strays = np.minimum(candidates["count_a"].to_numpy(), candidates["count_b"].to_numpy())
        self._trends = positions_in(candidates["trend"], TRENDS)

    def first(self, n: int) -> np.ndarray:
        """Return the numbers of each trend's first `n` words.

        The pair's words of many units and no stray usage come first, and those with a flag last.
        """
        keys = {
            "flagged": self._is_name | self._is_from_few(),
            "elsewhere": self._is_elsewhere,
            "spread": -self._units / (1 + self._strays),
            "word": self._candidates["word"],
        }
        order = pc.sort_indices(pa.table(keys), [(name, "ascending") for name in keys]).to_numpy()
        return np.concatenate([order[self._trends[order] == trend][:n] for trend in range(len(TRENDS))])

    def count_units(self, numbers: np.ndarray) -> None:
        """Replace these words' estimates by their units."""
        rows = self._candidates.take(numbers)
        if self._snapshot.manifest.in_shared_units:
            self._units[numbers] = tallies_of(self._snapshot, rows).units
        elif self._copies.parts:
            in_copies = tallies_of(self._snapshot, rows, only=self._copies)
            self._units[numbers] -= in_copies.documents - in_copies.units
        else:
            self.is_estimate[:] = False
        self.is_estimate[numbers] = False

    def rows(self, numbers: np.ndarray) -> pa.Table:
        """Return these words' rows as users see them."""
        flags = pc.if_else(self._is_name, "name", pc.if_else(self._is_from_few(), "document", None))
        rows = self._candidates.take(numbers).append_column("units", [self._units[numbers]])
        return rows.append_column("flag", flags.take(numbers))

    @cached_property
    def _copies(self) -> Copies:
        return Copies.of(self._snapshot)

    def _is_from_few(self) -> np.ndarray:
        return self._has_many_documents & (self._units < MIN_UNITS)
