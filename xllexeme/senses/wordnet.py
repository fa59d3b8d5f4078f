"""WordNet's synsets, and the senses that an English form can have."""

import re
from functools import lru_cache, partial
from typing import NamedTuple

import orjson

from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location
from xllexeme.senses.lexicon.cache import cached_database, stamp
from xllexeme.senses.lexicon.compiling import Synset, compile_wordnet
from xllexeme.senses.lexicon.copies import find_files
from xllexeme.senses.lexicon.identifiers import POS_LETTERS, lemma_of_key, synset_id
from xllexeme.senses.lexicon.nltk_reader import is_wordnet_file
from xllexeme.senses.lexicon.sources import locate

# The number of answers that each cache of look-ups holds.
REMEMBERED = 1 << 16
# The regular inflections of English as WordNet's morphy undoes them: an ending, and what replaces it.
_ENDINGS = {
    "n": [
        ("s", ""),
        ("ses", "s"),
        ("xes", "x"),
        ("zes", "z"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("men", "man"),
        ("ies", "y"),
    ],
    "v": [("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "a": [("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
}
_OFFSET = re.compile(r"(?:wn:)?(?P<offset>\d{1,8})-?(?P<pos>[nvasr])?")


class Sense(NamedTuple):
    """An English lemma in one synset. `tagged` is how often WordNet's makers found it in their corpus."""

    lemma: str
    pos: str
    number: int
    key: str
    synset: int
    tagged: int


class WordNet:
    """A copy of WordNet 3.0, read through its index. `synset`, `senses` and `lemmas` remember answers."""

    def __init__(self, location: Location | None = None) -> None:
        copy = locate("wordnet", location)
        self.files = find_files(copy, is_wordnet_file)
        if not self.files:
            raise UserError(f"{copy} holds no WordNet: name the folder with data.noun, or with its archive")
        self.stamp = stamp(self.files)
        build = partial(compile_wordnet, self.files)
        self.database = cached_database(f"wordnet-{self.stamp}", "WordNet", build)
        self.synset = lru_cache(REMEMBERED)(self._synset)
        self.senses = lru_cache(REMEMBERED)(self._senses)
        self.lemmas = lru_cache(REMEMBERED)(self._lemmas)

    def sense_in(self, synset: int) -> Sense:
        """Return the sense that names a synset, which is that of its first lemma."""
        lemma = self.synset(synset).names[0].lower()
        return next(sense for sense in self.senses(lemma) if sense.synset == synset)

    def sense_of(self, key: str) -> Sense | None:
        """Return the sense that has this key, if any has."""
        return next((sense for sense in self.senses(lemma_of_key(key)) if sense.key == key), None)

    def find(self, name: str) -> int | None:
        """Return the synset of a sense key, or of an offset such as 02084071-n. A bare offset is a noun's."""
        name = name.strip().lower()
        found = _OFFSET.fullmatch(name)
        if not found:
            sense = self.sense_of(name)
            return sense.synset if sense else None
        synset = synset_id(found["pos"] or "n", found["offset"])
        exists = self.database.execute("SELECT 1 FROM synsets WHERE id = ?", (synset,)).fetchone()
        return synset if exists else None

    def is_form_of(self, form: str, lemmas: set[str]) -> bool:
        """Tell whether a lower-case word or phrase is one of the lemmas, or can be an inflection of one."""
        return form in lemmas or any(lemma in lemmas for lemma, _ in self._guesses(form))

    def _synset(self, synset: int) -> Synset:
        (fields,) = self.database.execute("SELECT fields FROM synsets WHERE id = ?", (synset,)).fetchone()
        return Synset(*orjson.loads(fields))

    def _senses(self, lemma: str) -> list[Sense]:
        """Return the senses of a lower-case lemma, by part of speech and number."""
        rows = self.database.execute("SELECT * FROM senses WHERE lemma = ?", (lemma,))
        return [Sense(*row) for row in rows]

    def _lemmas(self, form: str) -> list[tuple[str, str]]:
        """Return each lemma and part of speech of which a lower-case word or phrase can be a form."""
        found = []
        for lemma, pos in self._guesses(form):
            if any(sense.pos == pos for sense in self.senses(lemma)):
                found.append((lemma, pos))
        return found

    def _guesses(self, form: str) -> list[tuple[str, str]]:
        guesses = [(form, pos) for pos in POS_LETTERS]
        guesses += self._uninflected(form)
        # A phrase such as "took off" inflects its first word.
        first, space, rest = form.partition(" ")
        if space:
            guesses += [(f"{lemma} {rest}", pos) for lemma, pos in self._uninflected(first)]
        return list(dict.fromkeys(guesses))

    def _uninflected(self, form: str) -> list[tuple[str, str]]:
        found = self.database.execute("SELECT lemma, pos FROM inflections WHERE form = ?", (form,)).fetchall()
        irregular = {pos for _, pos in found}
        for pos, endings in _ENDINGS.items():
            if pos in irregular:
                continue
            for ending, replacement in endings:
                if form.endswith(ending):
                    found.append((form.removesuffix(ending) + replacement, pos))
        return found
