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

    @property
    def previous(self) -> str:
        """The token just before the target."""
        return self.before[0]

    @property
    def following(self) -> str:
        """The token just after the target."""
        return self.after[0]


def neighbours(target: Target) -> Neighbours:
    """Return the tokens around a target, with at least two on each side."""
    left = _LETTER_A.sub("letter", target.left(_REACH))
    before = _TOKEN.findall(spelling(left))
    after = _TOKEN.findall(spelling(target.right(_REACH)))
    return Neighbours([*reversed(before), "", ""], [*after, "", ""])


def has_own_capital(target: Target) -> bool:
    """Tell whether the word has a capital that neither a sentence's start nor a headline explains."""
    if not target.form[:1].isupper():
        return False
    left = target.left(_REACH)
    last = left.rstrip()[-1:]
    if not any(map(str.isalpha, left)) or last in _SENTENCE_ENDS or left.endswith(_OPENING_QUOTES):
        return False
    return not _is_headline(target)


def _is_headline(target: Target) -> bool:
    """Tell whether every longer word nearby has a capital."""
    nearby = f"{target.left(_REACH)} {target.right(_REACH)}".split()
    words = [word for word in nearby if len(word) > 3 and word[0].isalpha()]
    return len(words) > 1 and all(word[0].isupper() for word in words)


def is_acronym(target: Target) -> bool:
    """Tell whether the word is in capitals, and the words nearby are not."""
    form = target.form.removesuffix("'s").removesuffix("’s")
    return len(form) > 1 and form.isupper() and not (target.left(_REACH) + target.right(_REACH)).isupper()
