"""Pronounceable invented words, which give the vocabulary a tail that never ends."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

SYLLABLES = [consonant + vowel for consonant in "bdfghjklmnprstvz" for vowel in "aeiou"]
# Endings keep the kinds of word apart.
LASTING = "k"
EARLY = "m"
LATE = "x"
# A word's frequency falls as its rank to the power of -1 / HEAPS, so N words have N ** HEAPS different ones.
HEAPS = 0.6
# The ranks over which frequency stays about level. Few words are of one period, so that some are frequent.
_LASTING_HEAD = 8000
_PASSING_HEAD = 15
_PASSING_SHARE = 0.05
_NAME_EVERY = 4
_MOST_SYLLABLES = 6


def invent(chance, is_late):
    """Draw a word for each place. `is_late` says which places lie in the later half of the years."""
    is_passing = chance.random(len(is_late)) < _PASSING_SHARE
    heads = np.where(is_passing, _PASSING_HEAD, _LASTING_HEAD)
    ranks = heads * chance.pareto(1 / HEAPS - 1, len(is_late))
    ranks = np.minimum(ranks, len(SYLLABLES) ** _MOST_SYLLABLES / 2).astype(np.int64)
    endings = np.where(is_passing, np.where(is_late, LATE, EARLY), LASTING)
    words = pc.binary_join_element_wise(*_syllables(ranks), pa.array(endings, pa.string()), "")
    return pc.if_else(ranks % _NAME_EVERY == 0, pc.ascii_capitalize(words), words)


def _syllables(ranks):
    """Yield the ranks' digits as syllables: at least three, and the lowest first, to fill the alphabet."""
    spellings = pa.array([*SYLLABLES, ""])
    rest = ranks + len(SYLLABLES) ** 2
    for _ in range(_MOST_SYLLABLES):
        yield spellings.take(np.where(rest > 0, rest % len(SYLLABLES), len(SYLLABLES)))
        rest = rest // len(SYLLABLES)
