"""Whether the form of an English function word is one here, or a content word as in "a tin can"."""

from xllexeme.senses.screening.closed_classes import word_set
from xllexeme.senses.screening.english_words import (
    BE,
    CLAUSE_ENDS,
    DETERMINERS,
    DO,
    HAVE,
    MODALS,
    NEGATIONS,
    PARTICLES,
    PREPOSITIONS,
    SUBJECTS,
    EnglishWords,
)
from xllexeme.senses.screening.neighbours import Neighbours, has_own_capital, is_acronym, neighbours
from xllexeme.senses.targets import Target
from xllexeme.senses.wordnet import WordNet

_NOUN_MODALS = word_set("can will might must")
_NOUNS_TOO = _NOUN_MODALS | word_set("may mine being while down us despite behind nobody till")
_FINITE = (BE | HAVE | MODALS) - {"be", "have", "being", "having"}
_AFTER_NOUNS = CLAUSE_ENDS | PREPOSITIONS | _FINITE | word_set("to and or that which")
_PHRASE_ENDS = CLAUSE_ENDS | PREPOSITIONS | word_set(", and to again here there")
# These can part a modal from its verb, as in "will of course pay".
_IN_ASIDES = word_set("course turn fact future time no least last once")
_BEFORE_VERBS = SUBJECTS | MODALS | DO | {"to"}


class EnglishRoles:
    """Rules on the nearest words, which need no model and so serve every method."""

    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._words = EnglishWords(wordnet)

    def content_parts(self, target: Target, word: str) -> str:
        """Return the parts of speech that a closed-class word can have here, or "" for a function word."""
        around = neighbours(target)
        previous = around.previous
        following = around.following
        if self._is_name(target, word, around):
            return "n"
        if (previous == "the" and following != "-") or (previous in DETERMINERS and word in _NOUNS_TOO):
            return "na"
        if word in _NOUN_MODALS:
            return self._modal(word, around)
        if word in BE | HAVE | DO:
            return self._auxiliary(word, around)
        if word == "mine":
            return self._mine(around)
        if word == "like":
            subject = next(self._words.past_adverbs(around.before))
            return "v" if subject in _BEFORE_VERBS | {"people"} or self._words.is_plural(subject) else ""
        if word in PARTICLES:
            return "rav" if _lacks_object(word, following) else ""
        if word == "there":
            return "" if next(self._words.past_adverbs(around.after)) in BE | MODALS | HAVE else "r"
        if word == "so":
            return "r" if self._words.can_be(following, "ar") else ""
        return "n" if word == "while" and previous in ("little", "long", "short", "good") else ""

    def _is_name(self, target: Target, word: str, around: Neighbours) -> bool:
        previous = around.previous
        following = around.following
        if word == "may":
            is_dated = following[:1].isdigit() or previous in ("in", "of", "last", "since", "until", "during")
            # The modal can open a sentence too, but then its subject follows.
            is_subject = following in _AFTER_NOUNS or self._words.is_inflected_verb(following)
            return is_dated or has_own_capital(target) or (target.form.istitle() and is_subject)
        if word == "i":
            return previous in ("war", "part", "chapter", "volume", "type") and has_own_capital(target)
        if is_acronym(target) or (target.form == "US" and not previous):
            synsets = (self._wordnet.synset(sense.synset) for sense in self._wordnet.senses(word))
            return any(word.upper() in synset.names for synset in synsets)
        return word in ("a", "will") and has_own_capital(target)

    def _modal(self, word: str, around: Neighbours) -> str:
        previous = around.previous
        following = next(self._words.past_adverbs(around.after))
        if word in ("can", "will") and previous in MODALS | {"to"} and following not in _FINITE:
            return "v"
        if previous in SUBJECTS or around.following in NEGATIONS or following in ("be", "have"):
            return ""
        if around.following in PREPOSITIONS and around.after[1] in _IN_ASIDES:
            return ""
        if previous in ("of", "'s") or self._wordnet.senses(f"{previous} {word}"):
            return "n"
        if self._words.is_base_verb(following) and following not in _AFTER_NOUNS:
            return ""
        if previous in PREPOSITIONS | {"her", "no"} or self._words.is_only(previous, "a"):
            return "n"
        if self._words.is_inflected_verb(following) or self._wordnet.senses(f"{word} {following}"):
            return "n"
        # With neither a subject nor a verb nearby, as in "the soup can on the shelf", it is a noun.
        is_modified = previous in ("this", "that", "and") or self._words.can_be(previous, "nva")
        is_singled_out = around.before[1] in ("a", "an", "his", "her") and following == ","
        return "n" if is_modified and (following in _AFTER_NOUNS or is_singled_out) else ""

    def _auxiliary(self, word: str, around: Neighbours) -> str:
        previous = around.previous
        if word == "being" and (previous in ("human", "living") or around.following in CLAUSE_ENDS):
            return "n"
        rest = self._words.past_adverbs(around.after)
        following = next(rest)
        is_question = following in SUBJECTS and previous not in _BEFORE_VERBS
        if is_question:
            following = next(self._words.past_adverbs(list(rest)))
        if word in DO:
            can_support = previous not in MODALS | {"to"}
            supports_verb = can_support and self._words.is_base_verb(following)
            is_auxiliary = around.following in NEGATIONS or supports_verb
        elif word in HAVE:
            is_auxiliary = following in ("been", "had") or self._words.is_participle(following)
        else:
            is_progressive = following.endswith("ing") and self._words.can_be(following, "v")
            is_auxiliary = following == "being" or is_progressive or self._words.is_participle(following)
        return "" if is_auxiliary else "v"

    def _mine(self, around: Neighbours) -> str:
        previous = around.previous
        following = around.following
        if previous in _BEFORE_VERBS and following.isalpha():
            return "v"
        if previous in BE:
            return ""
        is_modified = previous in ("this", "that", "each", "one", "her") or self._words.can_be(previous, "na")
        is_object = self._words.can_be(previous, "v") and around.before[1] in _BEFORE_VERBS
        opens_compound = not previous and self._words.can_be(following, "n")
        modifies = self._words.is_only(following, "n") or opens_compound
        return "nv" if (is_modified and not is_object) or modifies else ""


def _lacks_object(word: str, following: str) -> bool:
    if word in ("about", "around") and (following[:1].isdigit() or following == "$"):
        return True
    if word in ("up", "down", "out", "off"):
        return following not in ("of", "the")
    return following in _PHRASE_ENDS
