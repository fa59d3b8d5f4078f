"""An archive's text on its way to a terminal, which it must not drive."""

import re

# Control characters, line separators, and the marks that reorder the rest of a line.
_UNSAFE = [*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_AS_SPACES = dict.fromkeys(_UNSAFE, " ")
_UNSAFE_PATTERN = re.compile(f"[{''.join(map(chr, _UNSAFE))}]")


def plain_line(text: str) -> str:
    """Return text with a space for each character that a terminal would obey."""
    return text if text.isprintable() else text.translate(_AS_SPACES)


def plain_json(line: str) -> str:
    """Return a line of JSON with an escape for each such character, so that it parses as before."""
    return _UNSAFE_PATTERN.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
