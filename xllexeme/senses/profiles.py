"""The encoder's view of a synset: vectors of its names, its gloss and its examples, kept on disk."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

import numpy as np

from xllexeme.datasets.word_vectors import unit
from xllexeme.senses.batches import in_batches
from xllexeme.senses.sources import cache_faults, cache_folder
from xllexeme.senses.targets import WORD
from xllexeme.senses.wordnet import WordNet

if TYPE_CHECKING:
    from xllexeme.encoder.encoder import Encoder
    from xllexeme.encoder.pieces import Usage

FORMAT = 1
NAMES, GLOSS, EXAMPLES = range(3)
_MOST_NAMES = _MOST_EXAMPLES = 4
_MOST_WORDS_A_NAME = 3
_SYNSETS_AT_ONCE = 1024
_WAIT_SECONDS = 60


class Profiles:
    """Encodes a synset when it is first needed, since most of WordNet never is."""

    def __init__(self, wordnet: WordNet, encoder: "Encoder", fingerprint: str) -> None:
        self._wordnet, self._encoder = wordnet, encoder
        name = f"vectors-{wordnet.stamp}-{fingerprint}-{encoder.precision}.v{FORMAT}.sqlite"
        self._file = cache_folder() / name

    def of(self, synsets: Sequence[int]) -> np.ndarray:
        """Three unit vectors for each synset, in half precision. Without examples, the last is zeros."""
        found = np.empty((len(synsets), 3, self._encoder.dimension), np.float16)
        with cache_faults(self._file), closing(sqlite3.connect(self._file, _WAIT_SECONDS)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS profiles (synset INTEGER PRIMARY KEY, vectors)")
            missing = []
            for place, synset in enumerate(synsets):
                if row := database.execute(
                    "SELECT vectors FROM profiles WHERE synset = ?", (synset,)
                ).fetchone():
                    found[place] = np.frombuffer(row[0], np.float16).reshape(3, -1)
                else:
                    missing.append(place)
            for places in in_batches("encoding glosses", missing, _SYNSETS_AT_ONCE):
                found[places] = self._encode([synsets[place] for place in places])
                rows = ((synsets[place], found[place].tobytes()) for place in places)
                with database:
                    database.executemany("INSERT OR IGNORE INTO profiles VALUES (?, ?)", rows)
        return found

    def _encode(self, synsets: list[int]) -> np.ndarray:
        parts = [(n, *part) for n, synset in enumerate(synsets) for part in self._usages(synset)]
        numbers, kinds, usages = zip(*parts, strict=True)
        sums = np.zeros((len(synsets), 3, self._encoder.dimension), np.float32)
        for number, kind, vector in zip(numbers, kinds, unit(self._encoder.encode(usages)), strict=True):
            sums[number, kind] += vector
        return unit(sums)

    def _usages(self, synset: int) -> Iterator[tuple[int, "Usage"]]:
        entry = self._wordnet.synset(synset)
        lead = "to " if entry.field.startswith("verb") else ""
        head = lead + ", ".join(entry.names[:_MOST_NAMES])
        text = f"{head}: {entry.gloss}"
        yield NAMES, (text, len(lead), len(head))
        yield GLOSS, (text, len(head), len(text))
        names = {name.lower() for name in entry.names}
        for example in entry.examples[:_MOST_EXAMPLES]:
            for start, end in _phrases(example):
                if self._wordnet.is_form_of(example[start:end].lower(), names):
                    yield EXAMPLES, (example, start, end)
                    break


def _phrases(text: str) -> Iterator[tuple[int, int]]:
    spans = [word.span() for word in WORD.finditer(text)]
    for more in range(_MOST_WORDS_A_NAME):
        yield from ((first[0], last[1]) for first, last in zip(spans, spans[more:], strict=False))
