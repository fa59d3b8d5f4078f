"""The bullets, numbers and counts around the entries of a typed list."""

import re

_BULLET = re.compile(r"^\s*[-*•–·]\s+(?=\S)")
_NUMBERED = re.compile(r"\s*\(?(\d{1,6})[.):]\s*([^\W\d].*)", re.DOTALL)
_NUMBER = r"\d++(?:[.,]\d++)*+%?"
_COUNT_AFTER = re.compile(rf"(.*?[^\s\d,;|:])(?::? ++(?:[-–] )?\(?{_NUMBER}\)?)++\s*")
_COUNT_BEFORE = re.compile(rf" *+{_NUMBER} ++([^\W\d].*)\n?")
_ENTRY = "(?:word|lemma|term)s?"
_COUNT = "(?:count|freq|frequency|rank|n)"
_COUNT_HEADING = re.compile(f"(?:{_COUNT} +)?{_ENTRY} +{_COUNT}|{_COUNT} +{_ENTRY}", re.IGNORECASE)
_LONGEST = 200


def without_list_marks(lines: list[str]) -> list[str]:
    """Return the same number of lines, without what only numbers or counts them.

    One line proves nothing, since "Catch 22" and "19. Jahrhundert" are entries.
    """
    lines = _without_numbering([_BULLET.sub("", line) for line in lines])
    entries = ["\n" if _COUNT_HEADING.fullmatch(line.strip()) else line for line in lines]
    is_counted = False
    for pattern in (_COUNT_BEFORE, _COUNT_AFTER):
        matches = [pattern.fullmatch(line) if len(line) < _LONGEST else None for line in entries]
        # "World War 1" and "World War 2" are not one entry, counted twice.
        distinct = len({match[1] for match in matches if match})
        if distinct > 1 and all(
            match or not line.strip() for match, line in zip(matches, entries, strict=True)
        ):
            entries = [f"{match[1]}\n" if match else "\n" for match in matches]
            is_counted = True
    return entries if is_counted else lines


def _without_numbering(lines: list[str]) -> list[str]:
    """Strip numbers that start at 1. A line above the first of them is the list's title."""
    matches = [_NUMBERED.fullmatch(line) for line in lines]
    numbers = [int(match[1]) for match in matches if match]
    filled = sum(bool(line.strip()) for line in lines)
    if not numbers or numbers[0] > 1 or 2 * len(numbers) <= filled:
        return lines
    first = next(place for place, match in enumerate(matches) if match)
    stripped = [match[2] if match else line for match, line in zip(matches, lines, strict=True)]
    return ["\n"] * first + stripped[first:]
