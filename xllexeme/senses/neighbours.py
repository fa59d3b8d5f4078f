"""The tokens on either side of a marked word."""

from typing import NamedTuple

import regex

from xllexeme.senses.targets import Target, spelling

_TOKEN = regex.compile(
    r"n['’]t\b|(?<=\w)['’](?:s|ll|d|re|ve|m)\b|\w+?(?=n['’]t\b)|\w+|[^\w\s\"“”'‘’«»*]", regex.I
)
# The "A" of "plan A" is no article.
_LETTER_A = regex.compile(r"(?<=\p{Ll} )A(?= $)")
_REACH = 80
_SENTENCE_ENDS = frozenset(".!?:¿¡(—–•")
_OPENING_QUOTES = tuple('"“‘«')


class Neighbours(NamedTuple):
    """Lower-case words and punctuation, the nearest first. An empty string stands for the text's edge."""

    before: list[str]
    after: list[str]


def neighbours(target: Target) -> Neighbours:
    """The tokens around a target, with at least two on each side."""
    left = _LETTER_A.sub("letter", _left_of(target))
    before = _TOKEN.findall(spelling(left))
    after = _TOKEN.findall(spelling(_right_of(target)))
    return Neighbours([*reversed(before), "", ""], [*after, "", ""])


def has_own_capital(target: Target) -> bool:
    """Whether the word has a capital that neither a sentence's start nor a headline explains."""
    if not target.form[:1].isupper():
        return False
    left = _left_of(target)
    last = left.rstrip()[-1:]
    if not any(map(str.isalpha, left)) or last in _SENTENCE_ENDS or left.endswith(_OPENING_QUOTES):
        return False
    return not _is_headline(target)


def _is_headline(target: Target) -> bool:
    """Whether every longer word nearby has a capital."""
    nearby = f"{_left_of(target)} {_right_of(target)}".split()
    words = [word for word in nearby if len(word) > 3 and word[0].isalpha()]
    return len(words) > 1 and all(word[0].isupper() for word in words)


def is_acronym(target: Target) -> bool:
    """Whether the word is in capitals, and the words nearby are not."""
    form = target.form.removesuffix("'s").removesuffix("’s")
    return len(form) > 1 and form.isupper() and not (_left_of(target) + _right_of(target)).isupper()


def _right_of(target: Target) -> str:
    return target.text[target.end : target.end + _REACH]


def _left_of(target: Target) -> str:
    return target.text[max(target.start - _REACH, 0) : target.start]
