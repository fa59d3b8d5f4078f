"""The lemmas and parts of speech that TEI's <w> elements carry."""

import re
from typing import NamedTuple

from xllexeme.archive.formats.markup import Element, each, text_of

_UNIVERSAL_TAG = re.compile(r"\bUPos(?:Tag)?=(\w+)", re.I)
_FUNCTION_WORDS = ("ADP", "DET", "PRON", "PART", "CCONJ", "SCONJ", "AUX")


class TaggedWord(NamedTuple):
    """A tagged word is written as `form`."""

    form: str
    lemma: str
    pos: str


def words_of(element: Element, form: str) -> list[TaggedWord]:
    """Return the words of a <w> that is written as `form`. Their forms add up to it."""
    whole = _word(element, form)
    if whole.lemma or not len(element):
        return [whole]
    parts = [_word(part, text_of(part) or part.get("norm", "")) for part in each(element, "w")]
    if "".join(part.form for part in parts) == form and all(part.form for part in parts):
        return parts
    # "nella" is "in la", and has room for one word only.
    main = next((part for part in parts if part.pos not in _FUNCTION_WORDS), parts[0] if parts else whole)
    return [main._replace(form=form)]


def _word(element: Element, form: str) -> TaggedWord:
    universal = _UNIVERSAL_TAG.search(element.get("msd", ""))
    pos = universal[1] if universal else element.get("pos") or element.get("type", "")
    return TaggedWord(form, element.get("lemma", ""), pos)
