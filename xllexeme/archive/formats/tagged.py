"""What CoNLL-U and vertical files share: documents that are gathered a word at a time."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from xllexeme.archive.documents import Document, Token
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.builder import Builder
from xllexeme.archive.formats.records import hash_record
from xllexeme.archive.formats.structure import overlaid
from xllexeme.archive.metadata.fields import Fields, roles

# A longer document is passed on in parts of one unit, since a word costs far more memory than its letters.
PART_WORDS = 250_000


class _Division(NamedTuple):
    """A division is where a speech or a dated section begins in the text that is being gathered."""

    start: int
    id: str
    fields: Fields
    # Whether its tags were opened before that of the document.
    is_outer: bool = False


class Gatherer:
    """A gatherer holds the document being read. `close` gives it up and starts the next."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.builder = Builder()
        self.id = ""
        self.fields: Fields = {}
        # Whether the file declared this document, which then counts even if it is empty.
        self.is_declared = False
        self.has_sentences = False
        self.problem = ""
        self._number = 1
        self._part = 1
        self._divisions = [_Division(0, "", {})]
        self._sections_read = 0

    def divide(self, id: str, fields: Fields, joins_same_date: bool = False, is_outer: bool = False) -> None:
        """Begin a section here, which is read as a document of its own if the text has others."""
        self.builder.end_sentence()
        divisions = self._divisions
        if divisions[-1].start == self.builder.length:
            divisions.pop()
        if joins_same_date and divisions and self._dates(fields) == self._dates(divisions[-1].fields):
            return
        divisions.append(_Division(self.builder.length, id, fields, is_outer))

    def _dates(self, fields: Fields) -> list[str]:
        return [fields[name] for name in roles(fields, self.entry.options).date]

    def is_full(self, slack: int = 1) -> bool:
        """Return whether it is time to end a part. `slack` allows more words while a sentence is open."""
        builder = self.builder
        return (
            len(builder.tokens) >= PART_WORDS * slack
            or builder.length > self.entry.options.max_document_bytes
        )

    def close(self, continues: bool = False) -> Iterator[Found]:
        """Yield the document, if there is one, and start another or, if it `continues`, its next part."""
        text = self.builder.finish()
        place = f"document {self._number}" if self.is_declared or self._number > 1 else ""
        record = hash_record(self.fields | {"id": self.id, "text": text})
        divisions = [division for division in self._divisions if division.start < len(text)]
        is_divided = len(divisions) > 1 or bool(divisions and self._sections_read)
        if self.problem:
            yield self.entry.reject("bad_row", self.problem, self.id)
        elif is_divided:
            stops = [*(division.start for division in divisions[1:]), len(text)]
            for division, stop in zip(divisions, stops, strict=True):
                section = self._section(text, division, stop, whole=record)
                if isinstance(section, Document):
                    section.whole_id = self.id
                yield section
        elif text or (self.is_declared and self._part == 1):
            found = self.entry.document(
                text,
                id=self.id,
                place=place,
                header=self._header(divisions[0]) if divisions else self.fields,
                unit=f"{self.entry.path}#{self._number}" if continues or self._part > 1 else None,
                sentences=self.builder.sentences if self.has_sentences else None,
                tokens=self.builder.tokens if self.builder.has_lemmas else None,
                record=record,
            )
            if self._part > 1 and isinstance(found, Document):
                found.id += f"#part{self._part}"
            yield found
        last = self._divisions[-1]
        is_cut = continues and last.start < len(text)
        self._divisions = [last._replace(start=0, id="" if is_cut else last.id)]
        if continues:
            self._part += 1
        else:
            self._sections_read = 0
            if text or self.is_declared or self.problem or self._part > 1:
                self._number += 1
            self._part = 1
            self.id = ""
            self.fields = {}
            self.is_declared = False
        self.builder = Builder()
        self.problem = ""

    def _header(self, division: _Division) -> Fields:
        options = self.entry.options
        # A sitting may hold a dated text, just as a text may hold a dated speech.
        if division.is_outer:
            return overlaid(division.fields, self.fields, options)
        return overlaid(self.fields, division.fields, options)

    def _section(self, text: str, division: _Division, stop: int, whole: int) -> Found:
        """Return a stretch of the text as a document, with its own words and sentences."""
        builder = self.builder
        section = text[division.start : stop].lstrip()
        start = stop - len(section)
        tokens = builder.tokens[bisect_left(builder.tokens, (start,)) : bisect_left(builder.tokens, (stop,))]
        sentences = builder.sentences
        sentences = sentences[bisect_left(sentences, (start,)) : bisect_left(sentences, (stop,))]
        moved = [Token(first - start, end - start, lemma, pos) for first, end, lemma, pos in tokens]
        header = self._header(division)
        self._sections_read += 1
        return self.entry.document(
            section,
            id=division.id,
            place=f"document {self._number}.{self._sections_read}",
            header=header,
            sentences=[(first - start, end - start) for first, end in sentences]
            if self.has_sentences
            else None,
            tokens=moved if builder.has_lemmas else None,
            record=hash_record(header | {"id": division.id, "text": section}),
            whole=whole,
        )

    def close_file(self) -> Iterator[Found]:
        """Yield the last document, or a rejection if the file had none."""
        yield from self.close()
        if self._number == 1:
            yield self.entry.reject("empty", "has no words")
