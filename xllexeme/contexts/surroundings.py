"""Where an occurrence stands in its sentence, and what stands around it."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.hashing import hash_text, mix
from xllexeme.contexts.occurrences import Occurrences
from xllexeme.contexts.stored_tokens import coded_tokens, reading_forms, reading_starts

Columns = dict[str, pa.Array | np.ndarray]
# The columns of the sentences that capitals alone need.
CAPITAL_COLUMNS = ["forms", "reading_forms"]
_PASSAGE_REACH = 3
# German and older English capitalise every noun, which gives about 30%; modern English gives 5 to 15%.
_CAPITALISING = 0.2


class Surroundings:
    """Surroundings describe tokens as the model reads them. `owners` numbers each sentence's document."""

    def __init__(self, sentences: pa.Table, owners: np.ndarray) -> None:
        self._sentences = sentences
        self._written, self._written_codes = coded_tokens(sentences["forms"])
        self._forms, self._codes = reading_forms(sentences, self._written, self._written_codes)
        self._owners = owners
        self._bounds = np.append(0, np.cumsum(pc.list_value_length(sentences["forms"])))

    def spans(self, found: Occurrences) -> Columns:
        """Return each occurrence's form as it is read, and its span in the sentence's original text."""
        starts, ends = self.edges(found)
        return {"form": self._lower.take(self._codes[found.firsts]), "start": starts, "end": ends}

    def edges(self, found: Occurrences) -> tuple[np.ndarray, np.ndarray]:
        """Return where each occurrence starts and ends in its sentence's original text."""
        starts = pc.list_flatten(self._sentences["starts"]).to_numpy()
        lengths = pc.utf8_length(self._written).to_numpy()[self._written_codes[found.lasts]]
        return starts[found.firsts], starts[found.lasts] + lengths

    def reading_spans(self, found: Occurrences) -> Columns:
        """Return each occurrence's span in the sentence's reading."""
        return {"reading_start": self._starts[found.firsts], "reading_end": self._ends(found.lasts)}

    def neighbours(self, found: Occurrences) -> Columns:
        """Return the words that touch each occurrence or else "", and a key of the few words around it."""
        # The first and the last token of each occurrence's sentence.
        low = self._bounds[found.rows]
        high = self._bounds[found.rows + 1] - 1
        before = np.maximum(found.firsts - 1, low)
        after = np.minimum(found.lasts + 1, high)
        touches_before = (before < found.firsts) & (self._starts[found.firsts] - self._ends(before) <= 1)
        touches_after = (after > found.lasts) & (self._starts[after] - self._ends(found.lasts) <= 1)
        nearby = []
        for step in range(1, _PASSAGE_REACH + 1):
            nearby += [np.maximum(found.firsts - step, low), np.minimum(found.lasts + step, high)]
        nearby_forms = self._codes[np.array(nearby)]
        # Hashing is slow, and a few occurrences need few of the forms.
        needed = np.flatnonzero(np.bincount(nearby_forms.ravel()))
        keys = np.zeros(len(self._lower), np.int64)
        keys[needed] = [hash_text(form) for form in self._lower.take(needed).to_pylist()]
        passage = np.zeros(len(low), np.uint64)
        for forms in nearby_forms:
            passage = mix(passage, keys[forms])
        padded = pa.concat_arrays([self._lower, pa.array([""])])
        none = len(self._lower)
        return {
            "before": padded.take(np.where(touches_before, self._codes[before], none)),
            "after": padded.take(np.where(touches_after, self._codes[after], none)),
            "passage": passage.view(np.int64),
        }

    def capitals(self, found: Occurrences, capitalising: np.ndarray | None = None) -> np.ndarray:
        """Return which occurrences have a capital that is not the sentence's first, or a document's habit.

        Unless the sentences are all of their documents', `capitalising` must name those with that habit.
        """
        if capitalising is None:
            capitalising = self.capitalising_documents()
        is_sparing = ~np.isin(self._owners, capitalising)
        return self._inner_capitals[found.firsts] & is_sparing[found.rows]

    def capitalising_documents(self) -> np.ndarray:
        """Return the numbers of the documents in which a capital tells nothing, since so many have one."""
        by_sentence = np.diff(np.append(0, np.cumsum(self._inner_capitals))[self._bounds])
        capitals = np.bincount(self._owners, by_sentence)
        tokens = np.bincount(self._owners, np.diff(self._bounds))
        return np.flatnonzero((capitals >= _CAPITALISING * tokens) & (tokens > 0))

    @cached_property
    def _inner_capitals(self) -> np.ndarray:
        initials = pc.utf8_slice_codeunits(self._forms, 0, 1)
        capital = np.asarray(pc.utf8_is_upper(initials))[self._codes]
        sentence_openers = self._bounds[:-1][np.diff(self._bounds) > 0]
        capital[sentence_openers] = False
        return capital

    @cached_property
    def _lower(self) -> pa.Array:
        return pc.utf8_lower(self._forms)

    @cached_property
    def _starts(self) -> np.ndarray:
        return reading_starts(self._sentences)

    @cached_property
    def _lengths(self) -> np.ndarray:
        return pc.utf8_length(self._forms).to_numpy()

    def _ends(self, tokens: np.ndarray) -> np.ndarray:
        return self._starts[tokens] + self._lengths[self._codes[tokens]]
