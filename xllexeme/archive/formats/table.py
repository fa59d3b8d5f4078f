"""CSV, TSV and workbooks: one document a row. A WUG table's rows are usages of one marked word."""

import re
from collections.abc import Iterator
from itertools import islice

from xllexeme.archive.documents import Date, Token
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import records
from xllexeme.archive.io.tables import WUG_SPAN, parse_table
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.fields import header_names, matching, roles

_SAMPLE_ROWS = 20
_SPAN = re.compile(r"(\d{1,9}):(\d{1,9})")
_PART_OF_SPEECH = re.compile(r"_(?:nn|vb|jj|rb)$")


def read(entry: Entry) -> Iterator[Found]:
    """Yield a document or a rejection for each row, or nothing if the table is a mere list."""
    options = entry.options
    with entry.open() as stream:
        columns, rows = parse_table(
            stream, entry.path, options.encoding, header_names(options), options.max_document_bytes
        )
        found = roles(columns, options)
        if columns and not found.text:
            sample = [dict(zip(columns, row.cells, strict=True)) for row in islice(rows, _SAMPLE_ROWS)]
            if records.may_hold_documents(entry, sample):
                raise records.no_text_field(columns)
            return
        spans = matching(columns, (), WUG_SPAN)
        is_wug = bool(spans) and {"context", "lemma"} <= set(columns)
        if is_wug:
            columns[columns.index(spans[0])] = WUG_SPAN
        # Rows are counted from the header, so that titles and empty rows do not rename documents.
        number = 0
        for number, (line, cells, problem) in enumerate(rows, 1):
            fields = dict(zip(columns, cells, strict=True))
            if problem:
                yield entry.reject("bad_row", problem, f"line {line}")
            elif is_wug:
                yield _usage(entry, fields, f"row {number}")
            else:
                yield records.document(entry, fields, f"row {number}", use_path=not found.date)
        if not number:
            yield entry.reject("empty", "has no rows")


def _usage(entry: Entry, fields: dict[str, str], place: str) -> Found:
    text = fields["context"]
    span = _SPAN.fullmatch(fields[WUG_SPAN].strip())
    start, end = map(int, span.groups()) if span else (0, 0)
    if end > len(text) or not text[start:end].strip():
        return entry.reject("bad_span", f"the span {fields[WUG_SPAN]!r} marks nothing in its context", place)
    metadata = {
        name: value.strip()
        for name, value in fields.items()
        if value.strip() and not name.startswith(("context", "indexes"))
    }
    # A range here is the usage's whole period, which other WUG data sets give as its first year.
    date = None if entry.options.date_field else parse_date(metadata.get("date", ""))
    if date:
        date = Date(date.label, date.first_year, date.first_year)
    lemma = _PART_OF_SPEECH.sub("", metadata.get("lemma", ""))
    return entry.document(
        text,
        metadata,
        id=metadata.pop("identifier", ""),
        place=place,
        date=date,
        use_path=False,
        record=records.hash_record(fields),
        sentences=[(0, len(text))],
        tokens=[Token(start, end, lemma, metadata.get("pos", ""))],
    )
