"""Times of day and zones, and the moments that programs write when they have no date."""

import re
from datetime import datetime, timedelta

_ZONE = r"(?:z|ut|utc|gmt|[a-z]{1,3}[sd]?t|msk|mes?z)\b"
_OFFSET = r"(?P<sign>[+-])(?P<hours>[01]?\d)(?:[:']?(?P<minutes>[0-5]\d)'?)?(?![\d/.-])"
_TIME = (
    r"(?:(?<=\d)t|(?<=[a-z]\d{4}):|(?<![\w:+]))(?P<hour>[0-2]?\d)"
    r"(?:(?:[:h]|\.(?=\d\d ?(?:[ap]\.?m\b|uhr)))(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-6]\d)(?:[.,:]\d+)?)?(?!\d)"
    r"|(?= ?(?:[ap]\.?m\b|uhr))|(?<=\dt\d\d)(?=z?$))"
    r"(?: ?(?P<half>[ap])\.?m\b\.?| ?uhr)?"
)
_NOT_A_ZONE = r"(?!(?:oct|okt|sept|out|set|aout|mrt|sat|at)\b)"
_CLOCK = re.compile(
    rf"{_TIME}(?: ?{_NOT_A_ZONE}{_ZONE})?(?: ?{_OFFSET})?(?: {_NOT_A_ZONE}{_ZONE})?"
    r"(?: ?\([a-z ]+\)|\[[a-z_/]+\])?"
)
_DAY_WITH_ZONE = re.compile(r"^(-?\d{4}-\d\d-\d\d)(?:z|[+-]\d\d:\d\d)$")
_ZONE_ALONE = re.compile(r"(?:\b(?:utc|gmt)(?: ?[+-][\d:]+)?| \+\d{4})(?!\w)")
# PDF's D:20190612104100+02'00', ISO's basic form, and the stamps of EXIF and of files' names.
_STAMP = re.compile(
    r"(?:d:)?(\d{4})([-:]?)(\d\d)\2(\d\d)[t_ -]?([0-2]\d)[-:.]?([0-5]\d)(?:[-:.]?([0-5]\d)(?:\.\d+)?)?"
    r"(z?[+-]\d\d[\d:']*|z[0']*)?"
)

# No document bears these days.
_NEVER = frozenset(("0001-01-01", "0001-01-02", "0001-01-03", "0100-01-01", "2099-12-31"))
# SQL Server and spreadsheets write these without a time too.
ZERO_DAYS = frozenset(("1753-01-01", "1899-12-30"))
# The zeros and limits of Unix, Excel, Windows, Macs, MySQL, pandas and 32-bit counters.
_ZEROS = frozenset(
    map(
        datetime.fromisoformat,
        (
            *ZERO_DAYS,
            *("1970-01-01", "1969-12-31T23:59:59", "1899-12-31", "1900-01-01", "1601-01-01", "1904-01-01"),
            *("1000-01-01", "1677-09-21T00:12:43", "1901-12-13T20:45:52", "2038-01-19T03:14:07"),
        ),
    )
)
# Only a date on one of these days needs a closer look.
SUSPECT_DAYS = _NEVER | {
    (zero + timedelta(days=shift)).date().isoformat() for zero in _ZEROS for shift in (-1, 0)
}


def without_clock(text: str) -> tuple[str, re.Match[str] | None]:
    """Return a date without its times of day and zones, and the first of those times."""
    stamp = _STAMP.fullmatch(text)
    if stamp and (not text.isdigit() or text.endswith("0101000000")):
        year, _, month, day, hour, minute, second, zone = stamp.groups("")
        text = f"{year}-{month}-{day} {hour}:{minute}:{second or '00'}{zone if zone[:2] != 'z0' else ''}"
    text = _DAY_WITH_ZONE.sub(r"\1", text)
    clock = _CLOCK.search(text)
    text = _ZONE_ALONE.sub(" ", _CLOCK.sub(" ", text))
    return " ".join(text.removeprefix("d:").split()), clock


def is_null(label: str, clock: re.Match[str] | None) -> bool:
    """Return whether a day, at this time if it has one, is what a program writes for "no date"."""
    if label not in SUSPECT_DAYS:
        return False
    if label in _NEVER:
        return True
    if not clock:
        return False
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    time = timedelta(hours=hour, minutes=int(clock["minute"] or 0), seconds=int(clock["second"] or 0))
    offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
    local = datetime.fromisoformat(label) + time
    universal = local + offset if clock["sign"] == "-" else local - offset
    # A spreadsheet puts a time that has no day on its day zero.
    return label == "1899-12-30" or local in _ZEROS or universal in _ZEROS
