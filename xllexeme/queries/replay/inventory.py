"""A word's senses while its steps are replayed."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from xllexeme.queries.replay.extent import FEWEST, extent
from xllexeme.queries.replay.points import NO_SENSE, Points, commonest
from xllexeme.store.curation.history import SeenSense


class Inventory:
    """The inventory has each point's sense, and what users have said of the senses.

    `curated` has an entry for each sense that a step has found or made, which follows its id through merges.
    """

    def __init__(self, points: Points, computed: np.ndarray) -> None:
        self.points = points
        self.senses = points.with_senses(computed)
        self.names: dict[int, str] = {}
        self.dismissed: set[int] = set()
        self.curated: list[int] = []
        self.is_moved = np.zeros(len(self.senses), bool)

    def hold(self, sense: int) -> int:
        """Note that a step concerns this sense, and return the place in `curated` that will follow its id."""
        self.curated.append(sense)
        return len(self.curated) - 1

    def merge(self, sense: int, into: int) -> None:
        """Give a sense's usages to another, and its name if that has none."""
        if sense == into:
            return
        self.senses[self.senses == sense] = into
        self.curated = [into if known == sense else known for known in self.curated]
        self.dismissed.discard(sense)
        if sense in self.names:
            self.names.setdefault(into, self.names.pop(sense))

    def move(self, moved: np.ndarray, sense: int, seen: np.ndarray) -> None:
        """Give points to a sense. Once it has several that were moved, ones not `seen` may follow."""
        sources = np.isin(self.senses, self.senses[moved]) & ~np.isin(self.senses, [sense, NO_SENSE])
        self.senses[moved] = sense
        self.is_moved |= moved
        examples = self.is_moved & (self.senses == sense)
        stayed = sources & seen & ~moved
        undecided = sources & ~seen & ~self.is_moved & self.points.has_vector
        if examples.sum() >= FEWEST and (stayed & self.points.has_vector).any():
            follows = self.points.nearest_classes(examples.astype(int), examples | stayed, undecided) == 1
            self.senses[np.flatnonzero(undecided)[follows]] = sense

    def restore(self, seen: SeenSense, others: Sequence[SeenSense], is_local: bool, spare: int) -> int | None:
        """Make a sense that a user saw one sense again, and return its id, or None if it cannot be found.

        The numbers of the seen senses are used if they are this store's. A sense that can have no other id
        gets the first free one from `spare` on.
        """
        members = self.points.marked(seen.usages)
        known = self.senses[members & (self.senses != NO_SENSE)]
        if not len(known):
            return None
        host = commonest(known)
        number = seen.number if is_local else None
        outside = self.points.marked(key for other in others for key in other.usages) & ~members
        inside = extent(self.points, self.senses, members, outside, number)
        # A usage that was moved, and that this user did not see, stays with the sense that it was moved to.
        unseen = self.is_moved & ~members & ~outside
        inside[unseen] = self.senses[unseen] == host

        is_host = host == number or self._lies_mostly(host, inside)
        if number is not None and (
            number == host or self._is_free(number) or self._lies_mostly(number, inside)
        ):
            sense = number
        else:
            sense = host if is_host else self._first_free(spare)
        if is_host:
            was_dismissed = host in self.dismissed
            self.merge(host, sense)
            if was_dismissed:
                self.dismissed.add(sense)
        displaced = (self.senses == sense) & ~inside
        self.senses[inside] = sense
        self._rehouse(displaced, others, is_local, spare)
        return sense

    def _rehouse(
        self, displaced: np.ndarray, others: Sequence[SeenSense], is_local: bool, spare: int
    ) -> None:
        """Give back to the other senses what has come to share a cluster with the restored one."""
        seen_in = np.full(len(self.senses), -1)
        for place, other in enumerate(others):
            seen_in[self.points.marked(other.usages)] = place
        seen = displaced & (seen_in >= 0)
        if not seen.any():
            return
        belongs_to = seen_in.copy()
        belongs_to[displaced & ~seen] = self.points.nearest_classes(seen_in, seen, displaced & ~seen)
        for place in np.unique(seen_in[seen]):
            number = others[place].number
            elsewhere = self.senses[(seen_in == place) & ~displaced & (self.senses != NO_SENSE)]
            if len(elsewhere) >= (seen & (seen_in == place)).sum() or (is_local and number in elsewhere):
                sense = commonest(elsewhere)
            else:
                sense = number if is_local and self._is_free(number) else self._first_free(spare)
            self.senses[displaced & (belongs_to == place)] = sense

    def _lies_mostly(self, sense: int, inside: np.ndarray) -> bool:
        its_points = self.senses == sense
        return bool(2 * (its_points & inside).sum() > its_points.sum())

    def _is_free(self, sense: int) -> bool:
        return sense not in self.senses and sense not in self.curated

    def _first_free(self, first: int) -> int:
        return next(filter(self._is_free, count(first)))
