"""What a word's neighbours say about it."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np


class Role(IntEnum):
    """A role is what a word, or the lack of one, tells its neighbour."""

    OTHER = 0
    # No word stands here: the sentence opens, or else there is punctuation.
    START = 1
    PAUSE = 2
    DETERMINER = 3
    PREPOSITION = 4
    OF = 5
    BY = 6
    BE = 7
    HAVE = 8
    MODAL = 9
    SUBJECT = 10
    OBJECT = 11
    DEGREE = 12
    CONJUNCTION = 13
    ADJECTIVE = 14
    ADVERB = 15
    NOUN = 16


class Neighbours(NamedTuple):
    """The neighbours of a word have roles, and `shout` if one is an ordinary word in capitals."""

    before: Role
    after: Role
    shout: bool


Cue = Callable[[Neighbours], bool]


class Lemma(NamedTuple):
    """A form is its `word`, or the `other` one where the `cue` holds of its neighbours."""

    word: str
    other: str | None = None
    cue: Cue | None = None


def roles_by_word(words: dict[Role, str]) -> dict[str, Role]:
    """Turn lists of words around."""
    return {word: role for role, listed in words.items() for word in listed.split()}


@cache
def cue_table(cue: Cue | None) -> np.ndarray:
    """Return a cue's answer for every role before, role after and shout, so that arrays can look it up."""
    table = np.zeros((len(Role), len(Role), 2), bool)
    if cue is not None:
        for before, after, shout in np.ndindex(table.shape):
            table[before, after, shout] = cue(Neighbours(Role(before), Role(after), bool(shout)))
    return table
