"""Which senses came, went, grew or shrank between two periods."""

from typing import NamedTuple

import numpy as np

from xllexeme.change.scores import WordChange

# A period all but lacks a sense if it has at most this share of it, and this part of the other's share.
_STRAY_SHARE = 0.05
_STRAY_PART = 0.2
# A period has a sense from so many usages, in so many units.
_FEWEST_USAGES = 4
_FEWEST_UNITS = 2
# A sense has grown greatly if its share has doubled, and risen by this much.
_GREAT_RISE = 0.25


class Trends(NamedTuple):
    """The trends name senses by their ids. Chance is not allowed for here, but by the word's test."""

    gained: list[int]
    lost: list[int]
    grown: list[int]
    shrunk: list[int]


def sense_trends(change: WordChange, senses: np.ndarray, a: int, b: int) -> Trends:
    """Compare the senses of the periods with these numbers, of which `a` is the earlier."""
    gained, grown = _rising(change, senses, a, b)
    lost, shrunk = _rising(change, senses, b, a)
    return Trends(gained, lost, grown, shrunk)


def is_new(share_before: np.ndarray | float, share: np.ndarray | float) -> np.ndarray:
    """Say whether a sense was all but lacking before it had this share."""
    return share_before <= np.minimum(_STRAY_SHARE, _STRAY_PART * share)


def has_grown(share_before: np.ndarray | float, share: np.ndarray | float) -> np.ndarray:
    """Say whether a sense has grown greatly."""
    return share >= np.maximum(2 * share_before, share_before + _GREAT_RISE)


def _rising(change: WordChange, senses: np.ndarray, before: int, after: int) -> tuple[list[int], list[int]]:
    """Return the senses that are new in one period, and those that have only grown."""
    new = []
    grown = []
    is_after = change.periods == after
    fewest_units = min(_FEWEST_UNITS, len(np.unique(change.units[is_after])))
    for sense in np.unique(senses[is_after]).tolist():
        members = senses == sense
        units = change.units[members & is_after]
        if len(units) < _FEWEST_USAGES or len(np.unique(units)) < fewest_units:
            continue
        shares = (members[change.periods == before].mean(), members[is_after].mean())
        if is_new(*shares):
            new.append(sense)
        elif has_grown(*shares):
            grown.append(sense)
    return new, grown
