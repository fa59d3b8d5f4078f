"""Turn a text into the words that may date it: no numbers, no case and no punctuation."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from string import punctuation

import numpy as np
import regex

from xllexeme.dating.numerals import JOINERS, is_numeral

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_LETTERS = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]++"
_WORD = regex.compile(rf"{_UNSPACED}|{_LETTERS}(?:[-']{_LETTERS})*+", regex.V1)
# These differ between editions and keyboards, not between periods.
_UNIFORM = str.maketrans("’ʼ‐şţ", "''-șț", "\xad")
_DOTTED_ROMAN = re.compile(r"(?<![a-z])m(?:\.[mdclxvi]+)+(?![a-z])")
# A long text is split into tokens a block at a time, to save memory.
_BLOCK = re.compile(r".{1,1000000}\S*", re.DOTALL)
_MOST_CACHED = 500_000
_LONGEST_CACHED = 39


def words_in(token: str) -> list[str]:
    """Return the words of a stretch of text between spaces. In scripts without spaces, each sign is one."""
    if token.isascii():
        word = token.strip(punctuation).lower()
        if word.isalpha():
            return [] if is_numeral(word) else [word]
    uniform = unicodedata.normalize("NFKC", token).lower().translate(_UNIFORM)
    words = _WORD.findall(_DOTTED_ROMAN.sub("", uniform))
    return list(filter(None, map(_without_numerals, words)))


def datable_words(token: str) -> list[str]:
    """Return a token's words, without those that may be left over from a spelled number."""
    return [word for word in words_in(token) if word not in JOINERS]


def _without_numerals(word: str) -> str:
    return "-".join(part for part in word.split("-") if not is_numeral(part))


class Coder(dict[str, bytes]):
    """A coder turns texts into word numbers. It is its own cache, from a token to its packed numbers.

    Without a vocabulary it numbers words as they come. With one, all other words get the next number.
    """

    def __init__(
        self, vocabulary: Sequence[str] | None = None, split: Callable[[str], list[str]] = datable_words
    ) -> None:
        self.numbers = {word: number for number, word in enumerate(vocabulary or ())}
        self._split = split
        self._grows = vocabulary is None

    def code(self, text: str) -> np.ndarray:
        """Return the number of each word of a text, in order."""
        packed = []
        for block in _BLOCK.finditer(text):
            packed.append(b"".join(map(self.__getitem__, block[0].split())))
        return np.frombuffer(b"".join(packed), "<i4")

    def __missing__(self, token: str) -> bytes:
        number_of = self.numbers.setdefault if self._grows else self.numbers.get
        packed = b"".join(
            [number_of(word, len(self.numbers)).to_bytes(4, "little") for word in self._split(token)]
        )
        if len(token) <= _LONGEST_CACHED:
            if len(self) >= _MOST_CACHED:
                self.clear()
            self[token] = packed
        return packed
