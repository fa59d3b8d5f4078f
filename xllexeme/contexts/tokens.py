"""The words of a batch of documents, both as they are written and as the model reads them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Document
from xllexeme.contexts.addresses import outside_addresses
from xllexeme.contexts.characters import substrings
from xllexeme.contexts.layout.rewriting import Rewritten, span_arrays
from xllexeme.contexts.lexicon import Lexicon, is_word
from xllexeme.contexts.naming import Entries, Tokens
from xllexeme.contexts.segmenting import segmenter

# This joins the tags of a restored token of which it is only known that it had one of them.
ANY_OF = "\t"


class Places(NamedTuple):
    """Places are spans in the joined reading of a batch, and the same in its joined original texts."""

    starts: np.ndarray
    ends: np.ndarray
    original_starts: np.ndarray
    original_ends: np.ndarray

    def take(self, rows: np.ndarray) -> "Places":
        """Return some of the spans."""
        return Places(*(column[rows] for column in self))


def find_words(
    reading: Rewritten, sentence_starts: np.ndarray, lexicon: Lexicon, match: str, suffix: str
) -> tuple[pa.Array, Places]:
    """Segment all documents as one text, and look each distinct form up once."""
    forms, starts, lemmas = segmenter(lexicon.language)(reading.text)
    if lemmas is None or match == "form":
        coded = forms.dictionary_encode()
        lexicon = lexicon.as_read
    else:
        coded = lemmas.dictionary_encode()
    entries = Entries(list(map(lexicon.entry, coded.dictionary.to_pylist())), suffix)
    codes = coded.indices.to_numpy().astype(np.intp)
    ends = starts + pc.utf8_length(forms).to_numpy()
    numbers = entries.name_numbers(Tokens(codes, starts, ends), sentence_starts)
    kept = np.flatnonzero(entries.is_word.take(codes) & outside_addresses(reading.text, starts))
    starts = starts.take(kept)
    if lemmas is None:
        codes = codes.take(kept)
        starts += entries.part_starts.take(codes)
        ends = starts + entries.part_lengths.take(codes)
    else:
        ends = ends.take(kept)
    return entries.names.take(numbers.take(kept)), Places(starts, ends, *reading.to_original(starts, ends))


def take_marked_words(
    documents: Sequence[Document],
    reading: Rewritten,
    lexicon: Lexicon,
    match: str,
    pos: tuple[str, ...],
    suffix: str,
) -> tuple[pa.Array, Places]:
    """Name the words that the files mark themselves."""
    words = []
    spans = []
    offset = 0
    for document in documents:
        for start, end, lemma, tag in document.tokens or ():
            form = document.text[start:end]
            tag = tag.upper()
            is_wanted = not pos or any(one in pos for one in tag.split(ANY_OF))
            if not (is_wanted and is_word(form)):
                continue
            word = lexicon.given_lemma(lemma) if lemma and match != "form" else lexicon.word(form)
            if match == "lemma-pos" and tag and ANY_OF not in tag:
                word += f"_{tag}"
            words.append(word + suffix)
            spans.append((offset + start, offset + end))
        offset += len(document.text) + 1
    starts, ends = span_arrays(spans)
    places = Places(*reading.from_original(starts, ends), starts, ends)
    # A label such as "(a)" may be marked as a word, but is not read.
    in_reading = zip(places.starts, places.ends, strict=True)
    kept = np.flatnonzero([reading.text[start:end].strip() != "" for start, end in in_reading])
    kept = kept[np.argsort(starts[kept], kind="stable")]
    kept = kept[outside_addresses(reading.text, places.starts[kept])]
    return pa.array(words, pa.string()).take(kept), places.take(kept)


def word_columns(
    words: pa.Array, tokens: Places, sentences: Places, original: str, reading: str
) -> dict[str, pa.Array]:
    """Deal the words out to their sentences. The lists of the reading are null where they say the same."""
    rows = np.searchsorted(sentences.original_starts, tokens.original_starts, "right") - 1
    inside = (rows >= 0) & (tokens.original_ends <= np.append(sentences.original_ends, 0)[rows])
    inside &= tokens.starts >= np.append(sentences.starts, 0)[rows]
    inside &= tokens.ends <= np.append(sentences.ends, 0)[rows]
    if not inside.all():
        words = words.filter(inside)
        tokens = tokens.take(inside)
        rows = rows[inside]
    sizes = np.bincount(rows, minlength=len(sentences.starts))
    forms = substrings(original, tokens.original_starts, tokens.original_ends)
    starts = pa.array((tokens.original_starts - sentences.original_starts[rows]).astype(np.int32))
    columns = {"words": _lists(words, sizes), "forms": _lists(forms, sizes), "starts": _lists(starts, sizes)}
    read_forms = substrings(reading, tokens.starts, tokens.ends)
    read_starts = pa.array((tokens.starts - sentences.starts[rows]).astype(np.int32))
    columns["reading_forms"] = _lists_that_differ(read_forms, forms, rows, sizes)
    columns["reading_starts"] = _lists_that_differ(read_starts, starts, rows, sizes)
    return columns


def _lists_that_differ(as_read: pa.Array, written: pa.Array, rows: np.ndarray, sizes: np.ndarray) -> pa.Array:
    """Return each sentence's values as they are read, or null where they are all as written."""
    token_differs = pc.not_equal(as_read, written).to_numpy(zero_copy_only=False)
    differs = np.zeros(len(sizes), bool)
    differs[rows[token_differs]] = True
    return _lists(as_read.filter(differs[rows]), np.where(differs, sizes, 0), pa.array(~differs))


def _lists(values: pa.Array, sizes: np.ndarray, nulls: pa.Array | None = None) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(0, np.cumsum(sizes)).astype(np.int32), values, mask=nulls)
