"""What is written in letters and is no word: URLs, e-mail addresses, handles and identifiers."""

import re
from collections.abc import Iterator

import numpy as np
import regex

from xllexeme.contexts.layout.rewriting import span_arrays

# A path ends at a space, a quotation mark, a dash or a script that has no spaces.
_PATH = r"(?:[^\s\0<>\"\u0e00-\u0eff\u2014\u3000-\u9fff\uff00-\uffef-]|-(?!-))*+"
_HOST = r"[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++"
_DOMAINS = "com|org|net|edu|gov|mil|int|info|biz|(?:co|ac)(?=\\.[a-z]{2}\\b)"
_NAME_BEFORE = regex.compile(r"(?r)[A-Za-z0-9][A-Za-z0-9._%+:-]*")
_LONGEST_NAME = 200
# Each pattern starts with a plain character, for speed. The flag says whether a name stands before it.
_PATTERNS = [
    (sign, re.compile(pattern), has_name)
    for sign, pattern, has_name in [
        ("/", rf"://{_PATH}", True),
        ("/", rf"/(?:(?<=\b10\.\d{{4}}/)|(?<=\b10\.\d{{5}}/)){_PATH}", True),
        ("/", r"/(?<=(?<![\w.'-])[ru]/)[A-Za-z0-9_-]{3,}", True),
        ("@", rf"@(?<=[A-Za-z0-9_]@){_HOST}", True),
        ("@", r"@(?<![A-Za-z0-9_@À-ÿ]@)[A-Za-z0-9_]++(?:[.@][a-z0-9_]++)*+", False),
        (
            ".",
            rf"\.(?=[A-Za-z0-9])(?:(?<=\b(?:www|WWW)\.){_PATH}"
            r"|(?:(?<=[A-Za-z0-9]{2}\.)|(?<=\b[tx]\.))"
            rf"(?:(?:{_DOMAINS})(?:\.[a-z]{{2}})?(?![A-Za-z0-9-])(?:/{_PATH})?|[a-z]{{2,3}}/{_PATH}))",
            True,
        ),
    ]
]
# Letters and digits that alternate, as in a hash or a UUID.
_IDENTIFIER = re.compile(r"(?=.{10})(?:[^0-9]*+[0-9]++(?=[A-Za-z])){3}|(?=.*[0-9])[0-9a-f-]{16,}\Z")


def is_identifier(form: str) -> bool:
    """Return whether a form is a machine's name for something."""
    return form.isascii() and bool(_IDENTIFIER.match(form))


def outside_addresses(text: str, starts: np.ndarray) -> np.ndarray:
    """Return a mask of the words, given by their rising starts, that are no part of an address."""
    outside = np.ones(len(starts), bool)
    firsts, stops = np.searchsorted(starts, span_arrays(list(_addresses(text))))
    for first, stop in zip(firsts.tolist(), stops.tolist(), strict=True):
        outside[first:stop] = False
    return outside


def _addresses(text: str) -> Iterator[tuple[int, int]]:
    for sign, pattern, has_name in _PATTERNS:
        if sign not in text:
            continue
        for found in pattern.finditer(text):
            start, end = found.span()
            if has_name and (name := _NAME_BEFORE.match(text, max(start - _LONGEST_NAME, 0), start)):
                # A dash or an ellipsis parts the address from the word before it.
                start -= len(re.split(r"--|\.\.", name[0])[-1])
            yield start, end
