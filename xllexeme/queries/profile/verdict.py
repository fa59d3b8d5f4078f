"""What the scores and the senses of one pair of periods allow us to say about a word."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from xllexeme.change.racing import FIRST_DEPTH
from xllexeme.change.scores import WordChange
from xllexeme.change.senses.trends import Trends, sense_trends
from xllexeme.change.thresholds import SIGNIFICANT, WELL_SUPPORTED
from xllexeme.store.samples import Pair


@dataclass(frozen=True)
class Finding:
    """A finding has a word's usages in two periods, the sense of each and the word's q.

    It calls senses by their `names` too, and passes over the `dismissed` ones.
    """

    pair: Pair
    change: WordChange
    senses: np.ndarray
    q: float | None
    names: Mapping[int, str] = field(default_factory=dict)
    dismissed: Collection[int] = ()

    @cached_property
    def trends(self) -> Trends:
        """The trends name the senses that came, went, grew or shrank."""
        found = sense_trends(self.change, self.senses, 0, 1)
        return Trends(*([sense for sense in senses if sense not in self.dismissed] for senses in found))

    @property
    def verdict(self) -> str:
        """The verdict is "changed", "shifted", "stable", "unclear" or "untested"."""
        if self.q is None:
            return "untested"
        is_significant = self.q < SIGNIFICANT
        if self.trends.gained or self.trends.lost:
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
            return ", and ".join([f"it {self._moves()} {between}", *self._swings()])
        if verdict == "shifted":
            swings = " and ".join(self._swings()) or "its use shifted"
            return f"{swings}, but no sense was gained or lost {between}"
        if verdict == "stable":
            return f"no sense gained or lost {between}, and no significant shift"
        if verdict == "untested" and self._moves():
            return f"it may have {self._moves()} {between}, but the word as a whole could not be tested"
        if verdict == "untested":
            cause = "no test could be made"
        elif self.trends.gained or self.trends.lost:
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
        for verb, senses in (("gained", self.trends.gained), ("lost", self.trends.lost)):
            if senses:
                noun = "senses" if len(senses) > 1 else "sense"
                phrases.append(f"{verb} {noun} {', '.join(map(self._called, senses))}")
        return " and ".join(phrases)

    def _swings(self) -> list[str]:
        """Return a clause for each sense that grew greatly, or if none rose for each that shrank."""
        trends = self.trends
        verb, senses = ("grew", trends.grown) if trends.grown or trends.gained else ("shrank", trends.shrunk)
        clauses = []
        for sense in senses:
            before, after = np.bincount(self.change.periods, self.senses == sense) / self.change.counts
            clauses.append(f"sense {self._called(sense)} {verb} from {before:.0%} to {after:.0%}")
        return clauses

    def _called(self, sense: int) -> str:
        return f"{sense} (“{self.names[sense]}”)" if sense in self.names else str(sense)
