"""What is known of English words: their parts of speech."""

import warnings
from functools import cache
from typing import Any

from xllexeme.common.errors import needs_extra
from xllexeme.contexts.function_words import PRONOUNS

# Nouns, pronouns and adjectives say who did what to whom, so their places count double.
_HEAVY_TAGS = ("NN", "PRP", "WP", "JJ")
_HEAVY = 2.0


def is_english(words: list[str]) -> bool:
    """Tell whether most of a sentence's words are in the English tagger's lexicon."""
    lexicon = _tagger().lexicon
    known = [word for word in words if word in lexicon or word.lower() in lexicon]
    return 2 * len(known) > len(words)


def order_weights(words: list[str]) -> list[float]:
    """Return how much each word's place counts.

    In another language only the pronouns are known, so the English side of a pair sets the weights.
    """
    if not is_english(words):
        return [_HEAVY if word.lower() in PRONOUNS else 1.0 for word in words]
    return [_HEAVY if tag.startswith(_HEAVY_TAGS) else 1.0 for _, tag in _tagger().find_tags(words)]


@cache
def _tagger() -> Any:
    """Load TextBlob's tagger, which is optional and imports NLTK."""
    with needs_extra("word order"):
        from textblob.en import parser
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        parser.lexicon.load()
    return parser
