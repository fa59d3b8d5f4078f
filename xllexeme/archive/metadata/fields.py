"""The usual names of fields and columns, and their values as strings."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time
from functools import lru_cache
from typing import NamedTuple

from xllexeme.archive.options import ReadOptions

# In order of preference, without case, spaces or punctuation.
TEXT = (
    *("text", "fulltext", "plaintext", "rawtext", "ocrtext", "articletext", "bodytext", "content"),
    *("contents", "body", "transcript", "transcription", "sentence", "context", "speech", "article", "ocr"),
)
# Dates of digitisation, collection and modification are left out on purpose.
DATE = (
    *("date", "referenceyear", "publicationdate", "dateofpublication", "pubdate", "datepublished"),
    *("publisheddate", "publishdate", "publishedat", "published", "dateissued", "issuedate", "issued"),
    *("dcdate", "year", "publicationyear", "yearofpublication", "yearpublished", "pubyear", "firstedition"),
    *("datum", "jahr", "année", "annee", "fecha", "año", "anno", "datecreated", "datetime"),
    *("createdutc", "decade"),
)
ID = ("id", "docid", "documentid", "textid", "articleid", "identifier", "uid", "uuid")
FILE = ("path", "filepath", "file", "filename", "fileid", "textfile", "document", "doc", "name")

_BLANKS = frozenset(("", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "?", "_", "n.d.", "unknown"))
_PUNCTUATION = re.compile(r"[\W_]+")


class Roles(NamedTuple):
    """Which of a record's fields may hold its text, date and id, the likeliest first."""

    text: tuple[str, ...]
    date: tuple[str, ...]
    id: tuple[str, ...]


def plain(name: str) -> str:
    """A name without case, spaces or punctuation: `Pub. Date` is `pubdate`."""
    return _PUNCTUATION.sub("", name.lower())


def matching(names: Iterable[str], usual: tuple[str, ...], chosen: str | None = None) -> tuple[str, ...]:
    """Those of `names` that are the `chosen` one or, if none was chosen, a usual one."""
    wanted = (plain(chosen),) if chosen else usual
    return tuple(sorted((n for n in names if plain(n) in wanted), key=lambda n: wanted.index(plain(n))))


def roles(names: Iterable[str], options: ReadOptions) -> Roles:
    return _roles(tuple(names), options.text_field, options.date_field, options.id_field)


@lru_cache(maxsize=1024)
def _roles(names: tuple[str, ...], text: str | None, date: str | None, id: str | None) -> Roles:
    return Roles(matching(names, TEXT, text), matching(names, DATE, date), matching(names, ID, id))


def header_names(options: ReadOptions) -> tuple[str, ...]:
    """The names by which a table's header is told from the titles above it."""
    chosen = (options.text_field, options.date_field, options.id_field)
    return (*TEXT, *DATE, *ID, *FILE, *filter(None, chosen))


def is_blank(value: str) -> bool:
    """Whether a value is one of the ways in which people and programs write "missing"."""
    return value.strip().lower() in _BLANKS


def as_string(value: object) -> str:
    """A typed value as it would be written in a CSV file."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, list):
        return "; ".join(map(as_string, value))
    return str(value)
