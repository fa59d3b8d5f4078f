"""An archive's text on its way to a terminal, which it must not drive."""

# Control characters, line separators, and the marks that reorder the rest of a line.
_UNSAFE = [*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_AS_SPACES = dict.fromkeys(_UNSAFE, " ")
_AS_ESCAPES = {code: f"\\u{code:04x}" for code in _UNSAFE}


def plain_line(text: str) -> str:
    """Return text with a space for each character that a terminal would obey."""
    return text if text.isprintable() else text.translate(_AS_SPACES)


def plain_json(line: str) -> str:
    """Return a line of JSON with an escape for each such character, so that it parses as before."""
    return line.translate(_AS_ESCAPES)
