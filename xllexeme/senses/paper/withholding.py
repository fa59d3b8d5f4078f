"""Keeps the sentences of a test out of the bags."""

import re
from collections.abc import Iterable, Iterator

# A passage that has this many words in a row in common with a sentence quotes it.
_RUN = 8
_TOKEN = re.compile(r"\w+")


class Withheld:
    """The set of all passages that are one of the sentences or quote one, however they are punctuated."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._runs = {run for sentence in sentences for run in _runs(sentence)}

    def __contains__(self, passage: str) -> bool:
        return bool(self._runs) and not self._runs.isdisjoint(_runs(passage))


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    """Yield every run of words in a text. A text that is shorter than a run counts as one."""
    words = tuple(_TOKEN.findall(text.lower()))
    last_start = max(len(words) - _RUN, 0)
    for start in range(last_start + 1):
        yield words[start : start + _RUN]
