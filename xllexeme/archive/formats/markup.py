"""Parsing XML without fetching anything, and without expanding entities beyond libxml2's bounds."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html.entities import name2codepoint
from typing import Any

from xllexeme.archive.entries import Entry
from xllexeme.archive.io.streams import decode
from xllexeme.archive.options import is_utf8
from xllexeme.archive.problems import Unreadable, too_large, undecodable

Element = Any
XML = "{http://www.w3.org/XML/1998/namespace}"
# A character of Chinese or Japanese, which set no spaces between words.
UNSPACED = "[\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U000323af]"
_DECLARES_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding")
# A tag counts for at least this much of the document limit, since it takes far more memory than its name.
_TAG_BYTES = 16
_ENTITY = re.compile(rb"&(\w+);")


def parse(entry: Entry, path: str | None = None) -> Element:
    """Return the root of the entry's file, or of one of its pages. A declaration outranks --encoding."""
    from lxml import etree

    data = entry.read(path).lstrip()
    if not data:
        raise Unreadable("empty", "is empty")
    if data.count(b"<") * _TAG_BYTES > entry.options.max_document_bytes:
        raise too_large(entry.options.max_document_bytes)
    encoding = None
    if not is_utf8(entry.options.encoding) and not _DECLARES_ENCODING.match(data):
        data = decode(data, entry.options.encoding).encode()
        encoding = "utf-8"
    if b"<!DOCTYPE" in data[:4096]:
        data = _with_standard_entities(data)
    # Leave collect_ids on: turning it off makes libxml2 load an external DTD despite load_dtd.
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING:
            raise undecodable() from None
        raise Unreadable("bad_xml", f"is not sound XML: {error.msg}") from None


def _with_standard_entities(data: bytes) -> bytes:
    """Spell out `&eacute;` and its like, which older TEI files leave to a DTD that is never fetched."""
    declared = set(re.findall(rb"<!ENTITY\s+(\w+)", data))

    def spell(match: re.Match[bytes]) -> bytes:
        code = None if match[1] in declared else name2codepoint.get(match[1].decode())
        return b"&#%d;" % code if code else match[0]

    return _ENTITY.sub(spell, data)


def name_of(element: Element) -> str:
    """Return the tag without its namespace, which differs between versions of one format."""
    return _local_name(element.tag)


@lru_cache(maxsize=1024)
def _local_name(tag: object) -> str:
    return str(tag).rpartition("}")[2]


def each(element: Element, *names: str) -> Iterator[Element]:
    """Return the descendants that have one of these names, in document order."""
    return element.iterdescendants(*(f"{{*}}{name}" for name in names))


def text_of(element: Element | None) -> str:
    """Return all text within an element, with its white space collapsed."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def type_of(element: Element) -> str:
    """Return the letters of an element's type in lower case, so that `first_edition` is `firstEdition`."""
    return "".join(filter(str.isalpha, element.get("type", "").lower()))
