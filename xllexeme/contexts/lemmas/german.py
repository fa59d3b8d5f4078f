"""German lemmas. A capital marks a noun, but not where a sentence opens."""

import re

from xllexeme.contexts.lemmas.cues import Lemma, Neighbours, Role, roles_by_word
from xllexeme.contexts.lemmas.german_forms import (
    has_adjective_suffix,
    is_adjective,
    is_verb,
    listed,
    looked_up,
    stem_of,
    verb_of_participle,
    verb_of_past,
)

_ROLES = roles_by_word(
    {
        Role.SUBJECT: "ich du er sie es wir man",
        Role.OBJECT: "mich dich sich uns euch mir dir ihn ihm",
        Role.DEGREE: "sehr so zu ganz recht besonders",
        Role.PREPOSITION: "in im an am auf aus bei beim mit nach von vom zum zur für durch ohne über unter",
        Role.DETERMINER: "der die das den dem des",
    }
)
_DETERMINER = re.compile(r"(?:[dkms]?ein|ihr|unser|dies|jed|jen|all|einig|(?:man|wel|sol)ch)(?:e[mnrs]?)?")


def role(spelling: str) -> Role:
    """Return the likeliest role of a form."""
    lower = spelling.lower()
    if lower in _ROLES:
        return _ROLES[lower]
    if _DETERMINER.fullmatch(lower):
        return Role.DETERMINER
    return Role.OTHER if spelling.islower() else Role.NOUN


def lemma(spelling: str) -> Lemma:
    """Return the lemma of a form that is in lower case but for a first capital."""
    if role(spelling) not in (Role.OTHER, Role.NOUN):
        return Lemma(looked_up(spelling))
    return _with_capital(spelling) if spelling[0].isupper() else _in_lower_case(spelling)


def _with_capital(spelling: str) -> Lemma:
    adjectival = _as_adjectival_noun(spelling)
    word = adjectival or looked_up(spelling)
    if is_verb(word) and listed(f"{spelling}s") == spelling:
        # The dictionary takes "Eifer" for a form of "eifern".
        word = spelling
    lower = spelling.lower()
    if not listed(lower):
        return Lemma(word)
    other = _in_lower_case(lower)
    if not word[0].isupper():
        return other if word == looked_up(lower) else Lemma(word)
    adjective = other.other if other.cue is _is_attribute else other.word
    if adjective is None or not is_adjective(adjective):
        return Lemma(word, other.word, _opens_as_verb)
    # A participle is mostly a title there: "der Abgeordnete Müller".
    is_in_name = (adjectival or has_adjective_suffix(adjective)) and not adjective.endswith(("t", "nd"))
    return Lemma(word, adjective, _is_before_noun if is_in_name else _opens_as_adjective)


def _as_adjectival_noun(spelling: str) -> str | None:
    """Return "Abgeordnete" for all its forms. The dictionary gives them several lemmas."""
    stem = stem_of(spelling)
    declined = listed(f"{stem}em")
    is_declined = stem != spelling and declined.istitle() and declined != f"{stem}em"
    has_same_lemma = stem_of(listed(spelling) or spelling) == stem
    is_plain_noun = listed(spelling) == stem == listed(f"{stem}s")
    return f"{stem}e" if is_declined and has_same_lemma and not is_plain_noun else None


def _in_lower_case(spelling: str) -> Lemma:
    word = looked_up(spelling)
    stem = stem_of(spelling)
    if stem != spelling and is_adjective(stem):
        if is_verb(word):
            # It may be the verb's own form too, unless it is plainly a participle.
            is_participle = stem.endswith(("nd", "en")) or stem.count("ge") > word[:-3].count("ge")
            is_finite = spelling.endswith(("e", "en")) and not (is_participle and word != f"{stem}en")
            if is_finite and word == f"{spelling}n" and not stem.endswith("t"):
                return Lemma(stem, word, _has_subject)
            return Lemma(word, stem, _is_attribute) if is_finite else Lemma(stem)
        if word == f"{stem}er" and not is_adjective(word):
            return Lemma(stem)
    if spelling == f"{word}d" or (word == f"{spelling}en" and listed(f"{spelling}em") == spelling):
        return Lemma(spelling)
    if word == spelling and (verb := verb_of_participle(spelling)):
        return Lemma(verb, word, _is_graded)
    return Lemma(verb_of_past(spelling) or word) if word == spelling else Lemma(word)


def _opens_as_adjective(near: Neighbours) -> bool:
    """Tell "Gute Nacht" from "Gutes tun"."""
    return near.before == Role.START and near.after == Role.NOUN


def _opens_as_verb(near: Neighbours) -> bool:
    """Tell "Fragen Sie" from "Fragen kamen"."""
    return near.before == Role.START and near.after in (Role.SUBJECT, Role.OBJECT)


def _is_attribute(near: Neighbours) -> bool:
    """Tell "der erteilte Auftrag" from "er erteilte Aufträge"."""
    return near.after == Role.NOUN and near.before not in (Role.SUBJECT, Role.NOUN, Role.PAUSE)


def _has_subject(near: Neighbours) -> bool:
    """Tell "ich liebe" from "liebe Leute"."""
    return near.before == Role.SUBJECT or near.after in (Role.SUBJECT, Role.OBJECT, Role.DETERMINER)


def _is_graded(near: Neighbours) -> bool:
    """Tell "sehr gelassen" from "hat gelassen"."""
    return near.before == Role.DEGREE


def _is_before_noun(near: Neighbours) -> bool:
    """Tell "die Deutsche Bank" from "die Deutsche kam"."""
    return near.after == Role.NOUN
