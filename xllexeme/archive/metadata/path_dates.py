"""The date in a file's name or folders, told from the page and issue numbers around it."""

import re

from xllexeme.archive.documents import Date
from xllexeme.archive.metadata.dates import day, parse_date
from xllexeme.archive.problems import Unreadable

_YEAR = r"(?:1\d|20)\d\d"
_MONTH = r"(?:0[1-9]|1[0-2])"
_DAY = r"(?:0[1-9]|[12]\d|3[01])"
_FULL_DATE = re.compile(rf"(?<!\d)((?:1[4-9]|20)\d\d)([-_./]?)({_MONTH})(?:\2|(?<=/\d\d))({_DAY})(?!\d)")
_YEARS = re.compile(rf"(?<!\d){_YEAR}(?:[-–]{_YEAR}|s(?![a-z])|-{_MONTH})?(?!\d)")
# Numbers that count something, or that date the scan and not the text.
_COUNTER = re.compile(
    r"(?<![a-z])(?:p|pg|page|seite|no|nr|id|doc|file|img|image|part|shard|chunk|seq)(?:\d+|[-_. ]\d+$)"
    r"|(?<![a-z])(?:scan(?:ned|s)?|digiti[sz]ed|ocr|export(?:ed)?|download(?:ed)?)[-_. ]?\d[\d-]*"
)
# A lone number below this is more often a page or a shelf mark than a year.
_PRINTING = 1450


def date_in_path(path: str) -> Date | None:
    """The date of the file's name or else of its nearest dated folder. Rival years are refused."""
    *folders, name = path.lower().split("/")
    parts = [name.partition(".")[0] if name.count(".") == 1 else name, *reversed(folders)]
    year_folder = next((int(part) for part in parts[1:] if re.fullmatch(_YEAR, part)), None)
    early = None
    for depth, part in enumerate(parts):
        counted = _COUNTER.sub(" ", part)
        if full := _FULL_DATE.search(counted):
            return day(int(full[1]), int(full[3]), int(full[4]))
        found = {date for text in _YEARS.findall(counted) if (date := parse_date(text) or _first_year(text))}
        likely = {date for date in found if date.last_year >= _PRINTING}
        if not likely:
            early = early or (found.pop() if len(found) == 1 else None)
            continue
        if year_folder and year_folder >= _PRINTING and depth == 0:
            agreed = {date for date in likely if date.first_year <= year_folder <= date.last_year}
            likely = agreed or likely | {Date(str(year_folder), year_folder, year_folder)}
        if len(likely) > 1:
            rivals = " or ".join(sorted(date.label for date in likely))
            raise Unreadable("bad_date", f"its path could mean {rivals}: date it in a --metadata table")
        return _with_day_folders(likely.pop(), path)
    return early


def _first_year(text: str) -> Date | None:
    """In 1850-1234 the second number is no year."""
    return parse_date(text[:4])


def _with_day_folders(date: Date, path: str) -> Date:
    """Add the month and day of a path such as 1824/02/17/ or 1824/0217/."""
    full = _FULL_DATE.search(path)
    if full and full[1] == date.label:
        return day(int(full[1]), int(full[3]), int(full[4])) or date
    return date
