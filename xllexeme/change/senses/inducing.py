"""Dividing a word's usages into senses: coarse clusters, and the smaller groups that are new."""

from typing import NamedTuple

import numpy as np

from xllexeme.change.scores import WordChange
from xllexeme.change.senses.assigning import vote
from xllexeme.change.senses.clustering import FEWEST_USAGES, find_clusters
from xllexeme.change.senses.evidence import Evidence, weigh
from xllexeme.change.senses.hierarchy import groups_of

# A group is claimed below this p, which allows for the search within its word.
_CLAIMED = 0.1
_MOST_GROUPS = 2
# A group adds nothing if more than this share of it lies in senses that are claimed already.
_MOST_TAKEN = 0.4
# A new group is a sense, and no mere topic, if its centre lies this far from that of the usages around it.
_APART_DISTANCE = 0.06
# This share of those usages' spread is enough too, which holds for a model of any scale.
_APART_SPREADS = 0.5


class Claim(NamedTuple):
    """A claim says that these usages came or grew in the period of this number.

    They are the sense of this number, or if `is_topic` only a part of it.
    """

    members: np.ndarray
    sense: int
    period: int
    p: float
    is_topic: bool


class Induced(NamedTuple):
    """Each usage has the number of a sense, 0 for the commonest. Some senses have a claim."""

    senses: np.ndarray
    claims: list[Claim]


def find_senses(change: WordChange) -> np.ndarray:
    """Return a sense's number for each usage, 0 for the commonest."""
    return induce(change, np.full(len(change.counts), np.nan)).senses


def induce(change: WordChange, chances: np.ndarray) -> Induced:
    """Find a word's senses and which of them are new. `weigh` explains the `chances`."""
    cosines = change.directions @ change.directions.T
    clusters = find_clusters(cosines, change.periods)
    count = clusters.max() + 1
    groups = np.vstack([clusters == np.arange(count)[:, None], groups_of(cosines)])
    evidence = weigh(change, groups, chances)
    claimed = np.flatnonzero(evidence.p[:count] < _CLAIMED).tolist()
    senses = clusters.copy()
    topics = []
    for group in _new_groups(groups, evidence, count):
        if _stands_apart(change, groups[group], senses):
            senses[groups[group]] = senses.max() + 1
            claimed.append(group)
        else:
            topics.append(group)
    senses = commonest_first(_without_remnants(cosines, senses))

    claims: dict[int, Claim] = {}
    # A sense has one claim at most, and a topic comes last.
    for group in [*sorted(claimed, key=lambda group: evidence.p[group]), *topics[:1]]:
        sense = int(np.bincount(senses[groups[group]]).argmax())
        is_topic = group in topics
        members = groups[group] if is_topic else senses == sense
        claim = Claim(members, sense, int(evidence.periods[group]), float(evidence.p[group]), is_topic)
        claims.setdefault(sense, claim)
    return Induced(senses, list(claims.values()))


def _new_groups(groups: np.ndarray, evidence: Evidence, clusters: int) -> list[int]:
    """Return the surest new groups that neither a claimed cluster nor a surer group covers."""
    is_taken = groups[:clusters][evidence.p[:clusters] < _CLAIMED].sum(axis=0) > 0
    chosen: list[int] = []
    for group in np.argsort(evidence.p, kind="stable").tolist():
        if evidence.p[group] >= _CLAIMED or len(chosen) == _MOST_GROUPS:
            break
        if group >= clusters and is_taken[groups[group]].mean() <= _MOST_TAKEN:
            is_taken |= groups[group]
            chosen.append(group)
    return chosen


def _stands_apart(change: WordChange, members: np.ndarray, senses: np.ndarray) -> bool:
    """Say whether a group's centre is far enough from that of the rest of the sense in which it lies."""
    rest = ~members & (senses == np.bincount(senses[members]).argmax())
    if rest.sum() < FEWEST_USAGES:
        rest = ~members
    if not rest.any():
        return False
    one, other = (change.directions[usages].mean(axis=0) for usages in (members, rest))
    distance = 1 - one @ other / max(np.linalg.norm(one) * np.linalg.norm(other), 1e-9)
    return bool(distance >= np.clip(_APART_SPREADS * (1 - other @ other), 1e-5, _APART_DISTANCE))


def _without_remnants(cosines: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """Let the usage or two that a new sense has left of a cluster join their nearest sense."""
    is_left = np.bincount(senses)[senses] < FEWEST_USAGES
    if is_left.any() and not is_left.all():
        senses[is_left] = vote(cosines[np.ix_(is_left, ~is_left)], senses[~is_left]).senses
    return senses


def commonest_first(senses: np.ndarray) -> np.ndarray:
    """Return the senses numbered from 0, by falling size."""
    return np.argsort(np.argsort(-np.bincount(senses), kind="stable"))[senses]
