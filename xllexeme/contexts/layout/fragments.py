"""Words that a line end has cut in two with no hyphen, as OCR often gives them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

import regex

from xllexeme.contexts.layout.lines import DROPPED, text_end
from xllexeme.contexts.layout.rewriting import Edit, edited

# Most line ends fail this. The second half does not open with a capital.
_OPEN = r"[^\s.,;:!?-]"
_LINE_END = re.compile(
    rf"\n(?:(?<={_OPEN}\n)|(?<={_OPEN} \n)|(?<={_OPEN}  \n))[ \t]*+([^\W\d_A-Z][^\s.,;:!?\")]*+)"
)
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_LONGEST_HALF = 30
# A text is taken to keep its words whole if its first so many wrapped lines do.
_MANY_LINES = 60


def with_joined_fragments(text: str, stands_alone: Callable[[str], bool]) -> str:
    """Return the text with DROPPED between the halves of a word. `stands_alone` tells a word from a scrap."""
    return edited(text, _joins(text, stands_alone))


def _joins(text: str, stands_alone: Callable[[str], bool]) -> Iterator[Edit]:
    counts: Callable[[], Counter[str]] = cache(lambda: Counter(_LETTERS.findall(text.lower())))
    breaks_words = False
    for number, found in enumerate(_LINE_END.finditer(text)):
        if number == _MANY_LINES and not breaks_words:
            return
        position = found.start()
        before = text[max(position - _LONGEST_HALF, 0) : position].rsplit(None, 1)
        first = before[-1] if before else ""
        second = found[1]
        if stands_alone(first) and stands_alone(second):
            continue
        first = first.lstrip("\"'([")
        if second[0].isupper() or not (first and _LETTERS.fullmatch(first + second)):
            continue
        halves = [half for half in (first, second) if not stands_alone(half)]
        if halves and stands_alone(first + second):
            is_broken = True
        else:
            # The text has the whole word, and neither half anywhere else.
            is_unknown = len(halves) == 2
            is_broken = is_unknown and _is_shown_whole(first.lower(), second.lower(), counts())
        if is_broken:
            breaks_words = True
            start = text_end(text, position)
            yield start, found.start(1), DROPPED * (found.start(1) - start)


def _is_shown_whole(first: str, second: str, counts: Counter[str]) -> bool:
    return counts[first + second] > 0 and counts[first] == counts[second] == 1
