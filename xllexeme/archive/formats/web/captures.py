"""The records of a WARC file, one at a time and within the limits."""

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import Any

from xllexeme.archive.entries import Entry
from xllexeme.archive.io.streams import BUFFER, DECOMPRESSORS
from xllexeme.archive.options import MEGABYTE
from xllexeme.archive.problems import Unreadable, too_large

Record = Any
_GZIP_MAGIC = b"\x1f\x8b"


class _BoundedHeaders:
    """warcio reads headers of any size by lines. This stream has only so many bytes of lines to give."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.read = stream.read
        self.peek = stream.peek
        self._stream = stream
        self._left = MEGABYTE

    def readline(self, size: int = MEGABYTE) -> bytes:
        line = self._stream.readline(min(size, MEGABYTE))
        self._left -= len(line)
        if self._left <= 0:
            raise Unreadable("too_large", "has a record with over 1 MB of headers")
        return line


def records(entry: Entry) -> Iterator[Record]:
    """Yield warcio's records, each valid until the next is asked for."""
    # warcio's own iterator would unpack gzip past the meter, and take a cut file for a whole one.
    from warcio.recordloader import ArcWarcRecordLoader

    loader = ArcWarcRecordLoader(verify_http=False, arc2warc=False)
    with entry.open() as opened:
        stream: Any = opened
        if stream.peek(2).startswith(_GZIP_MAGIC):
            stream = entry.meter.watch(DECOMPRESSORS["gz"](stream))
        while line := stream.readline(BUFFER):
            if line.isspace():
                continue
            line = line.removeprefix(b"\xef\xbb\xbf")
            if not line.startswith(b"WARC/"):
                raise Unreadable(
                    "unreadable", "is damaged, or no WARC file: no record starts where one should"
                )
            bounded = _BoundedHeaders(stream)
            record = loader.parse_record_stream(bounded, line, "warc", no_record_parse=True)
            if record.length is None:
                raise Unreadable("unreadable", "has a record without a Content-Length")
            if record.rec_type == "response" and record.length and _is_http(record):
                record.http_headers = loader.http_parser.parse(record.raw_stream)
            yield record
            while record.raw_stream.read(BUFFER):
                pass
            check_whole(record)


def unpacked(data: bytes, headers: Any, entry: Entry) -> bytes:
    """Undo the chunks and the compression that a server put around a page."""
    from warcio.bufferedreaders import ChunkedDataReader

    if "chunked" in headers.get_header("Transfer-Encoding", "").lower():
        data = ChunkedDataReader(io.BytesIO(data)).read()
    limit = entry.options.max_document_bytes
    encoding = headers.get_header("Content-Encoding", "").strip().lower()
    # Some crawlers unpack the page and leave the header.
    if not encoding or data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return data
    data = _decompressed(data, encoding, limit + 1)
    entry.meter.add(len(data))
    if len(data) > limit:
        raise too_large(limit)
    return data


def _decompressed(data: bytes, encoding: str, most: int) -> bytes:
    import brotli

    if data.startswith(_GZIP_MAGIC):
        return gzip.open(io.BytesIO(data)).read(most)
    if encoding == "deflate":
        has_header = int.from_bytes(data[:2]) % 31 == 0
        return zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS).decompress(data, most)
    if encoding == "br":
        return brotli.Decompressor().process(data, output_buffer_limit=most)
    if encoding == "zstd":
        return DECOMPRESSORS["zstd"](io.BytesIO(data)).read(most)
    return data


def _is_http(record: Record) -> bool:
    return record.rec_headers.get_header("WARC-Target-URI", "http").lower().startswith("http")


def check_whole(record: Record) -> None:
    """Refuse a record that has been read to its end, unless it is as long as it says."""
    if record.raw_stream.limit:
        raise EOFError("the WARC file is cut short")
    following = record.raw_stream.stream.peek(1)[:5]
    if following and not following.startswith((b"\r", b"\n", b"WARC/")):
        raise ValueError("a record does not end where its Content-Length says")
