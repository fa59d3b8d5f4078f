"""What a TEI header says of its text. The header's own publication and revision dates are never used."""

from collections.abc import Iterable

from xllexeme.archive.formats.markup import Element, each, name_of, text_of
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.fields import Fields

XML = "{http://www.w3.org/XML/1998/namespace}"
_FIELDS = {
    "title": "{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}title",
    "author": "{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}author",
    "genre": "{*}teiHeader/{*}profileDesc/{*}textClass/{*}keywords/{*}term",
}
# Where a date may stand, from the time of writing to the title page of the copy.
_DATE_PLACES = (
    "{*}teiHeader/{*}profileDesc/{*}creation",
    "{*}teiHeader//{*}bibl[@type='firstEdition']",
    "{*}teiHeader//{*}correspAction[@type='sent']",
    "{*}teiHeader//{*}history/{*}origin",
    "{*}teiHeader/{*}profileDesc/{*}settingDesc",
    "{*}teiHeader/{*}fileDesc/{*}sourceDesc",
)
_NOT_OF_THE_TEXT = {
    *("author", "editor", "person", "persName", "org", "respStmt", "title", "note"),
    *("provenance", "acquisition", "additional", "seriesStmt", "series", "event"),
}
_DIGITAL = ("digit", "electronic", "access", "download", "online")


def describe(work: Element) -> Fields:
    """Return the title, author, genre, language and date of a work, as far as it states them."""
    fields = {name: text_of(work.find(path)) for name, path in _FIELDS.items()}
    fields["language"] = _language(work)
    fields["date"] = _date(work)
    return {name: value for name, value in fields.items() if value}


def _language(work: Element) -> str:
    of_texts = [text.get(f"{XML}lang") for text in work.iterfind("{*}text")]
    in_header = [language.get("ident") for language in work.iterfind("{*}teiHeader//{*}language")]
    of_work = work.get(f"{XML}lang")
    return next(filter(None, (*of_texts, *in_header, of_work)), "")


def _date(work: Element) -> str:
    """Return the earliest date in the first place that has one: a first edition, and not its reprint."""
    for path in _DATE_PLACES:
        dates = (date for place in work.iterfind(path) for date in each(place, "date", "origDate"))
        if earliest := _earliest(filter(_is_of_text, dates)):
            return earliest
    return _earliest(work.iterfind("{*}text/{*}front//{*}docDate"))


def _earliest(elements: Iterable[Element]) -> str:
    first_years = {}
    for value in map(_value, elements):
        if date := parse_date(value):
            first_years[value] = date.first_year
    return min(first_years, key=lambda value: first_years[value], default="")


def _is_of_text(date: Element) -> bool:
    return not any(
        name_of(element) in _NOT_OF_THE_TEXT
        or any(word in element.get("type", "").lower() for word in _DIGITAL)
        for element in (date, *date.iterancestors())
    )


def _value(date: Element) -> str:
    first = date.get("from") or date.get("notBefore")
    last = date.get("to") or date.get("notAfter")
    if first and last and not date.get("when"):
        return f"{first}/{last}"
    return date.get("when") or date.get("when-iso") or date.get("value") or text_of(date)
