"""What a TEI header says of its text. The header's own publication and revision dates are never used."""

from xllexeme.archive.formats.markup import Element, each, name_of, text_of
from xllexeme.archive.metadata.catalog import Fields
from xllexeme.archive.metadata.dates import parse_date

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
    "author",
    "editor",
    "person",
    "persName",
    "org",
    "respStmt",
    "title",
    "note",
    "provenance",
}
_NOT_OF_THE_TEXT |= {"acquisition", "additional", "seriesStmt", "series", "event"}
_DIGITAL = ("digit", "electronic", "access", "download", "online")


def describe(work: Element) -> Fields:
    fields = {name: text_of(work.find(path)) for name, path in _FIELDS.items()}
    declared = [element.get(f"{XML}lang") for element in (*work.iterfind("{*}text"), work)]
    used = [language.get("ident") for language in work.iterfind("{*}teiHeader//{*}language")]
    fields["language"] = next(filter(None, (*declared[:-1], *used, declared[-1])), "")
    fields["date"] = _date(work)
    return {name: value for name, value in fields.items() if value}


def _date(work: Element) -> str:
    """The earliest date in the first place that has one: a first edition, and not its reprint."""
    places = [
        [
            date
            for place in work.iterfind(path)
            for date in each(place, "date", "origDate")
            if _is_of_text(date)
        ]
        for path in _DATE_PLACES
    ]
    for elements in (*places, work.iterfind("{*}text/{*}front//{*}docDate")):
        dated = [(date.first_year, value) for value in map(_value, elements) if (date := parse_date(value))]
        if dated:
            return min(dated, key=lambda pair: pair[0])[1]
    return ""


def _is_of_text(date: Element) -> bool:
    return not any(
        name_of(element) in _NOT_OF_THE_TEXT
        or any(word in element.get("type", "").lower() for word in _DIGITAL)
        for element in (date, *date.iterancestors())
    )


def _value(date: Element) -> str:
    first, last = date.get("from") or date.get("notBefore"), date.get("to") or date.get("notAfter")
    if first and last and not date.get("when"):
        return f"{first}/{last}"
    return date.get("when") or date.get("when-iso") or date.get("value") or text_of(date)
