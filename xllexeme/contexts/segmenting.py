"""Where the words of a text stand."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import regex

from xllexeme.common.errors import UserError
from xllexeme.contexts.characters import code_points, substrings

LINE_END_HYPHEN = r"[-¬\xad‐⸗][ \t]*\r?\n[ \t]*"
# Combining marks and joiners stay inside a word, and so do a hyphen, an apostrophe and the & of R&D.
_LETTERS = r"[\p{L}\p{M}\p{N}]++"
_JOINERS = "-‐‑'’&\xad\u200c\u200d"
# The kinds of character. Any other is 0.
_LETTER = 1
_JOINER = 2
WORD = regex.compile(rf"({_LETTERS}(?:(?:[{_JOINERS}]|{LINE_END_HYPHEN}){_LETTERS})*)")


class Segments(NamedTuple):
    """Segments are words as written, their offsets in code points, and their lemmas if known."""

    forms: pa.Array
    starts: np.ndarray
    lemmas: pa.Array | None = None


@cache
def segmenter(language: str) -> Callable[[str], Segments]:
    """Return the function that finds a language's words. Only Chinese and Japanese need a library."""
    try:
        if language == "zh":
            import rjieba

            return lambda text: _located(text, [(form, form) for form in rjieba.cut(text)])
        if language == "ja":
            import fugashi

            tagger = fugashi.Tagger()
            return lambda text: _located(text, _japanese_words(tagger, text))
    except (ImportError, RuntimeError) as error:
        raise UserError(
            "Chinese and Japanese need a segmenter: install xllexeme with the extra `cjk`"
        ) from error
    return _spaced_words


def _spaced_words(text: str) -> Segments:
    """Return the matches of WORD in a text without broken lines, with no Python work for each."""
    kinds = _character_kinds().take(code_points(f" {text} "))
    in_word = kinds == _LETTER
    joiners = np.flatnonzero(kinds == _JOINER)
    in_word[joiners] = in_word[joiners - 1] & in_word[joiners + 1]
    edges = np.flatnonzero(in_word[1:] != in_word[:-1])
    starts, ends = edges[::2], edges[1::2]
    return Segments(substrings(text, starts, ends), starts)


@cache
def _character_kinds() -> np.ndarray:
    every = np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    kinds = np.zeros(len(every), np.uint8)
    for letters in regex.finditer(_LETTERS, every):
        kinds[letters.start() : letters.end()] = _LETTER
    kinds[code_points(_JOINERS)] = _JOINER
    return kinds


def _japanese_words(tagger: Any, text: str) -> list[tuple[str, str]]:
    words = []
    # MeCab stops reading at a NUL, which is also what parts one document from the next.
    for part in text.split("\0"):
        words += [(word.surface, word.feature.orthBase or word.surface) for word in tagger(part)]
    return words


def _located(text: str, words: list[tuple[str, str]]) -> Segments:
    """Find the offsets of words that are given in order, each as its form and its lemma."""
    starts = []
    position = 0
    for form, _ in words:
        start = text.index(form, position)
        starts.append(start)
        position = start + len(form)
    forms = pa.array([form for form, _ in words], pa.string())
    lemmas = pa.array([lemma for _, lemma in words], pa.string())
    return Segments(forms, np.array(starts, np.int64), lemmas)
