"""Quote markers, "Section 2." and line numbers, which only their steady rise tells from text."""

import re
from typing import NamedTuple

from xllexeme.contexts.layout.lines import STOPS, goes_on_at, last_mark, line_from, text_end
from xllexeme.contexts.layout.rewriting import blank, edited

_QUOTED = re.compile(r"^[ \t]*>[> \t]*", re.MULTILINE)
_LEFT = re.compile(r"\n[ \t\f]*+((\d{1,6})(?: ?[:|])?)(?!\S)")
_RIGHT = re.compile(r"(?:\t|  )((\d{1,6})) *+(?![^\n])")
_NAMED = re.compile(
    r"\n[ \t]*+(?=[ACINPRSV])((?i:article|art\.|clause|item|no\.|paragraph|para\.?|rule|section|sec\.|verse)"
    r" (?:\d{1,4}(?:\.\d+)*|[IVXLC]+)(?:[.:)]| [-–—])?)(?=\s+[\"'(]?[A-Z])"
)
_ROUND_LINE_END = re.compile(r"\n(?:(?<=[05]\n)|(?<=[05] \n))")
_STEPS = (1, 5, 10)
# Blank lines and page numbers may go uncounted.
_UNCOUNTED_LINES = 6


class _Number(NamedTuple):
    value: int
    line: int
    start: int
    end: int


def without_margins(text: str) -> str:
    """Return the text with spaces in the place of its quote markers, named sections and line numbers."""
    text = "\n" + text
    # One alone may be a comparison that was wrapped.
    if ">" in text and len(_QUOTED.findall(text)) > 1:
        text = _QUOTED.sub(lambda found: " " * len(found[0]), text)
    named = [found.span(1) for found in _NAMED.finditer(text)]
    named = [span for span in named if _is_title(text, *span)]
    if len(named) > 1:
        text = edited(text, (blank(*span) for span in named))
    margins = [_LEFT]
    if _ROUND_LINE_END.search(text + "\n"):
        margins.append(_RIGHT)
    for margin in margins:
        runs = [run for run in _runs(text, margin) if _counts_lines(text, run)]
        text = edited(text, sorted(blank(number.start, number.end) for run in runs for number in run))
    return text[1:]


def _is_title(text: str, start: int, end: int) -> bool:
    """Return whether "Article 2." opens a paragraph, and does not end a sentence that was wrapped."""
    previous = text_end(text, start)
    is_set_off = text.count("\n", previous, start) > 1 or text[end - 1] == ":"
    return is_set_off or last_mark(text, previous) in STOPS + ":"


def _runs(text: str, margin: re.Pattern[str]) -> list[list[_Number]]:
    """Group the numbers in a margin into runs that rise in step with the lines."""
    runs = []
    by_last_value: dict[int, list[_Number]] = {}
    line = 0
    counted = 0
    for found in margin.finditer(text):
        line += text.count("\n", counted, found.end())
        counted = found.end()
        number = _Number(int(found[2]), line, *found.span(1))
        for step in _STEPS:
            run = by_last_value.get(number.value - step, [])
            if run and step <= line - run[-1].line <= 2 * step + _UNCOUNTED_LINES:
                del by_last_value[number.value - step]
                break
        else:
            run = []
            runs.append(run)
        run.append(number)
        by_last_value[number.value] = run
    return runs


def _counts_lines(text: str, run: list[_Number]) -> bool:
    # Numbers on lines of their own count pages.
    if all(line_from(text, text.rfind("\n", 0, number.start) + 1).strip().isdecimal() for number in run):
        return False
    is_exact = all(number.value == number.line for number in run)
    is_set_off = all(_is_set_off(text, number) for number in run)
    if len(run) < 3:
        return is_exact and (is_set_off or len(run) == 2) and not _opens_sentences(text, run)
    return is_set_off or not _opens_sentences(text, run)


def _is_set_off(text: str, number: _Number) -> bool:
    after = text[number.end : number.end + 2]
    return after in ("", "  ", " \n") or after[0] in "\t\n"


def _opens_sentences(text: str, run: list[_Number]) -> bool:
    """Return whether the numbers may belong to their sentences, as in "1990 was dry. 1991 was wet."."""
    if any(last_mark(text, text_end(text, number.start)) not in STOPS for number in run):
        return False
    # Numbers of paragraphs or verses are left to the rules for labels.
    is_sparse = all(number.value % 5 == 0 for number in run)
    return not is_sparse or all(goes_on_at(text, number.end) for number in run)
