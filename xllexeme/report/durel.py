"""A word's usages as the uses.csv that DURel takes. It refuses a whole upload for one bad row."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from xllexeme.common.spreadsheets import as_text

_COLUMNS = (
    "lemma pos date grouping identifier description context indexes_target_token indexes_target_sentence"
)
# The widths of DURel's database columns.
_LEMMA, _DESCRIPTION, _CONTEXT = 40, 200, 5000
_ONE_LINE = dict.fromkeys([*range(32), 0x85, 0x2028, 0x2029], " ")
# DURel makes these changes to a context before it reads the indexes, so they are made here first.
_SMALL_E, _TILDE = "\u0364", "\u0303"
_RESPELLINGS = {vowel + _SMALL_E: umlaut for vowel, umlaut in zip("aouAOU", "äöüÄÖÜ", strict=True)}
_RESPELLINGS |= {"ſ": "s", "ꝛ": "r", "m" + _TILDE: "mm", "æ": "ae", "Æ": "Ae"}
_RESPELLED = re.compile("|".join(_RESPELLINGS))
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_CUT = "…"


def uses_file(usages: Iterable[dict[str, Any]]) -> str:
    """The file's text, from one word's cited usages."""
    # Usages with one identifier have the same date, sentence and span, so one row stands for them all.
    rows = {identifier(usage): usage for usage in usages}
    lines = [_COLUMNS.split(), *(_cells(name, usage) for name, usage in rows.items())]
    return "".join("\t".join(line) + "\n" for line in lines)


def identifier(usage: dict[str, Any]) -> str:
    """A name that depends only on what an annotator sees, so that judgments outlast any refresh."""
    return f"{lemma(usage['word'])}_{_digest(usage['date'], usage['text'], usage['start'], usage['end'])}"


def lemma(word: str) -> str:
    """The word, or if it is too long a beginning that no other word shares."""
    if len(as_text(word)) <= _LEMMA:
        return word
    return f"{word[: _LEMMA - 10]}~{_digest(word)[:8]}"


def _digest(*parts: str | int) -> str:
    """Judgments refer to its values, so it may never change."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _cells(name: str, usage: dict[str, Any]) -> list[str]:
    """The format has no quoting, so a cell loses its tabs and line breaks."""
    year = re.search(r"\d{3,4}", usage["date"])
    cells = [lemma(usage["word"]), "", year[0] if year else "", usage["period"], name, _description(usage)]
    left, word, right = _context(usage["text"], usage["start"], usage["end"])
    context = as_text(left + word + right)
    stop = _units(context)
    end = stop - _units(right)
    start = end - _units(word)
    spans = [f"{start}:{end}", f"{start - _units(left)}:{stop}"]
    return [*(as_text(cell.translate(_ONE_LINE)) for cell in cells), context, *spans]


def _description(usage: dict[str, Any]) -> str:
    """A long name loses its beginning, since its end and the date say most."""
    description = f"{usage['document']}, {usage['date']}"
    if len(as_text(description.translate(_ONE_LINE))) <= _DESCRIPTION:
        return description
    return _CUT + description[len(_CUT) - _DESCRIPTION :]


def _context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """The text before, of and after the word, as DURel will hold it."""
    while text[end : end + 1] in (_SMALL_E, _TILDE):
        end += 1
    while start and text[start] in (_SMALL_E, _TILDE):
        start -= 1
    left, word, right = (_as_held(part) for part in (text[:start], text[start:end], text[end:]))
    # One character is kept for the apostrophe that stops a formula.
    if len(left + word + right) < _CONTEXT:
        return left, word, right
    word = word[: _CONTEXT // 2]
    side = (_CONTEXT - len(word) - 1) // 2 - len(_CUT)
    if len(left) > side:
        left = _CUT + left[-side:]
    if len(right) > side:
        right = right[:side] + _CUT
    return left, word, right


def _as_held(text: str) -> str:
    text = _TWO_UNITS.sub(lambda found: _in_one_unit(found[0]), text.translate(_ONE_LINE))
    while _RESPELLED.search(text):
        text = _RESPELLED.sub(lambda found: _RESPELLINGS[found[0]], text)
    return text


def _in_one_unit(character: str) -> str:
    """DURel counts UTF-16 units and the WUG tools count characters. They agree once an emoji is spelt out."""
    plain = unicodedata.normalize("NFKC", character)
    if not _TWO_UNITS.search(plain):
        return plain
    if unicodedata.category(character)[0] in "LMN":
        return character
    return f"[{unicodedata.name(character, 'symbol').lower()}]"


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
