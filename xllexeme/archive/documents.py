"""What readers give to the pipeline."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Date(NamedTuple):
    """A date has a label for users, and the first and last year in which it may lie."""

    label: str
    first_year: int
    last_year: int


# The date of a document that is read although it has none.
UNDATED = Date("undated", 0, 0)


# What a document's id comes from: its own record, the name of the file that it fills, or its place in a file.
BY_RECORD = "record"
BY_FILE = "file"
BY_POSITION = "position"


class Token(NamedTuple):
    """A token is a word that the file itself marks, by offsets in code points into the document's text."""

    start: int
    end: int
    lemma: str
    pos: str = ""


class Roles(NamedTuple):
    """The roles say which of a record's fields may hold its text, date and id, the likeliest first."""

    text: tuple[str, ...]
    date: tuple[str, ...]
    id: tuple[str, ...]


@dataclass
class Document:
    """A document is a dated text. Formats that mark their own sentences and words pass them on."""

    id: str
    date: Date
    text: str
    metadata: dict[str, str] = field(default_factory=dict)
    # The whole work that this is a part of, by a name unique in the archive; None if it is one itself.
    unit: str | None = None
    sentences: list[tuple[int, int]] | None = None
    tokens: list[Token] | None = None
    named_by: str = BY_RECORD
    # A hash of the document as it stands in its file, before any setting or cleaning rule applies.
    record: int | None = None
    # The same hash of the file, if that is one text which a reader divided into documents.
    whole: int | None = None
    # The id that this whole states, if it does.
    whole_id: str = ""
    # Where the date came from, in a few words for users: "field year", "metadata table" or "path".
    date_source: str = ""
    # The key of its file's format in the registry.
    format: str = field(default="", compare=False)
    # In a format that has rows, the field that was chosen for each role, and then the other candidates.
    fields: Roles | None = field(default=None, compare=False)


class Rejection(NamedTuple):
    """A rejection is a document found and not kept. `kind` is a code to count by, such as no_date."""

    file: str
    kind: str
    reason: str
    # The record's own id and its hash, as far as it could be read.
    id: str | None = None
    record: int | None = None
