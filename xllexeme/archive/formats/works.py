"""A page or a book as a document: its file may date the work, or only itself."""

from typing import Any, NamedTuple

from xllexeme.archive.documents import Rejection
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.plain import gutenberg
from xllexeme.archive.formats.plain.parts import HEAD_LENGTH
from xllexeme.archive.metadata.fields import Fields


class Dating(NamedTuple):
    """A dating is what a file says of when its text was written."""

    value: str = ""
    # Where the value stands, in a few words for users.
    source: str = ""
    # Why there is no value, if the file has a date that is not the work's.
    cause: str = ""
    # False where the path is in doubt too.
    use_path: bool = True
    # The opening of an e-book, which may show that a number in its path is no year.
    head: str = ""


def only_made(day: str) -> Dating:
    """Return the dating of a file that knows at most the day on which it was typed, scanned or converted."""
    if not day:
        return Dating()
    return Dating(cause=f"says only that the file was made on {day} (--date-field file_made takes that)")


def of_gutenberg(text: str) -> tuple[str, Dating] | None:
    """Return a Project Gutenberg book without its licence, and its dating. Return None for any other."""
    books = gutenberg.books(text, text[:HEAD_LENGTH])
    if not books:
        return None
    printed = books[0].fields.get("date", "")
    dating = Dating(
        printed,
        "book's header",
        "its only date is that of the e-book",
        head=f"Project Gutenberg eBook\n{text[:HEAD_LENGTH]}",
    )
    return "\n\n".join(book.text.strip() for book in books), dating


def document(entry: Entry, text: str, header: Fields, dating: Dating, **details: Any) -> Found:
    """Return a work as a document, or say why its file's date will not do. `details` go to the entry."""
    if dating.head and not dating.value:
        date = entry.plain_path_date(dating.head)
        dating = dating._replace(value=date.label if date else "", source="path", use_path=False)
    stated = {name: " ".join(value.split()) for name, value in (header | {"date": dating.value}).items()}
    found = entry.document(
        text,
        header={name: value for name, value in stated.items() if value},
        use_path=dating.use_path,
        date_source="" if entry.options.date_field else dating.source,
        **details,
    )
    is_undated = isinstance(found, Rejection) and found.kind == "no_date"
    if is_undated and dating.cause and not entry.options.date_field:
        explained = entry.reject("no_date", f"{dating.cause}: date it in a --metadata table")
        return explained._replace(record=found.record)
    return found
