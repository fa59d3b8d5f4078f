"""How unlikely it is that chance has put so many of a group's units late, and so few early."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import betainc

from xllexeme.change.scores import WordChange
from xllexeme.change.senses.hierarchy import FEWEST_USAGES
from xllexeme.change.senses.trends import has_grown, is_new

# A word is searched once, and perhaps again in a deeper sample.
_LOOKS = 2


class Evidence(NamedTuple):
    """Each group has the number of the period in which it rose most surely, and a p-value for that.

    The p-value allows for all groups and periods. It may pass 1, and is infinite unless the group is new or
    has grown greatly.
    """

    periods: np.ndarray
    p: np.ndarray


class _Tally(NamedTuple):
    """This counts by group and trial. The last row is for all of the word's usages."""

    usages: np.ndarray
    units: np.ndarray

    def summed(self, weights: np.ndarray) -> "_Tally":
        return _Tally(self.usages @ weights, self.units @ weights)


def weigh(change: WordChange, groups: np.ndarray, chances: np.ndarray) -> Evidence:
    """Try each group in each period alone, and in all periods from that one on, against all earlier ones.

    `chances` is NaN, or for a period before which the word was rare the chance that a usage lies in it.
    """
    numbers = np.arange(len(change.counts))
    was_rare = ~np.isnan(chances)
    alone = numbers[was_rare | (numbers > 0)]
    onsets = np.concatenate([alone, numbers[1:-1]])
    if not len(onsets) or not len(groups):
        return Evidence(np.zeros(len(groups), np.int64), np.full(len(groups), np.inf))
    is_alone = np.arange(len(onsets)) < len(alone)
    by_period = _tally(change, np.vstack([groups, np.ones(len(change.periods), bool)]))
    before = by_period.summed(numbers[:, None] < onsets)
    after = by_period.summed(np.where(is_alone, numbers[:, None] == onsets, numbers[:, None] >= onsets))

    # Usages of one unit are neither independent nor all alike, so the less telling of the two shares counts.
    chance = np.maximum(
        *(late[-1] / (late[-1] + early[-1]) for early, late in zip(before, after, strict=True))
    )
    chance = np.where(is_alone & was_rare[onsets], np.fmin(chances[onsets], chance), chance)
    shares = [tally.usages[:-1] / np.maximum(tally.usages[-1], 1) for tally in (before, after)]
    is_rising = (is_new(*shares) | has_grown(*shares)) & (after.usages[:-1] >= FEWEST_USAGES)
    is_rising &= by_period.usages[:-1, onsets] > 0
    tails = np.full(is_rising.shape, np.inf)
    trials = np.broadcast_to(chance, tails.shape)[is_rising]
    tails[is_rising] = betainc(after.units[:-1][is_rising], before.units[:-1][is_rising] + 1, trials)

    best = tails.min(axis=1)
    # Tarone's correction: only a trial with units enough to reach a p-value counts against it.
    least_possible = np.sort(chance ** (before.units[:-1] + after.units[:-1]), axis=None)
    rivals = np.maximum(np.searchsorted(least_possible, best * 1.001, "right"), 1)
    return Evidence(onsets[tails.argmin(axis=1)], best * rivals * _LOOKS)


def _tally(change: WordChange, groups: np.ndarray) -> _Tally:
    """Count each group's usages and units in each period."""
    usages = np.arange(len(change.periods))
    _, units = np.unique(change.units, return_inverse=True)
    cells, blocks = np.unique(change.periods * len(usages) + units, return_inverse=True)
    in_blocks = csr_array((np.ones(len(usages), np.float32), (blocks, usages))) @ groups.T.astype(np.float32)
    in_period = (cells // len(usages) == np.arange(len(change.counts))[:, None]).astype(np.float32)
    return _Tally(*((in_period @ counts).T.astype(np.float64) for counts in (in_blocks, np.sign(in_blocks))))
