"""PAGE-XML pages. Their <Created> and <LastChange> date the transcription, and are never used."""

from xllexeme.archive.formats.markup import Element, each
from xllexeme.archive.formats.ocr import (
    Page,
    Word,
    confidence_of,
    end_block,
    end_line,
    mean_confidence,
    stated_language,
)
from xllexeme.archive.formats.reading_order import ReadingOrder, index_of

# The printer's aids to the binder. A catchword repeats the first word of the next page.
_PRINTERS_MARKS = ("catch-word", "signature-mark")


def read_page(root: Element, least_confidence: float) -> Page:
    """Return a page's lines, with its regions in their reading order."""
    page = Page(language=stated_language(root, "primaryLanguage"))
    order = ReadingOrder(root)
    for region in order.sort(each(root, "TextRegion", "TableCell")):
        if region.get("type") in _PRINTERS_MARKS:
            continue
        start = len(page.words)
        for line in _lines(region, order):
            end_line([line], least_confidence)
            page.words.append(line)
        end_block(page.words, start)
        page.spans[region.get("id")] = start, len(page.words)
    return page


def _lines(region: Element, order: ReadingOrder) -> list[Word]:
    """Return a region's text once, by line if possible, though it may be given by region and word too."""
    lines = [line for line in map(_line, order.sort(region.iterfind("{*}TextLine"))) if line.text]
    if lines or any(True for _ in each(region, "TextRegion")):
        return lines
    whole = _transcription(region)
    return [Word(line.strip(), whole.confidence) for line in whole.text.splitlines() if line.strip()]


def _line(element: Element) -> Word:
    line = _transcription(element)
    if not line.text.strip() or line.confidence is None:
        words = [_transcription(word) for word in element.iterfind("{*}Word")]
        line = Word(line.text.strip() or " ".join(word.text for word in words), mean_confidence(words))
    line.text = " ".join(line.text.split())
    return line


def _transcription(element: Element) -> Word:
    """Return the first of an element's alternative transcriptions."""
    alternatives = element.findall("{*}TextEquiv")
    if not alternatives:
        return Word("", None)
    best = min(alternatives, key=index_of)
    return Word(best.findtext("{*}Unicode") or "", confidence_of(best.get("conf")))
