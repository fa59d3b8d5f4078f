"""Regular spelling reforms. A rule applies only where it gives a known form."""

import re
from itertools import combinations

from xllexeme.contexts.dictionary import dictionary_of, is_listed

_LIGATURES = [("æ", "ae"), ("œ", "oe"), ("[æœ]", "e")]
_RULES = {
    language: [(re.compile(old), new) for old, new in rules]
    for language, rules in {
        "bg": [("ѣ", "е"), ("ѣ", "я"), ("ѫ", "ъ"), ("ѫ", "а"), ("ь$", "")],
        "de": [
            *[("th", "t"), ("ey", "ei"), ("(?<=g)ieb", "ib"), ("ir(?=en|t|ung)", "ier")],
            *[("c(?=[aoulrt])", "k"), ("c(?=[eiä])", "z"), ("ß", "ss"), ("ss", "ß"), ("niß", "nis")],
            *[("ae", "ä"), ("oe", "ö"), ("(?<![aeq])ue", "ü")],
        ],
        "en": _LIGATURES,
        "fr": [("oi(?=(?:s|t|ent)$)", "ai"), ("(?<=[ae]n)s$", "ts")],
        "nl": [("sch(?=e?n?$)", "s"), (r"([eo])\1(?=[^aeiou][aeiou])", r"\1")],
        "pt": [("ph", "f"), ("th", "t"), ("y", "i"), (r"([lmnptfc])\1", r"\1"), ("ü", "u"), ("éi", "ei")],
        "ru": [
            *[("аго(?=$|ся$)", "ого"), ("[ая]го(?=$|ся$)", "его"), ("(?<=[ыи])я(?=$|ся$)", "е")],
            ("(?:(?<=бе)|(?<=в[оз])|(?<=и)|(?<=р[ао])|(?<=ре))з(?=[кпстфхцчшщ])", "с"),
        ],
        "sv": [("(?<=[aeiouyåäölr])f$", "v"), ("dt$", "tt")],
        "tr": [("â", "a"), ("î", "i"), ("û", "u")],
    }.items()
}
# These apply even to a known form, since the dictionaries have many of the old ones too.
_SURE_RULES = {
    language: [(re.compile(old), new) for old, new in rules]
    for language, rules in {
        **{language: [("aa", "å")] for language in ("da", "nb", "nn")},
        "fr": [("oe(?=u|il)", "œ")],
        "ro": [(r"(?<=\w)î(?=\w)", "â")],
        "sv": [("^hv", "v"), ("fv", "v"), ("qv", "kv")],
    }.items()
}
# The few words that a reform changed by name.
_WORDS = {
    "ro": {"sînt": "sunt", "sîntem": "suntem", "sînteți": "sunteți"},
    "ru": {"ея": "ее", "нея": "нее", "оне": "они", "одне": "одни", "однех": "одних"},
}
_MOST_RULES = 3
_SHARP_S = re.compile(r"(?<![ae]i)(?<![aeä]u)(?<!ie)ß(?![aeiouäöü])")
_LAST_VOWEL = re.compile(r"[aou]\Z")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü"}


def reformed(form: str, language: str) -> str:
    """Return a lower-case form as it is spelt today."""
    if language not in _RULES and language not in _SURE_RULES:
        return form
    form = _WORDS.get(language, {}).get(form, form)
    sure = [(old, new) for old, new in _SURE_RULES.get(language, ()) if old.search(form)]
    rules = [(old, new) for old, new in _RULES.get(language, ()) if old.search(form)]
    if rules and is_listed(form, language):
        rules = []
    if sure or rules:
        form = _known_variant(form, sure + rules, language)
    return with_reformed_sharp_s(form) if language == "de" else form


def _known_variant(form: str, rules: list[tuple[re.Pattern[str], str]], language: str) -> str:
    """Return the known form that the fewest rules give, or else the form itself."""
    for count in range(1, _MOST_RULES + 1):
        for chosen in combinations(rules, count):
            variant = form
            for old, new in chosen:
                variant = old.sub(new, variant)
            if is_listed(variant, language):
                return variant
    return form


def with_reformed_sharp_s(word: str) -> str:
    """Return a German word with ss after each short vowel, as since 1996: Fluss, but Fuß."""
    # Capitals and Swiss print have no ß, and the dictionary gives "gross" the lemma "groß".
    if "ss" in word and (listed := dictionary_of("de").get(word, "")).replace("ß", "ss") == word:
        word = listed
    return _SHARP_S.sub(_sharp_s, word) if "ß" in word else word


def _sharp_s(found: re.Match[str]) -> str:
    """Keep the ß if the stem has it before a vowel too, as in "Füße": there it always followed a long one."""
    stem = found.string[: found.start()].lower()
    # The longest ending that the dictionary knows decides, so that a compound follows its last part.
    for start in range(max(len(stem) - 1, 1)):
        tail = stem[start:]
        if dictionary_of("de").get(f"{tail}ß".capitalize(), "").lower() == f"{tail}ss":
            return "ss"
        with_sharp_s = _inflections(tail, "ß")
        is_word = is_listed(f"{tail}ß", "de") or is_listed(f"{tail}ss", "de")
        if is_word and _inflections(tail, "ss") > with_sharp_s:
            return "ss"
        if with_sharp_s:
            return "ß"
    return "ss"


def _inflections(stem: str, letters: str) -> int:
    """Count the known forms in which these letters stand between the stem and an ending."""
    mutated = _LAST_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0]], stem)
    endings = ("e", "en", "er", "es", "ern")
    return sum(is_listed(f"{one}{letters}{ending}", "de") for one in {stem, mutated} for ending in endings)
