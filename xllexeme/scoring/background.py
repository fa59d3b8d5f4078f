"""What the rest of the vocabulary says about whether one word's shift is a look-alike."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.lookalikes import Flag, Setting, Suspect, Traits, company
from xllexeme.change.racing import FIRST_DEPTH
from xllexeme.change.scores import MIN_UNITS
from xllexeme.common.columns import positions_in, runs
from xllexeme.common.hashing import hash_data, hash_text
from xllexeme.contexts.languages import split_language
from xllexeme.contexts.misreadings import broken_word_test, originals
from xllexeme.scoring.words import Word, Words
from xllexeme.store.samples import Pair, shallow

# A period's style is read off so many words, chosen by hash. A list of fewer than the least has none.
_ANCHORS, _LEAST_ANCHORS = 256, 100


@dataclass
class Background:
    language: str
    settings: dict[Pair, Setting]
    twins: dict[str, dict[str, Counter[str]]]
    _digests: dict[Pair, int]

    @classmethod
    def of(cls, words: Words, samples: pa.Table, pairs: Iterable[Pair]) -> "Background":
        """From the whole samples table, for these pairs of periods."""
        anchors = _anchors(words, samples)
        periods = positions_in(anchors["period"], words.periods)
        means = {
            word: dict(zip(held, change.means.astype(np.float32), strict=True))
            for word, held, change, _ in words.each(anchors, words.models[0])
        }
        most_units = samples.group_by("period").aggregate([("units", "max")]).to_pylist()
        roomy = {row["period"] for row in most_units if row["units_max"] >= MIN_UNITS}
        settings, digests = {}, {}
        for a, b in pairs:
            moves = [own[b] - own[a] for own in means.values() if a in own and b in own]
            style = np.mean(moves, axis=0) if len(moves) >= _LEAST_ANCHORS else None
            settings[a, b] = Setting((a, b), {a, b} <= roomy, style)
            own = np.isin(periods, [words.periods.index(a), words.periods.index(b)]) & (style is not None)
            digests[a, b] = hash_data({a, b} <= roomy, anchors["digest"].filter(own).to_pylist())
        return cls(words.language, settings, _twins(words, samples), digests)

    def digest(self, word: str, pair: Pair) -> int:
        """Of all that a flag depends on besides the word's own usages. 0 for a pair that is not tested."""
        return hash_data(self._digests[pair], self.twins.get(word)) if pair in self._digests else 0

    def flag(self, word: Word, pair: Pair, styled: bool = True) -> Flag:
        """The style is known only for the first model, so `styled` is false for a word of the second."""
        setting = self.settings[pair] if styled else self.settings[pair]._replace(style=None)
        both = word.between(*pair)
        traits = Traits(*(word.usages[name].to_numpy() for name in Traits._fields)).only(both)
        is_broken = broken_word_test(split_language(word.word, self.language)[1])
        return Suspect(word.change.only(both), traits, setting).flag(self.twins.get(word.word, {}), is_broken)


def _anchors(words: Words, samples: pa.Table) -> pa.Table:
    """The first usages of some words that span many periods, or of none."""
    spans = samples.group_by("word").aggregate([("period", "count")]).to_pydict()
    enough = max(spans["period_count"], default=0) * 0.8
    order = sorted(
        (count < enough, hash_text(word), word) for word, count in zip(*spans.values(), strict=True)
    )
    chosen = [word for _, _, word in order[:_ANCHORS]] if len(order) >= _LEAST_ANCHORS else []
    return shallow(samples.filter(positions_in(samples["word"], chosen) >= 0), FIRST_DEPTH)


def _twins(words: Words, samples: pa.Table) -> dict[str, dict[str, Counter[str]]]:
    """For each word, the company of the sampled words that it could be a misreading of."""
    known = set(pc.unique(samples["word"]).to_pylist())
    confused = {word: sorted(own) for word in known if (own := originals(word) & known)}
    rows = words.usages.lookup(
        {twin for own in confused.values() for twin in own}, ["word", "before", "after"]
    )
    each = (rows[run].to_pydict() for run in runs(rows["word"]))
    companies = {own["word"][0]: company(own["before"], own["after"]) for own in each}
    return {word: {t: companies[t] for t in own if t in companies} for word, own in confused.items()}
