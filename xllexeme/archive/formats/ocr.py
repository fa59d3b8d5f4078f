"""What ALTO and PAGE share: words in reading order, joined over line ends and filtered by confidence."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.markup import UNSPACED, Element, each

# Marks that OCR and transcribers use for nothing but a word broken at the line's end.
_BREAKS = "⸗¬\xad"
_BROKEN = re.compile(rf"[{_BREAKS}]\n+(?=(\w+))")
_CONJUNCTIONS = ("und", "oder", "bezw", "bzw", "sowie")
_RUNS_ON = re.compile(r"\n\n(?<=[\w,;]\n\n)(?=[a-zß-ÿſ])")
# This stands for the end of a line without a hyphen, until it is known what follows.
_LINE_END = "\x01"
_LINE_ENDS = re.compile(_LINE_END)
# OCR boxes each character of Chinese or Japanese, or any run of them, as if it were a word.
_BETWEEN_UNSPACED = re.compile(rf" (?:(?<={UNSPACED} )(?={UNSPACED}|[“”‘’])|(?<=[“”‘’] )(?={UNSPACED}))")
_BROKEN_END = re.compile(rf"(?<=[^\W\d_])[-{_BREAKS}]")


@dataclass(slots=True)
class Word:
    """A word, or a whole line where the file marks no words, is held with the space that follows it."""

    text: str
    confidence: float | None
    after: str = " "
    kept: bool = True


@dataclass
class Page:
    """A page has words in reading order. `spans` gives their range within each element that has an id."""

    words: list[Word] = field(default_factory=list)
    spans: dict[str, tuple[int, int]] = field(default_factory=dict)
    language: str = ""


def stated_language(root: Element, *attributes: str) -> str:
    """Return the language of the blocks that hold most of a page's lines, by any of these attributes."""
    languages: Counter[str] = Counter()
    for block in each(root, "TextBlock", "TextRegion"):
        lines = block.findall("{*}TextLine")
        first_word = next(each(block, "String"), block)
        nearest_first = (*lines[:1], block, *block.iterancestors(), first_word)
        stated = (element.get(name) for element in nearest_first for name in attributes)
        languages[next(filter(None, stated), "")] += len(lines) or 1
    return max(languages, key=lambda name: languages[name], default="")


def confidence_of(value: str | None) -> float | None:
    """Return a confidence from 0 to 1, though some programs write per cent."""
    if not value:
        return None
    number = float(value.replace(",", "."))
    return number / 100 if number > 1 else number


def mean_confidence(words: list[Word]) -> float | None:
    """Return the mean over the words that state a confidence, or None if none does."""
    known = [word.confidence for word in words if word.confidence is not None]
    return sum(known) / len(known) if known else None


def end_line(line: list[Word], least_confidence: float) -> None:
    """Keep or drop a whole line, since a sentence with words missing is a false context."""
    if line[-1].text.endswith(("-", *_BREAKS)):
        line[-1].after = "\n"
    else:
        line[-1].after = _LINE_END
    confidence = mean_confidence(line) if least_confidence else None
    if confidence is not None and confidence < least_confidence:
        for word in line:
            word.kept = False


def end_block(words: list[Word], start: int) -> None:
    """End the paragraph that began at word number `start`, unless its last word is broken."""
    if len(words) > start and words[-1].after == _LINE_END:
        words[-1].after = "\n\n"


def carry_over(page: list[Word], next_page: list[Word]) -> None:
    """Move the rest of a word that is broken at the end of one page from the next page to it."""
    if not (page and next_page and page[-1].kept and next_page[0].kept):
        return
    last = page[-1].text
    first = next_page[0]
    if _BROKEN_END.match(last, len(last) - 1) and first.text[:1].islower():
        rest, _, first.text = first.text.partition(" ")
        page.append(Word(rest, None))


def _line_end(match: re.Match[str]) -> str:
    """Keep a line end where it may part a word whose hyphen the OCR missed, and give a space elsewhere."""
    before = match.string[match.start() - 1 : match.start()]
    after = match.string[match.end() : match.end() + 1]
    return "\n" if before.isalpha() and after.islower() else " "


def _joint(match: re.Match[str]) -> str:
    """Return nothing within a word, and a hyphen in "Staats-Anzeiger" or "Kriegs- und Friedenszeiten"."""
    if match[1] in _CONJUNCTIONS:
        return "- "
    return "-" if match[1].istitle() or match[1].isdigit() else ""


def document(entry: Entry, words: list[Word], place: str = "", **details: Any) -> Found:
    """Return the words as a document with their mean confidence. `details` go to `Entry.document`."""
    parts = []
    for word in words:
        if not word.kept:
            parts.append("\0")
        elif word.text:
            parts.append(word.text + word.after)
        else:
            parts.append(word.after.strip(" " + _LINE_END))
    text = _LINE_ENDS.sub(_line_end, "".join(parts))
    text = _BETWEEN_UNSPACED.sub("", _RUNS_ON.sub(" ", text))
    text = _BROKEN.sub(_joint, text)
    # What was dropped leaves a paragraph break, so that no sentence runs across it.
    text = re.sub("\0+", "\n\n", text).strip()
    if not text and not all(word.kept for word in words):
        return entry.reject("low_confidence", "every line is below --min-ocr-confidence", place)
    confidence = mean_confidence(words)
    fields = {} if confidence is None else {"ocr_confidence": f"{confidence:.2f}"}
    return entry.document(text, fields, place=place, **details)
