"""Archives with known answers: shuffled dates, and nouns that gain a second sense."""

import random
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.periods import parse_periods

PLANTED = 30
MIN_COUNT = 20
_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
_AS_NOUN = re.compile(r"\b(?:the|an?|our|its|their) ([a-z]{4,})(?= (?:of|is|are|was|were|has|have)\b|[.,;])")


def shuffled(rows, seed):
    """Return the rows with their dates dealt out anew, so that no word has changed."""
    dates = random.Random(seed).sample([row["date"] for row in rows], len(rows))
    return [row | {"date": date} for row, date in zip(rows, dates, strict=True)]


class _Census(NamedTuple):
    """A census has, by lemma, the earlier count, the later usages, the forms, and the count as a noun."""

    before: Counter
    # Each usage as its row's number, its start and its form.
    after: dict[str, list[tuple[int, int, str]]]
    forms: dict[str, Counter]
    as_noun: Counter


def planted(rows, periods, share, seed, least=(MIN_COUNT, MIN_COUNT)):
    """Return the rows with hosts written over other nouns in the later period, and each host's donor.

    `share` of a host's later usages, counted by lemma, then stand in its donor's contexts. A host has at
    `least` so many usages in the two periods.
    """
    chance = random.Random(seed)
    before, after, forms, as_noun = _take_census(rows, periods)
    nouns = sorted(word for word in as_noun if _is_noun(word, forms[word], as_noun[word]))
    chance.shuffle(nouns)
    donors = {}
    edits = defaultdict(list)
    for host in nouns:
        needed = round(len(after[host]) * share / (1 - share))
        taken = {host, *donors, *donors.values()}
        able = [noun for noun in nouns if noun not in taken and len(after[noun]) >= needed]
        is_rare = before[host] < least[0] or len(after[host]) < least[1]
        if is_rare or host in donors.values() or not able:
            continue
        donors[host] = chance.choice(able)
        plural = next((form for form, _ in forms[host].most_common() if _is_plural(form, host)), host)
        for number, start, form in chance.sample(after[donors[host]], needed):
            written = plural if _is_plural(form.lower(), donors[host]) else host
            edits[number].append((start, form, written.capitalize() if form[0].isupper() else written))
        if len(donors) == PLANTED:
            break
    return [row | {"text": _edited(row["text"], edits[number])} for number, row in enumerate(rows)], donors


def _take_census(rows, periods):
    lexicon = Lexicon("en", by_lemma=True)
    earlier, later = parse_periods(periods.split(","))
    census = _Census(Counter(), defaultdict(list), defaultdict(Counter), Counter())
    for number, row in enumerate(rows):
        year = int(row["date"][:4])
        for form in _AS_NOUN.findall(row["text"]):
            census.as_noun[lexicon.entry(form).word] += 1
        for found in _WORD.finditer(row["text"]):
            word, form, offset, *_ = lexicon.entry(found[0])
            census.forms[word][form] += 1
            if earlier.first <= year <= earlier.last:
                census.before[word] += 1
            if later.first <= year <= later.last:
                census.after[word].append((number, found.start() + offset, form))
    return census


def _is_noun(word, forms, as_noun):
    """Say whether a word often stands where a noun does, and is rarely a name or an inflected verb."""
    total = forms.total()
    plain = sum(count for form, count in forms.items() if form == word or _is_plural(form, word))
    return as_noun >= 0.1 * total and plain >= 0.9 * total


def _is_plural(form, word):
    return form != word and form.islower() and form.endswith("s")


def _edited(text, edits):
    for start, old, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[start + len(old) :]
    return text
