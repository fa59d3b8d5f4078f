"""Whether the span that a WUG table gives for a word can be right."""

import re
import unicodedata

_PART_OF_SPEECH = re.compile(r"_(?:nn|vb|jj|rb)$")


def bare_lemma(lemma: str) -> str:
    """Return a WUG lemma without a tag such as `_nn`."""
    return _PART_OF_SPEECH.sub("", lemma.strip())


def cuts_through_word(text: str, start: int, end: int, lemma: str) -> bool:
    """Return whether a span begins or ends inside a word, and is not the lemma's own part of a compound."""
    edges = [text[edge - 1 : edge + 1] for edge in (start, end) if 0 < edge < len(text)]
    cuts = [edge for edge in edges if edge.isalpha()]
    if not cuts:
        return False
    marked = text[start:end]
    if len(marked.split(" ")) > len(re.split("[ _]", lemma)):
        return True
    # Scripts without letter case join words and particles without a space.
    is_cased = any(all(letter.lower() != letter.upper() for letter in cut) for cut in cuts)
    return is_cased and not _folded(marked).startswith(_folded(lemma))


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.casefold())
    return "".join(letter for letter in letters if letter.isalpha())
