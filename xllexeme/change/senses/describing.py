"""What there is to say about a sense that came or grew: its counts, its distance, and any duller cause."""

from typing import NamedTuple

import numpy as np

from xllexeme.change.lookalikes import Flag
from xllexeme.change.scores import WordChange
from xllexeme.change.senses.trends import has_grown, is_new
from xllexeme.change.thresholds import MIN_UNITS
from xllexeme.change.traits import Traits

_TYPICAL = 16
# A sense is measured against this share of the earlier usages, its nearest: they are the closest old sense.
_NEAREST_SHARE = 0.25
# So much of a sense's own spread is taken off, since a loose heap of strays is far from everything.
_SPREAD_SHARE = 0.3
# A duller cause explains a sense if it covers more than this share of its usages.
_MOST = 0.5
_COPIES = 3


class Description(NamedTuple):
    """A description has the columns of the novelties table, with `typical` as numbers of usages."""

    kind: str
    n_before: int
    n: int
    share_before: float
    share: float
    units: int
    distance: float
    flag: str | None
    reason: str | None
    typical: np.ndarray


def distance_of(change: WordChange, members: np.ndarray, period: int) -> float:
    """Return how far the members from a period on lie from the word's nearest other usages before it.

    If there are none, those count as no farther than the members are from each other.
    """
    late = change.directions[members & (change.periods >= period)]
    centre = late.mean(axis=0)
    spread = float(1 - centre @ centre) * len(late) / max(len(late) - 1, 1)
    distances = np.sort(1 - (change.directions @ centre)[~members & (change.periods < period)])
    nearest = float(distances[: max(int(_NEAREST_SHARE * len(distances)), 1)].mean()) if len(distances) else 0
    # One or two earlier usages may be strays themselves.
    trust = len(distances) / (len(distances) + 1)
    return trust * nearest + (1 - trust - _SPREAD_SHARE) * spread


def describe(change: WordChange, traits: Traits, members: np.ndarray, period: int) -> Description | None:
    """Describe some usages as a sense of this period, or return None unless it came or grew greatly."""
    is_before = change.periods < period
    is_then = change.periods == period
    then = members & is_then
    if not then.any():
        return None
    n_before = int(members[is_before].sum())
    share_before = n_before / max(int(is_before.sum()), 1)
    share = float(members[is_then].mean())
    # A sense may begin slowly, and be plain only with the later periods.
    highest = max(share, float(members[~is_before].mean()))
    kind = "new" if is_new(share_before, highest) else "grown" if has_grown(share_before, highest) else None
    if kind is None:
        return None
    units = len(np.unique(change.units[then]))
    flag = _flag(change, traits, members & ~is_before, bool(is_before.any()))
    counts = (n_before, int(then.sum()), share_before, share, units)
    return Description(
        kind, *counts, distance_of(change, members, period), *flag, _typical(change, members, then)
    )


def _flag(change: WordChange, traits: Traits, late: np.ndarray, was_seen: bool) -> Flag:
    """Return the first duller cause of a sense's `late` usages. A phrase is none: it may name a new thing."""
    # A store of format 1 knows only forms and units until its next run.
    if traits.before[0] is not None:
        capitals = traits.capital[late].mean()
        if capitals > _MOST:
            return Flag("name", f"capitalised in {capitals:.0%} of its usages")
        _, passages, copies = np.unique(traits.passage[late], return_inverse=True, return_counts=True)
        repeated = (copies[passages] >= _COPIES).mean()
        if repeated > _MOST:
            return Flag("boilerplate", f"in repeated passages in {repeated:.0%} of its usages")
    _, by_unit = np.unique(change.units[late], return_counts=True)
    from_one = by_unit.max() / by_unit.sum()
    if from_one > _MOST and len(np.unique(change.units)) >= 2 * MIN_UNITS:
        return Flag("document", f"from one document in {from_one:.0%} of its usages")
    if not was_seen:
        return Flag("word", "the word itself is new")
    return Flag()


def _typical(change: WordChange, members: np.ndarray, then: np.ndarray) -> np.ndarray:
    """Return the period's members that lie nearest to the sense's centre, with each unit's best first."""
    usages = np.flatnonzero(then)
    closeness = change.directions[usages] @ change.directions[members].mean(axis=0)
    usages = usages[np.argsort(-closeness, kind="stable")]
    is_repeat = np.ones(len(usages), bool)
    is_repeat[np.unique(change.units[usages], return_index=True)[1]] = False
    return usages[np.argsort(is_repeat, kind="stable")][:_TYPICAL]
