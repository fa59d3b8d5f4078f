"""Made-up training examples: planted senses and spelling errors."""

from collections import defaultdict
from random import Random

from xllexeme.datasets.examples import Pair, Usage

_SHORTEST_TO_MISSPELL = 3


def planted(pairs: list[Pair], share: float, random: Random) -> list[Pair]:
    """Return pairs of two meanings, made by writing one pair's word over the target of another.

    Annotated pairs hold only senses that the base model knows, and a new sense is one that it does not.
    """
    # The same word before the target mostly means the same part of speech.
    by_word_before = defaultdict(list)
    for pair in pairs:
        by_word_before[_word_before(pair.second)].append(pair)
    made = []
    for host in random.sample(pairs, round(share * len(pairs))):
        donor = random.choice(by_word_before[_word_before(host.second)])
        if donor.word == host.word:
            donor = random.choice(pairs)
        if donor.word != host.word:
            text, start, end = host.second
            usage = _with_target(donor.second, text[start:end])
            made.append(Pair(host.word, host.first, usage, 0.0))
    return made


def misspelled(usage: Usage, random: Random) -> Usage:
    """Return the usage with one letter of its target changed, as by old spelling, OCR or inflection."""
    text, start, end = usage
    word = text[start:end]
    letters = [letter for letter in text if letter.isalpha()]
    if len(word) < _SHORTEST_TO_MISSPELL or not letters:
        return usage
    place = random.randrange(1, len(word))
    letter = random.choice(letters).lower()
    inserted = word[:place] + letter + word[place:]
    replaced = word[:place] + letter + word[place + 1 :]
    doubled = word[:place] + word[place] + word[place:]
    appended = word + letter
    recased = word[0].swapcase() + word[1:]
    return _with_target(usage, random.choice([inserted, replaced, doubled, appended, recased]))


def _word_before(usage: Usage) -> str:
    text, start, _ = usage
    words = text[:start].lower().split()
    return words[-1] if words else ""


def _with_target(usage: Usage, word: str) -> Usage:
    text, start, end = usage
    return text[:start] + word + text[end:], start, start + len(word)
