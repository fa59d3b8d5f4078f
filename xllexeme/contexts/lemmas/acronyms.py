"""Acronyms: US is no form of "we", and AIDS none of "aid"."""

import re

from xllexeme.contexts.dictionary import dictionary_of, is_listed
from xllexeme.contexts.lemmas import english_classes
from xllexeme.contexts.lemmas.cues import Lemma, Neighbours, Role

_LONGEST = 7
# Its letters may have dots between them, and a plural or a genitive may follow.
_ACRONYM = re.compile(r"([^\W\d_](?:\.?[^\W_]){1,6}?)('?s|'S)?")
# In capitals these are stressed, even if they are some acronym too.
_STRESSED = frozenset("an and as at be by do go he if in is me my no of oh on or so to up we".split())  # noqa: SIM905


def is_ordinary(spelling: str, language: str) -> bool:
    """Return whether a lower-case form is a word even without capitals."""
    if language == "en":
        return english_classes.is_common(spelling)
    dictionary = dictionary_of(language)
    word = dictionary.get(spelling) or dictionary.get(spelling.capitalize())
    return word is not None and not word.isupper()


def acronym(plain: str, ordinary: str, language: str) -> Lemma | None:
    """Return the lemma of a form that may be an acronym, or else the `ordinary` word, as its letters give."""
    found = _ACRONYM.fullmatch(plain)
    if found is None or not found[1].isupper():
        return None
    letters = found[1].replace(".", "")
    lower = letters.lower()
    listed = dictionary_of(language).get(letters, "")
    is_entry = bool(listed)
    # The dictionary's own spelling is taken if it has dots, as "p.m." has.
    name = listed if "." in listed and listed.islower() else letters
    if "." in found[1] or (is_entry and not is_ordinary(lower, language)):
        return Lemma(name)
    if is_ordinary(lower, language):
        is_stressed = language == "en" and lower in _STRESSED
        is_acronym = (is_entry or len(letters) == 2) and not is_stressed
        return Lemma(name, ordinary, _is_shouted) if is_acronym else None
    # An unknown one has no ending to lose, and is the same word as "Unctad".
    is_unknown = language == "en" and not is_listed(lower, language)
    return Lemma(lower) if is_unknown else None


def uncapitalised_acronym(word: str, language: str) -> Lemma | None:
    """Return NATO for "Nato" and "nato", which the dictionary knows only in capitals."""
    letters = word.upper()
    if not 1 < len(word) <= _LONGEST or letters == word or dictionary_of(language).get(letters) != letters:
        return None
    return (
        None if is_listed(word.lower(), language) or is_ordinary(word.lower(), language) else Lemma(letters)
    )


def _is_shouted(near: Neighbours) -> bool:
    """Tell "GIVE US BREAD" from "the US" and "THE US ARMY"."""
    return near.shout and near.before != Role.DETERMINER
