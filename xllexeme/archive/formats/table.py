"""CSV, TSV and workbooks: one document a row. A WUG table's rows are usages of one marked word."""

import re
from collections.abc import Iterator
from itertools import islice

from xllexeme.archive.documents import Date, Token
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import records
from xllexeme.archive.formats.rows import Rows
from xllexeme.archive.io.delimited import Row
from xllexeme.archive.io.tables import WUG_SPAN, parse_table
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.fields import Fields, header_names, matching, roles
from xllexeme.archive.spans import bare_lemma, cuts_through_word

_SPAN = re.compile(r"(\d{1,9}):(\d{1,9})")


def read(entry: Entry) -> Iterator[Found]:
    """Yield a document or a rejection for each row, or nothing if the table is a mere list."""
    options = entry.options
    with entry.open() as stream:
        columns, rows = parse_table(
            stream, entry.path, options.encoding, header_names(options), options.max_document_bytes
        )
        sample, rows = _with_sample(columns, rows)
        if columns and not roles(columns, options).text:
            if records.may_hold_documents(sample, options):
                raise records.no_text_field(sample)
            return
        documents = Rows(entry, sample)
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
                yield documents.document(records.Record(fields, records.hash_record(fields)), f"row {number}")
        if not number:
            yield entry.reject("empty", "has no rows")


def _with_sample(columns: list[str], rows: Iterator[Row]) -> tuple[list[Fields], Iterator[Row]]:
    """Return the first sound rows by column, and then all rows. Damage shows only when it is reached."""
    head: list[Row] = []
    damage: list[Exception] = []

    def first_rows() -> Iterator[Fields]:
        try:
            for row in islice(rows, records.SAMPLE_ROWS):
                head.append(row)
                if not row.problem:
                    yield dict(zip(columns, row.cells, strict=True))
        except Exception as error:
            if not head:
                raise
            damage.append(error)

    def all_rows() -> Iterator[Row]:
        yield from head
        if damage:
            raise damage[0]
        yield from rows

    return records.sampled(first_rows()), all_rows()


def _usage(entry: Entry, fields: dict[str, str], place: str) -> Found:
    text = fields["context"]
    span = _SPAN.fullmatch(fields[WUG_SPAN].strip())
    start, end = map(int, span.groups()) if span else (0, 0)
    if end > len(text) or not text[start:end].strip():
        return entry.reject("bad_span", f"the span {fields[WUG_SPAN]!r} marks nothing in its context", place)
    lemma = bare_lemma(fields["lemma"])
    if cuts_through_word(text, start, end, lemma):
        reason = f"the span {start}:{end} cuts through a word: it marks {text[start:end][:40]!r}"
        return entry.reject("bad_span", reason, place)._replace(record=records.hash_record(fields))
    metadata = {
        name: value.strip()
        for name, value in fields.items()
        if value.strip() and not name.startswith(("context", "indexes"))
    }
    # A range here is the usage's whole period, which other WUG data sets give as its first year.
    date = None if entry.options.date_field else parse_date(metadata.get("date", ""))
    if date:
        date = Date(date.label, date.first_year, date.first_year)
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
