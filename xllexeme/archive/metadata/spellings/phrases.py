"""Dates with words in them, and ranges. Every number must find its place, or the whole is refused."""

import re
from itertools import pairwise
from typing import NamedTuple

from xllexeme.archive.documents import Date
from xllexeme.archive.metadata.spellings.calendars import is_same_year
from xllexeme.archive.metadata.spellings.labels import covering, day, years
from xllexeme.archive.metadata.spellings.numbers import completed, from_digits, from_number
from xllexeme.archive.metadata.spellings.words import ALTERNATIVES, COUNTED, JOINS, OPENS, is_plain, month_of

_TOKEN = re.compile(
    r"(?P<digits>\d{4}(?P<gap>[-/.])\d\d?(?P=gap)\d\d?(?!\d)|\d\d?[-/.] ?\d\d?[-/.] ?\d{3,4}(?!\d)"
    r"|\d{4}[-.]\d\d(?=[/.]| -|$)|\d\d?/\d{4}(?!\d))"
    r"|(?P<decade>\d{2,3}0)(?:['’]?s|er)\b"
    r"|(?P<masked>\d{3}[-xu?_]|\d\d[-xu?_]{2})(?![\w-])(?! \d)"
    r"|(?P<number>\d+)(?:st|nd|rd|th|er|o|-го)?"
    r"|(?P<word>[^\d\s!-@\[-`{-~©«»“”‘’،、。]+)"
    r"|(?P<mark>[-/,;:()\[\]])"
)
_YEAR = re.compile(r"\d\d[-\dxu?_]")
_SHORT_END = re.compile(r"(?<![\d/.-])(\d{4})(?: ?[-/] ?| or )(\d\d?)(?=[?\])., ]*$| ?[\[(]| [^\W\d]\D*$)")
# A place of printing may stand before its year without a comma, as in "Halle 1850".
_WORD_AND_YEAR = re.compile(r"([^\W\d_]{3,}+) (?=(?:14[5-9]\d|1[5-9]\d\d|20\d\d)(?!\d))")
_DASHES = JOINS | {"-", "/"}
# A title page and its printing, or a copyright, lie a few years apart at most.
_NEAR_YEARS = 10


class _Token(NamedTuple):
    """A token is a date, a month, a day, a mark or plain word, or an unknown word."""

    kind: str
    text: str
    date: Date | None = None
    number: int = 0


def from_phrase(text: str) -> Date | None:
    """Return the date that a text states, or None if any number in it may mean something else."""
    if not _YEAR.search(text):
        return None
    text = _WORD_AND_YEAR.sub(_set_apart, _SHORT_END.sub(_full_end, text))
    tokens = [_token(match) for match in _TOKEN.finditer(text)]
    dates = [token.date for token in tokens if token.date]
    if not dates or any(token.kind == "bad" for token in tokens):
        return None
    kinds = [token.kind for token in tokens]
    if "month" not in kinds and ("day" in kinds or _is_doubtful(tokens)):
        return None
    if kinds.count("day") > 2 * kinds.count("month"):
        return None
    if len(dates) == 1:
        return _one_date(dates[0], tokens)
    return _several_dates(dates, tokens)


def _set_apart(match: re.Match[str]) -> str:
    word = match[1]
    is_known = word in COUNTED or is_plain(word) or month_of(word) is not None
    return match[0] if is_known else f"{word}, "


def _full_end(match: re.Match[str]) -> str:
    """Write out the end of 1850-59 or 1731/2. After a month's name it cannot be a month."""
    follows_month = any(month_of(word) for word in re.findall(r"[^\W\d]+", match.string[: match.start()]))
    last = completed(int(match[1]), match[2])
    is_year = follows_month or " or " in match[0] or int(match[2]) > 12 or "/" in match[0]
    return f"{match[1]}-{last}" if last and is_year else match[0]


def _token(match: re.Match[str]) -> _Token:
    text = match[0]
    if match["mark"]:
        return _Token("plain", text)
    if match["word"]:
        month = month_of(text)
        if month is not None:
            return _Token("month", text, number=month)
        return _Token("plain" if is_plain(text) else "unknown", text)
    if match["number"] and len(match["number"]) <= 2:
        number = int(match["number"])
        return _Token("day" if number <= 31 else "bad", text, number=number)
    if match["digits"]:
        date = from_digits(text)
    elif match["decade"]:
        date = years(int(match["decade"]), int(match["decade"]) + 9)
    elif match["masked"]:
        date = years(int(re.sub(r"\D", "0", text)), int(re.sub(r"\D", "9", text)))
    else:
        date = from_number(match["number"]) if len(match["number"]) in (3, 4, 8) else None
    return _Token("date" if date else "bad", text, date)


def _is_doubtful(tokens: list[_Token]) -> bool:
    """Return whether an unknown word may say what a number is, as in "Box 1850" or "1850 BP"."""
    has_unknown = any(token.kind == "unknown" for token in tokens)
    if has_unknown and any(token.date and token.date.last_year < 1000 for token in tokens):
        return True
    # A hyphen binds, as in INV-1850, where a comma or a bracket sets apart.
    bound = [token for token in tokens if token.text not in ("-", "/")]
    return any(
        number.text.isdigit() and len(number.text) == 4 and word.kind == "unknown"
        for pair in pairwise(bound)
        for number, word in (pair, pair[::-1])
    )


def _one_date(date: Date, tokens: list[_Token]) -> Date | None:
    months = [token.number for token in tokens if token.kind == "month"]
    days = [token.number for token in tokens if token.kind == "day"]
    words = {token.text for token in tokens}
    if len(months) < 2 and len(days) < 2 and words & (JOINS | OPENS) and _is_open(tokens):
        return None
    if not months or len(date.label) > 4:
        return date
    if len(months) == 2 and "mar" in words and not words & (_DASHES | ALTERNATIVES):
        months.remove(3)  # It is Tuesday in French, Spanish and Italian.
    if len(set(months)) == 1:
        return day(date.first_year, months[0], days[0] if len(days) == 1 else 0)
    if months[0] > months[-1] > 0 and words & _DASHES:
        return years(date.first_year - 1, date.first_year)  # 28 December - 3 January 1851
    return date


def _is_open(tokens: list[_Token]) -> bool:
    return any(
        word.text in JOINS | OPENS and after.kind in ("date", "month", "day")
        for word, after in pairwise(tokens)
    )


def _several_dates(dates: list[Date], tokens: list[_Token]) -> Date | None:
    places = [place for place, token in enumerate(tokens) if token.date]
    between = {token.text for token in tokens[places[0] : places[-1]]}
    first = dates[0].first_year
    last = dates[-1].first_year
    is_gloss = bool(between & {"[", "(", "]", ")"}) and not between & _DASHES
    if is_gloss or "/" in between:
        same = [date for date in dates if is_same_year(min(first, last), date.first_year)]
        if len(same) == len(dates) - 1:
            return covering(same)  # 1325 [1907]
    if "ie" in between and abs(last - first) > 1:
        return covering(dates[1:])  # 1650 [i.e. 1750] corrects a false imprint.
    if between & _DASHES and first <= last:
        return covering(dates)
    if (first < 1000) != (last < 1000):
        return None
    if first <= last or is_gloss or between & ALTERNATIVES:
        return covering(dates)
    return covering(dates) if first - last <= _NEAR_YEARS and not between & _DASHES else None
