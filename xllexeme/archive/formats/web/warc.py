"""Web archives: a document for each page in a WARC file, or for each page's text in a WET file."""

import re
from collections.abc import Iterator
from email.message import Message
from urllib.parse import urlsplit

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import works
from xllexeme.archive.formats.web.captures import Record, check_whole, records, unpacked
from xllexeme.archive.formats.web.furniture import without_notices
from xllexeme.archive.formats.web.pages import Page, page_of
from xllexeme.archive.formats.web.trees import decode_page, parse_page
from xllexeme.archive.formats.works import Dating
from xllexeme.archive.io.streams import read_whole
from xllexeme.archive.problems import Unreadable, rejection, skip
from xllexeme.common.hashing import hash_bytes, hash_text

_HTML = ("text/html", "application/xhtml+xml")
# A year alone may be any number, so the month must follow, as in /2009/03/ or /2009-03-07-.
_DATE_IN_ADDRESS = re.compile(
    r"/((?:199|20[0-9])\d)[/-](0[1-9]|1[0-2])(?:[/-](0[1-9]|[12]\d|3[01])(?![^\W_])|(?=/))"
)
_ENDS_AS_PROSE = re.compile(r"""[.!?…,;。！？؟।։።]["'”’»)\]」]*$""")
_LONGEST_LABEL = 80
_CAPTURE = "day of capture"


def read(entry: Entry) -> Iterator[Found]:
    """Yield each page as a document, and count every other record under its reason."""
    number = 0
    for number, record in enumerate(records(entry), 1):
        place = f"record {number}"
        if reason := _why_no_page(record):
            yield skip(entry.path, *reason)
            continue
        try:
            body = read_whole(record.raw_stream, entry.options.max_document_bytes)
            check_whole(record)
        except Unreadable as problem:
            found: Found = rejection(entry.path, problem, place)
        else:
            found = _document(entry, record, body, place)
        # A file that has unpacked past the ratio ends here, while one large page does not end it.
        entry.meter.add(0)
        yield found
    if not number:
        yield entry.reject("empty", "is empty")


def _why_no_page(record: Record) -> tuple[str, str] | None:
    if record.rec_type == "revisit":
        return "warc_revisit", "WARC records that repeat an earlier capture"
    if record.rec_type not in ("response", "resource", "conversion") or _address(record).startswith(
        ("metadata:", "urn:", "dns:")
    ):
        return "warc_bookkeeping", "WARC records about the crawl, such as requests"
    if record.http_headers and record.http_headers.get_statuscode() != "200":
        return "warc_no_page", "captures of redirects and errors"
    is_text = _content_type(record).get_content_type() in (*_HTML, "text/plain")
    if not is_text or _address(record).endswith("/robots.txt"):
        return "warc_not_text", "captures that are neither HTML nor text, such as images, scripts and PDFs"
    return None


def _address(record: Record) -> str:
    return record.rec_headers.get_header("WARC-Target-URI", "")


def _content_type(record: Record) -> Message:
    message = Message()
    message["Content-Type"] = (record.http_headers or record.rec_headers).get_header("Content-Type", "")
    return message


def _page(record: Record, body: bytes, entry: Entry) -> Page:
    if record.http_headers:
        body = unpacked(body, record.http_headers, entry)
    content_type = _content_type(record)
    charset = content_type.get_content_charset("")
    is_conversion = record.rec_type == "conversion"
    is_html = content_type.get_content_type() in _HTML
    if is_html or (not is_conversion and body[:100].lstrip().lower().startswith((b"<!doctype h", b"<html"))):
        return page_of(parse_page(body, entry.options, charset))
    text = decode_page(body, entry.options, charset)
    return Page(without_notices(_prose(text)) if is_conversion else text, {}, Dating())


def _prose(text: str) -> str:
    """Return a WET text without its menus, which only their short lines without a stop give away."""
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    prose = [
        line
        for line in lines
        if _ENDS_AS_PROSE.search(line) or (len(line) > _LONGEST_LABEL and " | " not in line)
    ]
    return "\n\n".join(prose or lines)


def _document(entry: Entry, record: Record, body: bytes, place: str) -> Found:
    try:
        page = _page(record, body, entry)
    except Exception as error:  # Each library has errors of its own for a damaged page.
        return rejection(entry.path, error, place)
    address = _address(record)
    captured = record.rec_headers.get_header("WARC-Date", "")
    header = page.header | {"url": address, "site": _site(address), "captured": captured}
    languages = record.rec_headers.get_header("WARC-Identified-Content-Language", "")
    header["language"] = languages.partition(",")[0] or header.get("language", "")
    dating = page.dating if page.dating.value else _date_from_outside(address, captured)
    header["dated_by"] = "capture" if dating.source == _CAPTURE else "page"
    id = record.rec_headers.get_header("WARC-Record-ID", "").strip("<>")
    return works.document(
        entry,
        page.text,
        header,
        dating._replace(use_path=False),
        id=id,
        place=place,
        record=hash_text(address, captured, hash_bytes(body)),
    )


def _site(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


def _date_from_outside(address: str, captured: str) -> Dating:
    """Date a page by its address or else by its capture, the one day on which it is known to have read so."""
    found = _DATE_IN_ADDRESS.search(address)
    if found and found[1] <= captured[:4]:
        return Dating("-".join(filter(None, found.groups())), "page's address")
    return Dating(captured, _CAPTURE)
