"""One way to write the dashes inside a sentence: the typewriter's."""

import re
from collections.abc import Iterator

from xllexeme.contexts.layout.rewriting import Edit, Rewritten, swapped
from xllexeme.contexts.layout.typography import UNSPACED

# These languages print a dash before speech, and their dashes are left as they are.
DASH_DIALOGUE = frozenset("bg ca el es fi fr gl hu it lt lv nb nn pl pt ro ru sv tr uk vi".split())  # noqa: SIM905
_NO_WORD = ".!?\n\0"
_SPACED_EM_DASH = re.compile(rf"—(?<=[^{_NO_WORD}] —)(?= )")
_CLOSE_EM_DASH = re.compile(rf"—(?:(?<=[^\s\0]—)|(?<=[^{_NO_WORD}:] —))")
_TYPED_DASH = re.compile("---?")


def plain_dashes(reading: Rewritten, language: str) -> None:
    """Rewrite each dash as "a - b" or "a--b". The text must have single spaces."""
    if language in DASH_DIALOGUE or language in UNSPACED:
        return
    reading.text = _SPACED_EM_DASH.sub("-", swapped(reading.text, {"–": "-", "―": "—"}))
    reading.replace(_CLOSE_EM_DASH, "--")
    # Two dashes may both give up the space between them.
    reading.edit(dict.fromkeys(_evenly_spaced(reading.text)))


def _evenly_spaced(text: str) -> Iterator[Edit]:
    """Yield edits that drop a space on only one side of a dash: it may as well have been a line end."""
    for found in _TYPED_DASH.finditer(text):
        start, end = found.span()
        space_after = text[end : end + 1] == " "
        if start >= 2 and text[start - 1] == " " and text[start - 2] not in _NO_WORD:
            yield (start, end, "-") if space_after else (start - 1, start, "")
        elif space_after and start and text[start - 1] not in " \n\0":
            yield end, end + 1, ""
