"""An HTML file is a page of a site, a book, or hOCR."""

from collections.abc import Iterator
from typing import NamedTuple

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import ocr, works
from xllexeme.archive.formats.markup import Element, text_of
from xllexeme.archive.formats.web import hocr
from xllexeme.archive.formats.web.furniture import drop_apparatus, drop_site, without_notices
from xllexeme.archive.formats.web.main_text import main_text
from xllexeme.archive.formats.web.page_dates import declared_date, meta_fields, shown_date
from xllexeme.archive.formats.web.trees import paragraphs, parse_page
from xllexeme.archive.formats.works import Dating
from xllexeme.archive.layouts import as_page
from xllexeme.archive.metadata.fields import Fields


class Page(NamedTuple):
    """A page is the text that its author wrote, with what it says of itself."""

    text: str
    header: Fields
    dating: Dating


def read(entry: Entry) -> Iterator[Found]:
    """Yield an HTML, XHTML or hOCR file as one document."""
    root = parse_page(entry.read(), entry.options)
    if scans := hocr.pages_of(root):
        found = ocr.document(entry, hocr.words_of(root, entry.options.min_ocr_confidence))
        yield as_page(found, entry.path) if len(scans) == 1 else found
    else:
        yield works.document(entry, *page_of(root))


def page_of(root: Element) -> Page:
    """Return what a page says. The tree is used up."""
    meta = meta_fields(root)
    header = {
        "title": text_of(root.find(".//title")),
        "author": meta.get("author") or meta.get("dccreator", ""),
        "language": root.get("lang") or root.get("xml:lang", ""),
    }
    declared = declared_date(root, meta)
    drop_apparatus(root)
    if "gutenberg" in root.text_content().lower() and (book := works.of_gutenberg(paragraphs(root))):
        text, dating = book
        return Page(text, header, dating)
    drop_site(root)
    dating = declared or shown_date(root) or Dating()
    return Page(without_notices(main_text(root)), header, dating)
