"""A page or a book as a document: its file may date the work, or only itself."""

from typing import Any, NamedTuple

from xllexeme.archive.documents import Rejection
from xllexeme.archive.entries import Entry, Found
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


def only_made(day: str) -> Dating:
    """Return the dating of a file that knows at most the day on which it was typed, scanned or converted."""
    if not day:
        return Dating()
    return Dating(cause=f"says only that the file was made on {day} (--date-field file_made takes that)")


def document(entry: Entry, text: str, header: Fields, dating: Dating, **details: Any) -> Found:
    """Return a work as a document, or say why its file's date will not do. `details` go to the entry."""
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
