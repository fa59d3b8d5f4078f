"""What simplemma's German dictionary shows of a form through the other forms of its word."""

import re
from collections.abc import Iterator

import simplemma

from xllexeme.contexts.dictionary import dictionary_of, is_listed
from xllexeme.contexts.spelling.reforms import with_reformed_sharp_s

_ENDING = re.compile(r"e[mnrs]?\Z")
_ADJECTIVE = re.compile(r"\w{3,}(?:ig|lich|isch|bar|los|sam|haft|voll|end|iv|al|ell|är|iert)\Z")
_INSEPARABLE = re.compile(r"be|emp|ent|er|ver|zer|miss|über|unter|\w+iert\Z")
_LAST_VOWEL = re.compile(r"[ou](?=[^aeiouäöü]+\Z)")
_SHORTEST_FIRST_PART = 3
_SHORTEST_WORD = 4


def listed(form: str) -> str:
    """Return the dictionary's lemma of exactly this form, or nothing."""
    return dictionary_of("de").get(form, "")


def stem_of(form: str) -> str:
    """Return a form without what may be an adjective's ending."""
    return _ENDING.sub("", form)


def is_adjective(stem: str) -> bool:
    """Return whether a stem takes the endings that no verb has."""
    return bool(stem and listed(f"{stem}em") and listed(f"{stem}es"))


def has_adjective_suffix(stem: str) -> bool:
    """Return whether a stem ends as only adjectives do."""
    return bool(_ADJECTIVE.match(stem))


def is_verb(lemma: str) -> bool:
    """Return whether a lemma is an infinitive."""
    return lemma.islower() and lemma.endswith("n") and not is_adjective(lemma)


def looked_up(spelling: str) -> str:
    """Return a form's lemma by the dictionary, or else by its parts."""
    word = listed(spelling) or _by_parts(spelling) or simplemma.lemmatize(spelling, "de")
    return with_reformed_sharp_s(word)


def _by_parts(spelling: str) -> str | None:
    is_noun = spelling[0].isupper()
    first, _, last = spelling.rpartition("-")
    if first and last:
        # Old print has "Eisen-Bahn". The last part of "SPD-Fragen" is a noun, though it has lost its capital.
        last = looked_up(last.capitalize() if is_noun else last)
        return listed(spelling.replace("-", "")) or f"{first}-{last}"
    stem = stem_of(spelling)
    # Of some participles the dictionary has only the nouns, as "Gepflegte".
    is_participle = (
        stem != spelling and stem.endswith("t") and is_listed(spelling, "de") and bool(listed(stem))
    )
    if not is_noun and (is_participle or has_adjective_suffix(stem)):
        return stem
    return None if is_listed(spelling.lower(), "de") else _by_last_part(spelling)


def _by_last_part(spelling: str) -> str | None:
    """Return the lemma of a compound that the dictionary lacks, from its longest known last part."""
    is_noun = spelling[0].isupper()
    for start in range(_SHORTEST_FIRST_PART, len(spelling) - _SHORTEST_WORD + 1):
        first = spelling[:start]
        last = spelling[start:]
        word = listed(last.capitalize() if is_noun else last)
        if not word or word[0].isupper() != is_noun:
            continue
        if not (is_listed(first.lower(), "de") or is_listed(first[:-1].lower(), "de")):
            continue
        if is_verb(word) and is_adjective(stem_of(last)) and not last.endswith(("te", "ten")):
            # It is made of a participle, and there is no such verb.
            return first + stem_of(last)
        return (first.removesuffix("zu") if is_verb(word) else first) + word.lower()
    return None


def verb_of_past(spelling: str) -> str | None:
    """Return the verb of a past tense that the dictionary lists as a word of its own, as "brach"."""
    if spelling.endswith("t") and is_adjective(spelling):
        return None
    verb = listed(f"{spelling}st") or listed(f"{spelling}est")
    is_past = len(spelling) >= _SHORTEST_WORD and verb.endswith("en") and not verb.startswith(spelling)
    return verb if is_past and listed(f"{spelling}en") in (verb, f"{spelling}en", spelling) else None


def verb_of_participle(spelling: str) -> str | None:
    """Return the verb of a participle that the dictionary lists as an adjective, as "gefreut"."""
    if not is_adjective(spelling):
        return None
    divisions = [("", spelling)] if _INSEPARABLE.match(spelling) else []
    if "ge" in spelling:
        particle, _, rest = spelling.partition("ge")
        divisions.append((particle, rest))
    for particle, rest in divisions:
        for verb in _verbs(rest):
            if listed(particle + verb) == particle + verb:
                return particle + verb
    return None


def _verbs(participle: str) -> Iterator[str]:
    """Yield the verbs that may have this participle, less its "ge", by their second person in the past."""
    if participle.endswith("t"):
        stem = participle[:-1]
        verb = listed(f"{participle}est")
        if verb in (f"{stem}en", f"{stem}n"):
            yield verb
    elif participle.endswith("en"):
        stem = participle[:-2]
        for past in (stem, _LAST_VOWEL.sub("a", stem)):
            verb = listed(f"{past}st") or listed(f"{past}est")
            if verb.endswith("en") and verb != f"{past}en":
                yield verb
