"""The date of the work in an EPUB, whose metadata more often dates the e-book."""

import math
import re

from xllexeme.archive.documents import Date
from xllexeme.archive.formats.markup import Element, each, name_of, text_of
from xllexeme.archive.formats.works import Dating
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.fields import is_blank

# No e-book is older, so an earlier date is that of the work or of its print.
_FIRST_E_BOOK = 1971
# calibre's way to say that it knows no date.
_UNDEFINED = re.compile(r"010[01]-")
# A converter stamps a book to the second. A publisher's midnight may be shifted by a time zone.
_TIME_OF_SAVING = re.compile(r"T\d\d:(?![03]0:00)\d\d:\d\d")
_OF_THE_FILE = re.compile("modif|conver|ops-|epub|digit|scan|updat")
_FIRST_PUBLISHED = re.compile(
    r"\b(?:(?:first|originally) published|erstmals erschienen|erstausgabe|erstdruck|première édition)"
    r"\b[^\n]{0,100}?\b(1[4-9]\d\d|20\d\d)\b",
    re.I,
)
_REISSUE = re.compile(
    r"gutenberg|standard ?ebooks|wikisource|archive\.org|internet archive|feedbooks|manybooks|fadedpage"
    r"|public domain|gemeinfrei|domaine public",
    re.I,
)


def book_date(description: Element, imprint: str, in_path: Date | None) -> Dating:
    """Return the first publication, or else the edition's date where nothing shows the work to be older."""
    dates = _dates(description)
    for event, value in dates:
        if "original" in event or "first" in event:
            return Dating(value, "EPUB's first publication")
    if years := _FIRST_PUBLISHED.findall(imprint):
        return Dating(min(years), "EPUB's imprint")
    stated = [value for event, value in dates if not _OF_THE_FILE.search(event)]
    if not stated:
        return Dating(cause="dates only the making of its file" if dates else "")
    value = min(stated, key=lambda value: _year(value) or math.inf)
    year = _year(value)
    if year is None or year < _FIRST_E_BOOK:
        return Dating(value, "EPUB's dc:date")
    cause = f"its date, {value[:10]}, is that of the e-book"
    if _is_reissue(description) or _TIME_OF_SAVING.search(value):
        return Dating(cause=cause)
    if in_path and in_path.last_year < year:
        return Dating(cause=f"{cause}, and its path has an earlier one", use_path=False)
    return Dating(value, "EPUB's dc:date")


def _dates(description: Element) -> list[tuple[str, str]]:
    """Return each date with its event, which EPUB 2 gives as an attribute and EPUB 3 as a property."""
    dates = []
    for element in each(description, "date", "Date", "meta"):
        if name_of(element) == "meta":
            event = element.get("property", "").lower()
            if not event.startswith(("dcterms:created", "dcterms:issued", "dcterms:modified")):
                continue
        else:
            event = "".join(value for name, value in element.items() if name.endswith("event")).lower()
        value = text_of(element)
        if not is_blank(value) and not _UNDEFINED.match(value):
            dates.append((event, value))
    return dates


def _year(value: str) -> int | None:
    date = parse_date(value)
    return date.first_year if date else None


def _is_reissue(description: Element) -> bool:
    names = ("publisher", "rights", "source", "identifier", "contributor")
    return any(_REISSUE.search(text_of(element)) for element in each(description, *names))
