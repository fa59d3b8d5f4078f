"""A form's plain letters: without optional marks, and with one letter for all that are typed in its place."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import regex

from xllexeme.common.errors import UserError
from xllexeme.contexts.spelling.look_alikes import in_one_script

_TYPED = {0xAD: None, ord("’"): "'", ord("‐"): "-", ord("‑"): "-"}
_TYPED_VARIANTS = {"ro": str.maketrans("şţŞŢ", "șțȘȚ"), "tr": str.maketrans("İI", "iı")}
_PUNCTUATION = str.maketrans(
    dict.fromkeys("’‘ʼ´`′׳", "'") | dict.fromkeys("‐‑⸗־֊", "-") | {"״": '"', "ꝛ": "r", "ϲ": "σ"}
)
# Before Unicode had these letters, they were typed with a joiner.
_JOINED_LETTERS = {
    f"{consonant}{virama}\u200d": letter
    for consonants, virama, letters in (("ണനരലളക", "\u0d4d", "ൺൻർൽൾൿ"), ("ত", "\u09cd", "ৎ"))
    for consonant, letter in zip(consonants, letters, strict=True)
}
# Fraktur sets a small e or o above a vowel.
_SMALL_LETTERS = {"\u0364": "\u0308", "\u0366": ""}
_OPTIONAL = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}՛՜՞"
    # The vowel points and reading signs of the scripts that are written without them too.
    r"[\p{Mn}&&[\p{Script_Extensions=Hebrew}\p{Script_Extensions=Arabic}\p{Script_Extensions=Syriac}]"
    r"--\p{Block=Combining_Diacritical_Marks}]]"
    # Marks of stress.
    r"|(?<=\p{Cyrillic})[\u0300\u0301]",
    regex.V1,
)
_ARABIC_YEH_AND_KAF = {"ي": "ی", "ى": "ی", "ك": "ک"}
_STRESSED = {"ѐ": "е", "ѝ": "и"}
_TURKIC = ("tr", "az", "crh", "gag", "tt")
# These apply to lower case.
_VARIANTS = {
    language: str.maketrans(letters)
    for language, letters in {
        "ar": {"ی": "ي", "ک": "ك", "ٱ": "ا"},
        "be": _STRESSED,
        "ca": {"•": "·", "∙": "·", "‧": "·"},
        "ckb": _ARABIC_YEH_AND_KAF,
        "fa": _ARABIC_YEH_AND_KAF | {"ۀ": "ه", "ة": "ه"},
        "la": dict(zip("āēīōūȳăĕĭŏŭë", "aeiouyaeioue", strict=True)) | {"æ": "ae", "œ": "oe"},
        "ps": {"ك": "ک"},
        "ro": {"ş": "ș", "ţ": "ț", "ǎ": "ă"},
        "ru": _STRESSED | {"ё": "е", "ѣ": "е", "і": "и", "ѵ": "и", "ѳ": "ф"},
        "tr": {"ș": "ş"},
        "uk": _STRESSED,
        "ur": _ARABIC_YEH_AND_KAF | {"ه": "ہ"},
        "uz": {"ʻ": "'"},
        "yi": {"װ": "וו", "ױ": "וי", "ײ": "יי"},
    }.items()
}
_FINAL_HARD_SIGN = re.compile(r"(?<=\w)ъ\b")
_FINAL_SIGMA = re.compile(r"(?<=\w)σ(?![\w'])")


def typed_letters(form: str, language: str) -> str:
    """Return the form without ligatures, long s and the like, but with all its marks and old letters."""
    return unicodedata.normalize("NFKC", form).translate(_TYPED | _TYPED_VARIANTS.get(language, {}))


def plain_letters(form: str) -> str:
    """Return the form without what print and typing add to it, in its own letter case."""
    if form.isascii():
        return form.replace("`", "'")
    for typed, letter in _JOINED_LETTERS.items():
        form = form.replace(typed, letter)
    for small, mark in _SMALL_LETTERS.items():
        form = form.replace(small, mark)
    composed = unicodedata.normalize("NFKC", form.translate(_PUNCTUATION))
    return unicodedata.normalize("NFC", in_one_script(_OPTIONAL.sub("", composed)))


def lower_case(plain: str, language: str) -> str:
    """Return plain letters in lower case by the language's rules, and in its usual variants."""
    if language in _TURKIC:
        plain = plain.replace("I", "ı")
    lower = plain.replace("İ", "i").lower()
    if lower.isascii():
        return lower
    if language in _VARIANTS:
        lower = lower.translate(_VARIANTS[language])
    if language in ("ru", "bg"):
        return _FINAL_HARD_SIGN.sub("", lower)
    if language in ("el", "grc"):
        return _FINAL_SIGMA.sub("ς", lower)
    return simplifier()(lower) if language == "zh" else lower


@cache
def simplifier() -> Callable[[str], str]:
    """Return the function that writes Chinese in simplified characters, one for one."""
    try:
        import opencc
    except ImportError as error:
        raise UserError("Chinese needs OpenCC: install xllexeme with the extra `cjk`") from error
    convert = opencc.OpenCC("t2s").convert

    def simplified(found: re.Match[str]) -> str:
        converted: str = convert(found[0])
        return converted if len(converted) == len(found[0]) else found[0]

    characters = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+")
    return lambda text: characters.sub(simplified, text)
