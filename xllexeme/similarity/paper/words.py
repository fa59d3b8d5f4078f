"""Turn sentences into word vectors, for the paper's method and its baselines."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.function_words import FUNCTION_WORDS
from xllexeme.contexts.segmenting import WORD
from xllexeme.datasets.word_vectors import normalised
from xllexeme.similarity.paper.batches import Sentences
from xllexeme.similarity.paper.english import is_english, order_weights
from xllexeme.similarity.paper.spaces import Key, Space

if TYPE_CHECKING:
    from xllexeme.senses import Tagger

# Comparing two sentences takes the product of their lengths.
LONGEST_SENTENCE = 1000
# A larger share of words without a vector is worth a warning.
_MOST_UNKNOWN = 0.2
# The row of a word without a vector. It is all zeros, and also serves as padding.
_NO_VECTOR = 0


class Word(NamedTuple):
    """A word has its form, with a plain apostrophe, and its place in the sentence."""

    form: str
    start: int
    end: int

    @property
    def is_content(self) -> bool:
        """A content word is any that the list of function words lacks."""
        return self.form.lower() not in FUNCTION_WORDS


class _Meaning(NamedTuple):
    """A word gets one row of the table for each set of synonyms that it occurs with."""

    key: Key
    synonyms: tuple[Key, ...] = ()


class Views:
    """These are two views of the same sentences. Both leave out the words that have no vector."""

    def __init__(
        self, words: list[list[Word]], rows: list[list[int]], table: np.ndarray, keep_function_words: bool
    ) -> None:
        self._words = words
        self._rows = rows
        self._table = torch.from_numpy(table)
        self._keep_function_words = keep_function_words

    @cached_property
    def content(self) -> Sentences:
        """The view for meaning drops function words, unless they are to be kept or there are no others."""
        kept = []
        for words, rows in zip(self._words, self._rows, strict=True):
            content = _known([row for word, row in zip(words, rows, strict=True) if word.is_content])
            kept.append(content if content and not self._keep_function_words else _known(rows))
        return Sentences(self._table, kept, [[1.0] * len(rows) for rows in kept])

    @cached_property
    def ordered(self) -> Sentences:
        """The view for order has all words, since pronouns matter to it, weighted by part of speech."""
        weights = []
        for words, rows in zip(self._words, self._rows, strict=True):
            has_vector = [row != _NO_VECTOR for row in rows]
            weights.append(list(compress(order_weights(_forms(words)), has_vector)))
        return Sentences(self._table, [_known(rows) for rows in self._rows], weights)


class WordReader:
    """A reader finds words' vectors. With a tagger, an English word moves halfway to its sense's synonyms."""

    def __init__(
        self, space: Space, keep_function_words: bool = False, tagger: "Tagger | None" = None
    ) -> None:
        self.space = space
        self._keep_function_words = keep_function_words
        self._tagger = tagger
        self._last_texts: list[str] = []
        self._last_views: Views | None = None

    def read(self, texts: list[str]) -> Views:
        """Split the texts into words, and look up their vectors."""
        # Methods that are compared have one reader, and ask for the same texts one after another.
        if self._last_views is None or self._last_texts != texts:
            self._last_views = self._read(texts)
            self._last_texts = texts
        return self._last_views

    def _read(self, texts: list[str]) -> Views:
        sentences = [_split_words(text) for text in texts]
        row_of: dict[_Meaning, int] = {}
        rows = []
        for words, synonyms in zip(sentences, self._synonyms(texts, sentences), strict=True):
            meanings = self._meanings(words, synonyms)
            for meaning in filter(None, meanings):
                row_of.setdefault(meaning, len(row_of) + 1)
            rows.append([row_of[meaning] if meaning else _NO_VECTOR for meaning in meanings])

        total = sum(map(len, rows))
        unknown = sum(sentence.count(_NO_VECTOR) for sentence in rows)
        if unknown > _MOST_UNKNOWN * total:
            log.warning("%d of %d words have no vector and are left out", unknown, total)
        return Views(sentences, rows, self._table(list(row_of)), self._keep_function_words)

    def _meanings(self, words: list[Word], synonyms: dict[Word, list[str]]) -> list[_Meaning | None]:
        meanings: list[_Meaning | None] = []
        for word, key in zip(words, self.space.keys(_forms(words)), strict=True):
            if key is None:
                meanings.append(None)
            elif word in synonyms:
                synonym_keys = filter(None, self.space.keys(synonyms[word]))
                meanings.append(_Meaning(key, tuple(synonym_keys)))
            else:
                meanings.append(_Meaning(key))
        return meanings

    def _table(self, meanings: list[_Meaning]) -> np.ndarray:
        """Return a row of zeros, and then each meaning's vector."""
        keys = list(dict.fromkeys(chain.from_iterable((key, *synonyms) for key, synonyms in meanings)))
        places = {key: place for place, key in enumerate(keys)}
        vectors = self.space.vectors(keys)
        table = np.zeros((len(meanings) + 1, vectors.shape[1]), np.float32)
        table[1:] = vectors[[places[meaning.key] for meaning in meanings]]
        for row, meaning in enumerate(meanings, 1):
            if meaning.synonyms:
                centre = vectors[[places[key] for key in meaning.synonyms]].mean(0)
                table[row] = normalised(table[row] + centre)
        return table

    def _synonyms(self, texts: Sequence[str], sentences: list[list[Word]]) -> list[dict[Word, list[str]]]:
        """Return for each sentence the one-word synonyms of its English content words."""
        found: list[dict[Word, list[str]]] = [{} for _ in sentences]
        if self._tagger is None:
            return found
        asked = []
        for number, words in enumerate(sentences):
            if is_english(_forms(words)):
                asked += [(number, word) for word in words if word.is_content]
        tags = self._tagger.tag([(texts[number], word.start, word.end) for number, word in asked])
        for (number, word), tag in zip(asked, tags, strict=True):
            if tag.sense:
                found[number][word] = [synonym for synonym in tag.synonyms if WORD.fullmatch(synonym)]
        return found


def _split_words(text: str) -> list[Word]:
    words = [Word(found[0].replace("’", "'"), *found.span()) for found in WORD.finditer(text)]
    if len(words) > LONGEST_SENTENCE:
        raise UserError(
            f"the text that begins {text[:40]!r} has {len(words):,} words, and the limit for this method is "
            f"{LONGEST_SENTENCE:,}: split it, or use --method encoder"
        )
    return words


def _forms(words: list[Word]) -> list[str]:
    return [word.form for word in words]


def _known(rows: list[int]) -> list[int]:
    return [row for row in rows if row != _NO_VECTOR]
