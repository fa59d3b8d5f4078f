"""When a page says that it was published. The dates of its changes and of its saving are never used."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from xllexeme.archive.formats.markup import Element, text_of
from xllexeme.archive.formats.web.trees import names_of
from xllexeme.archive.formats.works import Dating
from xllexeme.archive.io.cells import plain
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.fields import Fields, is_blank

# Names of <meta>, without case or punctuation, the first preferred. The general ones yield to JSON-LD.
_PUBLISHED = (
    *("articlepublishedtime", "ogarticlepublishedtime", "ogpublishedtime", "originalpublicationdate"),
    *("citationpublicationdate", "citationdate", "prismpublicationdate", "datepublished", "pubdate"),
    *("publishdate", "publisheddate", "publicationdate", "parselypubdate", "sailthrudate"),
)
_GENERAL = (
    "dcdatecreated",
    "dctermscreated",
    "dcdateissued",
    "dctermsissued",
    "dcdate",
    "dctermsdate",
    "date",
)
_NOT_THE_PAGE = re.compile("Comment|WebSite|Organization|Person|Image|Video|Audio|Event|Product")
_SAYS_PUBLISHED = re.compile(
    r"published|pub-?date|dateline|(?:entry|post|article|publish|publication)[-_]date"
)
_SAYS_CHANGED = re.compile("updat|modif|edited", re.I)
_MAY_BE_DATES = (
    "//*[self::time or @itemprop='datePublished' or contains(@class, 'date') "
    "or contains(@class, 'published')]"
)
_MOST_CANDIDATES = 200
_LONGEST_BYLINE = 80


def meta_fields(root: Element) -> Fields:
    """Return the first value of each <meta>, by its name without case or punctuation."""
    fields: Fields = {}
    for meta in root.iter("meta"):
        name = meta.get("property") or meta.get("name") or meta.get("itemprop")
        if name and not is_blank(meta.get("content", "")):
            fields.setdefault(plain(name), meta.get("content").strip())
    return fields


def declared_date(root: Element, meta: Fields) -> Dating | None:
    """Return the date that a page declares for programs, in a <meta> or in JSON-LD."""
    found = [Dating(meta[name], "page's <meta>") for name in _PUBLISHED if name in meta]
    found += [Dating(value, "page's JSON-LD") for value in _linked_dates(root)]
    found += [Dating(meta[name], "page's <meta>") for name in _GENERAL if name in meta]
    readable = [dating for dating in found if parse_date(dating.value)]
    return next(iter(readable or found), None)


def shown_date(root: Element) -> Dating | None:
    """Return the date in a page's byline. Several years, as on a blog's front page, give their range."""
    elements = list(filter(_is_small, root.xpath(_MAY_BE_DATES)[:_MOST_CANDIDATES]))
    marked = [element for element in elements if _is_marked(element)]
    bylines = marked or [element for element in elements if _is_byline(element)]
    dates = [date for element in bylines if (date := parse_date(_value(element)))]
    if not dates:
        return None
    first = min(date.first_year for date in dates)
    last = max(date.last_year for date in dates)
    return Dating(dates[0].label if first == last else f"{first}/{last}", "page's byline")


def _is_small(element: Element) -> bool:
    return next(islice(element.iter(), 12, None), None) is None


def _value(element: Element) -> str:
    return (element.get("datetime") or element.get("content") or text_of(element)).strip()


def _is_marked(element: Element) -> bool:
    if element.get("itemprop") == "datePublished" or element.get("pubdate") is not None:
        return True
    return any(map(_SAYS_PUBLISHED.fullmatch, names_of(element))) and not _SAYS_CHANGED.search(
        text_of(element)
    )


def _is_byline(element: Element) -> bool:
    """Return whether a date stands by itself. One within a sentence is that of some event."""
    if element.tag != "time" and "date" not in names_of(element):
        return False
    line = element
    if element.tag in ("time", "span") and element.getparent().tag not in (
        "article",
        "main",
        "body",
        "header",
    ):
        line = element.getparent()
    words = text_of(line) if _is_small(line) else "."
    if _SAYS_CHANGED.search(" ".join([words, element.get("itemprop", ""), *names_of(element)])):
        return False
    is_listed = next(element.iterancestors("li", "td"), None) is not None
    # Outside an article, a plain date is as often the day on which the page was served.
    is_in_article = element.tag == "time" or next(element.iterancestors("article"), None) is not None
    return is_in_article and not is_listed and len(words) <= _LONGEST_BYLINE and not words.endswith(".")


def _linked_dates(root: Element) -> Iterator[str]:
    """Yield the dates of the things that JSON-LD describes, but not of those that they refer to."""
    import orjson

    for script in root.iter("script"):
        try:
            things = _listed(orjson.loads(script.text or ""))
        except ValueError:
            continue
        things += [
            inner for thing in things for key in ("@graph", "mainEntity") for inner in _listed(thing.get(key))
        ]
        things.sort(key=lambda thing: thing.get("@type") == "WebPage")
        for thing in things:
            value = thing.get("datePublished") or thing.get("dateCreated")
            if isinstance(value, str | int) and not _NOT_THE_PAGE.search(str(thing.get("@type"))):
                yield str(value).strip()


def _listed(value: Any) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
