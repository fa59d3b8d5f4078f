"""What the words around a target are worth: whether they are of the chosen language, and say anything."""

from collections import Counter
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

import regex
import simplemma

from xllexeme.contexts.languages import has_lemmas
from xllexeme.senses.languages import Language, script_of
from xllexeme.senses.screening.closed_classes import AUXILIARIES, CLOSED_CLASSES, plain
from xllexeme.senses.targets import Target, spelling
from xllexeme.senses.wordnet import REMEMBERED

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}\xad]*")
_ADDRESS = regex.compile(r"\S*(?:://|@|www\.)\S*")
# The small words of "Rio de Janeiro" and "Los Angeles" are no sign of another language.
_IN_NAME = regex.compile(
    r" (?:de la|van der|d[aeiou]|del|v[ao]n|el|al)(?= \p{Lu})(?<=\p{Lu}\w+ \w+(?: \w+)?)"
    r"|\b(?:L[aeo]s?|El|Al|Des?|V[ao]n)(?=[ -]\p{Lu})"
)
_REACH = 200
_CLOSED = {code: words | AUXILIARIES.get(code, frozenset()) for code, words in CLOSED_CLASSES.items()}
# The number of languages in which a word is a function word.
_LANGUAGES_WITH = Counter(word for words in _CLOSED.values() for word in words)


class _Kind(IntEnum):
    """What a word near the target says about the text's language."""

    UNIQUE_FUNCTION_WORD = auto()
    SHARED_FUNCTION_WORD = auto()
    KNOWN = auto()
    TOO_SHORT = auto()
    NAME = auto()
    UNKNOWN = auto()
    FOREIGN = auto()


# How much a word speaks for the chosen language. Rare words and old spellings are unknown too, so a single
# "the" outweighs two of them.
_EVIDENCE = {
    _Kind.UNIQUE_FUNCTION_WORD: 2.0,
    _Kind.SHARED_FUNCTION_WORD: 0.7,
    _Kind.KNOWN: 1.0,
    _Kind.TOO_SHORT: 0.0,
    _Kind.NAME: 0.0,
    _Kind.UNKNOWN: -1.0,
    _Kind.FOREIGN: -2.0,
}
_LEAST_EVIDENCE = -1.5
# More names than this, with no word of the language among them, are not taken for names.
_MOST_LONE_NAMES = 3
# Wordnets list most pairs of letters as symbols, so such a word needs a higher count.
_COMMON_IF_SHORT = 50


class Context(NamedTuple):
    """The numbers of function words, and of other words that the language has and lacks, with the verdict."""

    function_words: int
    known: int
    unknown: int
    is_foreign: bool


class ContextReader:
    """A judge of contexts, which looks words up in the lemmatiser's dictionary, far larger than a wordnet."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._closed = _CLOSED.get(language.code, frozenset())
        self._has_dictionary = has_lemmas(language.code)
        self._kind = lru_cache(REMEMBERED)(self._kind_of)

    def read(self, target: Target) -> Context:
        """Count and judge the words within reach of the target, without the target itself."""
        text = f"{target.left(_REACH)} {target.right(_REACH)}"
        if "://" in text or "@" in text or "www." in text:
            text = _ADDRESS.sub(" ", text)
        if text.isupper():
            text = text.lower()
        words = _WORD.findall(_IN_NAME.sub(" ", text))
        kinds = Counter(map(self._kind, words))
        function_words = kinds[_Kind.UNIQUE_FUNCTION_WORD] + kinds[_Kind.SHARED_FUNCTION_WORD]
        if kinds[_Kind.NAME] > _MOST_LONE_NAMES and not (function_words or kinds[_Kind.KNOWN]):
            kinds[_Kind.UNKNOWN] += kinds[_Kind.NAME]
        evidence = sum(_EVIDENCE[kind] * count for kind, count in kinds.items())
        unknown = kinds[_Kind.UNKNOWN] + kinds[_Kind.FOREIGN]
        is_foreign = unknown > 1 and evidence < _LEAST_EVIDENCE
        return Context(function_words, kinds[_Kind.KNOWN], unknown, is_foreign)

    def _kind_of(self, form: str) -> _Kind:
        word = spelling(form)
        has_capital = form[0].isupper()
        script = script_of(word)
        if len(word) == 1 and script in ("LATIN", "GREEK"):
            return _Kind.TOO_SHORT
        if plain(word) in self._closed:
            is_unique = _LANGUAGES_WITH[plain(word)] == 1
            return _Kind.UNIQUE_FUNCTION_WORD if is_unique else _Kind.SHARED_FUNCTION_WORD
        if script not in self._language.scripts:
            return _Kind.NAME if has_capital else _Kind.FOREIGN
        if word in _LANGUAGES_WITH and not self._is_common(word):
            return _Kind.NAME if form.isupper() else _Kind.FOREIGN
        if self._is_known(word):
            return _Kind.TOO_SHORT if len(word) < 3 and script == "LATIN" else _Kind.KNOWN
        return _Kind.NAME if has_capital else _Kind.UNKNOWN

    def _is_known(self, word: str) -> bool:
        """Look a word up. Without a dictionary, any in the right script gets the benefit of the doubt."""
        return not self._has_dictionary or simplemma.is_known(word, self._language.code)

    def _is_common(self, word: str) -> bool:
        """Tell whether another language's function word is an everyday word here, as "war" is in English."""
        least = 1 if len(word) > 2 else _COMMON_IF_SHORT
        return any(candidate.frequency > least for candidate in self._language.of_lemma(word))
