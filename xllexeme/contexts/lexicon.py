"""The word that a written form counts as."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property, lru_cache

import simplemma

from xllexeme.contexts.languages import has_lemmas
from xllexeme.contexts.segmenting import LINE_END_HYPHEN

MAX_WORD = 64
_BROKEN = re.compile(LINE_END_HYPHEN)
_PLAIN = {0xAD: None, ord("’"): "'", ord("‐"): "-", ord("‑"): "-"}
_LETTER_VARIANTS = {"ro": str.maketrans("şţŞŢ", "șțȘȚ"), "tr": str.maketrans("İI", "iı")}
# Here a capital tells a noun from a verb: Frage is no form of fragen.
_CAPITALISE_NOUNS = ("de", "lb")


class Lexicon:
    """Names forms in one language: by lemma, or else by their plain lower-case spelling."""

    def __init__(self, language: str, by_lemma: bool, spellings: Iterable[tuple[str, str]] = ()) -> None:
        self.language = language
        self._has_dictionary = has_lemmas(language)
        self._lemmatise = by_lemma and self._has_dictionary
        self._keep_capitals = by_lemma and language in _CAPITALISE_NOUNS
        self._letters = _PLAIN | _LETTER_VARIANTS.get(language, {})
        self._spellings = {self._plain(old).lower(): self._plain(new).lower() for old, new in spellings}
        self.respells = bool(self._spellings)
        # A reading has its spellings mapped already, and they must not be mapped twice.
        self.as_read: Lexicon = Lexicon(language, by_lemma) if self.respells else self
        self.entry = lru_cache(1 << 19)(self._entry)
        self.respelled = lru_cache(1 << 19)(self._respelled)
        self.knows_in_any_spelling = lru_cache(1 << 16)(self._knows_in_any_spelling)

    def spelling(self, form: str) -> str:
        """The form without what print and typing add: ligatures, long s, broken lines, capitals."""
        plain = self._plain(form)
        spelling = self._spellings.get(plain.lower(), plain.lower())
        return spelling.capitalize() if self._keep_capitals and plain[:1].isupper() else spelling

    def word(self, form: str) -> str:
        spelling = self.spelling(form)
        return simplemma.lemmatize(spelling, self.language) if self._lemmatise and spelling else spelling

    def is_lemma(self, form: str) -> bool:
        """Whether it is some form's lemma, as `saw` is, though it is also a form of `see`."""
        return self._lemmatise and self.spelling(form) in self._lemmas

    def _entry(self, form: str) -> tuple[str | None, str, int]:
        """The word (None for a number or debris), the part of the form that spells it, and its offset."""
        if not is_word(form):
            return None, form, 0
        word = self.word(form)
        if self._lemmatise and (apostrophe := re.search("['’]", form)):
            # The span of "nation's" is "nation", and that of "l'eau" is "eau".
            for start, end in ((0, apostrophe.start()), (apostrophe.end(), len(form))):
                if end - start > 1 and self.word(form[start:end]) == word:
                    return word, form[start:end], start
        return word, form, 0

    def _respelled(self, form: str) -> str:
        """The form in its mapped spelling, with its own capitals."""
        new = self._spellings.get(self._plain(form).lower())
        if new is None:
            return form
        if form.isupper() and len(form) > 1:
            return new.upper()
        return new[:1].upper() + new[1:] if form[:1].isupper() else new

    def _knows_in_any_spelling(self, form: str) -> bool:
        return self.knows(self._respelled(form))

    def _plain(self, form: str) -> str:
        if "\n" in form:
            joined, hyphenated = _BROKEN.sub("", form), _BROKEN.sub("-", form)
            form = hyphenated if self.knows(hyphenated) and not self.knows(joined) else joined
        return unicodedata.normalize("NFKC", form).translate(self._letters)

    def knows(self, form: str) -> bool:
        return self._has_dictionary and simplemma.is_known(form.lower(), self.language)

    @cached_property
    def _lemmas(self) -> frozenset[str]:
        from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

        return frozenset(DEFAULT_DICTIONARY_FACTORY.get_dictionary(self.language).values())


def is_word(form: str) -> bool:
    return len(form) <= MAX_WORD and any(character.isalpha() for character in form)
