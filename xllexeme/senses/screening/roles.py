"""Keeps function words from the senses of their homographs: "who" is not the World Health Organization."""

import re

from xllexeme.senses.languages import Candidate, Language
from xllexeme.senses.screening.closed_classes import AUXILIARIES, CLOSED_CLASSES, plain, word_set
from xllexeme.senses.screening.english_roles import EnglishRoles
from xllexeme.senses.screening.neighbours import has_own_capital, is_acronym, neighbours
from xllexeme.senses.targets import FUNCTION, Target

_CONTRACTION = re.compile(r"(\w+)'(?:s|ll|d|re|ve|m)?")
# Articles double as pronouns, as in "el que", so only these forms are nouns after one: "le son", "el este".
_NOUNS_TOO = {
    "fr": word_set("son ton or car pas est été être avoir sommes devant avant pendant vers moi"),
    "es": word_set("este sobre bajo ser era haber son"),
}
_DETERMINERS = word_set("""le l un du au des les aux ce cet mon ton son ma ta sa mes ses leur leurs notre
    votre quelques chaque premier el una los unos del al este ese mi tu su mis sus""")
_NOUN_PHRASES = {("en", "or"), ("d", "or"), ("en", "été")}
# These are verbs after a subject, as in "yo como" and "elle entre".
_VERBS_TOO = word_set("como entre bajo une meine")
_SUBJECTS = word_set("yo él ella je il elle on ich")
_POLITE_PRONOUNS = word_set("sie ihr ihnen ihre ihren ihrem ihrer du dir dich usted vous")
_PARTICIPLES = {
    "fr": re.compile(r"\w+(ée?s?|[iu]e?s?|it|ert)"),
    "es": re.compile(r"\w+([aií]d[oa]s?|ndo|cho|sto|rto|lto)"),
    "de": re.compile(r"\w*(ge|be|ver|er|ent|zer)\w+(t|en)|\w+iert|worden"),
    "ro": re.compile(r"\w+([aiuâ]t[ăe]?|[aiu]ți|s[ăe]?)|fost"),
    "it": re.compile(r"\w+[aiu]t[oaie]"),
    "pt": re.compile(r"\w+[ai]d[oa]s?"),
    "nl": re.compile(r"\w*(ge|be|ver|ont)\w+(t|d|en)"),
}
_ADVERBS = word_set("pas jamais plus déjà bien toujours mai")


class Roles:
    """Rules that tell one language's function words from the content words that are spelt like them."""

    def __init__(self, language: Language) -> None:
        self._code = language.code
        self._english = EnglishRoles(language.wordnet)
        self._closed = CLOSED_CLASSES.get(self._code, frozenset())
        self._auxiliaries = AUXILIARIES.get(self._code, frozenset())

    def is_listed(self, target: Target) -> bool:
        """Tell whether the form is a function word's, whatever it is here."""
        word = _word_of(target)
        return word in self._closed or word in self._auxiliaries

    def content_senses(self, target: Target, candidates: list[Candidate]) -> list[Candidate] | None:
        """Return the candidates that the word's role allows, or None for a function word."""
        if target.pos == FUNCTION:
            return None
        if not self.is_listed(target):
            return candidates
        word = _word_of(target)
        # A stated part of speech is believed, except that some tag sets call a modal a verb.
        if target.pos and not (target.pos == "v" and word in ("can", "will")):
            return candidates
        if self._code == "en":
            parts = self._english.content_parts(target, word)
        else:
            parts = self._content_parts(target, word)
        allowed = [candidate for candidate in candidates if candidate.sense.pos in parts]
        # The noun "US" is no plural of "u".
        as_written = [found for found in allowed if found.sense.pos != "n" or found.lemma == word]
        return as_written or allowed or None

    def _content_parts(self, target: Target, word: str) -> str:
        around = neighbours(target)
        previous = around.previous
        if is_acronym(target) or (has_own_capital(target) and word not in _POLITE_PRONOUNS):
            return "n"
        is_in_noun_phrase = previous in _DETERMINERS or (previous, word) in _NOUN_PHRASES
        if word in _NOUNS_TOO.get(self._code, ()) and is_in_noun_phrase:
            return "na"
        if word in _VERBS_TOO and previous in _SUBJECTS:
            return "v"
        # The German infinitive "sein" closes its clause, and the possessive never does.
        if word in self._closed or (word == "sein" and around.following.isalpha()):
            return ""
        return "" if self._has_participle(around.before, around.after) else "v"

    def _has_participle(self, before: list[str], after: list[str]) -> bool:
        if self._code in ("de", "nl"):
            # The participle closes a main clause, and stands before the auxiliary in any other.
            end = next(place for place, token in enumerate(after) if not token.isalnum() or token == "und")
            token = after[end - 1] if end else before[0]
        else:
            token = next(token for token in after if token not in _ADVERBS)
        return token not in self._closed and bool(_PARTICIPLES[self._code].fullmatch(token))


def _word_of(target: Target) -> str:
    """Return the first word of a contraction such as "who's", without punctuation that the mark took in."""
    word = plain(target.form).strip('.,;:!?"“”()-')
    if word in ("ca", "wo") and neighbours(target).following == "n't":
        return "cannot"
    found = _CONTRACTION.fullmatch(word)
    return found[1] if found else word
