"""Whether a file only repeats another that is read, going by their texts."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from xllexeme.archive.documents import UNDATED, Document
from xllexeme.archive.entries import Found
from xllexeme.archive.problems import IO_ERROR

_NO_LETTER = re.compile(r"[\W\d_]+")
# The start of a large file shows what it is.
_MOST_CHARACTERS = 1 << 20
_PROBES = 100
# Unrelated texts share few runs of this many letters, and two OCR engines agree on most.
_PROBE_LETTERS = 12
# A short text can be half formula, so more of it has to agree.
_SHORT_LETTERS = 500
_DAMAGE = (IO_ERROR, "unreadable", "too_large", "bad_")


class Wording(NamedTuple):
    """A file's wording is the letters of its documents, without case, accents, digits or layout."""

    letters: str
    is_dated: bool
    is_damaged: bool
    # The address and the day of each page of a web archive.
    captures: set[tuple[str, str]]


def wording_of(everything: Iterable[Found]) -> Wording:
    """Return the wording of the first of a file's documents."""
    texts = []
    captures = set()
    size = 0
    is_dated = False
    is_damaged = False
    for found in everything:
        if not isinstance(found, Document):
            is_damaged |= found.kind.startswith(_DAMAGE)
            continue
        texts.append(found.text[: _MOST_CHARACTERS - size])
        size += len(found.text)
        if found.format == "warc":
            captures.add((found.metadata.get("url", ""), found.metadata.get("captured", "")[:10]))
        is_dated |= found.date is not UNDATED
        if size >= _MOST_CHARACTERS:
            break
    letters = _NO_LETTER.sub("", unicodedata.normalize("NFKD", "".join(texts)).casefold())
    return Wording(letters, is_dated, is_damaged, captures)


def repeats(copy: Wording, original: Wording) -> bool:
    """Say whether reading `copy` would add nothing to `original` but a title, a licence or misreadings."""
    if not original.letters:
        return False
    if copy.captures:
        # A WET file keeps much of a page that is left out of its WARC's text.
        return not original.is_damaged and 2 * len(copy.captures & original.captures) > len(copy.captures)
    if not copy.letters:
        # This is a scan without a text layer, beside its transcription.
        return not copy.is_damaged
    needed = 0.7 if len(copy.letters) < _SHORT_LETTERS else 0.5
    if _share_found(copy.letters, original.letters) >= needed:
        return True
    is_mostly_original = 2 * len(original.letters) >= len(copy.letters)
    return is_mostly_original and _share_found(original.letters, copy.letters) >= 0.9


def _share_found(letters: str, within: str) -> float:
    """Return the share of evenly spaced runs of `letters` that are found `within` the other text."""
    last = max(len(letters) - _PROBE_LETTERS, 0)
    starts = range(0, last + 1, last // _PROBES + 1)
    return sum(letters[start : start + _PROBE_LETTERS] in within for start in starts) / len(starts)
