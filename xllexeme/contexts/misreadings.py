"""What OCR makes of words."""

import re
from collections.abc import Callable
from functools import lru_cache

from xllexeme.contexts.lexicon import Lexicon

# What was read, and what was printed. The first is the long s.
_CONFUSIONS = [
    pair.split(":")
    for pair in ("f:s", "m:rn", "rn:m", "ri:n", "b:h", "li:h", "c:e", "e:c", "o:e", "u:n", "l:i", "d:cl")
]


def possible_originals(word: str) -> set[str]:
    """Return the words of which this one could be a misreading."""
    return {
        word[: found.start()] + printed + word[found.end() :]
        for read, printed in _CONFUSIONS
        for found in re.finditer(read, word)
    }


def possible_misreadings(word: str) -> set[str]:
    """Return the words that have this one among their `possible_originals`."""
    return {
        word[: found.start()] + read + word[found.end() :]
        for read, printed in _CONFUSIONS
        for found in re.finditer(printed, word)
    }


@lru_cache(16)
def broken_word_test(language: str) -> Callable[[str, str], bool]:
    """Return a test of whether two neighbours make a word, and are not both words, as `con gress`."""
    knows = lru_cache(1 << 18)(Lexicon(language, by_lemma=True).knows)

    def is_broken(first: str, second: str) -> bool:
        return bool(first and second) and not (knows(first) and knows(second)) and knows(first + second)

    return is_broken
