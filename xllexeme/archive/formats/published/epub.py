"""EPUB 2 and 3: a book is one document, its chapters in the order of its spine."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import works
from xllexeme.archive.formats.markup import Element, each, text_of
from xllexeme.archive.formats.published.epub_dates import book_date
from xllexeme.archive.formats.web.furniture import drop_apparatus
from xllexeme.archive.formats.web.trees import paragraphs, parse_page
from xllexeme.archive.io.packages import Package
from xllexeme.archive.problems import Unreadable

_ENCRYPTION = "META-INF/encryption.xml"
_EDITION_PAGES = ("cover", "toc", "copyright-page", "colophon", "loi", "lot", "index")
_IMPRINT = re.compile(r"\bISBN\b[-: ]*\d|^\W*all rights reserved|(?:©|copyright) ?\d{4}", re.I | re.M)
_LONGEST_IMPRINT = 2500


class _Chapter(NamedTuple):
    """A chapter has the author's text and, if it is short enough to be an imprint, all that it says."""

    text: str
    whole: str


def read(entry: Entry) -> Iterator[Found]:
    """Yield the book without its contents, imprint and licence, or reject it if it is locked."""
    package = Package(entry.read(), entry.options.max_document_bytes, entry.meter)
    path = _description_path(package)
    description = _parse(package, path)
    spine = _spine(description, path)
    if _ENCRYPTION in package.names:
        # Fonts are scrambled in books that anyone may read.
        locked = {
            unquote(part.get("URI", "")) for part in each(_parse(package, _ENCRYPTION), "CipherReference")
        }
        if not locked.isdisjoint(spine):
            raise Unreadable("encrypted", "is locked by DRM: use a copy without it")
    chapters = {name: _chapter(package.read(name), entry) for name in spine}
    of_the_edition = _edition_pages(description, path) | _imprints(chapters)
    if of_the_edition.issuperset(chapters):
        of_the_edition = set()
    text = "\n\n".join(
        part.text for name, part in chapters.items() if part.text and name not in of_the_edition
    )
    imprint = "\n".join(
        part.whole for name, part in chapters.items() if name in of_the_edition or not part.text
    )
    dating = book_date(description, imprint, entry.plain_path_date())
    if book := works.of_gutenberg(text):
        text, printed = book
        dating = dating if dating.value and not printed.value else printed
    header = {
        "title": text_of(next(each(description, "title"), None)),
        "author": text_of(next(each(description, "creator"), None)),
        "language": text_of(next(each(description, "language"), None)),
    }
    yield works.document(entry, text, header, dating)


def _chapter(data: bytes, entry: Entry) -> _Chapter:
    root = parse_page(data, entry.options)
    is_short = len(root.text_content()) <= 2 * _LONGEST_IMPRINT
    whole = paragraphs(root) if is_short else ""
    drop_apparatus(root)
    return _Chapter(paragraphs(root), whole)


def _imprints(chapters: dict[str, _Chapter]) -> set[str]:
    """Return the short parts that claim a copyright. If many do, they are the book's own chapters."""
    found = {
        name
        for name, chapter in chapters.items()
        if len(chapter.text) <= _LONGEST_IMPRINT and _IMPRINT.search(chapter.text)
    }
    return found if len(found) <= 2 else set()


def _parse(package: Package, name: str) -> Element:
    from lxml import etree

    # Books are made by hand, and readers forgive a bare & in a title.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True, remove_comments=True)
    root = etree.fromstring(package.read(name).lstrip(), parser)
    if root is None:
        raise Unreadable("bad_xml", f"its part {name[:80]} is not XML")
    return root


def _description_path(package: Package) -> str:
    container = _parse(package, "META-INF/container.xml")
    for rootfile in each(container, "rootfile"):
        return rootfile.get("full-path", "")
    raise Unreadable("unreadable", "its container.xml names no book")


def _linked(element: Element, description_path: str) -> str:
    return posixpath.normpath(
        posixpath.join(posixpath.dirname(description_path), unquote(element.get("href", "")))
    )


def _spine(description: Element, path: str) -> list[str]:
    """Return the names of the parts that hold text, in reading order and each once."""
    items = {item.get("id"): item for item in each(description, "item")}
    order = [reference.get("idref") for reference in each(description, "itemref")]
    if not items.keys() >= set(order):
        raise Unreadable("unreadable", "its spine names a chapter that its manifest lacks")
    texts = [items[id] for id in order if not items[id].get("media-type", "").startswith("image/")]
    return list(dict.fromkeys(_linked(item, path) for item in texts))


def _edition_pages(description: Element, path: str) -> set[str]:
    """Return the parts that are wholly the edition's. A link into the middle of a part matches none."""
    pages = [page for page in each(description, "reference") if page.get("type") in _EDITION_PAGES]
    return {_linked(page, path) for page in pages}
