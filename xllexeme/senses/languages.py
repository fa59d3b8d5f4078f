"""The senses that a word can have: in English from WordNet, in other languages through the OMW."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from sqlite3 import Connection
from typing import Any, NamedTuple

import simplemma

from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location
from xllexeme.contexts.languages import has_lemmas, language_code
from xllexeme.senses.lexicon.cache import cached_database, stamp
from xllexeme.senses.lexicon.compiling import compile_language
from xllexeme.senses.lexicon.copies import contents, find_files
from xllexeme.senses.lexicon.sources import locate
from xllexeme.senses.targets import Target, spelling
from xllexeme.senses.wordnet import REMEMBERED, Sense, WordNet

# Where the OMW's code is not the one that ISO 639 pairs with the language's two letters.
_OMW_CODES = {"zh": "cmn", "ar": "arb", "sq": "als", "ms": "zsm", "hbs": "hrv"}
_LEAST_SCRIPT_SHARE = 0.1


class Candidate(NamedTuple):
    """A sense that `lemma`, a word of the text's language, can have, and about how often it has it."""

    sense: Sense
    lemma: str
    frequency: float


# The candidates of each of several targets.
CandidateLists = Sequence[list[Candidate]]


class Language(ABC):
    """The words of one language, linked to WordNet's synsets. `of_form` gives a form's candidates."""

    def __init__(self, wordnet: WordNet, code: str, name: str) -> None:
        self.wordnet = wordnet
        self.code = code
        self.name = name
        self.of_form = lru_cache(REMEMBERED)(self._of_form)

    @cached_property
    def scripts(self) -> set[str]:
        """The scripts in which the language is written, as `script_of` names them."""
        return {"LATIN"}

    def candidates(self, target: Target) -> list[Candidate]:
        """Return the senses that a target can have, taking a stated lemma as it is if it is known."""
        if target.lemma:
            stated = _with_pos(self.of_lemma(spelling(target.lemma)), target.pos)
            if stated:
                return stated
        return _with_pos(self.of_form(target.lemma or target.form), target.pos)

    @abstractmethod
    def of_lemma(self, lemma: str) -> list[Candidate]:
        """Return the senses of a lower-case lemma in every part of speech."""

    @abstractmethod
    def words_for(self, synset: int) -> list[str]:
        """Return the language's lower-case words for a synset."""

    @abstractmethod
    def _of_form(self, form: str) -> list[Candidate]:
        """Return the senses of every lemma that a word, as it is written, can be a form of."""


class English(Language):
    """The language of WordNet itself, which has its inflections and counts of its senses."""

    def __init__(self, wordnet: WordNet) -> None:
        super().__init__(wordnet, "en", "English")

    def of_lemma(self, lemma: str) -> list[Candidate]:
        """Return a lemma's senses. Those never tagged still come in order of the lexicographers' judgment."""
        senses = self.wordnet.senses(lemma)
        return [Candidate(sense, lemma, sense.tagged + 1 / sense.number) for sense in senses]

    def words_for(self, synset: int) -> list[str]:
        """Return the synset's names in lower case."""
        return [name.lower() for name in self.wordnet.synset(synset).names]

    def _of_form(self, form: str) -> list[Candidate]:
        plain = spelling(form)
        bare = plain.removesuffix("'s").strip(".,;:!?'\"“”‘()")
        for variant in (plain, bare, bare.replace("-", " "), bare.replace(" ", "-"), bare.replace("-", "")):
            found = []
            for lemma, pos in self.wordnet.lemmas(variant):
                found += _with_pos(self.of_lemma(lemma), pos)
            if found:
                return found
        return []


class Translated(Language):
    """A language whose words the OMW links to WordNet's synsets."""

    def __init__(self, wordnet: WordNet, omw: Location | None, code: str) -> None:
        # It is slow to import, and English does without it.
        from pycountry import languages

        known: Any = languages.get(alpha_2=code) or languages.get(alpha_3=_OMW_CODES.get(code, code))
        super().__init__(wordnet, code, known.name)
        self._database = _omw_database(wordnet, omw, _OMW_CODES.get(code) or known.alpha_3, self.name)

    @cached_property
    def scripts(self) -> set[str]:
        """The scripts in which more than a few of the wordnet's words begin."""
        counts: Counter[str] = Counter()
        initials = self._database.execute("SELECT substr(lemma, 1, 1), count(*) FROM words GROUP BY 1")
        for letter, count in initials:
            counts[script_of(letter)] += count
        return {script for script, count in counts.items() if count > _LEAST_SCRIPT_SHARE * counts.total()}

    def candidates(self, target: Target) -> list[Candidate]:
        """Return the senses that a target can have. In German its capital stands in for a part of speech."""
        found = super().candidates(target)
        if self.code == "de" and not target.pos and target.words_before() and not target.form.isupper():
            # Within a sentence, nouns and only nouns have a capital.
            is_noun = target.form[0].isupper()
            return [candidate for candidate in found if (candidate.sense.pos == "n") == is_noun] or found
        return found

    def of_lemma(self, lemma: str) -> list[Candidate]:
        """Return a lemma's senses. They have no counts, so English ones and the wordnets' votes stand in."""
        rows = self._database.execute("SELECT synset, votes FROM words WHERE lemma = ?", (lemma,))
        found = []
        for synset, votes in rows:
            frequency = votes**2 * (1 + self._tagged_in_english(synset)) ** 0.5
            found.append(Candidate(self.wordnet.sense_in(synset), lemma, frequency))
        return found

    def words_for(self, synset: int) -> list[str]:
        """Return the words that any of the language's wordnets links to a synset."""
        rows = self._database.execute("SELECT lemma FROM words WHERE synset = ?", (synset,))
        return [word for (word,) in rows]

    def _of_form(self, form: str) -> list[Candidate]:
        plain = spelling(form)
        lemmas = [plain]
        if plain and has_lemmas(self.code):
            written = plain.capitalize() if self.code == "de" and form[0].isupper() else plain
            lemmas += [spelling(simplemma.lemmatize(word, self.code)) for word in (written, plain)]
        return [candidate for lemma in dict.fromkeys(lemmas) for candidate in self.of_lemma(lemma)]

    def _tagged_in_english(self, synset: int) -> int:
        total = 0
        for name in {name.lower() for name in self.wordnet.synset(synset).names}:
            total += sum(sense.tagged for sense in self.wordnet.senses(name) if sense.synset == synset)
        return total


def open_language(wordnet: WordNet, omw: Location | None, name: str) -> Language:
    """Return the language that a code or an English name stands for."""
    code = name if name == "en" else language_code(name)
    return English(wordnet) if code == "en" else Translated(wordnet, omw, code)


def script_of(word: str) -> str:
    """Return the script of a word's first letter, such as LATIN. Japanese counts as written in one."""
    script, _, _ = unicodedata.name(word[:1] or " ", "").partition(" ")
    return "CJK" if script.startswith(("HIRAGANA", "KATAKANA", "IDEOGRAPHIC")) else script


def _omw_database(wordnet: WordNet, omw: Location | None, omw_code: str, name: str) -> Connection:
    copy = locate("omw", omw)

    def is_tab(file: str) -> bool:
        return bool(re.fullmatch(rf"wn-\w+-{omw_code}\.tab", file))

    files = find_files(copy, is_tab)

    def build(database: Connection) -> None:
        tabs = [data for _, data in contents(files, is_tab)]
        if not tabs:
            raise UserError(f"{copy} has no wordnet of {name}: no file is named wn-*-{omw_code}.tab")
        compile_language(wordnet.files, tabs, omw_code, database)

    return cached_database(f"{omw_code}-{stamp(files + wordnet.files)}", f"the {name} wordnet", build)


def _with_pos(candidates: list[Candidate], pos: str | None) -> list[Candidate]:
    return [candidate for candidate in candidates if candidate.sense.pos == pos] if pos else candidates
