"""What the rules about lines share."""

import re

# These two stand in a text only while it is read: the end of a heading, and a character that is to go.
BREAK = "\x1e"
DROPPED = "\x1a"
STOPS = ".!?…。！？।॥؟۔։።"
PAUSES = ",;:，、；：،؛"
CLOSERS = "\"')]”’」』）"
YEARS = range(1000, 2100)
_NEXT_LETTER = re.compile(r"[\s\"'(\[]*+(.?)")
_WORD = re.compile(r"\S*")
# Nothing further off than this decides anything, which keeps endless lines and gaps cheap.
_REACH = 2000


def text_end(text: str, position: int) -> int:
    """Return where the last visible character before a position ends."""
    for reach in (16, _REACH):
        start = max(position - reach, 0)
        if visible := text[start:position].rstrip():
            return start + len(visible)
    return start


def last_mark(text: str, end: int) -> str:
    """Return the character before `end`, past closing quotes and brackets. A text's start gives a stop."""
    return text[max(end - 6, 0) : end].rstrip().rstrip(CLOSERS)[-1:] or "."


def goes_on_at(text: str, position: int) -> bool:
    """Return whether the next word is in lower case, and so opens no sentence."""
    found = _NEXT_LETTER.match(text, position)
    return bool(found and found[1].islower())


def line_before(text: str, end: int) -> str:
    """Return the part of a line that stands before `end`."""
    return text[text.rfind("\n", 0, end) + 1 : end]


def line_from(text: str, start: int) -> str:
    """Return the rest of the line, without white space at its end."""
    end = text.find("\n", start)
    return text[start : end if end >= 0 else None].rstrip()


def first_word(line: str) -> str:
    """Return what stands before the first space."""
    found = _WORD.match(line)
    return found[0] if found else ""
