"""A snapshot's words with the sense of each usage."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.change.senses.inducing import find_senses
from xllexeme.scoring.words import StoredWords, Word
from xllexeme.store.snapshots import Snapshot


class WordSenses(NamedTuple):
    """A word has here all its usages that have a sense. `is_scored` marks those of the scored sample."""

    word: Word
    senses: np.ndarray
    is_scored: np.ndarray


def word_senses(snapshot: Snapshot, words: Collection[str]) -> Iterator[WordSenses]:
    """Yield those of the words that have senses. If the snapshot stores none, they are found now."""
    for word in StoredWords.of(snapshot).as_scored(snapshot.table("samples").lookup(words)):
        yield WordSenses(word, find_senses(word.change) + 1, np.ones(len(word.usages), bool))


def sensed_words(snapshot: Snapshot) -> pa.Array:
    """Return the words that have senses: the scored ones, and those that are frequent in one later period."""
    return snapshot.table("samples").read(["word"], ordered=False)["word"].unique()
