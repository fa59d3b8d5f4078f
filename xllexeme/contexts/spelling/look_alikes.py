"""Words in which OCR or a keyboard has mixed Latin, Cyrillic and Greek letters of the same shape."""

import regex

# A column holds the letters of one shape, as in Unicode's list of confusables. A space stands for none.
_SHAPES = {
    "Latin": "ABCEHIJKMNOPSTXYZaceijopsxyëïv  ",
    "Cyrillic": "АВСЕНІЈКМ ОРЅТХУ асеіјорѕхуёї ГП",
    "Greek": "ΑΒ ΕΗΙ ΚΜΝΟΡ ΤΧΥΖ     ορ     νΓΠ",
}
_OF_SCRIPT = {script: regex.compile(rf"\p{{{script}}}") for script in _SHAPES}
_NOT_LATIN = regex.compile(r"[\p{Cyrillic}\p{Greek}]")
# The parts of "IT-компания" are rightly in two scripts.
_PART = regex.compile(r"[\p{L}\p{M}]+")


def _table_into(script: str) -> dict[int, str]:
    return {
        ord(letter): own
        for letters in _SHAPES.values()
        for letter, own in zip(letters, _SHAPES[script], strict=True)
        if " " not in (letter, own)
    }


_INTO = {script: _table_into(script) for script in _SHAPES}


def in_one_script(form: str) -> str:
    """Return the form with each mixed part in the script that can spell all of it."""
    return _PART.sub(_unmixed, form) if _NOT_LATIN.search(form) else form


def _unmixed(found: regex.Match[str]) -> str:
    part = found[0]
    counts = _letters_by_script(part)
    if len(counts) > 1:
        for script in sorted(counts, key=counts.__getitem__, reverse=True):
            unmixed = part.translate(_INTO[script])
            if len(_letters_by_script(unmixed)) == 1:
                return unmixed
    return part


def _letters_by_script(part: str) -> dict[str, int]:
    counts = {script: len(letters.findall(part)) for script, letters in _OF_SCRIPT.items()}
    return {script: count for script, count in counts.items() if count}
