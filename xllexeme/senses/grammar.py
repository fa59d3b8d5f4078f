"""Number, gender and tense, as far as a word's ending and the words just before it show them."""

import re
from itertools import takewhile

from xllexeme.senses.languages import Language
from xllexeme.senses.lexicon.compiling import Synset
from xllexeme.senses.targets import Target, spelling

UNKNOWN = 0
SINGULAR = 1
PLURAL = 2
MASCULINE = 1
FEMININE = 2
NEUTER = 3
# Each of these is one bit, since a form such as "has been flown" has several.
PRESENT, PAST, FUTURE, CONDITIONAL, PROGRESSIVE, PERFECT, PASSIVE, INFINITIVE = (1 << bit for bit in range(8))


def _by_word(groups: dict[int, str]) -> dict[str, int]:
    return {word: value for value, words in groups.items() for word in words.split()}


# Only articles that leave no doubt: German "der" and "die" serve several genders.
_GENDERS = {
    "fr": _by_word({MASCULINE: "le un du au ce cet", FEMININE: "la une cette ma ta sa"}),
    "es": _by_word({MASCULINE: "el un los unos del al este estos", FEMININE: "la una las unas esta estas"}),
    "de": _by_word({MASCULINE: "einen", FEMININE: "eine einer zur", NEUTER: "das ins ans aufs"}),
}
# The Spanish "el agua" is feminine.
_STRESSED_A = re.compile(r"h?[aá]\w*[ae]$", re.IGNORECASE)
_PERSONS = _by_word({MASCULINE: "male man boy father brother", FEMININE: "female woman girl mother sister"})
_AUXILIARIES = _by_word(
    {
        PRESENT: "am is are has have do does don doesn isn aren hasn haven m re ve",
        PAST: "was were had did didn wasn weren hadn",
        FUTURE: "will shall ll",
        CONDITIONAL: "would wouldn",
        INFINITIVE: "to can could may might must should",
        UNKNOWN: "be been being having not t never also just",
    }
)
_HAVE = frozenset(("has", "have", "had", "having", "hasn", "haven", "hadn", "ve"))
_BE = frozenset(("am", "is", "are", "was", "were", "be", "been", "being", "isn", "aren", "wasn", "weren"))
# What regular verbs put in place of the last two letters of the infinitive. A + keeps those letters.
_ENDINGS = {
    "fr": {
        PRESENT: "e es ons ez ent",
        PAST: "a ais ait aient èrent irent issait issaient",
        FUTURE: "+ai +as +a +ons +ez +ont",
        CONDITIONAL: "+ais +ait +ions +iez +aient",
        PERFECT: "é ée és ées i u",
        INFINITIVE: "+",
    },
    "es": {
        PRESENT: "o as a an es e en",
        PAST: "é ó aron aba aban í ió ieron ía ían",
        FUTURE: "+é +ás +á +emos +án",
        CONDITIONAL: "+ía +ías +íamos +ían",
        PROGRESSIVE: "ando iendo",
        PERFECT: "ado ido",
        INFINITIVE: "+",
    },
    "de": {PRESENT: "e st est", PAST: "te test ten tet ete eten"},
}
_TENSES = {language: _by_word(groups) for language, groups in _ENDINGS.items()}


def number(target: Target, lemma: str, language: str) -> int:
    """Return SINGULAR, PLURAL or UNKNOWN for a noun."""
    if language == "de":
        # Case endings look like plurals, and many plurals like their singular.
        is_singular = _article(target) in (*_GENDERS["de"], "ein", "dem", "des", "im", "am")
        return SINGULAR if is_singular else UNKNOWN
    form = spelling(target.form).removesuffix("'s").replace("-", " ")
    is_inflected = form != lemma.replace("-", " ")
    if language == "en":
        return PLURAL if is_inflected else SINGULAR
    if language not in ("fr", "es"):
        return UNKNOWN
    if not form.endswith(("s", "x")):
        return SINGULAR
    # A noun such as "prix" is the same in both numbers.
    return PLURAL if is_inflected else UNKNOWN


def gender(target: Target, entry: Synset, language: Language) -> int:
    """Return a noun's gender where its article shows it. In English it is that of a kind of person."""
    if language.code == "en":
        return _gender_of_person(entry, language)
    article = _article(target)
    if language.code == "es" and not article.endswith(("s", "a")) and _STRESSED_A.match(target.form):
        return UNKNOWN
    return _GENDERS.get(language.code, {}).get(article, UNKNOWN)


def tense(target: Target, lemma: str, language: str) -> int:
    """Return the bits of a verb's tense, aspect and voice."""
    form = spelling(target.form)
    if language == "en":
        return _english_tense(form.split()[0], lemma.split()[0], _auxiliaries_before(target))
    stem = lemma[:-2]
    if not form.startswith(stem):
        return UNKNOWN
    ending = "+" + form.removeprefix(lemma) if form.startswith(lemma) else form.removeprefix(stem)
    return _TENSES.get(language, {}).get(ending, UNKNOWN)


def _gender_of_person(entry: Synset, language: Language) -> int:
    while entry.field == "noun.person":
        if entry.names[0] in _PERSONS:
            return _PERSONS[entry.names[0]]
        if not entry.hypernyms:
            break
        entry = language.wordnet.synset(entry.hypernyms[0])
    return UNKNOWN


def _auxiliaries_before(target: Target) -> list[str]:
    nearest_first = (word.lower() for word in reversed(target.words_before()))
    auxiliaries = list(takewhile(lambda word: word in _AUXILIARIES, nearest_first))
    return auxiliaries[::-1]


def _english_tense(form: str, lemma: str, auxiliaries: list[str]) -> int:
    # The first auxiliary that shows a tense gives it.
    shown = next((_AUXILIARIES[word] for word in auxiliaries if _AUXILIARIES[word]), UNKNOWN)
    is_perfect = not _HAVE.isdisjoint(auxiliaries)
    if is_perfect:
        shown |= PERFECT
    follows_be = not _BE.isdisjoint(auxiliaries)
    if form.endswith("ing") and form != lemma:
        return shown | PROGRESSIVE
    if form == lemma and not (is_perfect or follows_be):
        return shown or PRESENT
    if auxiliaries[-1:] == ["to"]:
        return INFINITIVE
    if follows_be:
        return shown | PASSIVE | (PROGRESSIVE if "being" in auxiliaries else UNKNOWN)
    return shown or _AUXILIARIES.get(form) or (PRESENT if form.endswith("s") else PAST)


def _article(target: Target) -> str:
    words = target.words_before()
    return words[-1].lower() if words else ""
