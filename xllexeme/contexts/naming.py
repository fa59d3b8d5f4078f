"""The word of each token. A distinct form is looked up once, and its neighbours are weighed in arrays."""

from functools import lru_cache
from itertools import count, repeat
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.contexts.lemmas.cues import Cue, Role, cue_table
from xllexeme.contexts.lexicon import Lexicon

# Past this many forms a vocabulary starts anew, so that its memory is bounded.
_MOST_FORMS = 1 << 19


class Tokens(NamedTuple):
    """Tokens have rising spans in a text, and each the row of its form in a vocabulary."""

    rows: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


class Vocabulary:
    """A vocabulary holds the entries of all the forms that it has met, as columns."""

    def __init__(self, lexicon: Lexicon, suffix: str) -> None:
        self._lexicon = lexicon
        self._suffix = suffix
        self._clear()

    def rows_of(self, forms: pa.Array) -> np.ndarray:
        """Return the row of each form. Rows hold until the next call."""
        if len(self._rows) > _MOST_FORMS:
            self._clear()
        coded = forms.dictionary_encode()
        distinct = coded.dictionary.to_numpy(zero_copy_only=False)
        rows = np.array(list(map(self._rows.get, distinct, repeat(-1))), np.intp)
        new = np.flatnonzero(rows < 0)
        if len(new):
            rows[new] = len(self._rows) + np.arange(len(new))
            self._add(distinct[new].tolist())
        return rows.take(coded.indices.to_numpy())

    def name_numbers(self, tokens: Tokens, sentence_starts: np.ndarray) -> np.ndarray:
        """Return the number of each token's word among the `names`, where each row has two."""
        numbers = 2 * tokens.rows
        cues = self._cues.take(tokens.rows)
        doubtful = np.flatnonzero(cues != 0)
        previous = np.maximum(doubtful - 1, 0)
        following = np.minimum(doubtful + 1, len(numbers) - 1)
        opens = np.zeros(len(numbers) + 1, bool)
        opens[np.searchsorted(tokens.starts, sentence_starts)] = True
        opens[-1] = True
        # Only a single space makes two words neighbours.
        touches_previous = tokens.starts[doubtful] - tokens.ends[previous] <= 1
        touches_following = (tokens.starts[following] - tokens.ends[doubtful] <= 1) & ~opens[doubtful + 1]
        before = np.where(touches_previous, self._roles[tokens.rows[previous]], Role.PAUSE)
        before[opens[doubtful]] = Role.START
        after = np.where(touches_following, self._roles[tokens.rows[following]], Role.PAUSE)
        shout = (self._shouts[tokens.rows[previous]] != 0) & ~opens[doubtful]
        shout |= (self._shouts[tokens.rows[following]] != 0) & ~opens[doubtful + 1]
        tables = np.stack(list(map(cue_table, self._cue_numbers)))
        is_other = tables[cues[doubtful], before, after, shout.astype(np.int8)]
        numbers[doubtful[is_other]] += 1
        return numbers

    def _clear(self) -> None:
        self._rows: dict[str, int] = {}
        self._cue_numbers: dict[Cue | None, int] = {None: 0}
        self.names = pa.array([], pa.string())
        self._set_columns(np.empty((6, 0), np.int8))

    def _add(self, forms: list[str]) -> None:
        names: list[str | None] = []
        values: list[int] = []
        for word, part, start, other, cue, role, shouts in map(self._lexicon.entry, forms):
            cue_number = self._cue_numbers.setdefault(cue, len(self._cue_numbers))
            names += (word, other)
            values += (word is not None, start, len(part) if word else 0, cue_number, role, shouts)
        if self._suffix:
            names = [name and name + self._suffix for name in names]
        self._rows.update(zip(forms, count(len(self._rows)), strict=False))
        self.names = pa.concat_arrays([self.names, pa.array(names, pa.string())])
        self._set_columns(np.hstack([self._columns, np.array(values, np.int8).reshape(len(forms), -1).T]))

    def _set_columns(self, columns: np.ndarray) -> None:
        self._columns = np.ascontiguousarray(columns)
        is_word, self.part_starts, self.part_lengths, self._cues, self._roles, self._shouts = self._columns
        self.is_word = is_word.view(bool)


vocabulary_of = lru_cache(16)(Vocabulary)
