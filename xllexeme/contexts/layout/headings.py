"""The few line ends that end a sentence.

After punctuation a line end says nothing, so the same text is split alike however its paragraphs are set.
Only a heading, or a paragraph without a stop, needs its line end to part it from what follows.
"""

import re
from functools import cached_property

from xllexeme.contexts.layout.labels import past_label
from xllexeme.contexts.layout.lines import (
    BREAK,
    PAUSES,
    STOPS,
    first_word,
    goes_on_at,
    last_mark,
    line_before,
    line_from,
    text_end,
)
from xllexeme.contexts.layout.rewriting import edited

_OPEN_ENDED = re.escape(STOPS + PAUSES)
# Most line ends are ruled out here, without a look at their lines.
_LINE_END = re.compile(rf"\n(?![a-z]++[^.)])(?<![{_OPEN_ENDED}]\n)(?<![{_OPEN_ENDED}] \n)(?<!\n\n)\s*+(?=\S)")
_JOINERS = "-—–¬\xad⸗"
# A line that was wrapped is nearly full, even in proportional type.
_SHORT = 0.6
_NEARBY = 5000


def with_breaks(text: str) -> str:
    """Return the text with BREAK in the place of each line end that ends a sentence."""
    lines = _Lines(text)
    ends = (found.span() for found in _LINE_END.finditer(text))
    return edited(
        text, ((start, start + 1, BREAK) for start, after in ends if lines.ends_block(start, after))
    )


class _Lines:
    def __init__(self, text: str) -> None:
        self._text = text

    def ends_block(self, position: int, after: int) -> bool:
        """Return whether the line end at `position` parts a heading from the text at `after`."""
        text = self._text
        end = text_end(text, position)
        if after == position + 1 and self._is_full(end, after) and self._is_wrapped:
            return False
        if last_mark(text, end) in STOPS + PAUSES + _JOINERS:
            return False
        goes_on = goes_on_at(text, past_label(text, after))
        line_ends = text.count("\n", end, after)
        if line_ends > 1 and not (goes_on and self._has_capitals):
            is_set_off = line_ends > 2 or not self._is_double_spaced or self._is_short(end, after)
        else:
            is_set_off = not goes_on and self._is_short(end, after)
        return is_set_off and not (self._has_capitals and self._is_unfinished(end, after))

    def _is_full(self, end: int, after: int) -> bool:
        """Return whether a single line end follows a line that is plainly not short, as most are."""
        text = self._text
        length = end - text.rfind("\n", 0, end)
        has_no_blank_line = after - end <= 2 and text[end : after - 1] != "\n"
        return has_no_blank_line and text.find("\n", after, after + int(length / _SHORT)) >= 0

    def _is_unfinished(self, end: int, after: int) -> bool:
        """Return whether nearby text shows that the line goes on: after "the", or at "United Nations"."""
        nearby = self._text[max(end - _NEARBY, 0) : end + _NEARBY]
        words = self._text[max(end - 30, 0) : end].split()
        last = words[-1] if words else ""
        following = first_word(self._text[after : after + 30]).rstrip(STOPS + PAUSES)
        if not last.isalpha():
            return False
        is_small_word = last.islower() and len(last) <= 3
        if is_small_word and nearby.count(f" {last} ") >= max(5, len(nearby) / 1000):
            return True
        return following.isalpha() and f" {last} {following}" in nearby

    def _is_short(self, end: int, after: int) -> bool:
        """Return whether the line had room for the next word, and so was not ended by wrapping."""
        text = self._text
        line = line_before(text, end)
        below = line_from(text, after)
        needed = len(line) + 1 + len(first_word(below))
        if needed < _SHORT * len(below):
            above = text_end(text, end - len(line))
            if last_mark(text, above) in STOPS + ":" or text.count("\n", above, end) > 1 or line.isupper():
                return True
        if self._is_wrapped:
            return False
        return needed < _SHORT * self._longest or (below[0].isupper() and not self._lower_case_starts)

    @cached_property
    def _lines(self) -> list[str]:
        return list(filter(None, map(str.rstrip, self._text.split("\n"))))

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._lines))

    @cached_property
    def _is_wrapped(self) -> bool:
        some = self._lines[:: len(self._lines) // 40 + 1]
        return sum(last_mark(line, len(line)) not in STOPS + ":" for line in some) > len(some) / 4

    @cached_property
    def _lower_case_starts(self) -> int:
        return sum(line.lstrip()[:1].islower() for line in self._lines)

    @cached_property
    def _is_double_spaced(self) -> bool:
        is_spaced = self._text.count("\n") > 1.5 * len(self._lines)
        return is_spaced and self._has_capitals and self._lower_case_starts > len(self._lines) / 4

    @cached_property
    def _has_capitals(self) -> bool:
        return not self._text.islower()
