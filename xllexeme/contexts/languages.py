"""Language names to the codes that the lemmatiser and the segmenters know."""

import re
from functools import cache

from xllexeme.common.errors import UserError, did_you_mean

# simplemma keeps one dictionary for each of these groups.
_SHARED_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs", "sh": "hbs", "cmn": "zh", "fil": "tl"}
_PLAIN_NAMES = {"greek": "el", "malay": "ms", "swahili": "sw", "farsi": "fa"}


@cache
def language_code(name: str) -> str:
    """The code for an ISO 639 code of any kind, a tag such as en-GB, or a language's English name."""
    from pycountry import languages

    given = name.strip().lower()
    code = _PLAIN_NAMES.get(given) or re.split("[-_]", given)[0]
    if has_lemmas(code):
        return code
    fields = ("alpha_2", "alpha_3", "bibliographic")
    found = next(filter(None, (languages.get(**{field: code}) for field in fields)), None)
    found = found or (languages.get(name=given) if len(given) > 3 else None)
    if found is None:
        known = [
            spelling.lower() for x in languages if hasattr(x, "alpha_2") for spelling in (x.alpha_2, x.name)
        ]
        raise UserError(f"unknown language {name!r}{did_you_mean(given, known)}: give an ISO code such as en")
    code = getattr(found, "alpha_2", found.alpha_3)
    return _SHARED_CODES.get(code, code)


def split_language(word: str, default: str) -> tuple[str, str]:
    """A word without the suffix that marks another language in a mixed archive, and its language."""
    found = re.fullmatch(r"(.+)@([a-z]{2,3})", word)
    return (found[1], found[2]) if found else (word, default)


def has_lemmas(code: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return code in SUPPORTED_LANGUAGES
