"""What the rest of the vocabulary says about whether one word's shift is a look-alike."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.lookalikes import Flag, Suspect
from xllexeme.change.racing import FIRST_DEPTH
from xllexeme.change.thresholds import MIN_UNITS
from xllexeme.change.traits import PairTraits, Traits, company
from xllexeme.common.columns import positions_in, runs
from xllexeme.common.hashing import hash_data, hash_text
from xllexeme.contexts.languages import split_language
from xllexeme.contexts.misreadings import broken_word_test, possible_originals
from xllexeme.scoring.words import StoredWords, Word
from xllexeme.store.samples import Pair, no_deeper_than

# A period's style is read off so many words, its anchors, which are chosen by hash.
_ANCHORS = 256
# With fewer, no style is known.
_LEAST_ANCHORS = 100
# Anchors are first taken from the words that span this share of the most periods that any word spans.
_WIDE_SHARE = 0.8


@dataclass
class Background:
    """The background holds the traits of some pairs of periods, and the company of each word's OCR twins."""

    language: str
    pairs: dict[Pair, PairTraits]
    twins: dict[str, dict[str, Counter[str]]]
    _digests: dict[Pair, int]

    @classmethod
    def of(cls, words: StoredWords, samples: pa.Table, pairs: Iterable[Pair]) -> "Background":
        """Read the background of these pairs of periods. `samples` is the whole samples table."""
        anchors = _anchors(samples)
        anchor_periods = positions_in(anchors["period"], words.periods)
        means = [word.means(np.float32) for word in words.each(anchors, words.models[0])]
        with_many_units = _periods_with_many_units(samples)
        traits = {}
        digests = {}
        for a, b in pairs:
            has_many_units = {a, b} <= with_many_units
            style = _style(means, a, b)
            traits[a, b] = PairTraits((a, b), has_many_units, style)
            in_pair = np.isin(anchor_periods, [words.periods.index(a), words.periods.index(b)])
            style_inputs = [] if style is None else anchors["digest"].filter(in_pair).to_pylist()
            digests[a, b] = hash_data(has_many_units, style_inputs)
        return cls(words.language, traits, _twins(words, samples), digests)

    def digest(self, word: str, pair: Pair) -> int:
        """Return a hash of all that a flag depends on besides the word's usages, or 0 without a test."""
        if pair not in self._digests:
            return 0
        return hash_data(self._digests[pair], self.twins.get(word))

    def flag(self, word: Word, pair: Pair, styled: bool = True) -> Flag:
        """Return the duller cause of a word's shift, if it has one.

        The style is known only for the first model, so `styled` is false for a word of the second.
        """
        pair_traits = self.pairs[pair]
        if not styled:
            pair_traits = pair_traits._replace(style=None)
        in_pair = word.usages_in(pair)
        traits = Traits(*(word.usages[name].to_numpy() for name in Traits._fields))
        suspect = Suspect(word.change.only(in_pair), traits.only(in_pair), pair_traits)
        _, language = split_language(word.word, self.language)
        return suspect.flag(self.twins.get(word.word, {}), broken_word_test(language))


def _anchors(samples: pa.Table) -> pa.Table:
    """Return the first usages of some words that span many periods, or of none."""
    counted = samples.group_by("word").aggregate([("period", "count")]).to_pydict()
    spans = dict(zip(counted["word"], counted["period_count"], strict=True))
    wide = max(spans.values(), default=0) * _WIDE_SHARE
    ordered = sorted(spans, key=lambda word: (spans[word] < wide, hash_text(word), word))
    chosen = ordered[:_ANCHORS] if len(ordered) >= _LEAST_ANCHORS else []
    return no_deeper_than(samples.filter(positions_in(samples["word"], chosen) >= 0), FIRST_DEPTH)


def _style(means: list[dict[str, np.ndarray]], a: str, b: str) -> np.ndarray | None:
    """Return how the anchors' means move from one period to the other, if enough of them are in both."""
    moves = [by_period[b] - by_period[a] for by_period in means if a in by_period and b in by_period]
    return np.mean(moves, axis=0) if len(moves) >= _LEAST_ANCHORS else None


def _periods_with_many_units(samples: pa.Table) -> set[str]:
    """Return the periods in which some word has units enough for a test."""
    most_units = samples.group_by("period").aggregate([("units", "max")]).to_pylist()
    return {row["period"] for row in most_units if row["units_max"] >= MIN_UNITS}


def _twins(words: StoredWords, samples: pa.Table) -> dict[str, dict[str, Counter[str]]]:
    """Return for each word the company of the sampled words that it could be a misreading of."""
    sampled = set(pc.unique(samples["word"]).to_pylist())
    twins_of = {}
    for word in sampled:
        twins = possible_originals(word) & sampled
        if twins:
            twins_of[word] = sorted(twins)
    companies = _companies(words, set().union(*twins_of.values()))
    found = {}
    for word, ordered in twins_of.items():
        found[word] = {twin: companies[twin] for twin in ordered if twin in companies}
    return found


def _companies(words: StoredWords, wanted: set[str]) -> dict[str, Counter[str]]:
    usages = words.usages.lookup(wanted, ["word", "before", "after"])
    companies = {}
    for rows in runs(usages["word"]):
        columns = usages[rows].to_pydict()
        companies[columns["word"][0]] = company(columns["before"], columns["after"])
    return companies
