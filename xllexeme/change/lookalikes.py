"""Shifts that have a duller cause than meaning.

Most causes name some of a word's usages, and explain the shift if little of it is left without them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from xllexeme.change.scores import WordChange
from xllexeme.change.thresholds import SHARE_LEFT
from xllexeme.change.traits import PairTraits, Traits, company, overlap

_FEWEST_USAGES = 3
# A group of usages is suspected once its shares of the two periods differ by this much.
_GAP = 0.2
# Shorter neighbours are mostly articles and prepositions, which come and go with real meanings.
_PHRASE_BYTES = 4
_DOMINANT = 0.85
_DOMINANT_PHRASE = 0.7

_Value = TypeVar("_Value", bound=Hashable)
BrokenWordTest = Callable[[str, str], bool]


class Flag(NamedTuple):
    """A flag names the kind of look-alike, and its reason gives the evidence. Most words have neither."""

    flag: str | None = None
    reason: str | None = None


class _Group(NamedTuple):
    """These usages are suspect. If they are `dominant` in a period, the rest are too few to clear them."""

    flag: str
    description: str
    usages: np.ndarray
    dominant: float = _DOMINANT


@dataclass
class Suspect:
    """A suspect is a word that shifted between two periods, which `change` numbers 0 and 1."""

    change: WordChange
    traits: Traits
    pair: PairTraits

    def flag(self, twins: Mapping[str, Counter[str]], is_broken: BrokenWordTest) -> Flag:
        """Return the first cause that explains the shift.

        `twins` has the company of the words that OCR confuses with this one. `is_broken` says whether two
        neighbours are the pieces of one word.
        """
        for twin, its_company in twins.items():
            if self._keeps_company(its_company):
                return Flag("ocr", f"it stands where “{twin}” does, which it may misread")
        for group in self._groups(is_broken):
            if self._gap(group.usages) >= _GAP and self._is_gone_without(group):
                return Flag(group.flag, f"{group.description} {self._in_periods(group.usages)}")
        form = self._most_uneven(self.traits.form.tolist())
        has_form = self.traits.form == form
        if self._gap(has_form) >= 2 * _GAP and self._is_little(self._shift_within_forms()):
            return Flag("forms", f"written “{form}” {self._in_periods(has_form)}")
        return Flag()

    def _keeps_company(self, twin: Counter[str]) -> bool:
        """Say whether one period's neighbours are more like the twin's than like the other period's."""
        earlier = self._company_in(0)
        later = self._company_in(1)
        low, high = sorted((overlap(earlier, twin), overlap(later, twin)))
        return high > max(low + _GAP, overlap(earlier, later))

    def _company_in(self, period: int) -> Counter[str]:
        traits = self.traits.only(self.change.periods == period)
        return company(traits.before, traits.after)

    def _groups(self, is_broken: BrokenWordTest) -> Iterator[_Group]:
        traits = self.traits
        # A store of format 1 knows only forms and units until its next run.
        if traits.before[0] is not None:
            pieces = [
                is_broken(before, form) or is_broken(form, after)
                for before, form, after in zip(traits.before, traits.form, traits.after, strict=True)
            ]
            yield _Group("ocr", "a piece of a broken word", np.array(pieces))
            yield _Group("name", "capitalised", traits.capital)
            _, passages, copies = np.unique(traits.passage, return_inverse=True, return_counts=True)
            yield _Group("boilerplate", "in repeated passages", copies[passages] >= _FEWEST_USAGES)
            yield from self._phrases()
        if self.pair.has_many_units:
            units = self.change.units
            yield _Group("document", "from one document", units == self._most_uneven(units.tolist()))

    def _phrases(self) -> Iterator[_Group]:
        """Yield the most uneven frame of two neighbours, then of the left one, then of the right one."""
        traits = self.traits
        neighbours = zip(traits.before, traits.after, strict=True)
        both_sides = [(before, after) if before and after else None for before, after in neighbours]
        left_side = [(before, "") if _is_long(before) else None for before in traits.before]
        right_side = [("", after) if _is_long(after) else None for after in traits.after]
        for frames in (both_sides, left_side, right_side):
            uneven = self._most_uneven(frames)
            if uneven is None:
                continue
            before, after = uneven
            usages = np.array([frame == uneven for frame in frames])
            [(form, _)] = Counter(traits.form[usages]).most_common(1)
            phrase = f"{before} {form} {after}".strip()
            # A frame of two short words, as in "the option of", is often the grammar of a real meaning.
            dominant = _DOMINANT if before and after else _DOMINANT_PHRASE
            yield _Group("phrase", f"in “{phrase}”", usages, dominant)

    def _shift_within_forms(self) -> float:
        """Return the mean shift of the forms that both periods have, or 0 if there is none."""
        shifts = [0.0]
        weights = [1e-9]
        for form in sorted(set(self.traits.form)):
            has_form = self.traits.form == form
            counts = self._counts(has_form)
            if counts.min() >= _FEWEST_USAGES:
                shifts.append(float(self.change.only(has_form).shift[0, 1]))
                weights.append(counts.prod() / counts.sum())
        return float(np.average(shifts, weights=weights))

    def _most_uneven(self, values: Sequence[_Value | None]) -> _Value | None:
        """Return the value whose shares of the two periods differ most."""
        gaps: dict[_Value, float] = defaultdict(float)
        step_by_period = np.array([1, -1]) / self.change.counts
        for value, step in zip(values, step_by_period[self.change.periods].tolist(), strict=True):
            if value is not None:
                gaps[value] += step
        return max(gaps, key=lambda value: abs(gaps[value]), default=None)

    def _is_gone_without(self, group: _Group) -> bool:
        rest = ~group.usages
        needed = np.maximum(_FEWEST_USAGES, (1 - group.dominant) * self.change.counts)
        if (self._counts(rest) < needed).any():
            return True
        return self._is_little(self.change.only(rest).shift[0, 1])

    def _is_little(self, shift: float) -> bool:
        return shift < SHARE_LEFT * self.change.shift[0, 1]

    def _counts(self, usages: np.ndarray) -> np.ndarray:
        return np.bincount(self.change.periods[usages], minlength=2)

    def _gap(self, usages: np.ndarray) -> float:
        earlier, later = self._counts(usages) / self.change.counts
        return abs(earlier - later)

    def _in_periods(self, usages: np.ndarray) -> str:
        earlier, later = self._counts(usages) / self.change.counts
        a, b = self.pair.labels
        return f"in {earlier:.0%} of {a} and {later:.0%} of {b}"


def _is_long(neighbour: str) -> bool:
    return len(neighbour.encode()) >= _PHRASE_BYTES
