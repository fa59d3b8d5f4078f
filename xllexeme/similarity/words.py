"""Sentences to word vectors, for the paper's method and its baselines."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.function_words import FUNCTION_WORDS
from xllexeme.contexts.segmenting import WORD
from xllexeme.datasets.word_vectors import unit
from xllexeme.similarity.batches import Sentences
from xllexeme.similarity.english import is_english, order_weights
from xllexeme.similarity.spaces import Key, Space

if TYPE_CHECKING:
    from xllexeme.senses import Tagger

# Comparing two sentences takes the product of their lengths.
LONGEST_SENTENCE = 1000
_WORTH_A_WARNING = 0.2


class Word(NamedTuple):
    form: str
    start: int
    end: int

    @property
    def is_content(self) -> bool:
        return self.form.lower() not in FUNCTION_WORDS


class Reading:
    """Some sentences in two views. Row 0 stands for a word without a vector, which both leave out."""

    def __init__(
        self, words: list[list[Word]], rows: list[list[int]], table: np.ndarray, keep_all: bool
    ) -> None:
        self._words, self._rows, self._keep_all = words, rows, keep_all
        self.table = torch.from_numpy(table)

    @cached_property
    def content(self) -> Sentences:
        """Without function words, unless a sentence has no others."""
        kept = []
        for words, rows in zip(self._words, self._rows, strict=True):
            own = [row for word, row in zip(words, rows, strict=True) if row and word.is_content]
            kept.append(own if own and not self._keep_all else list(filter(None, rows)))
        return Sentences(self.table, kept, [[1.0] * len(own) for own in kept])

    @cached_property
    def ordered(self) -> Sentences:
        """All words, since pronouns matter to order, weighted by their parts of speech."""
        weights = [
            [weight for weight, row in zip(order_weights([w.form for w in words]), rows, strict=True) if row]
            for words, rows in zip(self._words, self._rows, strict=True)
        ]
        return Sentences(self.table, [list(filter(None, rows)) for rows in self._rows], weights)


class WordReader:
    """With a `tagger` from `xllexeme.senses`, an English word moves halfway to its sense's synonyms."""

    def __init__(
        self, space: Space, keep_function_words: bool = False, tagger: "Tagger | None" = None
    ) -> None:
        self.space, self.keep_function_words, self.tagger = space, keep_function_words, tagger
        self._last: tuple[list[str], Reading] | None = None

    def read(self, texts: list[str]) -> Reading:
        # Methods that are compared share a reader, and ask for the same texts one after another.
        if self._last is None or self._last[0] != texts:
            self._last = texts, self._read(texts)
        return self._last[1]

    def _read(self, texts: list[str]) -> Reading:
        words = [_words(text) for text in texts]
        synonyms = self._synonyms(texts, words)
        # A meaning is a word's key and then those of its synonyms.
        meanings: dict[tuple[Key, ...], int] = {}
        rows: list[list[int]] = [[] for _ in texts]
        for number, own in enumerate(words):
            for word, key in zip(own, self.space.keys([word.form for word in own]), strict=True):
                others = (
                    filter(None, self.space.keys(found)) if (found := synonyms.get((number, word))) else ()
                )
                rows[number].append(meanings.setdefault((key, *others), len(meanings) + 1) if key else 0)
        total, unknown = sum(map(len, rows)), sum(own.count(0) for own in rows)
        if unknown > _WORTH_A_WARNING * total:
            log.warning("%d of %d words have no vector and are left out", unknown, total)
        return Reading(words, rows, self._table(list(meanings)), self.keep_function_words)

    def _table(self, meanings: list[tuple[Key, ...]]) -> np.ndarray:
        places = {key: place for place, key in enumerate(dict.fromkeys(k for own in meanings for k in own))}
        vectors = self.space.vectors(list(places))
        table = np.zeros((len(meanings) + 1, vectors.shape[1]), np.float32)
        table[1:] = vectors[[places[own[0]] for own in meanings]]
        for row, (_, *others) in enumerate(meanings, 1):
            if others:
                table[row] = unit(table[row] + vectors[[places[key] for key in others]].mean(0))
        return table

    def _synonyms(self, texts: Sequence[str], words: list[list[Word]]) -> dict[tuple[int, Word], list[str]]:
        if self.tagger is None:
            return {}
        english = (number for number, own in enumerate(words) if is_english([word.form for word in own]))
        asked = [(number, word) for number in english for word in words[number] if word.is_content]
        tagged = self.tagger.tag([(texts[number], word.start, word.end) for number, word in asked])
        return {
            place: [synonym for synonym in tag.synonyms if WORD.fullmatch(synonym)]
            for place, tag in zip(asked, tagged, strict=True)
            if tag.sense
        }


def _words(text: str) -> list[Word]:
    words = [Word(found[0].replace("’", "'"), *found.span()) for found in WORD.finditer(text)]
    if len(words) > LONGEST_SENTENCE:
        raise UserError(
            f"the text that begins {text[:40]!r} has {len(words):,} words, and the limit for this method is "
            f"{LONGEST_SENTENCE:,}: split it, or use --method encoder"
        )
    return words
