"""A word's usages as the uses.csv that DURel takes. It refuses a whole upload for one bad row."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

from xllexeme.common.spreadsheets import as_text

_COLUMNS = (
    "lemma pos date grouping identifier description context indexes_target_token indexes_target_sentence"
)
# The widths of DURel's database columns.
_LEMMA_WIDTH = 40
_DESCRIPTION_WIDTH = 200
_CONTEXT_WIDTH = 5000
_ONE_LINE = dict.fromkeys([*range(32), 0x85, 0x2028, 0x2029], " ")
# DURel makes these changes to a context before it reads the indexes, so they are made here first.
_SMALL_E = "\u0364"
_TILDE = "\u0303"
_RESPELLINGS = {vowel + _SMALL_E: umlaut for vowel, umlaut in zip("aouAOU", "äöüÄÖÜ", strict=True)}
_RESPELLINGS |= {"ſ": "s", "ꝛ": "r", "m" + _TILDE: "mm", "æ": "ae", "Æ": "Ae"}
_RESPELLED = re.compile("|".join(_RESPELLINGS))
# UTF-16 needs a surrogate pair for each of these.
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_CUT = "…"


class _Context(NamedTuple):
    left: str
    target: str
    right: str


def uses_file(usages: Iterable[dict[str, Any]]) -> str:
    """Return the file's text, from one word's cited usages."""
    # Usages with one identifier have the same date, sentence and span, so one row stands for them all.
    rows = {identifier(usage): usage for usage in usages}
    lines = [_COLUMNS.split(), *(_cells(name, usage) for name, usage in rows.items())]
    return "".join("\t".join(line) + "\n" for line in lines)


def clusters_file(usages: Iterable[dict[str, Any]]) -> str:
    """Return the text of a file that gives the sense of each row of `uses_file`, as WUG's clusters do."""
    senses = {as_text(identifier(usage).translate(_ONE_LINE)): usage["sense"] for usage in usages}
    return "identifier\tcluster\n" + "".join(f"{name}\t{sense}\n" for name, sense in senses.items())


def identifier(usage: dict[str, Any]) -> str:
    """Name a usage only by what an annotator sees, so that judgments outlast any refresh."""
    digest = _digest(usage["date"], usage["text"], usage["start"], usage["end"])
    return f"{lemma(usage['word'])}_{digest}"


def lemma(word: str) -> str:
    """Return the word, or if it is too long its beginning with a hash that sets it apart."""
    if len(as_text(word)) <= _LEMMA_WIDTH:
        return word
    return f"{word[: _LEMMA_WIDTH - 10]}~{_digest(word)[:8]}"


def _digest(*parts: str | int) -> str:
    """Hash some values. Judgments refer to the result, so it may never change."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _cells(name: str, usage: dict[str, Any]) -> list[str]:
    """Return a usage's row. The format has no quoting, so a cell loses its tabs and line breaks."""
    found = re.search(r"\d{3,4}", usage["date"])
    year = found[0] if found else ""
    pos = ""
    labels = [lemma(usage["word"]), pos, year, usage["period"], name, _description(usage)]
    left, target, right = _context(usage["text"], usage["start"], usage["end"])
    context = as_text(left + target + right)
    # The context may have gained an apostrophe in front, so the indexes are counted from its end.
    sentence_end = _utf16_length(context)
    target_end = sentence_end - _utf16_length(right)
    target_start = target_end - _utf16_length(target)
    sentence_start = target_start - _utf16_length(left)
    return [
        *(as_text(label.translate(_ONE_LINE)) for label in labels),
        context,
        f"{target_start}:{target_end}",
        f"{sentence_start}:{sentence_end}",
    ]


def _description(usage: dict[str, Any]) -> str:
    """Name the document and date. A long name loses its beginning, since its end and the date say most."""
    description = f"{usage['document']}, {usage['date']}"
    if len(as_text(description.translate(_ONE_LINE))) <= _DESCRIPTION_WIDTH:
        return description
    kept = _DESCRIPTION_WIDTH - len(_CUT)
    return _CUT + description[-kept:]


def _context(text: str, start: int, end: int) -> _Context:
    """Return the text before, of and after the target, as DURel will hold it."""
    # A combining mark stays with its letter.
    while text[end : end + 1] in (_SMALL_E, _TILDE):
        end += 1
    while start and text[start] in (_SMALL_E, _TILDE):
        start -= 1
    left = _as_held(text[:start])
    target = _as_held(text[start:end])
    right = _as_held(text[end:])
    # One character is kept for the apostrophe that stops a formula.
    room = _CONTEXT_WIDTH - 1
    if len(left + target + right) <= room:
        return _Context(left, target, right)
    target = target[: _CONTEXT_WIDTH // 2]
    side = (room - len(target)) // 2 - len(_CUT)
    if len(left) > side:
        left = _CUT + left[-side:]
    if len(right) > side:
        right = right[:side] + _CUT
    return _Context(left, target, right)


def _as_held(text: str) -> str:
    text = text.translate(_ONE_LINE)
    text = _ASTRAL.sub(lambda found: _without_surrogates(found[0]), text)
    while _RESPELLED.search(text):
        text = _RESPELLED.sub(lambda found: _RESPELLINGS[found[0]], text)
    return text


def _without_surrogates(character: str) -> str:
    """Spell out an emoji, so that DURel, which counts in UTF-16, agrees with the WUG tools, which do not."""
    plain = unicodedata.normalize("NFKC", character)
    if not _ASTRAL.search(plain):
        return plain
    is_part_of_word = unicodedata.category(character).startswith(("L", "M", "N"))
    if is_part_of_word:
        return character
    return f"[{unicodedata.name(character, 'symbol').lower()}]"


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
