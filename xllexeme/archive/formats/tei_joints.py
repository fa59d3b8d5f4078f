"""Where the pieces of a TEI text meet: broken words, illegible letters and wrapped lines."""

import re

import regex

from xllexeme.archive.formats.builder import SPACE, Builder
from xllexeme.archive.formats.markup import UNSPACED, Element

GAP_ATTRIBUTES = ("unit", "extent", "reason")
_HYPHENS = ("-", "\xad", "¬", "⸗")
_BROKEN_END = re.compile(rf"[^\W\d_][{''.join(_HYPHENS)}]")
# In a script without spaces, the letters beside a gap are a whole clause and no scrap.
_LETTER = r"[[\p{L}\p{M}'’]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"
_FIRST_SCRAP = regex.compile(rf"(?V1){_LETTER}*")
_LAST_SCRAP = regex.compile(rf"(?V1r){_LETTER}*")
_WHOLE_UNITS = re.compile(
    "word|line|page|lea[fv]|para|chap|graphic|illus|image|fig|foreign|latin|music|math|sampl|editorial", re.I
)
_UNSPACED_PAIR = re.compile(UNSPACED * 2)
_UNSPACED_LINE = re.compile(rf"\n[ \t]*+{UNSPACED}")
_WRAPPED = re.compile(rf"(?<={UNSPACED})[ \t]*+\n\s*+(?={UNSPACED})")
# The Text Creation Partnership marks a line end within a word by one of these bars.
_LINE_BAR = re.compile(r"[∣¦](?<=[^\W\d].)(?=[^\W\d])")


def cuts_a_word(gap: Element) -> bool:
    """Return whether a <gap> may stand for some letters of a word, and not for whole words or more."""
    return not _WHOLE_UNITS.search(" ".join(gap.get(name, "") for name in GAP_ATTRIBUTES))


def _without_line_ends(text: str) -> str:
    """Return the text without the line ends that stand for no space."""
    if "∣" in text or "¦" in text:
        text = _LINE_BAR.sub("", text)
    return _WRAPPED.sub("", text) if _UNSPACED_LINE.search(text) else text


class Joiner(Builder):
    """A joiner is a builder that takes text as XML has it, and mends it where the markup cuts a word."""

    def __init__(self) -> None:
        super().__init__()
        self._is_after_gap = False
        self._last_gap_at = 0
        # Whether the space that is asked for is only a line end of the file.
        self._is_wrapped = False

    def write(self, text: str | None) -> None:
        """Append text with its white space collapsed."""
        if text and self._is_after_gap:
            text = text[_FIRST_SCRAP.match(text).end() :]
            self._is_after_gap = not text
        if not text:
            return
        if text.isspace():
            if self.gap == "":
                self.gap = SPACE
            self._is_wrapped |= "\n" in text
            return
        if not text.isascii():
            text = _without_line_ends(text)
        if text[0].isspace():
            self.separate(SPACE)
            self._is_wrapped |= text.lstrip(" \t").startswith("\n")
        words = " ".join(text.split())
        if self.gap == SPACE and self._is_wrapped and _UNSPACED_PAIR.match(self.last_character() + words[0]):
            self.gap = ""
        self.add(words)
        self._is_wrapped = False
        if text[-1].isspace():
            self.gap = SPACE
            self._is_wrapped = text.rstrip(" \t").endswith("\n")

    def end_word(self, gap: str) -> None:
        """Ask for at least this much space before the next piece, which then is no scrap."""
        self._is_after_gap = False
        self.separate(gap)

    def ends_in_broken_word(self) -> bool:
        """Return whether the text so far ends in a letter and a hyphen."""
        return _BROKEN_END.fullmatch("".join(piece[-2:] for piece in self.parts[-2:])[-2:]) is not None

    def join_broken_word(self) -> None:
        """Hold the next piece to the last one, without the hyphen between them."""
        ends_in_hyphen = self.gap is not None and self.last_character() in _HYPHENS
        if ends_in_hyphen and self._is_open_ended():
            self.take_back(1)
        self.gap = None

    def extend_word(self, end: str) -> None:
        """Append the end of the last marked word, which stands in an element of its own."""
        word = self.tokens.pop()
        self.join_broken_word()
        self.resume_sentence()
        if end:
            self.add(end)
        if self.length > word.start:
            self.tokens.append(word._replace(end=self.length))

    def drop_scraps(self) -> None:
        """Leave out the letters that touch this place on either side, since they make no word."""
        while self.parts and not self.gap and self._is_open_ended():
            scrap = _LAST_SCRAP.match(self.parts[-1])[0]
            if not scrap:
                break
            self.take_back(len(scrap))
        if self.last_character().isalnum():
            self.gap = self.gap or SPACE
        self._is_after_gap = True
        self._last_gap_at = self.length
        self._is_wrapped = False

    def _is_open_ended(self) -> bool:
        """Return whether anything follows the last marked word and the last illegible gap."""
        last_word_end = self.tokens[-1].end if self.tokens else 0
        return self.length > max(last_word_end, self._last_gap_at)
