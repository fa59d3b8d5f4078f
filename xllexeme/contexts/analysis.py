"""Documents to rows of sentences with their words."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Document
from xllexeme.contexts.languages import language_code
from xllexeme.contexts.lexicon import Lexicon, is_word
from xllexeme.contexts.originals import original_columns
from xllexeme.contexts.segmenting import segmenter
from xllexeme.contexts.sentences import Span, sentence_spans
from xllexeme.hashing import hash_text
from xllexeme.schemas.tables import DOCUMENTS, SENTENCES

_WordColumns = dict[str, pa.Array]
# This joins the tags of a restored token of which it is only known that it had one of them.
ANY_OF = "\t"


@dataclass(frozen=True)
class Analysis:
    """The settings that decide a sentence's words."""

    language: str = "en"
    language_field: str | None = None
    match: str = "lemma"
    pos: tuple[str, ...] = ()
    spellings: tuple[tuple[str, str], ...] = ()

    def language_of(self, document: Document) -> str:
        stated = document.metadata.get(self.language_field or "", "").strip()
        return language_code(stated) if stated else self.language

    def lexicon(self, language: str) -> Lexicon:
        return _lexicon(language, self.match != "form", self.spellings)

    def suffix(self, language: str) -> str:
        """What keeps the German Gift apart from the English gift in a mixed archive."""
        return "" if language == self.language else f"@{language}"


_lexicon = lru_cache(16)(Lexicon)


def analyse(documents: Sequence[Document], language: str, analysis: Analysis) -> tuple[pa.Table, pa.Table]:
    """Rows for the documents, still without their file, and for their sentences.

    The documents share a language, and either all or none of them mark their own words. Under settings
    that need parts of speech, a document without them has sentences and no words.
    """
    spans = [sentence_spans(document.text, language, document.sentences) for document in documents]
    texts = [d.text[start:end] for d, own in zip(documents, spans, strict=True) for start, end in own]
    needs_tags = bool(analysis.pos) or analysis.match == "lemma-pos"
    if documents[0].tokens is None and not needs_tags:
        words = _find_words(texts, language, analysis)
    else:
        words = _take_marked_words(documents, spans, language, analysis)
    described = pa.Table.from_pylist(list(map(_describe, documents, spans)), DOCUMENTS.schema)
    columns = {
        "document": np.repeat(described["document"].to_numpy(), described["sentences"].to_numpy()),
        "offset": [start for own in spans for start, _ in own],
        "sentence": [hash_text(text) for text in texts],
        # Line breaks differ between copies of one text, and must not change its place in a sample.
        "wording": [hash_text(" ".join(text.split())) for text in texts],
        "text": texts,
    }
    return described, pa.table(columns | words | original_columns(documents, spans), SENTENCES.schema)


def _describe(document: Document, spans: list[Span]) -> dict[str, object]:
    return {
        # The same wherever the document is filed, and different for two texts that share an id.
        "document": hash_text(document.id, document.date.label, document.text),
        "id": document.id,
        "date": document.date.label,
        "first_year": document.date.first_year,
        "last_year": document.date.last_year,
        "unit": document.unit,
        "metadata": document.metadata,
        "sentences": len(spans),
    }


def _find_words(texts: list[str], language: str, analysis: Analysis) -> _WordColumns:
    """Segments all sentences as one text, and looks each distinct form up once."""
    lexicon, suffix = analysis.lexicon(language), analysis.suffix(language)
    forms, starts, lemmas = segmenter(language)("\0".join(texts))
    coded = (forms if lemmas is None or analysis.match == "form" else lemmas).dictionary_encode()
    entries = [lexicon.entry(form) for form in coded.dictionary.to_pylist()]
    codes = coded.indices.to_numpy()
    kept = np.array([word is not None for word, _, _ in entries], bool)[codes]
    codes = codes[kept]
    words = pa.array([word and word + suffix for word, _, _ in entries], pa.string()).take(codes)
    if lemmas is None:
        forms = pa.array([form for _, form, _ in entries], pa.string()).take(codes)
    else:
        forms = pc.filter(forms, kept)
    starts = starts[kept] + np.array([skipped for _, _, skipped in entries], np.int64)[codes]
    text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    offsets = np.searchsorted(starts, text_starts).astype(np.int32)
    starts = (starts - np.repeat(text_starts[:-1], np.diff(offsets))).astype(np.int32)
    columns = {"words": words, "forms": forms, "starts": starts}
    return {name: pa.ListArray.from_arrays(offsets, values) for name, values in columns.items()}


def _take_marked_words(
    documents: Sequence[Document], spans: list[list[Span]], language: str, analysis: Analysis
) -> _WordColumns:
    lexicon, suffix = analysis.lexicon(language), analysis.suffix(language)
    sentences: list[list[tuple[str, str, int]]] = []
    for document, own in zip(documents, spans, strict=True):
        first, begins = len(sentences), [start for start, _ in own]
        sentences += [[] for _ in own]
        for start, end, lemma, pos in document.tokens or ():
            form, number = document.text[start:end], bisect_right(begins, start) - 1
            if number < 0 or end > own[number][1] or not is_word(form):
                continue
            if analysis.pos and not any(tag in analysis.pos for tag in pos.upper().split(ANY_OF)):
                continue
            word = lexicon.spelling(lemma) if lemma and analysis.match != "form" else lexicon.word(form)
            tag = f"_{pos.upper()}" if pos and ANY_OF not in pos and analysis.match == "lemma-pos" else ""
            sentences[first + number].append((word + tag + suffix, form, start - begins[number]))
    return {
        name: pa.array(
            [[token[side] for token in row] for row in sentences], SENTENCES.schema.field(name).type
        )
        for side, name in enumerate(("words", "forms", "starts"))
    }
