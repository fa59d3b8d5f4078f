"""What the periods and a word's OCR twins say about whether its shift is a look-alike."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import pyarrow as pa

from xllexeme.change.lookalikes import Flag, Suspect
from xllexeme.change.thresholds import MIN_UNITS
from xllexeme.change.traits import PairTraits, Traits, company
from xllexeme.common.columns import runs
from xllexeme.common.hashing import hash_data
from xllexeme.contexts.languages import language_code, split_language
from xllexeme.contexts.misreadings import broken_word_test, possible_originals
from xllexeme.scoring.words import Word
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table


@dataclass(frozen=True)
class Background:
    """The background holds the traits of some pairs of periods, and the company of some words' OCR twins."""

    language: str
    pairs: dict[Pair, PairTraits]
    samples: Table
    usages: Table
    twins: dict[str, dict[str, Counter[str]]] = field(default_factory=dict)

    @classmethod
    def of(cls, snapshot: Snapshot, samples: pa.Table, pairs: Iterable[Pair]) -> "Background":
        """Return the background of these pairs, as yet without twins. `samples` is the whole table."""
        with_many_units = set(
            samples["period"].filter(samples["units"].to_numpy() >= MIN_UNITS).unique().to_pylist()
        )
        traits = {pair: PairTraits(pair, set(pair) <= with_many_units) for pair in pairs}
        language = language_code(snapshot.manifest.settings.language)
        return cls(language, traits, snapshot.table("samples"), snapshot.table("usages"))

    def with_twins(self, words: Iterable[str]) -> "Background":
        """Add for each of these words the company of the sampled words that it could be a misreading of."""
        originals = {word: possible_originals(word) for word in words}
        sampled = self.samples.lookup(set().union(*originals.values()), ["word"], ordered=False)
        usages = self.usages.lookup(sampled["word"].to_pylist(), ["word", "before", "after"])
        companies = {}
        for rows in runs(usages["word"]):
            columns = usages[rows].to_pydict()
            companies[columns["word"][0]] = company(columns["before"], columns["after"])
        twins = {}
        for word, possible in originals.items():
            if found := sorted(possible & companies.keys()):
                twins[word] = {twin: companies[twin] for twin in found}
        return replace(self, twins=twins)

    def digest(self, word: str) -> int:
        """Return a hash of the company of a word's twins."""
        return hash_data(self.twins[word]) if word in self.twins else 0

    def flag(self, word: Word, pair: Pair) -> Flag:
        """Return the duller cause of a word's shift, if its own usages or its twins show one."""
        in_pair = word.usages_in(pair)
        traits = Traits(*(word.usages[name].to_numpy() for name in Traits._fields))
        suspect = Suspect(word.change.only(in_pair), traits.only(in_pair), self.pairs[pair])
        _, language = split_language(word.word, self.language)
        return suspect.flag(self.twins.get(word.word, {}), broken_word_test(language))
