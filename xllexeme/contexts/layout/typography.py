"""One way to write each letter, space and quotation mark, and no emphasis or footnote marks."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from xllexeme.contexts.characters import ascii_codes, is_any_of, outside_ascii
from xllexeme.contexts.layout.lines import text_end
from xllexeme.contexts.layout.rewriting import Edit, Rewritten, swapped

UNSPACED = ("zh", "ja")
_CONTROLS = "".join(chr(code) for code in range(1, 32) if chr(code) not in "\t\n\f")
_SPACES = _CONTROLS + "\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_SAME_LENGTH = (
    dict.fromkeys(_SPACES, " ") | dict.fromkeys("\r\v\x85\u2028\u2029", "\n") | {"ſ": "s", "‐": "-", "‑": "-"}
)
_QUOTES = dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‘’‚‛‹›", "'")
_LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆĳĲ"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LETTER = r"[^\W\d_]"
_SHORTENED = "".join(rf"(?<!\b{word}\.)" for word in ("pp", "no", "nr", "ch", "vol", "art", "fig", "para"))
# Each mark of emphasis, and the same as a pattern.
_EMPHASIS = {"*": r"\*", "_": "_", "`": "`"}


class _Rule(NamedTuple):
    """For speed, a rule is only tried on a text with one of its signs, and starts with a plain character."""

    signs: str
    pattern: re.Pattern[str]
    replacement: str


_RULES = [
    _Rule(signs, re.compile(pattern), replacement)
    for signs, pattern, replacement in [
        # A soft hyphen at the end of a line is still needed to join its word.
        ("\xad", r"\xad(?![ \t]*[\n\f])", ""),
        *((sign, f"{sign}{sign}*", "") for sign in "\u200b\u2060\ufeff"),
        *((sign, sign, unicodedata.normalize("NFKC", sign)) for sign in _LIGATURES),
        ("…", r"…(?<![…\u3000-\u9fff]…)", "..."),
        ("`", r"``(?<!```)(?=\w)", '"'),
        ("'", r"''(?<=\S'')(?![\w'])", '"'),
        ("<", r"</?(?:i|b|u|em|strong)>|<sup>\w{1,3}</sup>", ""),
        ("<", r"<(?:/?p|br ?/?)>", " "),
        # A Markdown link keeps its text.
        ("[", r"\[(?=[^\[\]]{1,300}\]\((?:https?:|[#/])\S{0,500}\))", ""),
        ("]", r"\]\((?:https?:|[#/])[^\s)]{0,500}\)", ""),
        ("[", r"\[(?:\^\w{1,9}|\d{1,3}(?:[,–-] ?\d{1,3})*|[*†‡]+|(?<=[\w.,;!?]\[)[a-z](?=\]\W))\]", "\x01"),
        ("[", r"\[(?i:pg|page|p\.|fn|note|footnote) ?\d{1,4}\]", "\x01"),
        ("{", r"\{\d{1,4}\}(?<!\^\{\d\})(?<!\^\{\d\d\})", "\x01"),
        ("^", r"\^(?:(?<=[a-z]{3}\^)|(?<=[.,;!?]\^))(?:\d{1,3}|\{\d{1,2}\})", ""),
        ("&", r"&nbsp;", " "),
        ("(", r"\((?:(?<=[a-z]{3}\()|(?<=[a-z\"][.,;!?]\())\d{1,3}\)", ""),
        # Powers stay: they follow a number or a short symbol, as in km².
        (
            _SUPERSCRIPTS,
            rf"[{_SUPERSCRIPTS}](?<![\d{_SUPERSCRIPTS}].)(?<!\b{_LETTER}.)(?<!\b[kcm]m.)[{_SUPERSCRIPTS}]*",
            "",
        ),
        ("†‡", r"[†‡](?<=[^\s(][†‡])[†‡]*", ""),
        # The marks that open an emphasis, and then those that close one.
        *(
            (sign, rf"{mark}(?<![\w{mark}]{mark}){mark}{{0,2}}(?=[^\s{mark}])", "")
            for sign, mark in _EMPHASIS.items()
        ),
        *(
            (sign, rf"{mark}(?<=[^\s{mark}]{mark}){mark}{{0,2}}(?![\w{mark}])", "")
            for sign, mark in _EMPHASIS.items()
        ),
    ]
]
# The rules above leave \x01 for a mark that may have a space before it.
_NOTE = re.compile(r" ?\x01+(?=[.,;:!?)])|\x01+")
# A number that was set as a superscript, as in "the war.12 Then".
_FLAT_NOTE = re.compile(
    rf"[.,;](?=\d)(?<=[a-z]{{2}}.){_SHORTENED}(?<!\b[A-Z][a-z]{{2}}\.)(\d{{1,3}})(?![^\s\0])"
)
_OPENING_GUILLEMET = re.compile(r"«(?<![^\s(\0]«)([ \n]+)")
_CLOSING_GUILLEMET = re.compile(r"»(?<=[ \n]»)(?!\w)")
_COMPOSING = regex.compile(r"[\p{M}\u1100-\u11ff]")
_COMPOSABLE = regex.compile(r"\p{L}\p{M}+|[\u1100-\u11ff]+")


def plain_characters(reading: Rewritten, language: str) -> None:
    """Rewrite all that does not depend on where lines end. Tabs, line ends and form feeds stay."""
    # It is slow to look for a character outside ASCII, and no rule adds one.
    others = outside_ascii(reading.text)

    def has(sign: str) -> bool:
        return sign in (reading.text if sign.isascii() else others)

    if has("\r"):
        reading.text = reading.text.replace("\r\n", " \n")
    reading.text = swapped(reading.text, {old: new for old, new in _SAME_LENGTH.items() if has(old)})
    if language not in UNSPACED:
        if has("«"):
            _close_up_guillemets(reading)
        reading.text = swapped(reading.text, {old: new for old, new in _QUOTES.items() if has(old)})
    for signs, pattern, replacement in _RULES:
        if any(map(has, signs)):
            reading.replace(pattern, replacement)
    if "\x01" in reading.text:
        reading.replace(_NOTE, "")
    reading.edit(_flat_notes(reading.text))
    if _COMPOSING.search(others) and not unicodedata.is_normalized("NFC", reading.text):
        letters = _COMPOSABLE.finditer(reading.text)
        reading.edit(
            (found.start(), found.end(), unicodedata.normalize("NFC", found[0])) for found in letters
        )


def _flat_notes(text: str) -> Iterator[Edit]:
    codes = ascii_codes(text)
    # Most stops and commas have a space after them.
    for position in np.flatnonzero(is_any_of(codes[:-1], ".,;") & (codes[1:] > ord("/"))).tolist():
        if found := _FLAT_NOTE.match(text, position):
            yield *found.span(1), ""


def _close_up_guillemets(reading: Rewritten) -> None:
    """Drop the spaces that French sets inside guillemets."""
    reading.edit((*found.span(1), "") for found in _OPENING_GUILLEMET.finditer(reading.text))
    closing = [found.start() for found in _CLOSING_GUILLEMET.finditer(reading.text)]
    reading.edit((text_end(reading.text, position), position, "") for position in closing)
