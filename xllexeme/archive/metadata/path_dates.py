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
    """Return the date of the file's name or else of its nearest dated folder. Rival years are refused."""
    *folders, name = path.lower().split("/")
    if name.count(".") == 1:
        name = name.partition(".")[0]
    folders.reverse()
    year_folder = next((int(folder) for folder in folders if re.fullmatch(_YEAR, folder)), None)
    # A year before printing counts only if no part of the path has a later one.
    early = None
    for depth, part in enumerate([name, *folders]):
        without_counters = _COUNTER.sub(" ", part)
        if full := _FULL_DATE.search(without_counters):
            return day(int(full[1]), int(full[3]), int(full[4]))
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
