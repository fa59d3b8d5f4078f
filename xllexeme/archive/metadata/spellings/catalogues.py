"""Cataloguers' and printers' ways with a date, rewritten in plain digits."""

import re

from xllexeme.archive.documents import Date
from xllexeme.archive.metadata.spellings.labels import years

_ROMAN_VALUES = {"i": 1, "j": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
_ROMAN_YEAR = re.compile(r"(?<!\w)m(?:[., ]{0,2}[mdclxvij])+(?!\w)")
_WELL_FORMED = re.compile(r"m{1,2}(?:cm|cd|d?c{0,4})(?:xc|xl|l?x{0,4})(?:ix|iv|v?i{0,3}[ij]?)")
_SMALL_ROMAN = r"(?=[xvi])x{0,2}(?:ix|iv|v?i{0,3})"
_ROMAN_MONTH = re.compile(rf"(?<!\d)(\d\d?)[-./ ]+({_SMALL_ROMAN})[-./ ]+(?=\d{{4}})")
_FIRST_ROMAN_YEAR = 1400
# The numbers of volumes, pages, editions and catalogues.
_COUNTER = re.compile(
    r"(?:\b(?:vols?|volume|no|nos|nr|num|number|issue|heft|bd|band|jg|tome|pp|pages?|part|pt|ed|edition|"
    r"id|isbn|issn|week|kw|e-?book|e-?text)\b[.:]? ?#?|#|\bn°|\bp\.) ?\d+(?:-\d+)?"
    r"|(?<![\d./-])\d\d?(?:st|nd|rd|th|\.|e|re)? ?(?:star )?(?:ed|edition|aufl|auflage|half|halfte|"
    r"moitie|third|drittel|quarter|viertel|quartal)\b"
    r"|(?<![a-z])(?:q[1-4]|h[12])(?!\d)|(?<=\d)-?w[0-5]\d(?:-?\d)?\b"
)
_REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"(?<=[\d/])\[(/?\d+(?:/\d+)?)\??\]", r"\1"),  # 17[12], 1711/[12]
        (r"^(\d{4}-\d\d)-\d\d/\d\d$", r"\1"),  # 1850-03-07/09
        (r"\[(\d{1,3})\](?=\d)", r"\1"),  # [17]12
        (r"(?<=\d{4})(?:-[xu?]{2}){1,2}|(?<=\d{4}-\d\d)-[xu?]{2}", ""),  # 1850-03-XX
        (r"(?<=\d) ?(?:\.\.|~|〜) ?(?=\d)", "-"),
        (r"\b([ino])\. ?([es])\b\.?", r"\1\2"),  # i.e., O.S.
        (
            r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일号]?(?: ?(?:星期.|周.|.曜日|.요일))?",
            r"\1-\2-\3 ",
        ),
        (r"(\d{4}) ?[年년] ?(\d\d?) ?[月월]", r"\1.\2. "),
        (r"(?<=0)(?:年代|년대|-?(?:х|е|talet|tallet))", "s"),
        (r"(?<=\d) ?[年년]|\d\d?[時时시] ?(?:\d\d?[分분] ?)?(?:\d\d?[秒초])?", " "),
        (r"(?<=\d)\.? des\.? (?=\d)", " dec "),  # Elsewhere it is an article.
        (r"ngay (\d\d?) thang (\d\d?) nam ", r"\1.\2."),
        (r"(?<!\d)(\d\d)(\d0s?) ?- ?(?=\d0s)", r"\1\2-\1"),  # 1850s-60s
    )
]
_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_HAN_TENS = re.compile(r"(\d?)十(\d?)")

_ORDINAL_WORDS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first"
)
_ORDINALS = _ORDINAL_WORDS.split()
_CENTURY = (
    r"(?:c|cent|century|centuries|jh|jhd?t?|jahrh\w*|siecles?|secolo|eeuw|век\w?|вв?|w|wiek)\b|世[纪紀]|세기"
)
_ORDINAL = rf"(?<![a-z\d])(\d\d?|{_SMALL_ROMAN}|{'|'.join(_ORDINALS)})(?:st|nd|rd|th|\.|e|eme|de)?"
_ORDINALS_JOINED = rf"{_ORDINAL}(?:(?: ?[-/] ?| (?:to|and|or) )(?:early )?{_ORDINAL})?"
_CENTURY_AFTER = re.compile(rf"{_ORDINALS_JOINED}[ -]*(?:{_CENTURY})")
_CENTURY_BEFORE = re.compile(rf"\b(?:siglos?|seculos?|secolo|saec|sec|s)\b\.? ?{_ORDINALS_JOINED}(?!\w)")


def in_plain_digits(text: str) -> str:
    """Return a date with Roman and Chinese numerals in digits, and without the numbers that count things."""
    if "年" in text:
        text = _HAN_TENS.sub(lambda tens: f"{tens[1] or 1}{tens[2] or 0}", text.translate(_HAN_DIGITS))
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    text = _COUNTER.sub(",", text)
    text = _ROMAN_MONTH.sub(lambda date: f"{date[1]}.{_roman(date[2])}.", text)
    return _ROMAN_YEAR.sub(_roman_year, text)


def from_centuries(text: str) -> Date | None:
    """Return the years of a century or of a run of centuries, if the text has no other number."""
    match = _CENTURY_AFTER.search(text) or _CENTURY_BEFORE.search(text)
    if not match or re.search(r"\d", text[: match.start()] + text[match.end() :]):
        return None
    first = _ordinal(match[1])
    last = _ordinal(match[2] or match[1])
    # Centuries before Christ count downwards.
    return years((min(first, last) - 1) * 100, max(first, last) * 100 - 1) if first and last else None


def _ordinal(text: str) -> int:
    if text in _ORDINALS:
        return _ORDINALS.index(text) + 1
    return int(text) if text.isdigit() else _roman(text)


def _roman_year(match: re.Match[str]) -> str:
    letters = re.sub(r"[., ]", "", match[0])
    # MD and MM are more often a state or a month's placeholder.
    if len(letters) < 3 or not _WELL_FORMED.fullmatch(letters) or _roman(letters) < _FIRST_ROMAN_YEAR:
        return match[0]
    return str(_roman(letters))


def _roman(letters: str) -> int:
    values = [_ROMAN_VALUES[letter] for letter in letters]
    following = [*values[1:], 0]
    return sum(-value if value < after else value for value, after in zip(values, following, strict=True))
