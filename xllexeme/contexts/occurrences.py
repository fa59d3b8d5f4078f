"""Where the wanted words stand in stored sentences."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.contexts.stored_tokens import coded_tokens, reading_forms, reading_starts

# The columns of the sentences table that say where its words stand, and those needed to find phrases too.
TOKEN_COLUMNS = ["words", "forms", "starts", "reading_forms", "reading_starts"]
PHRASE_COLUMNS = [*TOKEN_COLUMNS, "text", "reading"]


class Step(NamedTuple):
    """A step is one token of a listed word, which matches by word or by spelling, after its `gap`."""

    word: str
    spelling: str
    gap: str


class ListedWord(NamedTuple):
    """A listed word or phrase has the name that the user gave it, and a step for each token."""

    name: str
    steps: tuple[Step, ...]


@dataclass
class Occurrences:
    """Occurrence i is of `names[codes[i]]`, in sentence `rows[i]`, from token `firsts[i]` to `lasts[i]`."""

    names: pa.Array
    codes: np.ndarray
    rows: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray

    def take(self, kept: np.ndarray) -> "Occurrences":
        """Return the occurrences that a mask or an array of positions selects."""
        return Occurrences(self.names, self.codes[kept], self.rows[kept], self.firsts[kept], self.lasts[kept])


def find_occurrences(sentences: pa.Table, listed_words: list[ListedWord] | None) -> Occurrences:
    """Return the occurrences of the listed words, which need PHRASE_COLUMNS, or else of all `words`."""
    names, codes = coded_tokens(sentences["words"])
    rows = np.repeat(np.arange(len(sentences), dtype=np.int32), pc.list_value_length(sentences["words"]))
    if listed_words is None:
        tokens = np.arange(len(codes), dtype=np.int32)
        return Occurrences(names, codes, rows, tokens, tokens)
    all_steps = [step for listed in listed_words for step in listed.steps]
    finder = _Finder(sentences, names, codes, rows, all_steps)
    found = [finder.first_tokens(listed.steps) for listed in listed_words]
    codes = np.repeat(np.arange(len(listed_words)), list(map(len, found)))
    firsts = np.concatenate(found)
    lasts = firsts + np.array([len(listed.steps) - 1 for listed in listed_words])[codes]
    return Occurrences(pa.array([listed.name for listed in listed_words]), codes, rows[firsts], firsts, lasts)


class _Finder:
    """A finder knows which tokens match each of some steps, and follows them from token to token."""

    def __init__(
        self, sentences: pa.Table, words: pa.Array, codes: np.ndarray, rows: np.ndarray, steps: list[Step]
    ) -> None:
        self._rows = rows
        self._forms, self._form_codes = reading_forms(sentences, *coded_tokens(sentences["forms"]))
        self._by_word = _tokens_by_name(words, codes, {step.word for step in steps})
        spellings = {step.spelling for step in steps}
        self._by_spelling = _tokens_by_name(pc.utf8_lower(self._forms), self._form_codes, spellings)
        is_acronym = pc.and_(pc.utf8_is_upper(words), pc.greater(pc.utf8_length(words), 1))
        self._is_acronym = np.asarray(is_acronym)[codes]
        self._starts = reading_starts(sentences)
        self._readings = pc.coalesce(sentences["reading"], sentences["text"])

    def first_tokens(self, steps: tuple[Step, ...]) -> np.ndarray:
        """Return the tokens from which all the steps match in turn, within one sentence."""
        if not steps:
            return np.empty(0, np.int64)
        firsts = self._matching(steps[0])
        for distance, step in enumerate(steps[1:], 1):
            firsts = np.intersect1d(firsts, self._matching(step) - distance)
            firsts = firsts[self._rows[firsts] == self._rows[firsts + distance]]
            firsts = firsts[[gap == step.gap for gap in self._gaps_before(firsts + distance)]]
        return firsts

    def _matching(self, step: Step) -> np.ndarray:
        spelt = self._by_spelling[step.spelling]
        return np.union1d(self._by_word[step.word], spelt[~self._is_acronym[spelt]])

    def _gaps_before(self, tokens: np.ndarray) -> list[str]:
        """Return what stands between each token and the one before it, without white space."""
        previous = tokens - 1
        lengths = np.asarray(pc.utf8_length(self._forms.take(self._form_codes[previous])))
        gap_starts = self._starts[previous] + lengths
        gaps = zip(self._rows[tokens].tolist(), gap_starts, self._starts[tokens], strict=True)
        return ["".join(self._readings[row].as_py()[start:end].split()) for row, start, end in gaps]


def _tokens_by_name(names: pa.Array, codes: np.ndarray, wanted: set[str]) -> dict[str, np.ndarray]:
    """Return, for each wanted name, the numbers of the tokens that have it, in order."""
    listed = sorted(wanted)
    numbers = np.asarray(pc.index_in(names, pa.array(listed, pa.string())).fill_null(-1))[codes]
    tokens = np.flatnonzero(numbers >= 0)
    tokens = tokens[np.argsort(numbers[tokens], kind="stable")]
    bounds = np.searchsorted(numbers[tokens], np.arange(len(listed) + 1))
    return {name: tokens[bounds[number] : bounds[number + 1]] for number, name in enumerate(listed)}
