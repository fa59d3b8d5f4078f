"""Subtitles in SubRip, WebVTT, YouTube's SBV or SubStation Alpha: what is said, and each line of it once."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.plain.parts import with_line_feeds
from xllexeme.archive.io.streams import decode

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d(?:[.,:]\d{1,3})?"
_TIMING = re.compile(
    rf"^[ \t]*+(?:{_TIME} ?--?> ?{_TIME}.*|\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+[ \t]*)$", re.M
)
_OPENING = re.compile(rf"WEBVTT\b|\[Script Info\]|(?:\d+[ \t]*\n)?{_TIMING.pattern}", re.M)
_DIALOGUE = re.compile(r"^Dialogue:(?:[^,\n]*,){9}(.*)", re.M)
_COMMENT = re.compile(r"\n\n(?:NOTE|STYLE|REGION)(?!\S).*(?:\n.+)*")
_CUE_NAME = re.compile(r"\n(?:\n.+|[ \t]*+\d+[ \t]*)\n\Z")
_MARKUP = re.compile(r"<rt>[^<]*|</?[A-Za-z\d][^<>\n]*>|\{[\\a-zA-Z][^{}\n]*\}")
# Captions for the deaf name sounds and speakers.
_SOUND = re.compile(r"\[[^\[\]]{1,80}\]|\([^()a-z\d]{2,80}\)|^[- ]*+\([^()]{1,80}\)|[♪♫]", re.M)
_SPEAKER = re.compile(r"^[ \t]*+(?:(?:>>+|-(?!\d))[ \t]*+)?(?:[A-Z][A-Z\d .'#-]{0,30}:(?!\S))?", re.M)
_CREDIT = re.compile(
    r"^\W*(?:sub(?:title[sd]|s|bed)|caption(?:s|ed|ing)|(?:re)?sync(?:ed|hronized)?)"
    r"(?: (?:and|&) \w+| provided| created| ripped)? by\b|opensubtitles|addic7ed|amara\.org",
    re.I,
)
# The most lines that a caption keeps on the screen while it rolls.
_SCREEN_LINES = 4

# A cue is the lines that are on the screen together.
_Cue = list[str]


def read(entry: Entry) -> Iterator[Found]:
    """Yield the file as one document."""
    text = with_line_feeds(decode(entry.read(), entry.options.encoding))
    if text.strip() and not (_TIMING.search(text) or _DIALOGUE.search(text)):
        yield entry.reject("unreadable", "is named as subtitles, but has no timed lines")
    else:
        yield entry.document(spoken_text(text))


def is_subtitles(head: str) -> bool:
    """Return whether a text that begins so is subtitles, whatever its file is called."""
    return _OPENING.match(head) is not None


def spoken_text(text: str) -> str:
    """Return what is said, without times, markup, sounds, speakers' names and the repeats of rolling."""
    cues = [cue for written in _written_cues(text) if (cue := _said(written))]
    repeats = [_repeated_length(previous, cue) for previous, cue in pairwise([[], *cues])]
    lines = [" ".join(cue) for cue in cues]
    # People repeat each other too, but only rolling repeats a line and then adds to it, again and again.
    grown = [line[:repeat] for repeat, line in zip(repeats, lines, strict=True) if 0 < repeat < len(line)]
    if len(grown) > len(cues) / 4 and sum(len(kept.split()) for kept in grown) > 2:
        lines = [line[repeat:].lstrip() for repeat, line in zip(repeats, lines, strict=True)]
    return " ".join(filter(None, lines))


def _written_cues(text: str) -> list[str]:
    if not _TIMING.search(text):
        return [re.sub(r"\\[Nn]", "\n", line).replace("\\h", " ") for line in _DIALOGUE.findall(text)]
    cues = _TIMING.split(text)[1:]
    is_webvtt = text.lstrip().startswith("WEBVTT")
    if is_webvtt:
        cues = [_COMMENT.sub("", cue) for cue in cues]
    # The number or name of each cue stands before its times, and so at the end of the cue before it.
    return [*(_CUE_NAME.sub("", cue) for cue in cues[:-1]), cues[-1]]


def _said(written: str) -> _Cue:
    text = html.unescape(_MARKUP.sub("", written))
    if _CREDIT.search(text):
        return []
    text = _SPEAKER.sub("", _SOUND.sub("", text))
    return [" ".join(words) for line in text.split("\n") if (words := line.split())]


def _repeated_length(previous: _Cue, cue: _Cue) -> int:
    """Return how many characters at the start of a cue are the last lines of the one before."""
    line = " ".join(cue) + " "
    for count in range(_SCREEN_LINES, 0, -1):
        kept = " ".join(previous[-count:])
        if line.startswith(kept + " "):
            return len(kept)
    return 0
