"""What the scores and the clusters of one pair of periods allow us to say about a word."""

from dataclasses import dataclass

import numpy as np

from xllexeme.change.racing import FIRST_DEPTH
from xllexeme.change.scores import WordChange
from xllexeme.change.thresholds import SIGNIFICANT, WELL_SUPPORTED
from xllexeme.store.samples import Pair


@dataclass(frozen=True)
class Finding:
    """A finding has a word's usages in two periods, its q, and the numbers of the senses gained and lost."""

    pair: Pair
    change: WordChange
    q: float | None
    gained: list[int]
    lost: list[int]

    @property
    def verdict(self) -> str:
        """The verdict is "changed", "shifted", "stable", "unclear" or "untested"."""
        if self.q is None:
            return "untested"
        is_significant = self.q < SIGNIFICANT
        if self.gained or self.lost:
            return "changed" if is_significant else "unclear"
        if self._is_scant():
            return "unclear"
        return "shifted" if is_significant else "stable"

    @property
    def changed(self) -> bool | None:
        """A word has changed if it gained or lost a sense beyond chance. Without a test this is None."""
        return None if self.q is None else self.verdict == "changed"

    @property
    def summary(self) -> str:
        """The summary is the verdict as a clause, which the terminal and the site both show."""
        a, b = self.pair
        between = f"between {a} and {b}"
        verdict = self.verdict
        if verdict == "changed":
            return f"it {self._moves()} {between}"
        if verdict == "shifted":
            return f"its use shifted, but no sense was gained or lost {between}"
        if verdict == "stable":
            return f"no sense gained or lost {between}, and no significant shift"
        if verdict == "untested":
            cause = "no test could be made"
        elif self.gained or self.lost:
            cause = f"it may have {self._moves()}, but chance could give as much"
        else:
            cause = "a period has few usages or documents"
        return f"too little evidence to tell whether a sense came or went {between}: {cause}"

    def _is_scant(self) -> bool:
        """Say whether a period has so few units or usages that finding nothing says nothing."""
        units = np.bincount(self.change.blocks.periods)
        return bool(units.min() < WELL_SUPPORTED or self.change.counts.min() <= FIRST_DEPTH)

    def _moves(self) -> str:
        """Return a phrase such as "gained senses 2, 3 and lost sense 1"."""
        phrases = []
        for verb, numbers in (("gained", self.gained), ("lost", self.lost)):
            if numbers:
                noun = "senses" if len(numbers) > 1 else "sense"
                phrases.append(f"{verb} {noun} {', '.join(map(str, numbers))}")
        return " and ".join(phrases)
