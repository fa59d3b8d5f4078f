"""Where the wanted words stand in stored sentences."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.languages import split_language
from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.reading import read
from xllexeme.contexts.segmenting import segmenter

# The columns of the sentences table that say where its words stand, and those needed to find phrases too.
TOKEN_COLUMNS = ["words", "forms", "starts", "reading_forms", "reading_starts"]
PHRASE_COLUMNS = [*TOKEN_COLUMNS, "text", "reading"]


class Step(NamedTuple):
    """One token of a listed word: its stored word or its spelling must match. `gap` stands before it."""

    word: str
    spelling: str
    gap: str


class Target(NamedTuple):
    """A listed word or phrase."""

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
        return Occurrences(self.names, self.codes[kept], self.rows[kept], self.firsts[kept], self.lasts[kept])


def parse_targets(listed: Iterable[str], analysis: Analysis) -> list[Target]:
    """A listed lemma finds its forms. Another form finds all forms of its lemma."""
    targets: dict[tuple[Step, ...], Target] = {}
    for name in (" ".join(entry.split()) for entry in listed):
        text, language = split_language(name, analysis.language)
        steps = _steps(text, analysis.lexicon(language), analysis)
        targets.setdefault(steps or (Step(name, "", ""),), Target(name, steps))
    return list(targets.values())


def _steps(text: str, lexicon: Lexicon, analysis: Analysis) -> tuple[Step, ...]:
    suffix = analysis.suffix(lexicon.language)
    if tagged := re.fullmatch(r"(\S+)_(\w+)", text):
        tag = tagged[2].upper() if analysis.match == "lemma-pos" else tagged[2].lower()
        return (Step(f"{lexicon.spelling(tagged[1])}_{tag}{suffix}", "", ""),)
    text = read([text], lexicon).text
    forms, starts, lemmas = segmenter(lexicon.language)(text)
    lexicon = lexicon.as_read if lemmas is None or analysis.match == "form" else lexicon
    bases = forms if lemmas is None or analysis.match == "form" else lemmas
    steps, end = [], 0
    for form, base, start in zip(forms.to_pylist(), bases.to_pylist(), starts.tolist(), strict=True):
        if lexicon.entry(base)[0] is not None:
            word = lexicon.spelling(base) if lexicon.is_lemma(base) else lexicon.word(base)
            # A spelling says nothing of its language, so in a mixed archive only the word can match.
            spelling = "" if analysis.language_field else form.lower()
            steps.append(Step(word + suffix, spelling, "".join(text[end:start].split())))
            end = start + len(form)
    return tuple(steps)


def find_occurrences(sentences: pa.Table, targets: list[Target] | None) -> Occurrences:
    """Those of the targets, or of every word. Targets need every column; without them `words` is enough."""
    names, codes = coded_tokens(sentences["words"])
    rows = np.repeat(np.arange(len(sentences), dtype=np.int32), pc.list_value_length(sentences["words"]))
    if targets is None:
        tokens = np.arange(len(codes), dtype=np.int32)
        return Occurrences(names, codes, rows, tokens, tokens)
    forms, form_codes = read_forms(sentences, *coded_tokens(sentences["forms"]))
    steps = [step for target in targets for step in target.steps]
    by_word = _tokens_by_name(names, codes, {step.word for step in steps})
    by_spelling = _tokens_by_name(pc.utf8_lower(forms), form_codes, {step.spelling for step in steps})
    none: np.ndarray = np.empty(0, np.int64)
    starts = read_starts(sentences)
    texts = pc.coalesce(sentences["reading"], sentences["text"])
    found = []
    for target in targets:
        firsts = none
        for distance, step in enumerate(target.steps):
            tokens = np.union1d(by_word.get(step.word, none), by_spelling.get(step.spelling, none))
            firsts = np.intersect1d(firsts, tokens - distance) if distance else tokens
            if distance:
                firsts = firsts[rows[firsts] == rows[firsts + distance]]
                before = firsts + distance - 1
                gap_starts = starts[before] + np.asarray(pc.utf8_length(forms.take(form_codes[before])))
                gaps = zip(rows[firsts].tolist(), gap_starts, starts[before + 1], strict=True)
                firsts = firsts[["".join(texts[row].as_py()[a:b].split()) == step.gap for row, a, b in gaps]]
        found.append(firsts)
    codes, firsts = np.repeat(np.arange(len(targets)), [len(own) for own in found]), np.concatenate(found)
    lasts = firsts + np.array([len(target.steps) - 1 for target in targets])[codes]
    return Occurrences(pa.array([target.name for target in targets]), codes, rows[firsts], firsts, lasts)


def coded_tokens(column: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """A column of lists as its distinct strings, and each token's number among them."""
    coded = pc.list_flatten(column).dictionary_encode().combine_chunks()
    return coded.dictionary, coded.indices.to_numpy()


def read_forms(sentences: pa.Table, forms: pa.Array, codes: np.ndarray) -> tuple[pa.Array, np.ndarray]:
    """Turn the coded forms of the sentences into those of their readings."""
    differs = _differs(sentences, "reading_forms")
    if not differs.any():
        return forms, codes
    others, other_codes = coded_tokens(sentences["reading_forms"])
    codes = codes.copy()
    codes[differs] = other_codes + len(forms)
    return pa.concat_arrays([forms, others]), codes


def read_starts(sentences: pa.Table) -> np.ndarray:
    """Return where each token starts in its sentence's reading."""
    starts = pc.list_flatten(sentences["starts"]).to_numpy().copy()
    starts[_differs(sentences, "reading_starts")] = pc.list_flatten(sentences["reading_starts"]).to_numpy()
    return starts


def _differs(sentences: pa.Table, column: str) -> np.ndarray:
    return np.repeat(sentences[column].is_valid().to_numpy(), pc.list_value_length(sentences["starts"]))


def _tokens_by_name(names: pa.Array, codes: np.ndarray, wanted: set[str]) -> dict[str, np.ndarray]:
    listed = sorted(wanted)
    numbers = np.asarray(pc.index_in(names, pa.array(listed, pa.string())).fill_null(-1))[codes]
    tokens = np.flatnonzero(numbers >= 0)
    tokens = tokens[np.argsort(numbers[tokens], kind="stable")]
    bounds = np.searchsorted(numbers[tokens], np.arange(len(listed) + 1))
    return {name: tokens[bounds[number] : bounds[number + 1]] for number, name in enumerate(listed)}
