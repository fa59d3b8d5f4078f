"""JSON Lines: one document a line, readable from any byte offset."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import records
from xllexeme.archive.formats.cutting import LargeFile, Range, by_bytes
from xllexeme.archive.formats.json_values import loads, read_whole
from xllexeme.archive.formats.nesting import records_in
from xllexeme.archive.formats.rows import Rows
from xllexeme.archive.metadata.fields import Fields
from xllexeme.archive.options import MEGABYTE, ReadOptions, is_utf8
from xllexeme.archive.problems import Unreadable, rejection, too_large
from xllexeme.common.hashing import hash_bytes

# Past this offset a row is known by its byte, since its line number would take reading all that is before.
NUMBERED_BYTES = 16 * MEGABYTE
_LIST = re.compile(rb"\s*\[\s*(?:\{|$)")


def cut(file: LargeFile) -> list[Range]:
    """Return ranges of bytes. Only in UTF-8 can the end of a line be found without decoding all before it."""
    return by_bytes(file) if is_utf8(file.options.encoding) else [Range(file.size)]


def read(entry: Entry) -> Iterator[Found]:
    """Yield a document or a rejection for each line that begins within the entry's range."""
    head = [line for _, line in islice(_lines(entry, 0, records.SAMPLE_BYTES), records.SAMPLE_ROWS)]
    if not (head or entry.start or any(_lines(entry, 0, None))):
        yield entry.reject("empty", "has no rows")
    if head and _LIST.match(head[0]):
        # The file is one JSON list after all, which the reader of the first range takes whole.
        if not entry.start:
            yield from read_whole(entry)
        return
    rows = Rows(entry, records.sampled(_readable(head, entry.options)))
    for place, line in _lines(entry, entry.start, entry.stop):
        try:
            found = _records(line, entry.options)
        except (Unreadable, UnicodeError) as error:
            yield rejection(entry.path, error, place)._replace(record=hash_bytes(line.strip()))
        else:
            yield from rows.documents(found, place)


def _records(line: bytes, options: ReadOptions) -> list[records.Record]:
    if len(line) > options.max_document_bytes:
        raise too_large(options.max_document_bytes)
    value = loads(line)
    if not isinstance(value, dict):
        raise Unreadable("bad_json", "is not a JSON object")
    return records_in(value, options)


def _readable(lines: list[bytes], options: ReadOptions) -> Iterator[Fields]:
    for line in lines:
        with suppress(Unreadable, UnicodeError):
            yield from (record.fields for record in _records(line, options))


def _lines(entry: Entry, start: int, stop: int | None) -> Iterator[tuple[str, bytes]]:
    """Yield the place and content of each line that begins from `start` up to `stop` and is not blank.

    A line that is too long is cut short.
    """
    if not is_utf8(entry.options.encoding):
        for number, text in enumerate(entry.lines(), 1):
            if text.strip():
                yield f"line {number}", text.encode()
        return
    limit = entry.options.max_document_bytes
    with entry.open() as stream:
        offset = 0
        number = 1
        if start:
            if start <= NUMBERED_BYTES:
                number += stream.read(start - 1).count(b"\n") + 1
            stream.seek(start - 1)
            offset = _skip_line(stream, start - 1, stop)
        while stop is None or offset < stop:
            line = stream.readline(limit + 1)
            if not line:
                break
            content = line.removeprefix(codecs.BOM_UTF8)
            if content and not content.isspace():
                place = f"line {number}" if offset < NUMBERED_BYTES else f"byte {offset}"
                yield place, (line if len(line) > limit else content)
            offset += len(line)
            number += 1
            if not line.endswith(b"\n"):
                offset = _skip_line(stream, offset, stop)


def _skip_line(stream: IO[bytes], offset: int, stop: int | None) -> int:
    """Pass the rest of the line at `offset`, or enough of it to reach `stop`, and return the new offset."""
    while stop is None or offset < stop:
        chunk = stream.readline(MEGABYTE)
        offset += len(chunk)
        if not chunk or chunk.endswith(b"\n"):
            break
    return offset
