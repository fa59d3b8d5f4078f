"""Language names to the codes that the lemmatiser and the segmenters know."""

import re
from functools import cache

from xllexeme.common.errors import UserError, did_you_mean

# simplemma keeps one dictionary for each of these groups.
_SHARED_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs", "sh": "hbs", "cmn": "zh", "fil": "tl"}
# ISO has withdrawn these codes, which Java and Twitter still write.
_WITHDRAWN_CODES = {"iw": "he", "in": "id", "ji": "yi", "jw": "jv", "mo": "ro", "scc": "hbs", "scr": "hbs"}
# ISO leaves these to private use. Twitter gives them to posts of nothing but tags or links.
_PRIVATE_CODE = re.compile("q[a-t][a-z]|art")
_PLAIN_NAMES = {"greek": "el", "malay": "ms", "swahili": "sw", "farsi": "fa"}


@cache
def language_code(name: str) -> str:
    """Return the code for an ISO 639 code of any kind, a tag such as en-GB, or a language's English name."""
    from pycountry import languages

    given = name.strip().lower()
    code = _PLAIN_NAMES.get(given) or re.split("[-_]", given)[0]
    code = _WITHDRAWN_CODES.get(code, code)
    if has_lemmas(code) or _PRIVATE_CODE.fullmatch(code):
        return code
    found = languages.get(alpha_2=code) or languages.get(alpha_3=code) or languages.get(bibliographic=code)
    if found is None and len(given) > 3:
        found = languages.get(name=given)
    if found is None:
        known = []
        for language in languages:
            if hasattr(language, "alpha_2"):
                known += [language.alpha_2.lower(), language.name.lower()]
        raise UserError(f"unknown language {name!r}{did_you_mean(given, known)}: give an ISO code such as en")
    code = getattr(found, "alpha_2", found.alpha_3)
    return _SHARED_CODES.get(code, code)


def split_language(word: str, default: str) -> tuple[str, str]:
    """Return a word without the suffix that marks its language in a mixed archive, and that language."""
    found = re.fullmatch(r"(.+)@([a-z]{2,3})", word)
    return (found[1], found[2]) if found else (word, default)


@cache
def has_lemmas(code: str) -> bool:
    """Return whether the lemmatiser has a dictionary of this language."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return code in SUPPORTED_LANGUAGES
