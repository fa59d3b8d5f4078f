"""ALTO pages, of any version."""

import re

from xllexeme.archive.formats.markup import Element, each
from xllexeme.archive.formats.ocr import Page, Word, confidence_of, end_block, end_line, stated_language
from xllexeme.archive.formats.reading_order import ReadingOrder

_CLOSING = re.compile(r"\W*$")
_HYPHENS = "-⸗¬\xad"


def read_page(root: Element, least_confidence: float) -> Page:
    """Return a page's words in their reading order, with hyphenated words made whole."""
    page = Page(language=stated_language(root, "LANG", "language"))
    order = ReadingOrder(root)
    halves = _Halves()
    for block in order.sort(each(root, "TextBlock")):
        start = len(page.words)
        for line in order.sort(each(block, "TextLine")):
            _add_line(page, line, halves, least_confidence)
        end_block(page.words, start)
        stop = len(page.words)
        page.spans[block.get("ID")] = start, stop
        for outer in block.iterancestors():
            outer_start, _ = page.spans.get(outer.get("ID"), (start, stop))
            page.spans[outer.get("ID")] = outer_start, stop
    return page


def _add_line(page: Page, line: Element, halves: "_Halves", least_confidence: float) -> None:
    words = page.words
    start = len(words)
    for element in each(line, "String", "HYP"):
        if element.tag.endswith("HYP"):
            if len(words) > start:
                halves.hyphen_after(words[-1])
            continue
        word = Word(element.get("CONTENT", ""), confidence_of(element.get("WC")))
        whole = element.get("SUBS_CONTENT")
        part = element.get("SUBS_TYPE")
        if whole or part or halves.first:
            halves.add(word, part, whole)
        page.spans[element.get("ID")] = len(words), len(words) + 1
        words.append(word)
    page.spans[line.get("ID")] = start, len(words)
    if len(words) > start:
        end_line(words[start:], least_confidence)


class _Halves:
    """This puts a hyphenated word whole where its first half stands, and nothing in the second's place."""

    def __init__(self) -> None:
        self.first: Word | None = None
        self.is_whole = False
        self.any_first = False

    def hyphen_after(self, word: Word) -> None:
        if word is not self.first:
            word.text = word.text.rstrip(_HYPHENS) + "\xad"

    def add(self, word: Word, part: str | None, whole: str | None) -> None:
        first = self.first
        self.first = None
        start = word.text.rstrip(_HYPHENS)
        is_unlabelled = not (part or first) and whole and whole != start and whole.startswith(start)
        if part == "HypPart1" or is_unlabelled:
            word.text = whole or start
            self.first = word
            self.is_whole = bool(whole)
            self.any_first = True
        elif first and (part == "HypPart2" or not self.is_whole or _ends(first.text, word.text)):
            if not self.is_whole:
                first.text = whole or first.text + word.text
            # SUBS_CONTENT often lacks the comma or full stop of the second half.
            if first.text[-1:].isalnum():
                first.text += _closing(word.text)
            word.text = ""
        elif part == "HypPart2" and whole:
            # Before any first half, this ends a word that the previous page holds whole.
            word.text = whole if self.any_first else ""


def _closing(text: str) -> str:
    """Return the punctuation at the end of a word."""
    match = _CLOSING.search(text[-8:])
    return match[0] if match else ""


def _ends(whole: str, half: str) -> bool:
    """Return whether a word ends in this half, punctuation aside."""
    return whole.removesuffix(_closing(whole)).endswith(half.removesuffix(_closing(half)))
