"""The reading of a text: what the model gets, the same in every layout and spelling."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from xllexeme.contexts.characters import ascii_codes
from xllexeme.contexts.layout.dashes import plain_dashes
from xllexeme.contexts.layout.fragments import with_joined_fragments
from xllexeme.contexts.layout.headings import with_breaks
from xllexeme.contexts.layout.hyphens import with_whole_words
from xllexeme.contexts.layout.lines import BREAK, DROPPED
from xllexeme.contexts.layout.margins import without_margins
from xllexeme.contexts.layout.numbering import without_labels
from xllexeme.contexts.layout.pages import without_pages
from xllexeme.contexts.layout.rewriting import Edit, Rewritten, swapped
from xllexeme.contexts.layout.speakers import without_speakers
from xllexeme.contexts.layout.typography import plain_characters
from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.segmenting import segmenter

# This parts the texts that are read together.
SEPARATOR = "\0"
_BREAKS = re.compile("\n[ \n]*")
_WORD_PART = re.compile(r"[^-']+")


def read(texts: Sequence[str], lexicon: Lexicon) -> Rewritten:
    """Return the texts, joined by SEPARATOR, without layout and in the lexicon's spelling.

    Single spaces part the words. A line end is left only where a sentence ends without punctuation.
    """
    reading = Rewritten(SEPARATOR.join(text.replace(SEPARATOR, " ") for text in texts))
    plain_characters(reading, lexicon.language)
    bare = SEPARATOR.join(_without_layout(text, lexicon) for text in reading.text.split(SEPARATOR))
    reading.text = swapped(bare, {"\n": " ", "\t": " ", "\f": " ", BREAK: "\n", "\xad": DROPPED})
    if DROPPED in reading.text:
        reading.delete(ascii_codes(reading.text) == ord(DROPPED))
    _close_up_spaces(reading)
    reading.edit(_tight_breaks(reading.text))
    plain_dashes(reading, lexicon.language)
    if lexicon.respells:
        reading.edit(_respellings(reading.text, lexicon))
    return reading


def read_usage(text: str, start: int, end: int, lexicon: Lexicon) -> tuple[str, int, int]:
    """Return a sentence and a span in it as the model would read them in an archive."""
    reading = read([text], lexicon)
    (first,), (last,) = reading.from_original(np.array([start]), np.array([end]))
    if not reading.text[first:last].strip():
        return text, start, end
    flat = single_line(reading.text)
    before = flat[:first].lstrip()
    target = flat[first:last]
    after = flat[last:].rstrip()
    return before + target + after, len(before), len(before) + len(target)


def single_line(reading: str) -> str:
    """Return a reading without the line ends that part its sentences."""
    return reading.replace("\n", " ")


def _without_layout(text: str, lexicon: Lexicon) -> str:
    """Return the text at the same length, with its layout overwritten."""
    if "\n" not in text and "\f" not in text:
        return without_labels(text, lexicon.language)
    text = without_speakers(without_pages(without_margins(text)))
    text = without_labels(with_breaks(text), lexicon.language)
    text = with_whole_words(text, lexicon.language, lexicon.knows_in_any_spelling)
    return with_joined_fragments(text, lexicon.stands_alone)


def _close_up_spaces(reading: Rewritten) -> None:
    """Leave one space of each run of spaces."""
    is_space = ascii_codes(reading.text) == ord(" ")
    reading.delete(np.append(False, is_space[1:] & is_space[:-1]))


def _tight_breaks(text: str) -> Iterator[Edit]:
    """Yield the edits that leave one line end, with no space around it, at each break."""
    for found in _BREAKS.finditer(text):
        start, end = found.span()
        if text[start - 1 : start] == " ":
            start -= 1
        yield start, end, "\n"


def _respellings(text: str, lexicon: Lexicon) -> Iterator[Edit]:
    forms, starts, _ = segmenter(lexicon.language)(text)
    coded = forms.dictionary_encode()
    edits = [_respelled(form, lexicon) for form in coded.dictionary.to_pylist()]
    codes = coded.indices.to_numpy()
    changed = np.array([bool(found) for found in edits], bool)[codes]
    for offset, code in zip(starts[changed].tolist(), codes[changed].tolist(), strict=True):
        yield from ((offset + start, offset + end, new) for start, end, new in edits[code])


def _respelled(form: str, lexicon: Lexicon) -> list[Edit]:
    """Return the edit of a listed word, or else those of its listed parts, as in "publick-house"."""
    new = lexicon.respelled(form)
    if new != form:
        return [(0, len(form), new)]
    edits = []
    for part in _WORD_PART.finditer(form):
        new = lexicon.respelled(part[0])
        # The "d" of "lov'd" is no word.
        if len(part[0]) > 2 and new != part[0]:
            edits.append((part.start(), part.end(), new))
    return edits
