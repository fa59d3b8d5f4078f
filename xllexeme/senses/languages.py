"""The senses that a word can have: in English from WordNet, in other languages through the OMW."""

import re
import unicodedata
from collections import Counter
from functools import cached_property, lru_cache
from sqlite3 import Connection
from typing import Any, NamedTuple

from xllexeme.common.errors import UserError
from xllexeme.senses.compiling import compile_language
from xllexeme.senses.sources import Location, contents, holders, locate
from xllexeme.senses.targets import Target, spelling
from xllexeme.senses.wordnet import REMEMBERED, Sense, WordNet, compiled, stamp

# Where the OMW's code is not the one that ISO 639 pairs with the language's two letters.
_OMW_CODES = {"zh": "cmn", "ar": "arb", "sq": "als", "ms": "zsm", "hbs": "hrv"}
_LEAST_SCRIPT_SHARE = 0.1


class Candidate(NamedTuple):
    """A sense that `lemma`, a word of the text's language, can have, and about how often it has it."""

    sense: Sense
    lemma: str
    frequency: float


class English:
    code = "en"
    name = "English"

    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self.of_form = lru_cache(REMEMBERED)(self._of_form)

    @cached_property
    def scripts(self) -> set[str]:
        """The scripts in which the language is written, as `script_of` names them."""
        return {"LATIN"}

    def candidates(self, target: Target) -> list[Candidate]:
        """A stated lemma is taken as it is, if the dictionary has it."""
        if target.lemma and (stated := _with_pos(self.of_lemma(spelling(target.lemma)), target.pos)):
            return stated
        return _with_pos(self.of_form(target.lemma or target.form), target.pos)

    def of_lemma(self, lemma: str) -> list[Candidate]:
        # Senses that were never tagged still come in order of the lexicographers' judgment.
        return [Candidate(s, lemma, s.tagged + 1 / s.number) for s in self.wordnet.senses(lemma)]

    def words_for(self, synset: int) -> list[str]:
        return [name.lower() for name in self.wordnet.synset(synset).names]

    def _of_form(self, form: str) -> list[Candidate]:
        plain = spelling(form)
        bare = plain.removesuffix("'s").strip(".,;:!?'\"“”‘()")
        spellings = plain, bare, bare.replace("-", " "), bare.replace(" ", "-"), bare.replace("-", "")
        lemmas = next(filter(None, map(self.wordnet.lemmas, spellings)), [])
        return [candidate for lemma, pos in lemmas for candidate in _with_pos(self.of_lemma(lemma), pos)]


class Translated(English):
    """A language whose words the OMW links to WordNet's synsets."""

    def __init__(self, wordnet: WordNet, omw: Location, code: str) -> None:
        from pycountry import languages

        super().__init__(wordnet)
        self.code = code
        known: Any = languages.get(alpha_2=code) or languages.get(alpha_3=_OMW_CODES.get(code, code))
        letters, name = _OMW_CODES.get(code) or known.alpha_3, known.name
        self.name = name
        pattern, source = re.compile(rf"wn-\w+-{letters}\.tab"), locate("omw", omw)

        def is_tab(file: str) -> bool:
            return bool(pattern.fullmatch(file))

        def build(database: Connection) -> None:
            if not (tabs := [data for _, data in contents(files, is_tab)]):
                raise UserError(f"{source} has no wordnet of {name}: no file is named wn-*-{letters}.tab")
            compile_language(wordnet.files, tabs, letters, database)

        files = holders(source, is_tab)
        self._database = compiled(f"{letters}-{stamp(files + wordnet.files)}", f"the {name} wordnet", build)

    @cached_property
    def scripts(self) -> set[str]:
        """The scripts in which more than a few of the wordnet's words begin."""
        counts: Counter[str] = Counter()
        for letter, count in self._database.execute(
            "SELECT substr(lemma, 1, 1), count(*) FROM words GROUP BY 1"
        ):
            counts[script_of(letter)] += count
        return {script for script, count in counts.items() if count > _LEAST_SCRIPT_SHARE * counts.total()}

    def candidates(self, target: Target) -> list[Candidate]:
        found = super().candidates(target)
        if self.code == "de" and not target.pos and target.words_before() and not target.form.isupper():
            # Within a sentence, nouns and only nouns have a capital.
            is_noun = target.form[0].isupper()
            return [candidate for candidate in found if (candidate.sense.pos == "n") == is_noun] or found
        return found

    def of_lemma(self, lemma: str) -> list[Candidate]:
        """No counts exist for these words, so a synset's English count and the wordnets' votes stand in."""
        rows = self._database.execute("SELECT synset, votes FROM words WHERE lemma = ?", (lemma,))
        return [
            Candidate(self.wordnet.sense_in(synset), lemma, votes**2 * (1 + self._tagged(synset)) ** 0.5)
            for synset, votes in rows
        ]

    def words_for(self, synset: int) -> list[str]:
        return [
            word for (word,) in self._database.execute("SELECT lemma FROM words WHERE synset = ?", (synset,))
        ]

    def _of_form(self, form: str) -> list[Candidate]:
        import simplemma

        from xllexeme.contexts.languages import has_lemmas

        lemmas = [plain := spelling(form)]
        if plain and has_lemmas(self.code):
            written = plain.capitalize() if self.code == "de" and form[0].isupper() else plain
            lemmas += [spelling(simplemma.lemmatize(one, self.code)) for one in (written, plain)]
        return [candidate for lemma in dict.fromkeys(lemmas) for candidate in self.of_lemma(lemma)]

    def _tagged(self, synset: int) -> int:
        names = set(super().words_for(synset))
        return sum(s.tagged for name in names for s in self.wordnet.senses(name) if s.synset == synset)


def open_language(wordnet: WordNet, omw: Location, name: str) -> English:
    from xllexeme.contexts.languages import language_code

    code = name if name == "en" else language_code(name)
    return English(wordnet) if code == "en" else Translated(wordnet, omw, code)


def script_of(word: str) -> str:
    """The script of a word's first letter, such as LATIN. Japanese counts as written in one."""
    script = unicodedata.name(word[:1] or " ", "").partition(" ")[0]
    return "CJK" if script.startswith(("HIRAGANA", "KATAKANA", "IDEOGRAPHIC")) else script


def _with_pos(candidates: list[Candidate], pos: str | None) -> list[Candidate]:
    return [candidate for candidate in candidates if candidate.sense.pos == pos] if pos else candidates
