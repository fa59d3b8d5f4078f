"""Tables that describe the documents of one file, and are named after it."""

import re
from collections import defaultdict
from collections.abc import Collection

from xllexeme.archive.kinds import kind_of, without_extensions

# ParlaMint has NAME-meta.tsv, the same in English as NAME-meta-en.tsv, and one of sentences.
_COMPANION = re.compile(r"(.+?)(?:[-_.]ana)?[-_.]meta(?:[-_.][a-z]{2,3})?", re.I)
_USUAL_ENDINGS = (
    "-meta.tsv",
    "-meta-en.tsv",
    "-meta.csv",
    "_meta.tsv",
    "_meta.csv",
    ".meta.tsv",
    ".meta.csv",
)


def described_name(path: str) -> str:
    """Return `a/NAME` for a table called `a/NAME-meta.tsv`, and nothing for any other file."""
    if "meta" not in path.lower() or kind_of(path).format != "table":
        return ""
    found = _COMPANION.fullmatch(without_extensions(path))
    return found[1] if found else ""


def companion_tables(paths: Collection[str]) -> dict[str, list[str]]:
    """Return the tables that are named after one of these files, by its path without the extension."""
    tables = defaultdict(list)
    for path in paths:
        if name := described_name(path):
            tables[name].append(path)
    # Without such a file, NAME-meta.csv may well hold the texts itself.
    names = set(map(without_extensions, paths)) if tables else set()
    return {name: sorted(found, key=len) for name, found in tables.items() if name in names}


def usual_companions(path: str) -> list[str]:
    """Return where to look for a file's own table without listing its folder."""
    return [without_extensions(path) + ending for ending in _USUAL_ENDINGS]
