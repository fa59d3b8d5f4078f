"""Knowing a forgotten document when it is read again, even by rules that cut, clean or date it otherwise."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from xllexeme.archive.documents import BY_FILE, BY_RECORD, Document, Rejection
from xllexeme.archive.entries import Entry
from xllexeme.archive.io.streams import decode
from xllexeme.archive.kinds import kind_of
from xllexeme.archive.metadata.path_dates import date_in_path
from xllexeme.archive.problems import Unreadable
from xllexeme.common.hashing import hash_bytes, hash_text
from xllexeme.store.identity import file_mark, marks, text_mark

# What a reader adds to the made-up id of a document to name one of its parts.
_PLACE_OF_PART = re.compile(r"#?(?:part\d+|rest|item\d+|\.\d+)$")


@dataclass
class Takedowns:
    """These judge what is found in one source, which the store calls `file`."""

    forgotten: frozenset[int]
    file: str
    source: Entry
    size: int
    # Whether the source held only forgotten documents when it was last read, and has not changed since.
    is_as_forgotten: bool
    # The marks to add, each set under the made-up id of 0.2.0 that it replaces, or else under None.
    better_marks: defaultdict[int | None, set[int]] = field(default_factory=lambda: defaultdict(set))

    def bar_document(self, document: Document, columns: Mapping[str, object]) -> bool:
        """Say whether a document is forgotten, or was cut from one that is."""
        known_by = marks({**columns, "id": document.id, "date": document.date.label})
        if document.named_by != BY_RECORD and hash_text(document.id) in self.forgotten:
            self.better_marks[hash_text(document.id)] |= known_by
            return True
        if not self.forgotten.isdisjoint(known_by):
            return True
        if document.whole_id and hash_text(document.whole_id) in self.forgotten:
            return True
        if document.whole is None and document.named_by != BY_FILE:
            return False
        # A text that is as long as its file has not been cleaned, which spares reading that again.
        may_differ = abs(len(document.text.encode()) - self.size) > len("\r\n")
        is_rewritten = document.format == "text" and (document.whole is not None or may_differ)
        record = document.whole or document.record
        return self._bar_whole(self._ids_of_whole(document), record, document.date.label, is_rewritten)

    def bar_rejection(self, why: Rejection) -> bool:
        """Say whether a rejection concerns a forgotten document, which it might name or quote."""
        if not self.forgotten.isdisjoint({why.record, hash_text(why.id or "")}):
            return True
        is_text = kind_of(why.file).format == "text"
        if why.record is None or (why.id and not is_text):
            return False
        return self._bar_whole({why.file}, why.record, date=None, is_rewritten=is_text)

    def _ids_of_whole(self, document: Document) -> set[str]:
        """Return the made-up ids that an earlier release may have given to all that the document is of."""
        if document.named_by == BY_FILE:
            return {document.id}
        if document.named_by == BY_RECORD:
            return {self.source.path}
        return {document.id.rpartition("#")[0], _PLACE_OF_PART.sub("", document.id)}

    def _bar_whole(self, ids: set[str], record: int | None, date: str | None, is_rewritten: bool) -> bool:
        """Look for the marks that the whole had, and note those by which it is known from now on."""
        known_by = {record} if record is not None else set()
        if is_rewritten and self.source.path in ids:
            known_by |= self._marks_as_written
        for id in ids:
            dates = {date, _date_by_path(id)}
            known_by.update(file_mark(self.file, id, label) for label in dates if label)
        made_up_ids = self.forgotten.intersection(map(hash_text, ids))
        for mark in made_up_ids:
            self.better_marks[mark] |= known_by
        if made_up_ids:
            return True
        if not self.is_as_forgotten and self.forgotten.isdisjoint(known_by):
            return False
        if record not in self.forgotten:
            self.better_marks[None] |= known_by
        return True

    @cached_property
    def _marks_as_written(self) -> set[int]:
        """The record and the content of a text file that is taken as one document, with no cleaning."""
        try:
            content = self.source.read()
            text = decode(content, self.source.options.encoding)
        except (Unreadable, OSError, UnicodeError):
            return set()
        return {hash_text(hash_bytes(content), ""), text_mark(text)}


def _date_by_path(path: str) -> str | None:
    try:
        date = date_in_path(path)
    except Unreadable:
        return None
    return date.label if date else None
