"""A PDF's text layer. No picture is read."""

import re
from collections.abc import Iterator

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import works
from xllexeme.archive.formats.published.pdf_pages import running_text
from xllexeme.archive.formats.works import Dating
from xllexeme.archive.io.pdf_lines import read_pdf
from xllexeme.archive.problems import printable

# Publishers state the date so in XMP. Its dc:date and xmp:CreateDate are those of the file.
_PUBLISHED = re.compile(rb"""prism:(?:coverDate|publicationDate)(?:>|=["'])\s*(\d{4}(?:-\d\d){0,2})""")
_MADE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?")
_NO_CHARACTER = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_MOST_UNKNOWN = 0.2
# In a longer scan, a library's cover sheet is often the only page with text.
_LEAST_PAGES_WITH_TEXT = 0.2


def read(entry: Entry) -> Iterator[Found]:
    """Yield the file as one document, or reject it if it is encrypted or has no text layer."""
    data = entry.read()
    pages, information = read_pdf(data, entry.options.max_document_bytes)
    text = running_text(pages)
    entry.meter.add(len(text))
    with_text = sum(map(bool, pages))
    if not with_text or with_text < _LEAST_PAGES_WITH_TEXT * len(pages):
        reason = f"has text on {with_text} of its {len(pages)} pages: if it is a scan, run OCR on it first"
        yield entry.reject("no_text_layer", reason)
        return
    text, unknown = _NO_CHARACTER.subn("", text)
    if unknown > _MOST_UNKNOWN * (len(text) + unknown):
        yield entry.reject(
            "no_text_layer", "its fonts do not say which letters they draw: run OCR on it first"
        )
        return
    made = _MADE.match(information.get("CreationDate", ""))
    header = {
        "title": printable(information.get("Title", "")),
        "author": printable(information.get("Author", "")),
        "file_made": "-".join(filter(None, made.groups())) if made else "",
    }
    published = _PUBLISHED.search(data)
    dating = Dating(published[1].decode(), "PDF's XMP") if published else works.only_made(header["file_made"])
    yield works.document(entry, text, header, dating)
