"""Where a word's vector comes from: files of aligned vectors, or a multilingual encoder."""

import math
import os
from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypedDict

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.datasets.word_vectors import VectorFile, check_widths, normalised
from xllexeme.similarity.options import MOST_WORDS, SOURCE_FILE, TARGET_FILE
from xllexeme.similarity.sentence_encoder import SentenceEncoder

# A word that a file lacks counts as if it stood this far down in it.
_ROW_OF_UNKNOWN = 10 * MOST_WORDS


class Key(NamedTuple):
    """A key says which of a space's vocabularies has a word, and how it is spelled there."""

    vocabulary: int
    form: str


class SpaceRecord(TypedDict, total=False):
    """A trained folder stores where its space was, as `vectors` or `model`, and a `digest` to know it by."""

    vectors: list[str]
    model: str
    digest: str


class Space(Protocol):
    """A space gives vectors to the words of several languages, with translations close together."""

    def keys(self, words: list[str]) -> list[Key | None]:
        """Look up the words of one sentence. A word without a vector gets None."""

    def vectors(self, keys: list[Key]) -> np.ndarray:
        """Return a normalised row for each key."""

    def record(self) -> SpaceRecord:
        """Say how to find and recognise this space again."""


class FileSpace:
    """This space is one file that holds all languages, or two that `align` has brought together."""

    def __init__(self, paths: Sequence[str | os.PathLike[str]]) -> None:
        names = [os.fspath(path) for path in paths]
        if len(names) == 1 and os.path.isdir(names[0]):
            names = [os.path.join(names[0], name) for name in (SOURCE_FILE, TARGET_FILE)]
        if len(names) > 2:
            raise UserError("--vectors takes one or two files, or the folder that `similarity align` wrote")
        self.files = [VectorFile(name, MOST_WORDS) for name in names]
        check_widths(self.files)

    def keys(self, words: list[str]) -> list[Key | None]:
        """Look up each word in the file of the sentence's language, and failing that in the other."""
        by_file = [self._keys_in(number, words) for number in range(len(self.files))]
        # Real vocabularies hold stray foreign words: a sentence belongs where its words are commonest.
        by_file.sort(key=lambda keys: sum(map(self._rarity, keys)))
        return [next(filter(None, choices), None) for choices in zip(*by_file, strict=True)]

    def vectors(self, keys: list[Key]) -> np.ndarray:
        """Parse each key's vector from its file, and normalise it."""
        rows = np.empty((len(keys), self.files[0].width), np.float32)
        for number, file in enumerate(self.files):
            places = [place for place, key in enumerate(keys) if key.vocabulary == number]
            rows[places] = file.matrix([keys[place].form for place in places])
        return normalised(rows)

    def record(self) -> SpaceRecord:
        """Give the files' absolute paths, and a digest of their content that ignores their order."""
        paths = [file.path if "://" in file.path else os.path.abspath(file.path) for file in self.files]
        return {"vectors": paths, "digest": " ".join(sorted(file.digest() for file in self.files))}

    def _keys_in(self, number: int, words: list[str]) -> list[Key | None]:
        return [Key(number, form) if form else None for form in map(self.files[number].find, words)]

    def _rarity(self, key: Key | None) -> float:
        return math.log1p(self.files[key.vocabulary].rows[key.form] if key else _ROW_OF_UNKNOWN)


class ModelSpace:
    """This space encodes each word alone. A multilingual model's languages are aligned already."""

    def __init__(self, encoder: SentenceEncoder) -> None:
        self._encoder = encoder
        self._known: dict[str, np.ndarray] = {}

    def keys(self, words: list[str]) -> list[Key | None]:
        """Give every word a key, in lower case, since a model can encode any."""
        return [Key(0, word.lower()) for word in words]

    def vectors(self, keys: list[Key]) -> np.ndarray:
        """Return a row for each key, and encode only the words that were not asked for before."""
        new = [key.form for key in keys if key.form not in self._known]
        encoded = self._encoder.encode(new)
        self._known.update(zip(new, encoded, strict=True))
        return np.stack([self._known[key.form] for key in keys]) if keys else encoded

    def record(self) -> SpaceRecord:
        """Give the model's name or absolute folder, and its fingerprint."""
        name = self._encoder.name
        model = os.path.abspath(name) if os.path.isdir(name) else name
        return {"model": model, "digest": self._encoder.fingerprint()}
