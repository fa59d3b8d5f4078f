"""Recognise numbers in every spelling, so that a year that a text states is never taken for its language."""

from functools import lru_cache

import regex

_STEMS = (
    # English
    "one two three four five six seven eight nine ten eleven twelve thirteen fifteen eighteen teen twenty "
    "thirty forty fifty sixty seventy eighty ninety hundred thousand twenties thirties forties fifties "
    "sixties seventies eighties nineties hundreds first second third fifth eighth ninth twelfth twentieth "
    "thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth "
    # Romanian
    "unu una doi două trei patru pai(?=s) cinci șase șai(?=[sz]) șapte opt nouă zece zeci sprezece sută sute "
    "mie mii (?<=zeci)și un(?=spre) "
    # French
    "deux trois quatre cinq sept huit neuf dix onze douze treize quatorze quinze vingts? "
    "trente quarante cinquante soixante mille mil "
    # German
    "eins ein(?=und|[ht]) zwei drei vier fünf sechs sech(?=z) sieben sieb(?=z) acht neun zehn elf zwölf "
    "zwanzig dreißig (?<=.)zig hundert tausend (?<=.)und(?=.) "
    # Spanish
    "uno dos tres cuatro cinco seis siete ocho nueve diez doce trece catorce quince dieci(?=.) veinte "
    "veinti(?=.) treinta cuarenta cincuenta sesenta setenta ochenta noventa ciento cientos quinientos "
    "setecientos novecientos"
)
_SPELLED = regex.compile(rf"(?:{'|'.join(_STEMS.split())})+(?:th|lea|ième|s?ten)?")
_ROMAN = regex.compile(r"m{0,2}(?:cm|cd|d?c{0,4})(?:xc|xl|l?x{0,4})(?:ix|iv|v?i{0,4}j?)")
# Words far more often than numbers.
_NOT_ROMAN = frozenset(("i", "mi", "di", "ci", "li", "vi", "mix", "m", "d", "c", "l", "v"))
_DIGIT = regex.compile(r"[\p{N}零一二三四五六七八九十百千]")
_LONGEST = 60
# What is left of "one thousand eight hundred and twelve", "o mie" or "dix-huit cent" without the numerals.
JOINERS = frozenset(("and", "o", "și", "et", "cent", "cents", "und", "y"))


@lru_cache(maxsize=1 << 16)
def is_numeral(word: str) -> bool:
    """Tell whether a lower-case word has a digit, is a Roman numeral, or spells a number."""
    if len(word) > _LONGEST or _DIGIT.search(word):
        return True
    if _SPELLED.fullmatch(word):
        return True
    return word not in _NOT_ROMAN and bool(_ROMAN.fullmatch(word))
