"""A PDF's lines to running text: without running heads, and with the footnotes after the rest."""

import re
from collections import Counter
from itertools import pairwise
from statistics import mode

from xllexeme.archive.io.pdf_lines import Line

_NUMBER = re.compile(r"\d+|^[ivxl]+\b|\b[ivxl]+$")
_PAGE_NUMBER = re.compile(r"\W*(?:\d{1,4}|(?=[ivx])x{0,3}(?:i[xv]|v?i{0,3}))\W*")
# A head recurs within this many pages: left and right pages differ, and a chapter's first has none.
_NEAR = 4
_EDGE_LINES = 2
_LONGEST_HEAD = 120
# Lines further apart than this many times the usual are in different paragraphs.
_PARAGRAPH_GAP = 1.3
_SMALL_PRINT = 0.92


def running_text(pages: list[list[Line]]) -> str:
    """Return the text with its line ends, a blank line between paragraphs, and a form feed between pages."""
    heights: Counter[int] = Counter()
    for page in pages:
        for line in page:
            heights[round(line.height * 10)] += len(line.text)
    if not heights:
        return ""
    height = heights.most_common(1)[0][0] / 10
    steps = [above.bottom - below.bottom for page in pages for above, below in pairwise(page)]
    usual_step = mode(sorted(round(step) for step in steps if step > height / 2) or [height])
    gap = _PARAGRAPH_GAP * min(usual_step, 2.5 * height)
    bodies = []
    notes = []
    for page in _without_heads(pages, gap):
        start = _start_of_notes(page, height)
        bodies.append(_joined(page[:start], gap))
        notes.append(_joined(page[start:], gap))
    return "\n\n".join(["\n\f".join(filter(None, bodies)), *filter(None, notes)])


def _without_heads(pages: list[list[Line]], gap: float) -> list[list[Line]]:
    """Drop the lines at a page's top and foot that are numbers, or that pages near it have in that place."""
    edges = [_edges(page, gap) for page in pages]
    kept = []
    for number, page in enumerate(pages):
        near = edges[max(number - _NEAR, 0) : number] + edges[number + 1 : number + 1 + _NEAR]
        heads = {
            line
            for line in edges[number]
            if _PAGE_NUMBER.fullmatch(line.text)
            or any(_repeats(line, other) for others in near for other in others)
        }
        kept.append([line for line in page if line not in heads])
    # Lines that are all a file has are its text.
    return kept if any(kept) else pages


def _edges(page: list[Line], gap: float) -> list[Line]:
    """Return the lines at the top and at the foot that stand apart from the rest."""
    from_top = sorted(page, key=lambda line: -line.bottom)
    found = []
    for lines in (from_top, from_top[::-1]):
        for count, (line, inner) in enumerate(pairwise(lines[: _EDGE_LINES + 1]), 1):
            if abs(line.bottom - inner.bottom) > gap:
                found += lines[:count]
                break
    return [line for line in found if len(line.text) <= _LONGEST_HEAD]


def _repeats(line: Line, other: Line) -> bool:
    return abs(line.bottom - other.bottom) < 3 and _NUMBER.sub("", line.text) == _NUMBER.sub("", other.text)


def _start_of_notes(page: list[Line], height: float) -> int:
    """Return where the small print at the foot of a page begins, which is its end if there is none."""
    start = len(page)
    while start and page[start - 1].height < _SMALL_PRINT * height:
        start -= 1
    opens_with_mark = 0 < start < len(page) and re.match(r"[\d*†‡¹²³⁴-⁹]", page[start].text)
    return start if opens_with_mark else len(page)


def _joined(lines: list[Line], gap: float) -> str:
    parts = [line.text for line in lines[:1]]
    for above, line in pairwise(lines):
        is_apart = above.bottom - line.bottom > gap and not line.text[:1].islower()
        parts += ["\n\n" if is_apart else "\n", line.text]
    return "".join(parts)
