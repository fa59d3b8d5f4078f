"""PAGE-XML pages. Their <Created> and <LastChange> date the transcription, and are never used."""

from collections.abc import Iterator

from xllexeme.archive.formats.markup import Element, each
from xllexeme.archive.formats.ocr import Page, Word, confidence_of, end_block, end_line, mean_confidence


def read_page(root: Element, least_confidence: float) -> Page:
    """Return a page's lines, with its regions in their reading order."""
    page = Page()
    order = {name: rank for rank, name in enumerate(_reading_order(root.find(".//{*}ReadingOrder")))}
    for region in sorted(each(root, "TextRegion", "TableCell"), key=lambda region: _rank(region, order)):
        start = len(page.words)
        for line in _lines(region):
            end_line([line], least_confidence)
            page.words.append(line)
        end_block(page.words, start)
        page.spans[region.get("id")] = start, len(page.words)
    return page


def _reading_order(group: Element | None) -> Iterator[str]:
    if group is None:
        return
    for child in sorted(group, key=_index):
        if name := child.get("regionRef"):
            yield name
        yield from _reading_order(child)


def _rank(region: Element, order: dict[str, int]) -> int:
    """Rank cells and other inner regions with their parent, and those that the order leaves out last."""
    names = (element.get("id") for element in (region, *region.iterancestors()))
    return next((order[name] for name in names if name in order), len(order))


def _lines(region: Element) -> list[Word]:
    """Return a region's text once, by line if possible, though it may be given by region and word too."""
    lines = [line for line in map(_line, region.iterfind("{*}TextLine")) if line.text]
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
    best = min(alternatives, key=_index)
    return Word(best.findtext("{*}Unicode") or "", confidence_of(best.get("conf")))


def _index(element: Element) -> int:
    return int(element.get("index", 0))
