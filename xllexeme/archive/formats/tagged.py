"""What CoNLL-U and vertical files share: documents that are gathered a word at a time."""

from collections.abc import Iterator

from xllexeme.archive.documents import Document
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.builder import Builder
from xllexeme.archive.formats.records import hash_record
from xllexeme.archive.metadata.fields import Fields

# A longer document is passed on in parts of one unit, since a word costs far more memory than its letters.
PART_WORDS = 250_000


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
        if self.problem:
            yield self.entry.reject("bad_row", self.problem, self.id)
        elif text or (self.is_declared and self._part == 1):
            found = self.entry.document(
                text,
                id=self.id,
                place=place,
                header=self.fields,
                unit=f"{self.entry.path}#{self._number}" if continues or self._part > 1 else None,
                sentences=self.builder.sentences if self.has_sentences else None,
                tokens=self.builder.tokens if self.builder.has_lemmas else None,
                record=hash_record(self.fields | {"id": self.id, "text": text}),
            )
            if self._part > 1 and isinstance(found, Document):
                found.id += f"#part{self._part}"
            yield found
        if continues:
            self._part += 1
        else:
            if text or self.is_declared or self.problem or self._part > 1:
                self._number += 1
            self._part = 1
            self.id = ""
            self.fields = {}
            self.is_declared = False
        self.builder = Builder()
        self.problem = ""

    def close_file(self) -> Iterator[Found]:
        """Yield the last document, or a rejection if the file had none."""
        yield from self.close()
        if self._number == 1:
            yield self.entry.reject("empty", "has no words")
