"""What a METS file says of its issue and articles, in MODS or Dublin Core."""

import math

from xllexeme.archive.formats.markup import Element, each, name_of, text_of
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.fields import Fields

_NAMES = {
    "title": "title",
    "namePart": "author",
    "creator": "author",
    "language": "language",
    "languageTerm": "language",
    "genre": "genre",
}
# dateCaptured and the header's CREATEDATE are those of the scan.
_DATES = ("dateIssued", "dateCreated", "issued", "created", "date", "copyrightDate")
_OUTERMOST = "(*|*/*)[local-name()='structMap']/*/descendant-or-self::*[@DMDID or @MDID][position() <= 3]"


def descriptions_in(root: Element) -> dict[str, Element]:
    """Return the descriptive sections of a METS 1 or METS 2 file, by their ids."""
    return {section.get("ID"): section for section in each(root, "dmdSec", "md") if _is_descriptive(section)}


def _is_descriptive(section: Element) -> bool:
    use = section.get("USE") or section.getparent().get("USE", "descriptive")
    return use.lower().startswith("descr")


def describe_issue(root: Element, descriptions: dict[str, Element]) -> Fields:
    """Return the fields of the outermost divisions. An issue's date outranks its newspaper's run."""
    outermost = root.xpath(_OUTERMOST)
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
    names = (division.get("DMDID") or division.get("MDID", "")).split()
    found = [_fields(descriptions[name]) for name in names if name in descriptions]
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
        # MODS wraps its terms in <language>, and has others for the language of the catalogue.
        is_wrapper = name_of(element) == "language" and len(element) > 0
        if is_wrapper or name_of(element.getparent()) == "languageOfCataloging":
            continue
        if text := text_of(element):
            fields.setdefault(_NAMES[name_of(element)], text)
    dates = [date for date in each(section, *_DATES) if text_of(date) and not _is_of_scan(date)]
    if dates:
        fields["date"] = _value(_best(dates))
    return fields


def _best(dates: list[Element]) -> Element:
    """Return the date of issue, in a form that can be read, unless the work was written years before."""
    best = min(dates, key=_rank)
    issued = parse_date(_value(best))
    for date in dates:
        if issued and name_of(date) in ("dateCreated", "created") and not _is_of_host(date):
            created = parse_date(_value(date))
            if created and created.last_year < issued.first_year:
                return date
    return best


def _rank(date: Element) -> tuple[bool, bool, bool, int, bool]:
    is_end = date.get("point") == "end"
    is_unreadable = parse_date(_value(date)) is None
    return _is_of_host(date), is_end, is_unreadable, _DATES.index(name_of(date)), not date.get("keyDate")


def _value(date: Element) -> str:
    end = date.getnext() if date.get("point") == "start" else None
    is_range = end is not None and end.get("point") == "end"
    return f"{text_of(date)}/{text_of(end)}" if is_range else text_of(date)


def _is_of_scan(date: Element) -> bool:
    origin = date.getparent()
    says = f"{origin.get('eventType', '')} {origin.findtext('{*}edition') or ''}".lower()
    return "digiti" in says or "electronic" in says


def _is_of_host(date: Element) -> bool:
    return any(item.get("type") in ("host", "series") for item in date.iterancestors("{*}relatedItem"))
