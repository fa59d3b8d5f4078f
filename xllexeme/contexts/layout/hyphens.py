"""Words that a line end has cut in two."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

import regex

from xllexeme.contexts.layout.lines import BREAK, DROPPED
from xllexeme.contexts.layout.rewriting import Edit, edited
from xllexeme.contexts.layout.typography import UNSPACED

HYPHENS = "-¬\xad⸗"
_NEAR_A_DASH = re.compile(rf"\n(?:(?<=[{HYPHENS}—–]\n)|(?<=[{HYPHENS}—–\s]\s\n)|(?=[ \t]*+(?:--|—)))\s*+")
_LAST_PART = regex.compile(r"(?r)[\p{L}\p{M}\p{N}]+")
_FIRST_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_WIDE = r"[\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff\uff00-\uffef“”‘’]"
_BETWEEN_WIDE = re.compile(rf"(?<={_WIDE})[ \t]*+\n[ \t\n]*+|(?<![ \t\n])[ \t]*+\n[ \t\n]*+(?={_WIDE})")
# After these a hyphen stands for a part that is left out, as in "pre- and post-war".
_CONJUNCTIONS = ("and", "or", "to", "und", "oder", "bis", "en", "of", "och", "og", "eller", "ja", "et", "ou")
# These mostly take a hyphen, though the dictionary knows "longterm" too.
_PREFIXES = ("long", "short", "self", "well", "non", "far", "half", "anti", "multi", "semi", "cease", "first")
_MANY_LINES = 20


def with_whole_words(text: str, language: str, knows: Callable[[str], bool]) -> str:
    """Return the text with DROPPED over what parts a word's halves. `knows` asks a dictionary."""
    if language in UNSPACED:
        text = _BETWEEN_WIDE.sub(lambda found: DROPPED * len(found[0]), text)
    return edited(text, _Joiner(text, knows).edits())


class _Joiner:
    def __init__(self, text: str, knows: Callable[[str], bool]) -> None:
        self._text = text
        self._knows = knows
        self._gaps: list[tuple[int, int]] = []
        self._counts: dict[str, int] = {}
        # A gap is the white space around a line end that is near a hyphen or a dash.
        for found in _NEAR_A_DASH.finditer(text):
            start = found.start()
            while start and text[start - 1] in " \t\n":
                start -= 1
            if start > 1 and BREAK not in found[0]:
                self._gaps.append((start, found.end()))

    def edits(self) -> Iterator[Edit]:
        """Yield an edit for each line end that stands for no space."""
        text = self._text
        for start, end in self._gaps:
            if halves := self._halves(start, end):
                hyphen = self._hyphen(text[start - 1], *halves)
                if hyphen is not None:
                    yield start - 1, end, hyphen.ljust(end - start + 1, DROPPED)
            elif self._is_at_close_dash(start, end):
                yield start, end, DROPPED * (end - start)

    def _halves(self, start: int, end: int) -> tuple[str, str] | None:
        if self._text[start - 1] not in HYPHENS:
            return None
        first = _LAST_PART.match(self._text, max(start - 64, 0), start - 1)
        second = _FIRST_PART.match(self._text, end, end + 64)
        return (first[0], second[0]) if first and second else None

    def _is_at_close_dash(self, start: int, end: int) -> bool:
        """Return whether the gap is beside a dash that has no space on its other side."""
        before = self._text[max(start - 3, 0) : start]
        after = self._text[end : end + 3]
        return bool(
            re.search(r"[^\s-](?:--|[—–])\Z", before)
            or (re.match(r"(?:--|—)\w", after) and before[-1] not in ".!?:;")
        )

    def _hyphen(self, mark: str, first: str, second: str) -> str | None:
        """Return what stands between the halves in an unbroken line, or None if they are two words."""
        if mark == "\xad":
            return ""
        if not (first[-1].isalpha() and second[0].isalpha()) or (first[-1].islower() and second[0].isupper()):
            return "-"
        joined = (first + second).lower()
        hyphenated = f"{first}-{second}".lower()
        if self._knows(joined) and not (self._knows(first) or self._knows(second)):
            return ""
        # The document's own usual spelling outranks the dictionary.
        surplus = self._count(hyphenated) - self._count(joined)
        if surplus:
            return "-" if surplus > 0 else ""
        if self._knows(joined):
            is_compound = self._keeps_words_whole or (
                first.lower() in _PREFIXES and not self._syllable_breaks
            )
            return "-" if mark == "-" and is_compound and self._knows(second) else ""
        if self._knows(hyphenated):
            return "-"
        if second in _CONJUNCTIONS and not self._count(f"{second}-"):
            return None
        are_words = self._knows(first) and self._knows(second) and len(second) > 2
        return "-" if are_words or (mark == "-" and self._keeps_words_whole) else ""

    def _count(self, word: str) -> int:
        if word not in self._counts:
            self._counts[word] = self._lower.count(word)
        return self._counts[word]

    @cached_property
    def _lower(self) -> str:
        return self._text.lower()

    @cached_property
    def _syllable_breaks(self) -> float:
        """This is the share of the document's broken words whose second half is no word."""
        broken = list(filter(None, (self._halves(start, end) for start, end in self._gaps)))
        within_words = sum(
            self._knows(first + second) and not self._knows(second) for first, second in broken
        )
        return within_words / len(broken)

    @cached_property
    def _keeps_words_whole(self) -> bool:
        """This holds if the document's many lines break only at hyphens that words have anyway."""
        has_dictionary = any(map(self._knows, self._text[:500].split()))
        return has_dictionary and self._text.count("\n") >= _MANY_LINES and self._syllable_breaks <= 0.2
