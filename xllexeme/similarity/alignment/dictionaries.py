"""A dictionary as rows of two files of word vectors, split into entries to learn from and to test on."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.datasets.word_vectors import VectorFile

Dictionary = Mapping[str, Sequence[str]]
_MOST_HELD_OUT = 1500


class Entry(NamedTuple):
    """An entry has the row of a source word, and the rows of its translations in the target space."""

    row: int
    translations: list[int]


def usable_entries(dictionary: Dictionary | None, source: VectorFile, target: VectorFile) -> list[Entry]:
    """Return the entries whose word and at least one translation have vectors."""
    if dictionary is None:
        return []
    found: dict[int, set[int]] = {}
    for word, translations in dictionary.items():
        form = source.find(word)
        rows = {target.rows[spelling] for spelling in map(target.find, translations) if spelling}
        if form and rows:
            found.setdefault(source.rows[form], set()).update(rows)
    if not found:
        raise UserError(
            f"no dictionary entry has its word in {source.path} and a translation in {target.path}: "
            "the source language comes first in both"
        )
    log.info("%d of %d dictionary entries have vectors", len(found), len(dictionary))
    return [Entry(row, sorted(rows)) for row, rows in sorted(found.items())]


def split_entries(
    entries: list[Entry], tested: list[Entry], held_out: int | None, seed: int
) -> tuple[list[Entry], list[Entry]]:
    """Return the entries to learn from, shuffled, and those to test on: `tested`, or else some held out."""
    random.Random(seed).shuffle(entries)
    if held_out is None:
        held_out = min(len(entries) // 5, _MOST_HELD_OUT)
    if not tested:
        tested = entries[:held_out]
    unseen = {entry.row for entry in tested}
    return [entry for entry in entries if entry.row not in unseen], tested
