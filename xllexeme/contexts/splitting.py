"""A reading's sentences. No line end marks its paragraphs, so nothing may depend on text far away."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from xllexeme.contexts.characters import positions_of
from xllexeme.contexts.layout.dashes import DASH_DIALOGUE
from xllexeme.contexts.layout.rewriting import Edit, edited
from xllexeme.contexts.sentences import MAX_SENTENCE, Span, sentence_spans

_MARKS = "\"'()[]{}<>“”‘’「」『』（）"
_APOSTROPHE = re.compile(r"(?<=\w)'\w")
# A dash that is left in a reading after a stop or a colon opens speech.
_SPEECH = re.compile(r""" ([-–—―](?<=[.!?:"] .)(?= ?(\w)))""")
# sentencex takes these words for abbreviations even in lower case, as if "me." were Maine.
_NO_ABBREVIATION = re.compile(
    r"""\.(?:(?<= (?:me|no)\.)|(?<= (?:may|ill|art|fed|ore)\.))(?=["')]? ["']?(?:[A-Z][a-z]|[AI] ))"""
)
# What keyboards without a script's own full stop type in its place, and that stop.
_TYPED_STOPS = [
    (sign, re.compile(typed), stop)
    for sign, typed, stop in [
        ("|", r"\|(?:(?<=[\u0900-\u0b7f]\|)|(?<=[\u0900-\u0b7f][ |]\|)|(?<=[\u0900-\u0b7f] \|\|))", "।"),
        (":", r":(?<=[\u0531-\u0587]:)", "։"),
        (":", r"::(?<=[\u1200-\u135a]::)", "። "),
        ("፡", "፡፡", "። "),
    ]
]
_CLOSING = dict(zip("([{<“‘「『（", ")]}>”’」』）", strict=True))
_CURLY = {'"': ("“", "”"), "'": ("‘", "’")}
# sentencex takes this for a letter, so what it replaces stays with the sentence that follows.
_NEUTRAL = "X"


class _Opening(NamedTuple):
    position: int
    mark: str


def reading_spans(reading: str, language: str, offset: int = 0) -> list[Span]:
    """Return the sentences of one text's reading, which starts at this offset."""
    spans = []
    if any(dash in reading for dash in "–—―") or language in DASH_DIALOGUE:
        reading = _SPEECH.sub(_new_speaker, reading)
    # One speaker is cut short, and the next begins.
    reading = reading.replace('--" "', '--"\n"')
    for sign, typed, stop in _TYPED_STOPS:
        if language != "en" and sign in reading:
            reading = typed.sub(stop, reading)
    if language == "en":
        reading = _NO_ABBREVIATION.sub("?", reading)
    for block in reading.split("\n"):
        spans += sentence_spans(edited(block, sorted(_paired(block))), language, offset)
        offset += len(block) + 1
    return spans


def _new_speaker(found: re.Match[str]) -> str:
    return f"\n{found[1]}" if found[2].isupper() else found[0]


def _paired(text: str) -> Iterator[Edit]:
    """Yield the edits that show sentencex which quotation marks and brackets belong together.

    It splits nowhere inside a pair, so a mark that is left open would glue many sentences together.
    """
    # By the mark that would close each.
    waiting: dict[str, _Opening] = {}
    for position in positions_of(text, _MARKS):
        mark = text[position]
        if mark == "'" and _APOSTROPHE.match(text, position):
            continue
        if mark in _CURLY:
            left, right = _CURLY[mark]
            mark = left if _opens_quotation(text, position) else right
        if mark in _CLOSING:
            if unclosed := waiting.get(_CLOSING[mark]):
                yield _put(unclosed.position, _NEUTRAL)
            waiting[_CLOSING[mark]] = _Opening(position, mark)
            continue
        if opening := waiting.pop(mark, None):
            is_near = position - opening.position < MAX_SENTENCE
            yield _put(opening.position, opening.mark if is_near else _NEUTRAL)
        yield _put(position, mark)
    for unclosed in waiting.values():
        yield _put(unclosed.position, _NEUTRAL)


def _opens_quotation(text: str, position: int) -> bool:
    is_after_gap = position == 0 or text[position - 1] in " ([\"'-—:"
    return is_after_gap and text[position + 1 : position + 2] not in ("", " ")


def _put(position: int, character: str) -> Edit:
    return position, position + 1, character
