"""The periods and counts that a user gives to a query."""

import sys
from collections.abc import Sequence

from xllexeme.common.checks import check_text, check_whole, one_or_several
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.periods import find_period
from xllexeme.scoring.coverage import Coverage
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

# A period is named by its label, or by a year in it.
Period = str | int


def check_count(n: int | None) -> None:
    """Refuse an -n that is not a positive whole number. None asks for every row."""
    if n is not None:
        check_whole("-n", n, 1, sys.maxsize)


def chosen_periods(snapshot: Snapshot, period: Period | None) -> list[str]:
    """Return the label of the period that --period names, or without one all labels."""
    periods = list(snapshot.manifest.periods)
    if period is None:
        return periods
    return [find_period(_period_name(period), periods)]


def chosen_pair(snapshot: Snapshot, between: Sequence[Period] | None) -> Pair:
    """Return the pair that --between names, or else the main pair, which is logged."""
    pair = named_pair(snapshot, between)
    if pair is None:
        pair = main_pair(Coverage.of(snapshot))
        log.info("comparing %s with %s", *pair)
    return pair


def named_pair(snapshot: Snapshot, between: Sequence[Period] | None) -> Pair | None:
    """Return the labels of the two periods that --between names, the earlier first, if it names any."""
    if not between:
        return None
    periods = list(snapshot.manifest.periods)
    names = period_names(between)
    labels = {find_period(name, periods) for name in names} if len(names) == 2 else set()
    if len(labels) != 2:
        raise UserError("--between needs two different periods")
    a, b = sorted(labels, key=periods.index)
    return a, b


def main_pair(coverage: Coverage) -> Pair:
    """Return the labels of the two periods that most words are compared between."""
    if coverage.main_pair is None:
        raise UserError("no word is frequent enough in two periods: lower --min-count and run again")
    a, b = coverage.main_pair
    return coverage.periods[a], coverage.periods[b]


def period_names(between: Sequence[Period]) -> list[str]:
    """Return the values of --between as checked text."""
    return [_period_name(period) for period in one_or_several(between)]


def _period_name(period: Period) -> str:
    if isinstance(period, int):
        check_whole("a year", period)
    check_text("a period", str(period))
    return str(period)
