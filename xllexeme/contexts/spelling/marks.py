"""Marks that writers may leave out and dictionaries have: Greek accents, the hamza, the nukta."""

import re
import unicodedata
from collections import Counter
from functools import cache

from xllexeme.contexts.dictionary import dictionary_of, is_listed

_GREEK_MARKS = re.compile("[\u0300-\u036f]")
# What is left out of the decomposed form, to compare it with the dictionary's.
_MARKS = {
    "ar": re.compile("(?<=ا)[\u0653-\u0655]"),
    "el": _GREEK_MARKS,
    "fa": re.compile("[\u200c\u0654]"),
    "grc": _GREEK_MARKS,
    "hi": re.compile("\u093c"),
}
# Here the dictionary has many words both with and without their marks.
_LISTED_TWICE = ("fa", "hi")
# The grave and the circumflex become the acute, and breathings and the iota below a letter go.
_MONOTONIC = str.maketrans("\u0300\u0342", "\u0301\u0301", "\u0313\u0314\u0345\u0304\u0306")
_GREEK_SYLLABLE = re.compile("[αεο]ι|[αεηο]υ|[αεηιουω]")
# Only these words of one syllable have kept their accent.
_ACCENTED = ("ή", "πού", "πώς")


def with_usual_marks(form: str, language: str) -> str:
    """Return a lower-case form with the marks that the dictionary gives it, or with none if it is unknown."""
    if language not in _MARKS or form.isascii():
        return form
    if language == "el":
        form = _monotonic(form)
    if language == "grc":
        form = unicodedata.normalize("NFC", unicodedata.normalize("NFD", form).replace("\u0300", "\u0301"))
    if language not in _LISTED_TWICE and is_listed(form, language):
        return form
    bare = _bare(form, language)
    return _marked_forms(language).get(bare, bare)


def _monotonic(form: str) -> str:
    modern = unicodedata.normalize("NFC", unicodedata.normalize("NFD", form).translate(_MONOTONIC))
    bare = _bare(modern, "el")
    return bare if len(_GREEK_SYLLABLE.findall(bare)) == 1 and modern not in _ACCENTED else modern


def _bare(text: str, language: str) -> str:
    decomposed = unicodedata.normalize("NFD", text)
    if language == "hi":
        # The chandrabindu is often typed as the anusvara.
        decomposed = decomposed.replace("\u0901", "\u0902")
    return unicodedata.normalize("NFC", _MARKS[language].sub("", decomposed))


@cache
def _marked_forms(language: str) -> dict[str, str]:
    """Return the dictionary's forms by their bare letters. Of several, that of the richest lemma is kept."""
    lemmas = dict(dictionary_of(language).items())
    sizes = Counter(lemmas.values())
    forms = [form.lower() for form in sorted(lemmas, key=lambda form: (sizes[lemmas[form]], len(form), form))]
    bare = _bare("\n".join(forms), language).split("\n")
    return dict(zip(bare, forms, strict=True))
