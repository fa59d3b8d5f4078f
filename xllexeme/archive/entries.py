"""One file as its reader sees it, and the rules that date, name and check every document."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO

from xllexeme.archive.documents import (
    BY_FILE,
    BY_POSITION,
    BY_RECORD,
    UNDATED,
    Date,
    Document,
    Rejection,
    Token,
)
from xllexeme.archive.io.file_names import extensions_of
from xllexeme.archive.io.streams import DECOMPRESSORS, Meter, read_whole, text_lines
from xllexeme.archive.metadata.catalog import CONFLICT, Catalog
from xllexeme.archive.metadata.dates import in_calendar
from xllexeme.archive.metadata.field_dates import rival_field, stated_date
from xllexeme.archive.metadata.fields import Fields, roles
from xllexeme.archive.metadata.path_dates import HEAD_BYTES, date_in_path, without_last_number
from xllexeme.archive.metadata.spellings.calendars import rival_calendar
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.problems import Unreadable, rejection, too_large
from xllexeme.common.hashing import hash_bytes, hash_text

Found = Document | Rejection
Opener = Callable[[str], AbstractContextManager[IO[bytes]]]


@dataclass
class Entry:
    """An entry is a file to read. Its `path` runs from the archive's root, through any containers."""

    path: str
    opener: Opener
    options: ReadOptions
    meter: Meter
    row: Fields = field(default_factory=dict)
    catalogs: Sequence[Catalog] = ()
    # The paths of the pages that a METS file describes.
    pages: Sequence[str] = ()
    # The part to read, in bytes, row groups or members, as the format has it.
    start: int = 0
    stop: int | None = None
    # The faults of dating, no_date or bad_date, for which a document is kept as UNDATED.
    forgiven: Sequence[str] = ()
    # Whether the last number in its path only counts files.
    is_numbered: bool = False
    # The hash of the file's bytes, once it has been read whole.
    _digest: int | None = field(default=None, init=False)
    # Its first bytes, likewise. They may say what a number in its path is.
    _head: bytes = field(default=b"", init=False, repr=False)

    @contextmanager
    def open(self, path: str | None = None) -> Iterator[IO[bytes]]:
        """Yield a stream of the unpacked bytes of this file, or of one of its pages."""
        path = path or self.path
        extensions = extensions_of(path)
        with self.opener(path) as stream:
            if extensions and extensions.compression:
                yield self.meter.watch(DECOMPRESSORS[extensions.compression](stream))
            else:
                yield stream

    def read(self, path: str | None = None) -> bytes:
        """Return all unpacked bytes of this file or of one of its pages, up to the document limit."""
        with self.open(path) as stream:
            content = read_whole(stream, self.options.max_document_bytes)
        if path in (None, self.path):
            self._digest = hash_bytes(content)
            self._head = content[:HEAD_BYTES]
        return content

    def lines(self) -> Iterator[str]:
        """Yield the file's decoded lines, none longer than the document limit."""
        with self.open() as stream:
            yield from text_lines(stream, self.options.encoding, self.options.max_document_bytes)

    def record_of(self, text: str, place: str = "") -> int:
        """Return the hash of a document that is no row: that of its file, if this was read whole."""
        return hash_text(text) if self._digest is None else hash_text(self._digest, place)

    def reject(self, kind: str, reason: str, place: str = "") -> Rejection:
        """Return a rejection of this file or, with a `place` such as "line 12", of that part of it."""
        return rejection(self.path, Unreadable(kind, reason), place)

    def document(
        self,
        text: str,
        fields: Fields | None = None,
        *,
        id: str = "",
        place: str = "",
        header: Fields | None = None,
        date: Date | None = None,
        use_path: bool = True,
        unit: str | None = None,
        sentences: list[tuple[int, int]] | None = None,
        tokens: list[Token] | None = None,
        record: int | None = None,
        whole: int | None = None,
        date_source: str = "",
    ) -> Found:
        """Return a document dated by its `fields`, a table, its file's `header` or its path, in that order.

        `place` says where in the file it is, as in "line 12", and names it if it has no `id`. `record` is the
        hash of its row, in a format that has rows, and `whole` that of the file which it was cut from.
        `date_source` is what to tell users of a date that `date`, `fields` or `header` gives.
        """
        if record is None:
            record = self.record_of(text, place)
        fields = fields or {}
        header = header or {}
        row = self._row_of(id) if id and self.catalogs else self.row
        try:
            if len(text) > self.options.max_document_bytes:
                raise too_large(self.options.max_document_bytes)
            if not text or text.isspace():
                raise Unreadable("empty", "has no text")
            if date is None:
                date, date_source = self._date(text, fields, row, header, use_path, date_source)
        except Unreadable as problem:
            if problem.kind not in self.forgiven:
                where = f"{place} ({id[:80]})" if place and id else place
                rejected = rejection(self.path, problem, where)
                # All empty files are alike, so their hash would name no document.
                return rejected._replace(id=id or None, record=record if text.strip() else None)
            date = UNDATED
            date_source = "none"
        if sentences is None and tokens is None:
            if "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            text = text.strip()
        if id:
            named_by = BY_RECORD
        elif place:
            named_by = BY_POSITION
            id = f"{self.path}#{place.removeprefix('line ').replace(' ', '')}"
        else:
            named_by = BY_FILE
            id = self.path
        metadata = header | row | fields if header or row else fields
        metadata.pop(CONFLICT, None)
        source = date_source or "file"
        return Document(
            id, date, text, metadata, unit, sentences, tokens, named_by, record, whole, date_source=source
        )

    def plain_path_date(self, head: str = "") -> Date | None:
        """Return the date in the path of a file that begins so, or None if it has none or rival ones."""
        try:
            return date_in_path(self._dated_path, head.encode())
        except Unreadable:
            return None

    def _row_of(self, id: str) -> Fields:
        """Return the first row that a table has for this document, or else the row of its file."""
        for catalog in self.catalogs:
            if row := catalog.row_of_id(id):
                return row
        return self.row

    def _date(
        self, text: str, fields: Fields, row: Fields, header: Fields, use_path: bool, source: str
    ) -> tuple[Date, str]:
        """Return a document's date and where it came from."""
        if fields and (found := self._stated_date(fields, text)):
            date, name = found
            return date, source or f"field {name}"
        if row and (found := self._stated_date(row, text)):
            return found[0], "metadata table"
        if header and (found := self._stated_date(header, text, is_header=True)):
            return found[0], source or "header"
        if chosen := self.options.date_field:
            raise Unreadable("no_date", f"has no date in a field {chosen!r}: see --date-field")
        return self._date_by_path(text, header | row | fields, use_path), "path"

    def _stated_date(self, layer: Fields, text: str, is_header: bool = False) -> tuple[Date, str] | None:
        if CONFLICT in layer:
            raise Unreadable("bad_date", f"the metadata table dates it twice: {layer[CONFLICT]}")
        return stated_date(layer, roles(layer, self.options).date, text, is_header)

    def _date_by_path(self, text: str, fields: Fields, use_path: bool) -> Date:
        """Return the path's date, unless something in the document speaks against it."""
        date = self._path_date if use_path else None
        if name := rival_field(fields, date):
            raise Unreadable(
                "no_date", f"may be dated by its field {name}, {fields[name]!r}: name that with --date-field"
            )
        if not date:
            raise Unreadable(
                "no_date", "has no date: name its field with --date-field, or give a --metadata table"
            )
        if calendar := rival_calendar(date, text):
            raise Unreadable("bad_date", f"{date.label} in its path {in_calendar(calendar, 'may be')}")
        return date

    @cached_property
    def _path_date(self) -> Date | None:
        return date_in_path(self._dated_path, self._head)

    @property
    def _dated_path(self) -> str:
        return without_last_number(self.path) if self.is_numbered else self.path
