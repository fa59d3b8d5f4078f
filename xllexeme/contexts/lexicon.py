"""The word that a written form counts as."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

import simplemma
from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

from xllexeme.contexts.languages import has_lemmas
from xllexeme.contexts.segmenting import LINE_END_HYPHEN

MAX_WORD = 64
_BROKEN = re.compile(LINE_END_HYPHEN)
_APOSTROPHE = re.compile("['’]")
_PLAIN = {0xAD: None, ord("’"): "'", ord("‐"): "-", ord("‑"): "-"}
_LETTER_VARIANTS = {"ro": str.maketrans("şţŞŢ", "șțȘȚ"), "tr": str.maketrans("İI", "iı")}
# Here a capital tells a noun from a verb: Frage is no form of fragen.
_CAPITALISE_NOUNS = ("de", "lb")


class FormEntry(NamedTuple):
    """A form's entry has its word, or None for a number or debris, and the part that spells the word."""

    word: str | None
    part: str
    part_start: int


class Lexicon:
    """A lexicon names the forms of one language: by lemma, or else by plain lower-case spelling."""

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
        """Return the form without what print and typing add: ligatures, long s, broken lines, capitals."""
        plain = self._plain(form)
        spelling = self._spellings.get(plain.lower(), plain.lower())
        return spelling.capitalize() if self._keep_capitals and plain[:1].isupper() else spelling

    def word(self, form: str) -> str:
        """Return the form's lemma or, where there are no lemmas or none are wanted, its spelling."""
        spelling = self.spelling(form)
        return simplemma.lemmatize(spelling, self.language) if self._lemmatise and spelling else spelling

    def is_lemma(self, form: str) -> bool:
        """Return whether it is some form's lemma, as `saw` is, though it is also a form of `see`."""
        return self._lemmatise and self.spelling(form) in self._lemmas

    def knows(self, form: str) -> bool:
        """Return whether the language has a dictionary, and the form is in it."""
        return self._has_dictionary and simplemma.is_known(form.lower(), self.language)

    def _entry(self, form: str) -> FormEntry:
        if not is_word(form):
            return FormEntry(None, form, 0)
        word = self.word(form)
        apostrophe = _APOSTROPHE.search(form)
        if apostrophe and self._lemmatise:
            # The span of "nation's" is "nation", and that of "l'eau" is "eau".
            for start, end in ((0, apostrophe.start()), (apostrophe.end(), len(form))):
                if end - start > 1 and self.word(form[start:end]) == word:
                    return FormEntry(word, form[start:end], start)
        return FormEntry(word, form, 0)

    def _respelled(self, form: str) -> str:
        """Return the form in its mapped spelling, with its own capitals."""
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
            joined = _BROKEN.sub("", form)
            hyphenated = _BROKEN.sub("-", form)
            form = hyphenated if self.knows(hyphenated) and not self.knows(joined) else joined
        return unicodedata.normalize("NFKC", form).translate(self._letters)

    @cached_property
    def _lemmas(self) -> frozenset[str]:
        return frozenset(DEFAULT_DICTIONARY_FACTORY.get_dictionary(self.language).values())


def is_word(form: str) -> bool:
    """Return whether a form has a letter, and is not too long to be a word."""
    return len(form) <= MAX_WORD and any(character.isalpha() for character in form)
