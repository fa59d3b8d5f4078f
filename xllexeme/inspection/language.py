"""The language that an archive appears to be in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from threading import Thread
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.contexts.languages import language_code

_LEAST_LETTERS = 30
_LEAST_PROBABILITY = 0.9


def apparent_languages(texts: Sequence[str]) -> dict[str, int]:
    """Count the texts by their language, the commonest first. Those that are too short are judged as one."""
    languages = Counter(filter(None, map(_language_of, texts)))
    if not languages and (of_all := _language_of("\n".join(texts))):
        languages[of_all] = len(texts)
    return dict(languages.most_common())


def load_meanwhile() -> None:
    """Load the model of languages in the background, while the caller waits for something else."""
    Thread(target=_identifier).start()


def by_code(stated: Mapping[str, int]) -> Counter[str]:
    """Count by their codes the languages that documents state, leaving out those that are not known."""
    counts: Counter[str] = Counter()
    for name, count in stated.items():
        with suppress(UserError):
            counts[language_code(name)] += count
    return counts


def _language_of(text: str) -> str | None:
    if sum(map(str.isalpha, text)) < _LEAST_LETTERS:
        return None
    code, probability = _identifier().classify(text)
    if probability >= _LEAST_PROBABILITY:
        with suppress(UserError):
            return language_code(code)
    return None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
