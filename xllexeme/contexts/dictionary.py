"""simplemma's dictionaries, by the shortest way to each answer."""

from collections.abc import Mapping
from functools import cache

import simplemma
from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

from xllexeme.contexts.languages import has_lemmas


def dictionary_of(language: str) -> Mapping[str, str]:
    """Return each known form's lemma. A language without a dictionary has no forms."""
    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(language) if has_lemmas(language) else {}


def looked_up(form: str, language: str) -> str:
    """Return simplemma's lemma of a lower-case form. Its rules are only asked about what is not listed."""
    dictionary = dictionary_of(language)
    listed = form.isalpha() and (dictionary.get(form) or dictionary.get(form.capitalize()))
    return listed or simplemma.lemmatize(form, language)


def is_listed(form: str, language: str) -> bool:
    """Return whether the dictionary has a lower-case form as it is, or with a capital."""
    dictionary = dictionary_of(language)
    return dictionary.get(form) is not None or dictionary.get(form.capitalize()) is not None


@cache
def all_lemmas(language: str) -> frozenset[str]:
    """Return everything that is some form's lemma."""
    return frozenset(dictionary_of(language).values())
