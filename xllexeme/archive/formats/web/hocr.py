"""hOCR, which is OCR in HTML. Its dates are those of the scan, and are never used."""

import re

from xllexeme.archive.formats.markup import Element, text_of
from xllexeme.archive.formats.ocr import Word, end_block, end_line
from xllexeme.archive.formats.web.trees import drop, outermost

_CONFIDENCE = re.compile(r"x_wconf (\d+(?:\.\d+)?)")
_LINES = ("ocr_line", "ocrx_line", "ocr_caption", "ocr_textfloat", "ocr_header")
_BLOCKS = ("ocr_par", "ocr_carea", "ocrx_block", "ocr_page")
# Tesseract calls any heading ocr_header, so that one stays.
_FURNITURE = ("ocr_pageno", "ocr_footer", "ocr_noise")


def pages_of(root: Element) -> list[Element]:
    """Return the scanned pages in a tree, of which ordinary HTML has none."""
    return root.xpath("//*[contains(concat(' ', @class, ' '), ' ocr_page ')]")


def words_of(root: Element, least_confidence: float) -> list[Word]:
    """Return the words of all pages in the file's order, which is the reading order."""
    drop(_parts(root, _FURNITURE))
    words: list[Word] = []
    for page in _parts(root, ("ocr_page",)):
        _add_block(page, words, least_confidence)
    return words


def _add_block(block: Element, words: list[Word], least_confidence: float) -> None:
    start = len(words)
    for part in _parts(block, _BLOCKS + _LINES) or [block]:
        if part is not block and _is_one_of(part, _BLOCKS):
            _add_block(part, words, least_confidence)
        elif line := _line(part):
            end_line(line, least_confidence)
            words += line
    end_block(words, start)


def _line(element: Element) -> list[Word]:
    words = [_word(word) for word in _parts(element, ("ocrx_word", "ocr_word"))]
    return [word for word in words or [Word(text_of(element), None)] if word.text]


def _word(element: Element) -> Word:
    confidence = _CONFIDENCE.search(element.get("title", ""))
    # A word may have an element for each letter, each on a line of its own.
    letters = "".join(piece.strip() for piece in element.itertext())
    return Word(letters, float(confidence[1]) / 100 if confidence else None)


def _parts(parent: Element, classes: tuple[str, ...]) -> list[Element]:
    return outermost(parent, lambda element: _is_one_of(element, classes))


def _is_one_of(element: Element, classes: tuple[str, ...]) -> bool:
    return any(name in classes for name in element.get("class", "").split())
