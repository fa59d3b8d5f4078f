"""Page numbers, rules and running heads. They are overwritten, so that nothing moves."""

import re
from collections import Counter
from itertools import compress, count
from operator import add

from xllexeme.contexts.layout.lines import PAUSES, STOPS, first_word, last_mark

_PAGE = (
    r"(?:[^\w\n]|[\d_])*+"
    r"(?:(?i:page|pag\.|pg\.?|p\.|seite|página|pagina|стр\.) ?\d+(?: (?:of|von|de|sur) \d+)?[^\w\n]*+)?"
    r"|[^\w\n]*+(?=[ivx])x{0,3}(?:i[xv]|v?i{0,3})[ \]\f-]*+"
)
_PAGE_LINE = re.compile(_PAGE)
_HAS_PAGE_LINE = re.compile(rf"\n(?![ \t]*+(?:\n|\Z))(?:{_PAGE})(?![^\n])")
_BARE_FEED = re.compile(r"\f(?<=[^\n]\f)(?!\n)")
# A line of dates and sigla, such as "A/70/PV.21 30/09/2015".
_REFERENCE = re.compile(r"(?=(?:\D*\d){6})[A-Z\d/. -]{,50}")
_YEAR_OR_SUM = re.compile(r"\d{4}(?:[-–]\d+)?|\d+(?:[., ]\d+)+")
_DIGITS = re.compile(r"\d+")


def without_pages(text: str) -> str:
    """Return the text with one plain line end in the place of all that stands between two pages."""
    if "\f" in text:
        text = _BARE_FEED.sub("\n", text)
    if "\f" not in text and not _HAS_PAGE_LINE.search(f"\n{text}"):
        return text
    lines = text.split("\n")
    shown = list(map(str.strip, lines))
    candidates = compress(count(), map(_PAGE_LINE.fullmatch, shown))
    dropped = {number for number in candidates if _is_furniture(shown[number], number, shown)}
    # The lines at which a page turns: a page number, arabic or roman, or a form feed.
    turns = {number for number in dropped if _DIGITS.search(shown[number]) or shown[number].islower()}
    if "\f" in text:
        turns |= {number for number, line in enumerate(lines) if "\f" in line}
    dropped |= _running_heads(shown, turns)
    for number in dropped:
        lines[number] = " " * len(lines[number])
    ends = ["\n"] * (len(lines) - 1) + [""]
    for number in turns:
        # Blank lines around a page number end no paragraph.
        above = _next_text(lines, number - 1, -1)
        below = _next_text(lines, number, 1)
        for between in range(max(above, 0), below - 1):
            ends[between] = " "
    return "".join(map(add, lines, ends)).replace("\f", " ")


def _is_furniture(line: str, number: int, shown: list[str]) -> bool:
    """Return whether what looks like a page number or a rule is no piece of a sentence wrapped there."""
    if not line:
        return False
    above = shown[number - 1] if number else ""
    below = shown[number + 1] if number + 1 < len(shown) else ""
    if line[-1] in STOPS + PAUSES + "\"'" or (line[-1] == ")" and ("(" not in line or line[-2] in STOPS)):
        return False
    if not above:
        return True
    is_amount = line[0] in "$£€" or line[-1] == "%" or bool(_YEAR_OR_SUM.fullmatch(line))
    if is_amount and last_mark(above, len(above)) not in STOPS:
        return False
    if not below:
        return True
    width = max(len(above), len(below)) if " " in above + below else 0
    return len(line) + 1 + len(first_word(below)) <= width


def _running_heads(shown: list[str], turns: set[int]) -> set[int]:
    """Return the lines that stand beside many of the page breaks, whatever their numbers."""
    beside = {number for number in turns if shown[number]}
    beside |= {_next_text(shown, number + step, step) for number in turns for step in (-1, 1)}
    heads = {}
    for number in beside:
        line = shown[number] if 0 <= number < len(shown) else ""
        if line and not line[0].islower() and line[-1] not in STOPS:
            heads[number] = _DIGITS.sub("", line).strip()
    counts = Counter(heads.values())
    repeated = {number for number, head in heads.items() if head and counts[head] >= max(2, len(turns) / 5)}
    return repeated | {number for number in heads if _REFERENCE.fullmatch(shown[number])}


def _next_text(lines: list[str], number: int, step: int) -> int:
    """Return the nearest line with text from `number` on, going up or down by `step`."""
    for _ in range(50):
        if not 0 <= number < len(lines) or lines[number].strip():
            return number
        number += step
    return number
