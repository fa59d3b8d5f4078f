"""Sentences from the tokens of a sense-tagged corpus."""

from collections.abc import Iterable

_NO_SPACE_BEFORE = {*",.;:?!)", "'s", "n't"}


def join_tokens(tokens: Iterable[str]) -> tuple[str, list[tuple[int, int]]]:
    """Return a sentence as people would write it, and the start and end of each token in it."""
    text = ""
    spans = []
    for token in tokens:
        word = token.replace("_", " ").replace("``", '"').replace("''", '"')
        if text and word not in _NO_SPACE_BEFORE:
            text += " "
        spans.append((len(text), len(text) + len(word)))
        text += word
    return text, spans
