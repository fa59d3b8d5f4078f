"""The words of a batch of documents, both as they are written and as the model reads them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Document
from xllexeme.contexts.characters import substrings
from xllexeme.contexts.layout.rewriting import Rewritten
from xllexeme.contexts.lexicon import Lexicon, is_word
from xllexeme.contexts.segmenting import segmenter

# This joins the tags of a restored token of which it is only known that it had one of them.
ANY_OF = "\t"


class Places(NamedTuple):
    """Spans in the joined reading of a batch, and the same in its joined original texts."""

    starts: np.ndarray
    ends: np.ndarray
    original_starts: np.ndarray
    original_ends: np.ndarray

    def take(self, rows: np.ndarray) -> "Places":
        """Return some of the spans."""
        return Places(*(column[rows] for column in self))


def find_words(reading: Rewritten, lexicon: Lexicon, match: str, suffix: str) -> tuple[pa.Array, Places]:
    """Segment all documents as one text, and look each distinct form up once."""
    forms, starts, lemmas = segmenter(lexicon.language)(reading.text)
    by_form = lemmas is None or match == "form"
    coded = (forms if lemmas is None or by_form else lemmas).dictionary_encode()
    look_up = lexicon.as_read.entry if by_form else lexicon.entry
    entries = list(map(look_up, coded.dictionary.to_pylist()))
    names, spelling_parts, skipped = zip(*entries, strict=True) if entries else ((), (), ())
    distinct = pa.array([name and name + suffix for name in names] if suffix else names, pa.string())
    codes = coded.indices.to_numpy()
    kept = np.flatnonzero(np.asarray(distinct.is_valid()).take(codes))
    codes = codes.take(kept)
    words = distinct.take(codes)
    starts = starts.take(kept) + np.array(skipped, np.int64).take(codes)
    if lemmas is None:
        ends = starts + np.fromiter(map(len, spelling_parts), np.int64).take(codes)
    else:
        ends = starts + pc.utf8_length(forms).to_numpy().take(kept)
    return words, Places(starts, ends, *reading.to_original(starts, ends))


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
            if not is_word(form) or (pos and not any(one in pos for one in tag.upper().split(ANY_OF))):
                continue
            word = lexicon.spelling(lemma) if lemma and match != "form" else lexicon.word(form)
            ending = f"_{tag.upper()}" if tag and ANY_OF not in tag and match == "lemma-pos" else ""
            words.append(word + ending + suffix)
            spans.append((offset + start, offset + end))
        offset += len(document.text) + 1
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    places = Places(*reading.from_original(starts, ends), starts, ends)
    # A label such as "(a)" may be marked as a word, but is not read.
    kept = np.flatnonzero(
        [reading.text[start:end].strip() != "" for start, end in zip(*places[:2], strict=True)]
    )
    kept = kept[np.argsort(starts[kept], kind="stable")]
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
    for name, read, written in (
        ("reading_forms", read_forms, forms),
        ("reading_starts", read_starts, starts),
    ):
        differs = np.zeros(len(sizes), bool)
        differs[rows[pc.not_equal(read, written).to_numpy(zero_copy_only=False)]] = True
        columns[name] = _lists(read.filter(differs[rows]), np.where(differs, sizes, 0), pa.array(~differs))
    return columns


def _lists(values: pa.Array, sizes: np.ndarray, nulls: pa.Array | None = None) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(0, np.cumsum(sizes)).astype(np.int32), values, mask=nulls)
