"""Where the words of a text stand."""

import re
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import regex

from xllexeme.common.errors import UserError
from xllexeme.contexts.characters import code_points, substrings
from xllexeme.contexts.spelling.letters import simplifier

LINE_END_HYPHEN = r"[-¬\xad‐⸗][ \t]*\r?\n[ \t]*"
# Combining marks and joiners stay inside a word, and so do a hyphen, an apostrophe and the & of R&D.
_LETTERS = r"[\p{L}\p{M}\p{N}]++"
# So do the like in other scripts: Fraktur's, Hebrew's and Armenian's hyphens, geresh, gershayim, and so on.
_JOINERS = "-‐‑'’´&\xad\u200c\u200d\u200e\u200f\u180e⸗־׳״֊՛՜՞"
# The kinds of character. Any other is 0.
_LETTER = 1
_JOINER = 2
# These marks stand inside a word only between certain letters. Each pattern starts with the mark, for speed.
_INNER_MARKS = [
    # U.S.A., but not a stop that lacks its space.
    (".", r"\.(?=[A-ZÀ-ÞА-ЯΑ-Ω]\b)(?<=(?<![\w'-])[A-ZÀ-ÞА-ЯΑ-Ω]\.)", None),
    *((dot, rf"{dot}(?<=[lL].)(?=[lL])", None) for dot in "·•∙‧"),
    # A Hebrew acronym has its mark before its last letter or its ending. After a prefix it opens a quotation.
    ('"', r'"(?<=[\u05b0-\u05ea]")(?:(?=[א-ת](?:ים|ות|ית|י)?\b)|(?<![ובכלמשה]")(?=[א-ת]))', ("he", "yi")),
    ("`", r"`(?<=\w`)(?=[яюєїеёЯЮЄЇЕЁ])", ("uk", "be")),
    # It turns the consonant before it into a final letter.
    ("\u200d", r"\u200d(?<=[\u0d4d\u09cd]\u200d)", ("ml", "bn", "as")),
    # The ending of an acronym, as in EU:n.
    (":", r":(?<=[A-ZÅÄÖ0-9]:)(?=[a-zåäö]{1,5}\b)", ("fi", "sv")),
]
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

            simplified = simplifier()
            return lambda text: _chinese_words(text, rjieba.cut(simplified(text)))
        if language == "ja":
            import fugashi

            tagger = fugashi.Tagger()
            return lambda text: _located(text, _japanese_words(tagger, text))
    except (ImportError, RuntimeError) as error:
        raise UserError(
            "Chinese and Japanese need a segmenter: install xllexeme with the extra `cjk`"
        ) from error
    marks = [(mark, re.compile(inner)) for mark, inner, only in _INNER_MARKS if not only or language in only]
    return lambda text: _spaced_words(text, marks)


def _spaced_words(text: str, inner_marks: list[tuple[str, re.Pattern[str]]]) -> Segments:
    """Return the matches of WORD in a text without broken lines, with no Python work for each."""
    kinds = _kinds(f" {text} ")
    in_word = kinds == _LETTER
    joiners = np.flatnonzero(kinds == _JOINER)
    in_word[joiners] = in_word[joiners - 1] & in_word[joiners + 1]
    for mark, pattern in inner_marks:
        if mark in text:
            in_word[[found.end() for found in pattern.finditer(text)]] = True
    edges = np.flatnonzero(in_word[1:] != in_word[:-1])
    starts, ends = edges[::2], edges[1::2]
    return Segments(substrings(text, starts, ends), starts)


def _kinds(text: str) -> np.ndarray:
    """Return each character's kind. Bytes are the quicker way for those in ASCII."""
    every = _character_kinds()
    data = text.encode("ascii", "replace")
    kinds = np.frombuffer(bytearray(data.translate(every[:256].tobytes())), np.uint8)
    if not text.isascii():
        others = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("?"))
        kinds[others] = every.take(code_points(text).take(others))
    return kinds


@cache
def _character_kinds() -> np.ndarray:
    every = np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    kinds = np.zeros(len(every), np.uint8)
    for letters in regex.finditer(_LETTERS, every):
        kinds[letters.start() : letters.end()] = _LETTER
    kinds[code_points(_JOINERS)] = _JOINER
    return kinds


def _chinese_words(text: str, simplified: list[str]) -> Segments:
    """Return the words of a text from those of its simplified characters, which are all that jieba knows."""
    lengths = np.fromiter(map(len, simplified), np.int64)
    ends = np.cumsum(lengths)
    starts = ends - lengths
    return Segments(substrings(text, starts, ends), starts, pa.array(simplified, pa.string()))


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
