"""Documents to rows of sentences with their words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Document
from xllexeme.common.hashing import hash_bytes, hash_text
from xllexeme.common.schemas import DOCUMENTS, SENTENCES
from xllexeme.contexts.characters import Text
from xllexeme.contexts.former_lexicon import FormerLexicon
from xllexeme.contexts.languages import language_code
from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.originals import original_columns
from xllexeme.contexts.parts_of_speech import universal_tag
from xllexeme.contexts.placing import document_offsets, place_sentences
from xllexeme.contexts.reading import SEPARATOR, read, single_line
from xllexeme.contexts.stated_language import other_language
from xllexeme.contexts.tokens import find_words, take_marked_words, word_columns


@dataclass(frozen=True)
class Analysis:
    """An analysis is the settings that decide a sentence's words."""

    language: str = "en"
    language_field: str | None = None
    match: str = "lemma"
    pos: tuple[str, ...] = ()
    spellings: tuple[tuple[str, str], ...] = ()
    # This holds for a store whose words were last named by version 0.2.0.
    former_rules: bool = False

    @property
    def needs_marks(self) -> bool:
        """Whether only a file's own parts of speech will do. Else a model's head can apply `pos` later."""
        return self.match == "lemma-pos" or (bool(self.pos) and not any(map(universal_tag, self.pos)))

    def language_of(self, document: Document) -> str:
        """Return the code of the language that a document's metadata states, or else the archive's."""
        stated = document.metadata.get(self.language_field or "", "").strip()
        if stated:
            return language_code(stated)
        return other_language(document, self.language) or self.language

    def lexicon(self, language: str) -> Lexicon:
        """Return a language's lexicon under these settings. It is kept, with all that it has looked up."""
        return _lexicon(language, self.match != "form", self.spellings, self.former_rules)

    def suffix(self, language: str) -> str:
        """Return what keeps the German Gift apart from the English gift in a mixed archive."""
        return "" if language == self.language else f"@{language}"


@lru_cache(16)
def _lexicon(language: str, by_lemma: bool, spellings: tuple[tuple[str, str], ...], former: bool) -> Lexicon:
    return (FormerLexicon if former else Lexicon)(language, by_lemma, spellings)


def analyse(documents: Sequence[Document], language: str, analysis: Analysis) -> tuple[pa.Table, pa.Table]:
    """Return rows for the documents, still without their file, and for their sentences.

    The documents share a language, and either all or none of them mark their own words. Under settings
    that need marked parts of speech, a document without them has sentences and no words.
    """
    lexicon = analysis.lexicon(language)
    suffix = analysis.suffix(language)
    original = SEPARATOR.join(document.text for document in documents)
    reading = read([document.text for document in documents], lexicon)
    sentences, bounds = place_sentences(documents, original, reading, language)
    if documents[0].tokens is None and not analysis.needs_marks:
        words, tokens = find_words(reading, sentences.starts, lexicon, analysis.match, suffix)
    else:
        words, tokens = take_marked_words(documents, reading, lexicon, analysis.match, analysis.pos, suffix)
    written = Text(original)
    flat = Text(single_line(reading.text))
    texts = written.substrings(sentences.original_starts, sentences.original_ends)
    readings = flat.substrings(sentences.starts, sentences.ends)
    keys = pa.array(map(hash_bytes, readings.cast(pa.binary()).to_numpy(zero_copy_only=False)), pa.int64())
    counts = np.diff(bounds)
    described = pa.Table.from_pylist(list(map(_describe, documents, counts.tolist())), DOCUMENTS.schema)
    offsets = document_offsets(documents)
    columns = {
        "document": np.repeat(described["document"].to_numpy(), counts),
        "offset": sentences.original_starts - np.repeat(offsets[:-1], counts),
        "sentence": keys,
        "wording": keys,
        "text": texts,
        "reading": pc.if_else(pc.equal(readings, texts), None, readings),
    }
    is_respelled = lexicon.respells or documents[0].tokens is not None
    columns |= word_columns(words, tokens, sentences, written, flat, is_respelled)
    columns |= original_columns(documents, written, sentences, bounds)
    return described, pa.table(columns, SENTENCES.schema)


def _describe(document: Document, sentences: int) -> dict[str, object]:
    return {
        # The same wherever the document is filed, and different for two texts that share an id.
        "document": hash_text(document.id, document.date.label, document.text),
        "id": document.id,
        "date": document.date.label,
        "first_year": document.date.first_year,
        "last_year": document.date.last_year,
        "unit": document.unit,
        "metadata": document.metadata,
        "sentences": sentences,
    }
