"""Which of a TEI file's dates is the work's. The file's own publication and revisions never count."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from xllexeme.archive.formats.markup import Element, each, name_of, text_of, type_of
from xllexeme.archive.formats.tei_editions import is_of_later_edition
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.fields import is_blank

CREATION = "TEI creation date"
FIRST_EDITION = "TEI first edition"
DATELINE = "TEI dateline"
_SOURCE = "TEI source's date"
_SOURCES = "{*}teiHeader/{*}fileDesc/{*}sourceDesc"
# The types of a <date> or an <event> that say what happened to the work.
_WRITTEN = ("written", "composed", "composition", "creation", "created")
_FIRST_PRINTED = ("firstedition", "firstpublication", "firstpublished", "firstprint")
_PRINTED = ("print", "printed")
_PERFORMED = ("premiere", "performance", "firstperformance")
_NOT_OF_THE_TEXT = {
    *("author", "editor", "person", "persName", "org", "respStmt", "title", "note"),
    *("provenance", "acquisition", "additional", "seriesStmt", "series", "event"),
}
_DIGITAL = ("digit", "electronic", "access", "download", "online")
_NO_DATE = re.compile(r"\W*+(?:[ns]\W*[da]|o\W*j|undated|no date|unknown)?\W*", re.I)
_YEAR = re.compile(r"(?<!\d)\d{3,4}(?!\d)")
# A print this many years after "before 1400" is no stand-in for it.
_SOON = 20


class Dating(NamedTuple):
    """A dating is a date as the file writes it, which may be unreadable, and where it stands."""

    value: str = ""
    source: str = ""
    # The date of a later edition, if the file has no other.
    edition: str = ""


def date_of_work(work: Element) -> Dating:
    """Return the earliest date in the first place that has one: a first edition, and not its reprint."""
    unreadable = Dating()
    edition = ""
    for source, elements in _candidates(work):
        values = {element: value for element in elements if (value := value_of(element))}
        years = {element: date.first_year for element in values if (date := parse_date(values[element]))}
        if not years:
            if values and not unreadable.value:
                unreadable = Dating(next(iter(values.values())), source)
            continue
        earliest = min(years, key=lambda element: years[element])
        if _is_long_after(years[earliest], unreadable.value):
            break
        if source == _SOURCE and is_of_later_edition(earliest, years[earliest], work):
            edition = values[earliest]
        elif not _is_since(years[earliest], edition):
            return Dating(values[earliest], source)
    return unreadable._replace(edition=edition)


def value_of(element: Element) -> str:
    """Return the date that an element states, by its attributes if they can be read, or else as text."""
    first = _attribute(element, "from", "notBefore")
    last = _attribute(element, "to", "notAfter")
    values = [_attribute(element, "when", "value")]
    if first and last:
        values.append(f"{first}/{last}")
    if name_of(element).lower().endswith("date") or not len(element):
        values.append(text_of(element))
    if first:
        values.append(f"after {first}")
    if last:
        values.append(f"before {last}")
    stated = [value for value in values if not (is_blank(value) or _NO_DATE.fullmatch(value))]
    return next(filter(parse_date, stated), stated[0] if stated else "")


def _attribute(element: Element, *names: str) -> str:
    values = (element.get(name + suffix, "").strip() for name in names for suffix in ("", "-iso"))
    return next(filter(None, values), "")


def _candidates(work: Element) -> Iterator[tuple[str, Iterable[Element]]]:
    """Yield each place where a date may stand with its dates, from the writing to the title page."""
    events = [
        *work.iterfind("{*}standOff//{*}event"),
        *work.iterfind(_SOURCES + "//{*}date[@type]"),
        *work.iterfind(_SOURCES + "//{*}event[@type]"),
    ]
    yield CREATION, _dates_in(work.iterfind("{*}teiHeader/{*}profileDesc/{*}creation"))
    yield CREATION, _of_types(events, _WRITTEN)
    citations = work.iterfind("{*}teiHeader//*[@type]")
    yield FIRST_EDITION, _dates_in(one for one in citations if type_of(one) in _FIRST_PRINTED)
    yield FIRST_EDITION, _of_types(events, _FIRST_PRINTED)
    yield "TEI date of sending", _dates_in(work.iterfind("{*}teiHeader//{*}correspAction[@type='sent']"))
    yield "TEI manuscript's origin", _dates_in(work.iterfind("{*}teiHeader//{*}history/{*}origin"))
    yield "TEI print date", _of_types(events, _PRINTED)
    yield "TEI first performance", _of_types(events, _PERFORMED)
    yield "TEI setting", _dates_in(work.iterfind("{*}teiHeader/{*}profileDesc/{*}settingDesc"))
    yield _SOURCE, _dates_in(work.iterfind(_SOURCES))
    yield "TEI title page", work.iterfind("{*}text/{*}front//{*}docDate")


def _dates_in(places: Iterable[Element]) -> Iterator[Element]:
    for place in places:
        dates = list(each(place, "date", "origDate"))
        # A place may state the date itself, as in <origin when="1420">.
        if not dates and parse_date(value_of(place)):
            dates = [place]
        yield from filter(_is_of_text, dates)


def _of_types(events: list[Element], types: tuple[str, ...]) -> Iterator[Element]:
    for event in events:
        # Only the parent is asked, since a digital source may cite the original within itself.
        if type_of(event) in types and not _is_of_other(event.getparent()):
            yield event if value_of(event) else next(each(event, "date"), event)


def _is_of_text(date: Element) -> bool:
    return not any(map(_is_of_other, (date, *date.iterancestors())))


def _is_of_other(element: Element) -> bool:
    """Return whether an element is about a person, a copy or anything else that is not the text."""
    return name_of(element) in _NOT_OF_THE_TEXT or any(word in type_of(element) for word in _DIGITAL)


def _is_long_after(year: int, unreadable: str) -> bool:
    named = [int(number) for number in _YEAR.findall(unreadable)]
    return bool(named) and year > max(named) + _SOON


def _is_since(year: int, edition: str) -> bool:
    """Return whether a title page of this year may be the edition's own."""
    date = parse_date(edition)
    return date is not None and year > date.first_year - _SOON
