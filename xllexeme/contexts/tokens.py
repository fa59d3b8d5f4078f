"""The words of a batch of documents, both as they are written and as the model reads them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Document
from xllexeme.contexts.addresses import outside_addresses
from xllexeme.contexts.characters import Text, take_by_rank
from xllexeme.contexts.layout.rewriting import Rewritten, span_arrays
from xllexeme.contexts.lexicon import Lexicon, is_word
from xllexeme.contexts.naming import Tokens, vocabulary_of
from xllexeme.contexts.parts_of_speech import universal_tag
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
    ends = starts + pc.utf8_length(forms).to_numpy()
    if lemmas is None or match == "form":
        vocabulary = vocabulary_of(lexicon.as_read, suffix)
        rows = vocabulary.rows_of(forms)
    else:
        vocabulary = vocabulary_of(lexicon, suffix)
        rows = vocabulary.rows_of(lemmas)
    numbers = vocabulary.name_numbers(Tokens(rows, starts, ends), sentence_starts)
    kept = vocabulary.is_word.take(rows) & outside_addresses(reading.text, starts)
    starts = starts[kept]
    if lemmas is None:
        rows = rows[kept]
        starts += vocabulary.part_starts.take(rows)
        ends = starts + vocabulary.part_lengths.take(rows)
    else:
        ends = ends[kept]
    words = pc.take(vocabulary.names, numbers[kept], boundscheck=False)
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
        # The words of a document without any tags are sorted out once they are encoded.
        is_filtered = bool(pos) and any(token.pos for token in document.tokens or ())
        for start, end, lemma, tag in document.tokens or ():
            form = document.text[start:end]
            tag = tag.upper()
            is_wanted = not is_filtered or any(
                one in pos or universal_tag(one) in pos for one in tag.split(ANY_OF)
            )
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
    words: pa.Array, tokens: Places, sentences: Places, original: Text, reading: Text, is_respelled: bool
) -> dict[str, pa.Array]:
    """Deal the words out to their sentences. The lists of the reading are null where they say the same.

    A word in ASCII that keeps its length is taken to be read as written, unless it `is_respelled`.
    """
    rows = np.arange(-1, len(sentences.starts))
    rows = take_by_rank(rows, sentences.original_starts, tokens.original_starts, "right")
    # The last row is that of the words before all sentences.
    inside = tokens.original_ends <= np.append(sentences.original_ends, -1).take(rows)
    inside &= tokens.starts >= np.append(sentences.starts, 0).take(rows)
    inside &= tokens.ends <= np.append(sentences.ends, 0).take(rows)
    if not inside.all():
        words = words.filter(inside)
        tokens = tokens.take(inside)
        rows = rows[inside]
    sizes = np.diff(np.searchsorted(rows, np.arange(len(sentences.starts) + 1)))
    forms = original.substrings(tokens.original_starts, tokens.original_ends)
    starts = (tokens.original_starts - np.repeat(sentences.original_starts, sizes)).astype(np.int32)
    columns = {"words": _lists(words, sizes), "forms": _lists(forms, sizes), "starts": _lists(starts, sizes)}

    written_bytes = pc.binary_length(forms).to_numpy()
    may_differ = written_bytes != tokens.ends - tokens.starts
    may_differ |= written_bytes != tokens.original_ends - tokens.original_starts
    doubtful = np.flatnonzero(may_differ | is_respelled)
    as_read = reading.substrings(tokens.starts[doubtful], tokens.ends[doubtful])
    changed = doubtful[np.asarray(pc.not_equal(as_read, forms.take(doubtful)))]
    differs = _marked(rows[changed], len(sizes))
    listed = np.repeat(differs, sizes)
    read_forms = reading.substrings(tokens.starts[listed], tokens.ends[listed])
    columns["reading_forms"] = _lists(read_forms, np.where(differs, sizes, 0), pa.array(~differs))

    read_starts = (tokens.starts - np.repeat(sentences.starts, sizes)).astype(np.int32)
    differs = _marked(rows[read_starts != starts], len(sizes))
    read_starts = read_starts[np.repeat(differs, sizes)]
    columns["reading_starts"] = _lists(read_starts, np.where(differs, sizes, 0), pa.array(~differs))
    return columns


def _marked(rows: np.ndarray, count: int) -> np.ndarray:
    mask = np.zeros(count, bool)
    mask[rows] = True
    return mask


def _lists(values: pa.Array | np.ndarray, sizes: np.ndarray, nulls: pa.Array | None = None) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(0, np.cumsum(sizes)).astype(np.int32), values, mask=nulls)
