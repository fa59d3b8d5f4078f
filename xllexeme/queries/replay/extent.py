"""Which of today's usages have a sense that a user saw.

Those that the user saw stay where they were seen. The others follow their cluster, as far as the seen ones
show that it is that sense.
"""

import numpy as np

from xllexeme.queries.replay.points import NO_SENSE, Points, commonest

# Fewer seen usages are strays, and say nothing of the cluster in which they lie.
FEWEST = 3
# A sense reaches as far as this part of its own usages lie from their nearest others.
_REACH = 0.95


def extent(
    points: Points, senses: np.ndarray, members: np.ndarray, others: np.ndarray, number: int | None
) -> np.ndarray:
    """Mark the points of the sense in which the user saw `members` and not `others`, under that `number`."""
    inside = members.copy()
    homes = {number}
    if (members & points.is_sampled).any():
        homes.add(commonest(senses[members & points.is_sampled]))
    for sense in set(senses[members].tolist()) - {NO_SENSE}:
        cluster = senses == sense
        unseen = cluster & ~members & ~others
        own = (cluster & members).sum()
        foreign = (cluster & others).sum()
        if not unseen.any() or (own < FEWEST and sense not in homes):
            continue
        joining = unseen.copy()
        if foreign >= min(FEWEST, own):
            joining[unseen] = points.nearest_classes(members.astype(int), cluster & ~unseen, unseen) == 1
        # A sense that has arisen since must not vanish into one that was named or dismissed.
        if sense in homes or _are_within_reach(points, members, joining):
            inside |= joining
    return inside


def _are_within_reach(points: Points, members: np.ndarray, candidates: np.ndarray) -> bool:
    """Say whether the candidates mostly lie as near to the members as these do to each other."""
    known = points.directions[members & points.has_vector]
    new = points.directions[candidates & points.has_vector]
    if len(known) < 2 or not len(new):
        return False
    count = min(FEWEST, len(known) - 1)
    # The nearest to a member is itself.
    among_members = np.sort(1 - known @ known.T)[:, 1 : count + 1].mean(axis=1)
    from_members = np.sort(1 - new @ known.T)[:, :count].mean(axis=1)
    return bool(np.median(from_members) <= np.quantile(among_members, _REACH))
