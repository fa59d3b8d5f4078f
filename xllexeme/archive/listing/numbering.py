"""Files that are merely numbered, as 1850.txt is among 1.txt to 2500.txt."""

from collections import defaultdict
from collections.abc import Collection

from xllexeme.archive.metadata.path_dates import LAST_NUMBER, YEARS

_FEWEST_OTHERS = 3


def numbered_files(paths: Collection[str]) -> set[str]:
    """Return the files whose last number looks like a year, while their neighbours show that it counts."""
    others: dict[tuple[str, str], set[int]] = defaultdict(set)
    like_years = []
    for path in paths:
        if found := LAST_NUMBER.fullmatch(path):
            number = int(found["number"])
            if number in YEARS:
                like_years.append(path)
            else:
                others[found["before"], found["after"]].add(number)
    if not others:
        return set()
    series: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for found in filter(None, map(LAST_NUMBER.fullmatch, like_years)):
        series[found["before"], found["after"]][int(found["number"])] = found[0]
    counted = (files for shape, files in series.items() if _is_count(files, others.get(shape, ())))
    return {path for files in counted for path in files.values()}


def _is_count(years: Collection[int], others: Collection[int]) -> bool:
    """Say whether numbers that could be years are the lesser part of their series, or run on beyond years."""
    # Annals may well begin in 731.
    if len(others) < _FEWEST_OTHERS or all(100 <= number < YEARS.start for number in others):
        return False
    runs_in = YEARS.start - 1 in others and YEARS.start in years
    runs_out = YEARS.stop - 1 in years and YEARS.stop in others
    return runs_in or runs_out or len(others) > len(years)
