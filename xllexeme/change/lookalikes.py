"""Shifts that have a duller cause than meaning.

Most causes name some of a word's usages, and explain the shift if little of it is left without them.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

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


class _Kinds(NamedTuple):
    """These are the distinct values of a trait, and for each usage the number of its own."""

    values: list[Any]
    numbers: np.ndarray

    @classmethod
    def of(cls, trait: np.ndarray) -> "_Kinds":
        numbers: dict[Any, int] = {}
        of_usages = [numbers.setdefault(value, len(numbers)) for value in trait.tolist()]
        return cls(list(numbers), np.array(of_usages))

    def where(self, test: Callable[[Any], bool]) -> np.ndarray:
        """Mark the usages whose value passes a test."""
        return np.array(list(map(test, self.values)))[self.numbers]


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
        has_form = self._most_uneven(_Kinds.of(self.traits.form).numbers)
        form = self.traits.form[has_form.argmax()]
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
            units = _Kinds.of(self.change.units)
            yield _Group("document", "from one document", self._most_uneven(units.numbers))

    def _phrases(self) -> Iterator[_Group]:
        """Yield the most uneven frame of two neighbours, then of the left one, then of the right one."""
        traits = self.traits
        left = _Kinds.of(traits.before)
        right = _Kinds.of(traits.after)
        _, frames = np.unique(left.numbers * len(right.values) + right.numbers, return_inverse=True)
        # A frame of two short words, as in "the option of", is often the grammar of a real meaning.
        for usages, phrase, dominant in (
            (self._most_uneven(frames, left.where(bool) & right.where(bool)), "{0} {1} {2}", _DOMINANT),
            (self._most_uneven(left.numbers, left.where(_is_long)), "{0} {1}", _DOMINANT_PHRASE),
            (self._most_uneven(right.numbers, right.where(_is_long)), "{1} {2}", _DOMINANT_PHRASE),
        ):
            if usages.any():
                first = usages.argmax()
                [(form, _)] = Counter(traits.form[usages]).most_common(1)
                written = phrase.format(traits.before[first], form, traits.after[first]).strip()
                yield _Group("phrase", f"in “{written}”", usages, dominant)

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

    def _most_uneven(self, kinds: np.ndarray, among: np.ndarray | bool = True) -> np.ndarray:
        """Mark the usages of the kind whose shares of the two periods differ most, `among` those marked."""
        step_by_period = np.array([1, -1]) / self.change.counts
        gaps = np.abs(np.bincount(kinds, step_by_period[self.change.periods]))
        widest = np.where(among, gaps[kinds], -1).argmax()
        return (kinds == kinds[widest]) & among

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
