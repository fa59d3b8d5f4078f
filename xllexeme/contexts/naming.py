"""The word of each token. A distinct form is looked up once, and its neighbours are weighed in arrays."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.contexts.lemmas.cues import Role, cue_table
from xllexeme.contexts.lexicon import FormEntry


class Tokens(NamedTuple):
    """Tokens have rising spans in a text, and each the number of its form's entry."""

    codes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


class Entries:
    """Entries are those of a batch's distinct forms, as columns."""

    def __init__(self, entries: list[FormEntry], suffix: str) -> None:
        columns = list(zip(*entries, strict=True)) or [()] * len(FormEntry._fields)
        words, part_starts, part_lengths, others, cues, roles, shouts = columns
        names = [*words, *others]
        # The other word of entry i is name i + the number of entries.
        self.names = pa.array([name and name + suffix for name in names] if suffix else names, pa.string())
        self.is_word = np.asarray(self.names.is_valid())[: len(entries)]
        self.part_starts = np.array(part_starts, np.int64)
        self.part_lengths = np.array(part_lengths, np.int64)
        numbers = {cue: number for number, cue in enumerate(dict.fromkeys([None, *cues]))}
        self._cue_tables = np.stack(list(map(cue_table, numbers)))
        self._cues = np.fromiter(map(numbers.__getitem__, cues), np.int8)
        self._roles = np.array(roles, np.int8)
        self._shouts = np.array(shouts, bool)

    def name_numbers(self, tokens: Tokens, sentence_starts: np.ndarray) -> np.ndarray:
        """Return the number of each token's word among the `names`."""
        rows = np.flatnonzero(self._cues.take(tokens.codes))
        if not len(rows):
            return tokens.codes
        previous = np.maximum(rows - 1, 0)
        following = np.minimum(rows + 1, len(tokens.codes) - 1)
        opens = np.zeros(len(tokens.codes) + 1, bool)
        opens[np.searchsorted(tokens.starts, sentence_starts)] = True
        opens[-1] = True
        # Only a single space makes two words neighbours.
        touches_previous = tokens.starts[rows] - tokens.ends[previous] <= 1
        touches_following = (tokens.starts[following] - tokens.ends[rows] <= 1) & ~opens[rows + 1]
        before = np.where(touches_previous, self._roles[tokens.codes[previous]], Role.PAUSE)
        before[opens[rows]] = Role.START
        after = np.where(touches_following, self._roles[tokens.codes[following]], Role.PAUSE)
        shout = self._shouts[tokens.codes[previous]] & ~opens[rows]
        shout |= self._shouts[tokens.codes[following]] & ~opens[rows + 1]
        is_other = self._cue_tables[self._cues[tokens.codes[rows]], before, after, shout.astype(np.int8)]
        numbers = tokens.codes.copy()
        numbers[rows[is_other]] += len(self.is_word)
        return numbers
