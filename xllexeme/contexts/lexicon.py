"""The word that a written form counts as."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import simplemma

from xllexeme.contexts.addresses import is_identifier
from xllexeme.contexts.dictionary import all_lemmas, dictionary_of, is_listed
from xllexeme.contexts.languages import has_lemmas
from xllexeme.contexts.lemmas import english, english_classes, german
from xllexeme.contexts.lemmas.acronyms import acronym, is_ordinary, uncapitalised_acronym
from xllexeme.contexts.lemmas.cues import Cue, Lemma, Role
from xllexeme.contexts.segmenting import LINE_END_HYPHEN
from xllexeme.contexts.spelling.letters import lower_case, plain_letters, typed_letters
from xllexeme.contexts.spelling.marks import with_usual_marks
from xllexeme.contexts.spelling.reforms import reformed

MAX_WORD = 64
_BROKEN = re.compile(LINE_END_HYPHEN)
_APOSTROPHE = re.compile("['’´]")
# Here a capital tells a noun from a verb: Frage is no form of fragen.
_CAPITALISE_NOUNS = ("de", "lb")
_ROLES = {"en": english_classes.role, "de": german.role}


class FormEntry(NamedTuple):
    """A form's entry has its word, or None for a number or debris, and the part that spells the word."""

    word: str | None
    part: str
    part_start: int
    # It is the other word where the cue holds of its neighbours.
    other: str | None = None
    cue: Cue | None = None
    role: Role = Role.OTHER
    # Whether it is an ordinary word in capitals.
    shouts: bool = False


class Lexicon:
    """A lexicon names the forms of one language: by lemma, or else by plain lower-case spelling."""

    def __init__(self, language: str, by_lemma: bool, spellings: Iterable[tuple[str, str]] = ()) -> None:
        self.language = language
        self._has_dictionary = has_lemmas(language)
        self._lemmatise = by_lemma and self._has_dictionary
        self._keep_capitals = by_lemma and language in _CAPITALISE_NOUNS
        self._spellings = {self._key(old): self._key(new) for old, new in spellings}
        self.respells = bool(self._spellings)
        # No rule touches these, and they are nearly all of an English archive.
        self._is_ascii_plain = language == "en" and not self.respells
        # A reading has its spellings mapped already, and they must not be mapped twice.
        self.as_read: Lexicon = type(self)(language, by_lemma) if self.respells else self
        self.respelled = lru_cache(1 << 19)(self._respelled)
        self.knows_in_any_spelling = lru_cache(1 << 16)(self._knows_in_any_spelling)
        self.entry = lru_cache(1 << 16)(self._entry)
        self.word = lru_cache(1 << 17)(self._word)
        self.given_lemma = lru_cache(1 << 17)(self._given_lemma)
        self.stands_alone = lru_cache(1 << 17)(self._stands_alone)

    def spelling(self, form: str) -> str:
        """Return the form in today's plain spelling: no optional marks, broken lines or capitals."""
        if self._is_ascii_plain and form.isascii() and form.isalpha():
            return form.lower()
        plain = self._plain(form)
        lower = lower_case(plain, self.language)
        if self.respells and (mapped := self._spellings.get(self._key(form))):
            lower = lower_case(plain_letters(mapped), self.language)
        spelling = reformed(with_usual_marks(lower, self.language), self.language)
        return spelling.capitalize() if self._keep_capitals and plain[:1].isupper() else spelling

    def _word(self, form: str) -> str:
        """Return the form's likeliest lemma or, where there are none or none are wanted, its spelling."""
        return self._lemma(form, self.spelling(form)).word

    def _entry(self, form: str) -> FormEntry:
        """Return all that is known of a form without its neighbours."""
        spelling = self.spelling(form) if is_word(form) else ""
        if not spelling:
            return FormEntry(None, form, 0)
        word, other, cue = self._lemma(form, spelling)
        start, end = (0, len(form)) if form.isalpha() else self._part(form, word)
        role = _ROLES[self.language](spelling) if self.language in _ROLES else Role.OTHER
        is_in_capitals = form.isupper() and len(form) > 1 and not self._acronym(form, word)
        shouts = is_in_capitals and is_ordinary(spelling.lower(), self.language)
        return FormEntry(word, form[start:end], start, other, cue, role, shouts)

    def _given_lemma(self, lemma: str) -> str:
        """Return the word for a lemma that a file or a user gives."""
        spelling = self.spelling(lemma)
        found = self._acronym(lemma, spelling)
        return found.word if found else spelling

    def is_lemma(self, form: str) -> bool:
        """Return whether it is some form's lemma, as `saw` is, though it is also a form of `see`."""
        spelling = self.spelling(form)
        return self._lemmatise and spelling in all_lemmas(self.language) and not self._acronym(form, spelling)

    def knows(self, form: str) -> bool:
        """Return whether the language has a dictionary, and the form is in it."""
        return self._has_dictionary and simplemma.is_known(form.lower(), self.language)

    def _lemma(self, form: str, spelling: str) -> Lemma:
        if not (self._lemmatise and spelling):
            lemma = Lemma(spelling)
        elif self.language == "en":
            lemma = english.lemma(spelling, form.istitle())
        elif self.language == "de":
            lemma = german.lemma(spelling)
        else:
            lemma = Lemma(self._listed_lemma(spelling))
        return self._acronym(form, lemma.word) or lemma

    def _listed_lemma(self, spelling: str) -> str:
        """Return simplemma's lemma, which may itself have an optional mark or an older spelling."""
        lemma = simplemma.lemmatize(spelling, self.language)
        return self.as_read.spelling(lemma) if lemma != spelling and lemma == lemma.lower() else lemma

    def _acronym(self, form: str, ordinary: str) -> Lemma | None:
        if form[:1].isupper() and not form[1:].islower():
            return acronym(self._plain(form), ordinary, self.language)
        return uncapitalised_acronym(ordinary, self.language)

    def _part(self, form: str, word: str) -> tuple[int, int]:
        """Return the span that spells the word: "nation" in "nation's", and "eau" in "l'eau"."""
        apostrophe = _APOSTROPHE.search(form)
        if apostrophe and self._lemmatise:
            for start, end in ((0, apostrophe.start()), (apostrophe.end(), len(form))):
                if end - start > 1 and self.word(form[start:end]) == word:
                    return start, end
        return 0, len(form)

    def _respelled(self, form: str) -> str:
        """Return the form in its mapped spelling, with its own capitals."""
        new = self._spellings.get(self._key(form))
        if new is None:
            return form
        if form.isupper() and len(form) > 1:
            return new.upper()
        return new[:1].upper() + new[1:] if form[:1].isupper() else new

    def _knows_in_any_spelling(self, form: str) -> bool:
        return self.knows(self._respelled(form))

    def _stands_alone(self, form: str) -> bool:
        """Return whether the form is a word in its own right, and no scrap of one."""
        spelling = self.spelling(form).lower()
        if self.language == "en" and form.islower() and len(form) <= english_classes.LONGEST_SCRAP:
            return english_classes.is_common(spelling)
        if self.language in _CAPITALISE_NOUNS and form.islower():
            return spelling in dictionary_of(self.language)
        return is_listed(spelling, self.language)

    def _key(self, form: str) -> str:
        """Return a form as the table of spellings has it. That table may tell old letters from new ones."""
        return typed_letters(self._whole(form), self.language).lower()

    def _plain(self, form: str) -> str:
        return plain_letters(self._whole(form))

    def _whole(self, form: str) -> str:
        if "\n" not in form:
            return form
        joined = _BROKEN.sub("", form).replace("\n", "")
        hyphenated = _BROKEN.sub("-", form)
        return hyphenated if self.knows(hyphenated) and not self.knows(joined) else joined


def is_word(form: str) -> bool:
    """Return whether a form has a letter, and is neither an identifier nor too long to be a word."""
    if len(form) > MAX_WORD:
        return False
    return form.isalpha() or (any(map(str.isalpha, form)) and not is_identifier(form))
