"""What a METS file says of its issue and articles, in MODS or Dublin Core."""

import math

from xllexeme.archive.formats.markup import Element, each, name_of, text_of
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.fields import Fields

_NAMES = {
    "title": "title",
    "namePart": "author",
    "creator": "author",
    "languageTerm": "language",
    "genre": "genre",
}
# dateCaptured and the header's CREATEDATE are those of the scan.
_DATES = ("dateIssued", "dateCreated", "issued", "date")


def describe_issue(root: Element, descriptions: dict[str, Element]) -> Fields:
    """Return the fields of the outermost divisions. An issue's date outranks its newspaper's run."""
    outermost = root.xpath("*[local-name()='structMap']/*/descendant-or-self::*[@DMDID][position() <= 3]")
    issues = [div for div in outermost if div.get("TYPE", "").lower().endswith(("issue", "volume"))]
    fields: Fields = {}
    for division in reversed(issues):
        fields = _describe(division, descriptions) | fields
    if "date" not in fields:
        for section in list(descriptions.values())[:2]:
            fields = _fields(section) | fields
            if "date" in fields:
                break
    if "title" in fields:
        fields["publication"] = fields.pop("title")
    return fields


def describe_article(article: Element, descriptions: dict[str, Element], issue: Fields) -> Fields:
    """Return an article's type, title and description, over the fields of its issue."""
    fields = {"type": article.get("TYPE").lower()}
    if label := article.get("LABEL"):
        fields["title"] = label
    return issue | fields | _describe(article, descriptions)


def _describe(division: Element, descriptions: dict[str, Element]) -> Fields:
    found = [
        _fields(descriptions[name]) for name in division.get("DMDID", "").split() if name in descriptions
    ]
    fields = {name: value for section in reversed(found) for name, value in section.items()}
    if dates := [section["date"] for section in found if "date" in section]:
        # Of a newspaper's years and an issue's day, the day is meant.
        fields["date"] = min(dates, key=_length_in_years)
    return fields


def _length_in_years(value: str) -> float:
    date = parse_date(value)
    if date is None:
        return math.inf
    # Within one year, the longer label is the more exact.
    return date.last_year - date.first_year - len(date.label) / 100


def _fields(section: Element) -> Fields:
    fields: Fields = {}
    for element in each(section, *_NAMES):
        if text := text_of(element):
            fields.setdefault(_NAMES[name_of(element)], text)
    dates = [date for date in each(section, *_DATES) if text_of(date) and not _is_of_scan(date)]
    if dates:
        best = min(
            dates, key=lambda date: (_is_of_host(date), _DATES.index(name_of(date)), not date.get("keyDate"))
        )
        end = best.getnext() if best.get("point") == "start" else None
        is_range = end is not None and end.get("point") == "end"
        fields["date"] = f"{text_of(best)}/{text_of(end)}" if is_range else text_of(best)
    return fields


def _is_of_scan(date: Element) -> bool:
    origin = date.getparent()
    says = f"{origin.get('eventType', '')} {origin.findtext('{*}edition') or ''}".lower()
    return "digiti" in says or "electronic" in says


def _is_of_host(date: Element) -> bool:
    return any(item.get("type") in ("host", "series") for item in date.iterancestors("{*}relatedItem"))
