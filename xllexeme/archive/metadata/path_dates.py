"""The date in a file's name or folders, told from the page and issue numbers around it."""

import re
from functools import lru_cache

from xllexeme.archive.documents import Date
from xllexeme.archive.metadata.dates import LAST_YEAR, day, parse_date, years
from xllexeme.archive.problems import Unreadable

_YEAR = r"(?:1\d|20)\d\d"
_MONTH = r"(?:0[1-9]|1[0-2])"
_DAY = r"(?:0[1-9]|[12]\d|3[01])"
_FULL_DATE = re.compile(rf"(?<!\d)((?:1[4-9]|20)\d\d)([-_./]?)({_MONTH})(?:\2|(?<=/\d\d))({_DAY})(?!\d)")
_JOIN = re.compile(r"[-_ ]+(?:to[-_ ])?")
# A second date that is later still is that of the scan.
_LONGEST_RUN = 10
_YEARS = re.compile(rf"(?<!\d){_YEAR}(?:[-–]{_YEAR}|s(?![a-z])|-{_MONTH})?(?!\d)")
# Numbers that count something, or that date the scan and not the text.
_COUNTER = re.compile(
    r"(?<![a-z])(?:p|pg|page|seite|no|nr|id|doc|file|img|image|part|shard|chunk|seq)(?:\d+|[-_. ]\d+$)"
    r"|(?<![a-z])(?:vol|volume|e-?book|e-?text|item|msg|ms|folio|box)[-_. ]?\d+$"
    r"|(?<![a-z])(?:e-?book|e-?text)[-_. ]?\d+|#\d+"
    r"|(?<![a-z])(?:scan(?:ned|s)?|digiti[sz]ed|ocr|export(?:ed)?|download(?:ed)?)[-_. ]?\d[\d-]*"
    r"|(?<![a-z])(?:reprint(?:ed)?|repr)[-_. ]?\d+"
)
# Whole names of other kinds: UUIDs, hashes, DOIs and arXiv's numbers.
_IDENTIFIER = re.compile(
    r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![a-z\d])(?=(?:\d*[a-f]+\d){2})[\da-f]{12,}(?![a-z\d])"
    rf"|(?<![\d.])10\.\d{{4}}(?=[/_])|(?<!\d)\d\d{_MONTH}\.(?:\d{{5}}|\d{{4}}v\d)(?!\d)"
)
# Since this year, a date beside one of these words is that of the copy.
_FIRST_DOWNLOAD = 1990
_COPY = r"(?:downloads?|downloaded|backups?|batch|dump|snapshot|crawl|retrieved|accessed|delivery)"
_RECENT = r"(?:199\d|20\d\d)(?:[-_.]?\d\d){0,2}(?!\d)"
_OF_A_COPY = re.compile(
    rf"(?<![a-z]){_COPY}[-_. ]?{_RECENT}|(?<!\d){_RECENT}[-_. ]?(?:{_COPY}|export|scans)(?![a-z])"
)
# Project Gutenberg names files and folders by a book's number, which the book states at its head.
HEAD_BYTES = 4096
_NAMES_GUTENBERG = re.compile(rb"G(?:utenberg|UTENBERG)")
# An article about the project names it too, but not in a line that opens as a book's header does.
_EBOOK_HEADER = re.compile(
    rb"^\W*+(?:(?:the |this is a |start of th(?:e|is) )?project gutenberg(?:'s)?(?:(?<='s) .*, by "
    rb"| e-?(?:book|text)\b)|this e-?book is for the use of anyone)",
    re.I | re.M,
)
_EBOOK_NUMBER = re.compile(rb"(?:e-?book|e-?text) ?(?:#|no\. ?)(\d+)|gutenberg ebook (\d+) ?\*")
_NUMBERED_BOOK = re.compile(r"(?:^|/)(?:pg)?(\d+)(?:-[08h]|-images\w*)?\.[^/]+$")
_SHELF = re.compile(r"gutenberg|(?:^|/)cache/epub/")
# A lone number below this is more often a page or a shelf mark than a year.
_PRINTING = 1450
YEARS = range(1000, LAST_YEAR + 1)
# A longer number may be a month or a day.
LAST_NUMBER = re.compile(r"(?P<before>.*\D|)(?<!\.bz)(?P<number>[0-9]{1,5})(?P<after>\D*+(?:(?<=\.bz)2)?)")


def date_in_path(path: str, head: bytes = b"") -> Date | None:
    """Return the date of the file's name or else of its nearest dated folder. Rival years are refused.

    `head` is the beginning of the file.
    """
    path = path.lower()
    is_ebook = _NAMES_GUTENBERG.search(head) and _EBOOK_HEADER.search(head)
    if is_ebook or _SHELF.search(path):
        path = _without_book_number(path, head.lower())
    folder, slash, name = path.rpartition("/")
    date = _date_in(_without_other_numbers(folder + slash) + _without_other_numbers(name))
    return None if date and is_ebook and date.first_year >= _FIRST_DOWNLOAD else date


def without_last_number(path: str) -> str:
    """Return the path of a file that is merely numbered, without that number."""
    found = LAST_NUMBER.fullmatch(path)
    return f"{found['before']} {found['after']}" if found else path


@lru_cache(maxsize=256)
def _without_other_numbers(part: str) -> str:
    return _OF_A_COPY.sub(" ", _IDENTIFIER.sub(" ", part))


def _without_book_number(path: str, head: bytes) -> str:
    if stated := _EBOOK_NUMBER.search(head):
        number = (stated[1] or stated[2]).decode()
    elif named := _NUMBERED_BOOK.search(path):
        number = named[1]
    else:
        return path
    return re.sub(rf"(?<!\d){number}(?!\d)", " ", path)


def _date_in(path: str) -> Date | None:
    *folders, name = path.split("/")
    if name.count(".") == 1:
        name = name.partition(".")[0]
    folders.reverse()
    year_folder = next((int(folder) for folder in folders if re.fullmatch(_YEAR, folder)), None)
    # A year before printing counts only if no part of the path has a later one.
    early = None
    for depth, part in enumerate([name, *folders]):
        without_counters = _COUNTER.sub(" ", part)
        if full := _FULL_DATE.search(without_counters):
            return _day_or_range(full)
        found = _years_in(without_counters)
        likely = {date for date in found if date.last_year >= _PRINTING}
        if not likely:
            if early is None and len(found) == 1:
                early = found.pop()
            continue
        if year_folder and year_folder >= _PRINTING and depth == 0:
            agreed = {date for date in likely if date.first_year <= year_folder <= date.last_year}
            likely = agreed or likely | {Date(str(year_folder), year_folder, year_folder)}
        if len(likely) > 1:
            rivals = " or ".join(sorted(date.label for date in likely))
            raise Unreadable("bad_date", f"its path could mean {rivals}: date it in a --metadata table")
        return _with_day_folders(likely.pop(), path)
    return early


def _day_or_range(full: re.Match[str]) -> Date | None:
    """Return the day that was found, or the years of a name such as 1850-03-07_1851-04-01."""
    joined = _JOIN.match(full.string, full.end())
    end = _FULL_DATE.match(full.string, joined.end()) if joined else None
    if end and end[1] > full[1] and int(end[1]) - int(full[1]) <= _LONGEST_RUN:
        return years(int(full[1]), int(end[1]))
    return day(int(full[1]), int(full[3]), int(full[4]))


def _years_in(name: str) -> set[Date]:
    found = set()
    for text in _YEARS.findall(name):
        # In 1850-1234 the second number is no year.
        date = parse_date(text) or parse_date(text[:4])
        if date:
            found.add(date)
    return found


def _with_day_folders(date: Date, path: str) -> Date:
    """Add the month and day of a path such as 1824/02/17/ or 1824/0217/."""
    full = _FULL_DATE.search(path)
    if full and full[1] == date.label:
        return day(int(full[1]), int(full[3]), int(full[4])) or date
    return date
