"""The letters, speeches or articles of a TEI text that have dates of their own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from xllexeme.archive.formats.markup import XML, Element, each, name_of, text_of, type_of
from xllexeme.archive.formats.tei_dates import CREATION, FIRST_EDITION, Dating, value_of
from xllexeme.archive.formats.tei_header import language_of
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.fields import Fields

_DIVISION = re.compile(r"div\d?|text|post")
_CONTAINERS = ("body", "group")
# A date within these belongs to the story.
_OF_A_STORY = ("chapter", "act", "scene", "canto", "novel", "story")
_FICTION = re.compile(r"(?<![\w-])(?:fiction|novels?|roman|briefroman|romanzo|novela|belletristik)\b", re.I)
_TITLE_OF_NOVEL = re.compile(r"\b(?:a novel|ein roman|briefroman)\b|(?:^|[.:,] )roman\.?$", re.I)
# Only in these is a heading's date the date of writing. In a chronicle it is the subject.
_PIECES = ("letter", "brief", "lettre", "speech", "article", "entry", "session", "sitting", "sermon", "post")


class Part(NamedTuple):
    """A part is a division that is a document of its own. Its `date` is empty if it states none."""

    element: Element
    date: str

    def describe(self) -> Fields:
        """Return the part's own title, author, type, language and date, as far as it states them."""
        element = self.element
        fields = {
            "title": text_of(element.find("{*}head")),
            "author": text_of(element.find("{*}docAuthor")) or text_of(element.find("{*}byline")),
            "type": element.get("type", ""),
            "language": language_of(element),
            "date": self.date,
        }
        return {name: value for name, value in fields.items() if value}


def dated_parts(work: Element, dating: Dating) -> list[Part]:
    """Return the parts of a work that mostly consists of dated ones, with their undated fellows."""
    letters = _sending_dates(work)
    parts = [part for text in work.iterfind("{*}text") for part in _outermost(text, letters)]
    if not parts or _is_fiction(work) or _outranks(dating, parts):
        return []
    length = sum(len(text_of(text)) for text in work.iterfind("{*}text"))
    kinds = {type_of(part.element) for part in parts} - {""}
    dates = {part.element: part.date for part in parts}
    parents = {part.element.getparent() for part in parts}
    around = {outer for parent in parents for outer in (parent, *parent.iterancestors())}
    parts = [
        Part(element, dates.get(element, ""))
        for element in work.iter()
        if element in dates
        or (element.getparent() in parents and element not in around and type_of(element) in kinds)
    ]
    return parts if 2 * sum(len(text_of(part.element)) for part in parts) > length else []


def _outermost(element: Element, letters: dict[str, str]) -> Iterator[Part]:
    for child in element:
        name = name_of(child)
        if name in _CONTAINERS:
            yield from _outermost(child, letters)
        elif _DIVISION.fullmatch(name) and type_of(child) not in _OF_A_STORY:
            if date := _own_date(child, letters):
                yield Part(child, date)
            else:
                yield from _outermost(child, letters)


def _own_date(division: Element, letters: dict[str, str]) -> str:
    """Return the first readable date that a division gives itself, and not one that its text mentions."""
    links = f"{division.get('decls', '')} {division.get('corresp', '')}".split()
    values = [letters.get(link.lstrip("#"), "") for link in links]
    values += [division.get(name, "") for name in ("when", "when-iso", "date")]
    places = ["docDate", "dateline", "opener", "closer"]
    holders = [division]
    if name_of(division) == "text":
        holders += [*division.iterfind("{*}body"), *division.iterfind("{*}front")]
    if name_of(division) == "text" or type_of(division).endswith(_PIECES):
        places += ["head", "byline", "bibl", "date"]
    for place in places:
        for holder in holders:
            for line in holder.iterfind(f"{{*}}{place}"):
                values += map(value_of, line.iter("{*}date", "{*}docDate"))
    return next(filter(parse_date, filter(None, values)), "")


def _sending_dates(work: Element) -> dict[str, str]:
    """Return the dates of the letters that the header describes, by the ids of their descriptions."""
    return {
        letter.get(f"{XML}id"): value_of(date)
        for letter in each(work, "correspDesc")
        for date in letter.iterfind("{*}correspAction[@type='sent']/{*}date")
    }


def _is_fiction(work: Element) -> bool:
    genres = (" ".join(genre.itertext()) for genre in work.iterfind("{*}teiHeader//{*}textClass"))
    titles = map(text_of, work.iterfind("{*}teiHeader//{*}title"))
    return any(map(_FICTION.search, genres)) or any(map(_TITLE_OF_NOVEL.search, titles))


def _outranks(dating: Dating, parts: list[Part]) -> bool:
    """Return whether the header's date holds for all parts, as in a novel in letters or a day's paper."""
    stated = parse_date(dating.value)
    if stated is None:
        return False
    if len(parts) == 1:
        return True
    years = [date.first_year for part in parts if (date := parse_date(part.date))]
    if dating.source in (CREATION, FIRST_EDITION) and stated.first_year == stated.last_year:
        return stated.first_year not in years
    is_one_day = stated.label.count("-") == 2 and "/" not in stated.label
    return is_one_day and all(abs(year - stated.first_year) <= 1 for year in years)
