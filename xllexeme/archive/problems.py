"""Why a file or a document could not be read, in words that name the remedy."""

from errno import EINVAL

from xllexeme.archive.documents import Rejection
from xllexeme.common.errors import UserError, first_line

# The fault is the system's and not the file's, so another try may succeed.
IO_ERROR = "io_error"
# The file looks damaged, so the store keeps what it had of it.
HELD_BACK = "held_back"


class Unreadable(UserError):
    """This error is a fault in one file or document. `kind` is the code under which it is counted."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(kind, reason)
        self.kind = kind
        self.reason = reason

    def __str__(self) -> str:
        return self.reason


class Skip(Rejection):
    """A skip is a file or record that is left out on purpose. It is counted, but not as a rejection."""

    __slots__ = ()


def skip(file: str, kind: str, reason: str) -> Skip:
    """Return what a reader yields for something in `file` that is no document, and no fault either.

    `kind` is the code to count by. `reason` is a plural phrase that is the same for all of that kind, such as
    "WARC records that hold no page".
    """
    return Skip(printable(file), kind, reason)


def too_large(limit: int) -> Unreadable:
    """Return the fault of a document of over `limit` bytes."""
    return Unreadable("too_large", f"over the limit of {limit >> 20} MB a document: see --max-document-mb")


def undecodable() -> Unreadable:
    """Return the fault of a file that is not in the expected encoding."""
    return Unreadable("bad_encoding", "does not decode: name its encoding with --encoding, such as cp1252")


def bad_date(name: str, value: str) -> Unreadable:
    """Return the fault of a field whose value is no date."""
    if value.isdigit() and len(value) in (4, 5):
        # Spreadsheets count from 1900 or from 1904, and the number does not say which.
        return Unreadable("bad_date", f"{name} {value} may be a spreadsheet's day number: save it as a date")
    return Unreadable("bad_date", f"{name} {value[:60]!r} names no full year or closed range of years")


def explain(error: Exception) -> Unreadable:
    """Return any library's complaint about a file as one of ours."""
    if isinstance(error, Unreadable):
        return error
    if isinstance(error, UnicodeError):
        return undecodable()
    # Decompressors raise OSError too, but with no error number. Arrow gives none for an object store.
    # A damaged zip file asks for a place before its start, which is EINVAL.
    is_passing = isinstance(error, OSError) and (
        error.errno not in (None, 0, EINVAL) or "AWS Error" in str(error)
    )
    kind = IO_ERROR if is_passing or isinstance(error, MemoryError) else "unreadable"
    return Unreadable(kind, f"cannot be read: {first_line(error)}")


def rejection(file: str, error: Exception, place: str = "") -> Rejection:
    """Return the record of an error in a file, or at a `place` in it, in text that can be stored."""
    problem = explain(error)
    reason = f"{place}: {problem.reason}" if place else problem.reason
    return Rejection(printable(file), problem.kind, printable(reason))


def printable(text: str) -> str:
    """Return `text` with each lone surrogate replaced by one character, so that it encodes as UTF-8."""
    return text if text.isascii() else text.encode(errors="replace").decode()
