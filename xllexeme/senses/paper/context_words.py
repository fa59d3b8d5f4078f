"""The words of a text that the graph and the bags go by."""

from xllexeme.contexts.function_words import FUNCTION_WORDS
from xllexeme.senses.targets import SENTENCE_REACH, WORD, Target


def content_words(text: str) -> list[str]:
    """Return a text's words, without function words and single letters."""
    return [word for word in WORD.findall(text) if len(word) > 1 and word.lower() not in FUNCTION_WORDS]


def context_words(target: Target) -> list[str]:
    """Return the content words around a target, as far as a long sentence would reach."""
    return content_words(f"{target.left(SENTENCE_REACH)} {target.right(SENTENCE_REACH)}")
