"""Whether the source of a TEI text is a later edition, whose imprint says nothing of the work's date."""

import re
from itertools import islice

from xllexeme.archive.formats.markup import XML, Element, each, name_of, text_of, type_of

_CITATIONS = ("bibl", "biblStruct", "biblFull")
# Before this year, a book's editor mostly published his contemporaries.
_MODERN = 1800
_LIFETIME = 80
_LONG_DEAD = 50
_MOST_SOURCES = 20
# Nobody wrote these stages of a language in modern times.
_OLD_LANGUAGES = {"grc", "ang", "enm", "goh", "gmh", "gml", "osx", "got", "non", "fro", "frm", "pro", "dum"}
_EDITED_BY = re.compile(
    r"\b(?:(?:edited|eds?\.) by|(?:hrsg\.|hg\.|herausgegeben) v(?:on|\.)|(?:édité|éd\.|établi) par|a cura di"
    r"|edidit|recognovit|recensuit)",
    re.I,
)
_TRANSLATED = re.compile(r"\b(?:trl\b|transl|übers|tradu|tradot)", re.I)
_NOT_EDITING = re.compile("illustr|ill$|print|publish", re.I)
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_LIFE = re.compile(r"(?<!\d)(\d{3,4})\?? ?[-–] ?(?:ca?\. ?)?(\d{3,4})?|\bd\. ?(\d{3,4})")
_BEFORE_CHRIST = re.compile(r"\d ?B\.? ?C\b")


def has_modern_edition(work: Element) -> bool:
    """Return whether the text was taken from a modern edition that has an editor."""
    for date in islice(work.iterfind("{*}teiHeader/{*}fileDesc/{*}sourceDesc//{*}date"), _MOST_SOURCES):
        year = _YEAR.search(f"{date.get('when', '')} {text_of(date)}")
        if year and _has_editor(_citation_of(date)) and is_of_later_edition(date, int(year[0]), work):
            return True
    return False


def is_of_later_edition(date: Element, year: int, work: Element) -> bool:
    """Return whether this date of a source, in this year, is that of an edition long after the work."""
    citation = _citation_of(date)
    if citation is None or name_of(date) == "origDate" or _is_first_of_its_text(citation):
        return False
    authors = [*each(citation, "author"), *work.iterfind("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}author")]
    last_year = _last_year_alive(" ".join(map(text_of, authors)))
    is_edited = _has_editor(citation) and not _edit_themselves(citation, authors)
    if last_year is not None:
        return year > last_year + _LONG_DEAD and (is_edited or year >= _MODERN)
    return year >= _MODERN and (is_edited or _is_in_old_language(work))


def _citation_of(date: Element) -> Element | None:
    return next(date.iterancestors(*(f"{{*}}{name}" for name in _CITATIONS)), None)


def _is_first_of_its_text(citation: Element) -> bool:
    """Return whether the source is a first edition, a translation, a periodical or a book of essays."""
    if type_of(citation) == "firstedition" or citation.find(".//{*}edition[@n='1']") is not None:
        return True
    roles = " ".join(editor.get("role", "") for editor in each(citation, "editor"))
    if _TRANSLATED.search(f"{roles} {text_of(citation)}"):
        return True
    if citation.xpath(".//*[@level='j' or @unit='issue' or @type='issue']"):
        return True
    has_contributor = citation.find("{*}analytic/{*}author") is not None
    return has_contributor and citation.find("{*}monogr/{*}author") is None


def _has_editor(citation: Element | None) -> bool:
    return citation is not None and bool(_editors(citation) or _EDITED_BY.search(text_of(citation)))


def _editors(citation: Element) -> set[str]:
    """Return the names of those who edited the book itself, and not its series."""
    return {
        text_of(editor)
        for editor in each(citation, "editor")
        if text_of(editor)
        and not _NOT_EDITING.search(editor.get("role", ""))
        and name_of(editor.getparent()) not in ("series", "seriesStmt")
    }


def _edit_themselves(citation: Element, authors: list[Element]) -> bool:
    return not _editors(citation).isdisjoint(map(text_of, authors))


def _last_year_alive(authors: str) -> int | None:
    """Return when the last of the authors died at the latest, if their names come with years."""
    years = [int(end or death or int(birth) + _LIFETIME) for birth, end, death in _LIFE.findall(authors)]
    if _BEFORE_CHRIST.search(authors):
        years.append(0)
    return max(years, default=None)


def _is_in_old_language(work: Element) -> bool:
    marked = (work, *work.iterfind("{*}text"), *work.iterfind("{*}text/{*}body/{*}div[@type='edition']"))
    return any(element.get(f"{XML}lang") in _OLD_LANGUAGES for element in marked)
