"""The one table of formats, from which listing, cutting, reading and the messages about file names follow.

To add a format, write a module with `read(entry)` and give it a line in `FORMATS`. Listing imports every such
module, so import a heavy library inside the function that needs it.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import (
    conllu,
    json,
    jsonl,
    members,
    parquet,
    subtitles,
    table,
    text,
    vertical,
    xml,
)
from xllexeme.archive.formats.cutting import Cut
from xllexeme.archive.formats.extra import needing
from xllexeme.archive.formats.published import docx, epub, pdf
from xllexeme.archive.formats.web import pages, warc


@dataclass(frozen=True)
class Format:
    """A format is known by its extensions. Its files hold either documents or other files."""

    # What a message that lists the readable formats calls it. Empty if another format's name covers it.
    name: str
    # In lower case and without the dot.
    extensions: tuple[str, ...]
    # Yields the documents of a file, or of the range from `entry.start` to `entry.stop` if it was cut.
    read: Callable[[Entry], Iterator[Found]] | None = None
    # A container has this in place of `read`.
    open_members: Callable[[Entry], AbstractContextManager[members.Contents]] | None = None
    # Divides a large file among several readers. Without it, a file is read whole.
    cut: Cut | None = None
    # Whether it compresses its own content, and so is more work than its size suggests.
    is_packed: bool = False
    # Whether its files often lie beside a corpus without being part of it, as scans and a web site do.
    is_incidental: bool = False


_read_html = needing(("trafilatura", "webencodings"), pages.read)
_read_warc = needing(("trafilatura", "webencodings", "warcio", "brotli"), warc.read)

FORMATS = {
    "text": Format("text", ("txt", "text", "md"), text.read),
    "jsonl": Format("JSON Lines", ("jsonl", "ndjson"), jsonl.read, cut=jsonl.cut),
    "json": Format("", ("json",), json.read),
    "table": Format("CSV, TSV, xlsx", ("csv", "tsv", "tab", "xlsx", "xlsm", "xls", "ods"), table.read),
    "parquet": Format("Parquet", ("parquet", "pq"), parquet.read, cut=parquet.cut, is_packed=True),
    "xml": Format("TEI, ALTO, METS, PAGE", ("xml", "tei", "alto", "mets"), xml.read),
    "conllu": Format("CoNLL-U", ("conllu", "conllup"), conllu.read),
    "vertical": Format("vertical", ("vrt", "vert"), vertical.read),
    "subtitles": Format("subtitles", ("srt", "vtt", "sbv", "ass", "ssa"), subtitles.read, is_incidental=True),
    "html": Format("HTML, hOCR", ("html", "htm", "xhtml", "shtml", "hocr"), _read_html, is_incidental=True),
    "epub": Format(
        "EPUB", ("epub",), needing(("webencodings",), epub.read), is_packed=True, is_incidental=True
    ),
    "docx": Format("DOCX", ("docx",), needing(("docx",), docx.read), is_packed=True, is_incidental=True),
    "pdf": Format("PDF", ("pdf",), needing(("pypdfium2",), pdf.read), is_incidental=True),
    "warc": Format("WARC, WET", ("warc", "wet"), _read_warc, is_incidental=True),
    "zip": Format("zip", ("zip",), open_members=members.open_zip, cut=members.cut_zip, is_packed=True),
    "tar": Format("tar", ("tar",), open_members=members.open_tar, cut=members.cut_tar),
}


def readable_formats() -> str:
    """Return the formats' names as a message lists them: "text, JSON Lines, ... or tar"."""
    *others, last = [format.name for format in FORMATS.values() if format.name]
    return f"{', '.join(others)} or {last}"
