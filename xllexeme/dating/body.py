"""Cut off what stands above a text's prose, since a title page or a field may state its date."""

import re

from xllexeme.dating.words import datable_words

_GUTENBERG = re.compile(r"\*\*\* ?(START|END) OF TH(?:E|IS) PROJECT GUTENBERG[^\n]*")
_LINE = re.compile(r"(?P<content>.+)(?P<space>\s*)")
_FIELD = re.compile(r"\W{0,9}\w+(?:[ _-]\w+)?\W{0,2}:\s")
_STOP = re.compile(r"[.!?…。]")
# In characters. Only a short header may be more than half of a text.
_SHORT_HEADER = 600
_LONGEST_HEADER = 3000
_LONGEST_TITLE = 200
_PROSE_WORDS = 3


def body(text: str) -> str:
    """Return a text from its first line of prose on, without the title page or the fields above it."""
    text = _without_licence(text).strip()
    longest_header = min(max(len(text) // 2, _SHORT_HEADER), _LONGEST_HEADER)
    after_fields = None
    for line in _LINE.finditer(text, 0, 2 * _LONGEST_HEADER):
        if line.start() > longest_header:
            break
        if _is_field(line["content"]):
            continue
        if _is_prose(line["content"], stands_alone=line["space"].count("\n") > 1):
            return text[line.start() :]
        if after_fields is None:
            after_fields = line.start()
    # Verse and lists have no prose, and lose only their fields.
    return text[after_fields:]


def _without_licence(text: str) -> str:
    """Return what stands between Project Gutenberg's markers, if the text has any."""
    first, *rest = _GUTENBERG.split(text)
    books = [book for marker, book in zip(rest[::2], rest[1::2], strict=True) if marker == "START"]
    return "".join(books) if books else first


def _is_field(line: str) -> bool:
    return bool(_FIELD.match(line)) and len(line) < _LONGEST_TITLE


def _is_prose(line: str, stands_alone: bool) -> bool:
    if stands_alone and len(line) < _LONGEST_TITLE and not _STOP.search(line):
        return False
    # Titles leave their short words in lower case.
    long_words = [token for token in line[:_LONGEST_TITLE].split() if len(token) > 3 and datable_words(token)]
    capitalised = sum(word[0].isupper() for word in long_words)
    return len(long_words) - capitalised >= max(_PROSE_WORDS, capitalised / 2)
