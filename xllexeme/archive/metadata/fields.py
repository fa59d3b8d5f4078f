"""The usual names of fields and columns, and which field of a record plays which role."""

from collections.abc import Iterable
from functools import lru_cache

from xllexeme.archive.documents import Roles
from xllexeme.archive.io.cells import plain
from xllexeme.archive.options import ReadOptions

Fields = dict[str, str]

# In order of preference, without case, spaces or punctuation.
TEXT = (
    *("text", "fulltext", "plaintext", "rawtext", "ocrtext", "articletext", "bodytext", "content"),
    *("contents", "body", "transcript", "transcription", "sentence", "utterance", "context", "speech"),
    *("article", "ocr", "selftext", "maintext", "articlebody", "speechtext", "tweettext", "rawcontent"),
)
# Beside these, `text` is cut short.
_UNCUT_TEXT = ("extendedtweetfulltext", "notetweettext")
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


def matching(names: Iterable[str], usual: tuple[str, ...], chosen: str | None = None) -> tuple[str, ...]:
    """Return those of `names` that are the `chosen` one or, if none was chosen, a usual one."""
    wanted = (plain(chosen),) if chosen else usual
    found = [name for name in names if plain(name) in wanted]
    return tuple(sorted(found, key=lambda name: wanted.index(plain(name))))


def roles(names: Iterable[str], options: ReadOptions) -> Roles:
    """Return the roles of these fields, going by the options or else by the usual names."""
    return _roles(tuple(names), options.text_field, options.date_field, options.id_field)


@lru_cache(maxsize=1024)
def _roles(names: tuple[str, ...], text: str | None, date: str | None, id: str | None) -> Roles:
    return Roles(
        matching(names, _UNCUT_TEXT + TEXT, text), matching(names, DATE, date), matching(names, ID, id)
    )


def header_names(options: ReadOptions) -> tuple[str, ...]:
    """Return the names by which a table's header is told from the titles above it."""
    chosen = (options.text_field, options.date_field, options.id_field)
    return (*TEXT, *DATE, *ID, *FILE, *filter(None, chosen))


def is_blank(value: str) -> bool:
    """Return whether a value is one of the ways in which people and programs write "missing"."""
    return value.strip().lower() in _BLANKS
