"""The encoder's view of a synset: vectors of its names, its gloss and its examples, kept on disk."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np

from xllexeme.datasets.word_vectors import normalised
from xllexeme.encoder.encoder import Encoder
from xllexeme.encoder.usages import Usage
from xllexeme.senses.batches import in_batches
from xllexeme.senses.lexicon.cache import cache_faults, cache_folder
from xllexeme.senses.targets import WORD
from xllexeme.senses.wordnet import WordNet

FORMAT = 1
# The places of a synset's three vectors.
NAMES, GLOSS, EXAMPLES = range(3)
_MOST_NAMES = 4
_MOST_EXAMPLES = 4
_MOST_WORDS_A_NAME = 3
_SYNSETS_AT_ONCE = 1024
_WAIT_SECONDS = 60


class SynsetVectors:
    """A cache that encodes a synset when it is first needed, since most of WordNet never is."""

    def __init__(self, wordnet: WordNet, encoder: Encoder, fingerprint: str) -> None:
        self._wordnet = wordnet
        self._encoder = encoder
        name = f"vectors-{wordnet.stamp}-{fingerprint}-{encoder.precision}.v{FORMAT}.sqlite"
        self._file = cache_folder() / name

    def of(self, synsets: Sequence[int]) -> np.ndarray:
        """Return three normalised vectors for each synset, in half precision. No examples give zeros."""
        found = np.empty((len(synsets), 3, self._encoder.dimension), np.float16)
        with cache_faults(self._file), closing(sqlite3.connect(self._file, _WAIT_SECONDS)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS profiles (synset INTEGER PRIMARY KEY, vectors)")
            missing = []
            for place, synset in enumerate(synsets):
                row = database.execute("SELECT vectors FROM profiles WHERE synset = ?", (synset,)).fetchone()
                if row is None:
                    missing.append(place)
                else:
                    found[place] = np.frombuffer(row[0], np.float16).reshape(3, -1)
            for places in in_batches("encoding glosses", missing, _SYNSETS_AT_ONCE):
                found[places] = self._encode([synsets[place] for place in places])
                rows = ((synsets[place], found[place].tobytes()) for place in places)
                with database:
                    database.executemany("INSERT OR IGNORE INTO profiles VALUES (?, ?)", rows)
        return found

    def _encode(self, synsets: list[int]) -> np.ndarray:
        places = []
        usages = []
        for number, synset in enumerate(synsets):
            for kind, usage in self._usages(synset):
                places.append((number, kind))
                usages.append(usage)
        sums = np.zeros((len(synsets), 3, self._encoder.dimension), np.float32)
        for place, vector in zip(places, normalised(self._encoder.encode(usages)), strict=True):
            sums[place] += vector
        return normalised(sums)

    def _usages(self, synset: int) -> Iterator[tuple[int, Usage]]:
        """Yield the usages that stand for a synset, each after the place of the vector that it adds to."""
        entry = self._wordnet.synset(synset)
        lead = "to " if entry.field.startswith("verb") else ""
        heading = lead + ", ".join(entry.names[:_MOST_NAMES])
        text = f"{heading}: {entry.gloss}"
        yield NAMES, (text, len(lead), len(heading))
        yield GLOSS, (text, len(heading), len(text))
        names = {name.lower() for name in entry.names}
        for example in entry.examples[:_MOST_EXAMPLES]:
            for start, end in _phrases(example):
                if self._wordnet.is_form_of(example[start:end].lower(), names):
                    yield EXAMPLES, (example, start, end)
                    break


def _phrases(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each word, then of each two words in a row, and so on."""
    words = list(WORD.finditer(text))
    for more in range(_MOST_WORDS_A_NAME):
        for first, last in zip(words, words[more:], strict=False):
            yield first.start(), last.end()
