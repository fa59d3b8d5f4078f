"""What may open a paragraph, a verse or an item of a list: numbers, letters, bullets and dashes."""

import re
from collections.abc import Iterator
from itertools import pairwise
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from xllexeme.contexts.characters import ascii_codes, is_any_of
from xllexeme.contexts.layout.lines import BREAK, YEARS, goes_on_at, last_mark, text_end

BULLETS = "•◦▪▫■□●○◆◇►▶▸‣⁃∙·➢➤→✓✔☐❖¶※・\uf0b7\uf0a7"
DASHES = "-–—―"
_ROMAN = r"(?=[ivxlcdm]{2})m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})"
_NUMBER = r"\d{1,6}(?:[.:]\d{1,3}){0,5}[a-z]?"
_COUNTER = (
    rf"(?:{_NUMBER}|[^\W\d_]|{_ROMAN}|{_ROMAN.upper()}|[a-z]{{2}}(?=\))|[A-Z]\.\d{{1,3}}(?:\.\d{{1,3}})*)"
)
_LABEL = (
    rf"(?:[§¶#]§? ?)?(?:[(\[{{]|(?=\w)){_COUNTER}(?:\.?[)\]}}]\.?|\.-?|[°º]\.?|[:/]|,(?=\t)| ?[{DASHES}])?"
    r"(?:\(\w{1,4}\))*+(?=\s)"
    r"|\d{1,4}[.)](?=[A-Z][a-z])|\(\w\)(?=[A-Z])"
    r"|[\d一二三四五六七八九十]{1,4}[、．]|（[\d一二三四五六七八九十]{1,4}）|[①-⒛]"
    rf"|[{BULLETS}]|§(?! ?[\d§])|>++|--(?=\w)"
    rf"|(?:[{DASHES}]{{1,3}}|[*+|~]|#{{1,6}}|//|\[[ x]\])(?=\s)"
)
_LABEL_HERE = re.compile(rf"[ \t]*+({_LABEL})")
# Ordinary words are ruled out first, for speed.
_LABEL_AFTER_GAP = re.compile(
    rf"[\n\x1e.!?:;](?:(?<=\s)|[\"')\]]*+[ \t])[ \t]*+(?![A-Za-z][a-z]{{2}}[a-hj-uwyz]|The )({_LABEL})"
)
_GAP_MARKS = f"\n{BREAK}.!?:;"
_GAP = re.compile(f"[{_GAP_MARKS}]")
_IS_LETTER = np.isin(np.arange(256), ascii_codes(ascii_letters))
_IS_NUMERAL = np.isin(np.arange(256), ascii_codes("ivxlcdmIVXLCDM"))
# From this length on, arrays find the gaps sooner than a pattern does.
_LONG_TEXT = 2000
_PARTS = re.compile(r"(\W*)(\w+(?:[.:]\d+)*)(.*)")
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
Shape = tuple[str, bool, str]


class Label(NamedTuple):
    """A label may be layout or text. `(12)` has the `counter` 12 between `opening` and `closing`."""

    start: int
    end: int
    opening: str
    counter: str
    closing: str
    # Where the text before it ends, and with what mark.
    previous: int
    mark: str
    opens_line: bool
    # Whether the next word is in lower case.
    goes_on: bool

    @property
    def is_bare(self) -> bool:
        """A bare label is only a number."""
        return not self.opening and not self.closing

    @property
    def is_dash(self) -> bool:
        """A dash is a label that has no counter, and opens with one of the DASHES."""
        return not self.counter and self.opening[0] in DASHES

    @property
    def is_year(self) -> bool:
        """A label could be a year if its counter is among the YEARS."""
        return self.counter.isdecimal() and int(self.counter) in YEARS

    @property
    def shape(self) -> Shape:
        """The shape is what the labels of one list have in common."""
        return self.opening, self.counter[:1].isdecimal(), self.closing

    @property
    def values(self) -> set[int]:
        """The values are the label's possible places in a list. `i` is a letter and a roman numeral."""
        if numbers := re.findall(r"\d+", self.counter):
            return {int(numbers[-1])}
        letters = self.counter.lower()
        values = {ord(letters[-1]) - ord("a") + 1} if letters else set()
        if letters and set(letters) <= set(_ROMAN_DIGITS):
            values.add(_roman_value(letters))
        return values


def find_labels(text: str) -> Iterator[Label]:
    """Yield the labels at the starts of lines and after punctuation, and those that follow them at once."""
    position = 0
    for gap in _gaps(text):
        found = _LABEL_AFTER_GAP.match(text, gap) if gap >= position else None
        while found:
            start, position = found.span(1)
            label = _label(text, start, position)
            if label is None:
                break
            yield label
            found = _LABEL_HERE.match(text, position)


def _gaps(text: str) -> list[int]:
    """Return the line ends and the marks that a label may follow. It passes over most, for speed."""
    if len(text) < _LONG_TEXT:
        return [found.start() for found in _GAP.finditer(text)]
    # A character outside ASCII must not pass for a question mark.
    codes = ascii_codes(text.replace("?", "!") + "\0" * 6)
    gaps = np.flatnonzero(is_any_of(codes, _GAP_MARKS.replace("?", "")))
    starts = gaps + 1 + (codes[gaps + 1] == ord(" "))
    # No label opens with two letters, unless they are a roman numeral or a bracket follows.
    first, second, third = (codes[starts + step] for step in range(3))
    is_word = _IS_LETTER[first] & _IS_LETTER[second] & ~(_IS_NUMERAL[first] & _IS_NUMERAL[second])
    is_word &= third != ord(")")
    ends_line = codes[starts] == ord("\n")
    positions: list[int] = gaps[~(is_word | ends_line)].tolist()
    return positions


def past_label(text: str, position: int) -> int:
    """Return where the text goes on after a bullet or a closed label such as "(a)", if one stands here."""
    while (found := _LABEL_HERE.match(text, position)) and not found[1][-1].isalnum():
        position = found.end()
    return position


def _label(text: str, start: int, end: int) -> Label | None:
    """Describe the label in a span, or return None if it is a word after all."""
    written = text[start:end]
    parts = _PARTS.fullmatch(written) if written[0].isdecimal() or len(written) > 1 else None
    opening, counter, closing = parts.groups() if parts else (written, "", "")
    # "A" and "I" are words, and no list is counted by bare letters.
    if written.isalpha() or (counter.isalpha() and not opening and closing[0] not in ".)、．"):
        return None
    previous = text_end(text, start)
    gap = text[previous:start]
    mark = "." if BREAK in gap else last_mark(text, previous)
    opens_line = "\n" in gap or BREAK in gap
    return Label(start, end, opening, counter, closing, previous, mark, opens_line, goes_on_at(text, end))


def _roman_value(letters: str) -> int:
    digits = [_ROMAN_DIGITS[letter] for letter in letters]
    return sum(-digit if digit < following else digit for digit, following in pairwise([*digits, 0]))
