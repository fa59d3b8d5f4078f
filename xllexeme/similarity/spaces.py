"""Where a word's vector comes from: files of aligned vectors, or a multilingual encoder."""

import math
import os
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.datasets.word_vectors import VectorFile, check_widths, unit
from xllexeme.similarity.alignment import ALIGNED_FILES
from xllexeme.similarity.options import MOST_WORDS
from xllexeme.similarity.sentences import SentenceEncoder

# Which of the space's vocabularies has the word, and its spelling there.
Key = tuple[int, str]


class Space(Protocol):
    def keys(self, words: list[str]) -> list[Key | None]:
        """For the words of one sentence; None for a word without a vector."""

    def vectors(self, keys: list[Key]) -> np.ndarray:
        """Unit rows."""

    def record(self) -> dict[str, Any]:
        """How to find this space again, and a `digest` by which to know it."""


class FileSpace:
    """One file that holds all languages, or several that `align` has brought together."""

    def __init__(self, paths: Sequence[str | os.PathLike[str]]) -> None:
        names = [os.fspath(path) for path in paths]
        if len(names) == 1 and os.path.isdir(names[0]):
            names = [os.path.join(names[0], name) for name in ALIGNED_FILES]
        if len(names) > 2:
            raise UserError("--vectors takes one or two files, or the folder that `similarity align` wrote")
        self.files = [VectorFile(name) for name in names]
        check_widths(self.files)

    def keys(self, words: list[str]) -> list[Key | None]:
        found = [
            [(number, form) if form else None for form in map(file.find, words)]
            for number, file in enumerate(self.files)
        ]
        # Real vocabularies hold stray foreign words: a sentence belongs where its words are commonest.
        found.sort(key=lambda keys: sum(map(self._rarity, keys)))
        return [next(filter(None, choices), None) for choices in zip(*found, strict=True)]

    def vectors(self, keys: list[Key]) -> np.ndarray:
        rows = np.empty((len(keys), self.files[0].width), np.float32)
        for number, file in enumerate(self.files):
            own = [place for place, key in enumerate(keys) if key[0] == number]
            rows[own] = file.matrix([keys[place][1] for place in own])
        return unit(rows)

    def record(self) -> dict[str, Any]:
        paths = [file.path if "://" in file.path else os.path.abspath(file.path) for file in self.files]
        return {"vectors": paths, "digest": " ".join(sorted(file.digest() for file in self.files))}

    def _rarity(self, key: Key | None) -> float:
        return math.log1p(self.files[key[0]].rows[key[1]] if key else 10 * MOST_WORDS)


class ModelSpace:
    """Each word encoded alone. A multilingual model's languages share a space already."""

    def __init__(self, encoder: SentenceEncoder) -> None:
        self._encoder = encoder
        self._known: dict[str, np.ndarray] = {}

    def keys(self, words: list[str]) -> list[Key | None]:
        return [(0, word.lower()) for word in words]

    def vectors(self, keys: list[Key]) -> np.ndarray:
        new = [word for _, word in keys if word not in self._known]
        encoded = self._encoder.encode(new)
        self._known |= zip(new, encoded, strict=True)
        return np.stack([self._known[word] for _, word in keys]) if keys else encoded

    def record(self) -> dict[str, Any]:
        name = self._encoder.name
        model = os.path.abspath(name) if os.path.isdir(name) else name
        return {"model": model, "digest": self._encoder.fingerprint()}
