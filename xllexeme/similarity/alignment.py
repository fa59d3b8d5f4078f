"""Putting two languages' word vectors into one space, and measuring word translation in it."""

import os
import random
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.output_files import new_folder
from xllexeme.common.progress import log
from xllexeme.datasets.word_vectors import VectorFile, check_widths, write_vectors
from xllexeme.similarity.adversarial import adversarial
from xllexeme.similarity.mapping import FREQUENT, agreement, crowding, nearest, normalised, procrustes
from xllexeme.similarity.options import ADVERSARIAL_STEPS, ALIGNMENTS, MOST_WORDS
from xllexeme.similarity.self_learning import self_learn

Dictionary = Mapping[str, Sequence[str]]
# A source word's row, and the rows of its translations.
Entries = list[tuple[int, list[int]]]
ALIGNED_FILES = ("source.vec", "target.vec")
_MOST_HELD_OUT = 1500


def align(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    method: str = "supervised",
    dictionary: Dictionary | None = None,
    test: Dictionary | None = None,
    held_out: int | None = None,
    entries: int | None = None,
    words: int = MOST_WORDS,
    steps: int = ADVERSARIAL_STEPS,
    seed: int = 0,
) -> dict[str, Any]:
    """Map the source's vectors onto the target's, write both to `out`, and test on entries left unseen."""
    if method not in ALIGNMENTS:
        raise UserError(f"unknown method {method}: use {', '.join(ALIGNMENTS)}")
    if method == "supervised" and dictionary is None:
        raise UserError("supervised alignment needs --dictionary: without one, use --method self-learning")
    with new_folder(Path(out)) if out else nullcontext() as folder:
        files = [VectorFile(os.fspath(path), words) for path in (source, target)]
        check_widths(files)
        known, tested = _split(_usable(dictionary, *files), _usable(test, *files), held_out, seed)
        known = known[:entries] if method == "supervised" else []
        first, second = (normalised(file.matrix(file.words)) for file in files)
        if method == "supervised":
            mapped = first @ _supervised(first, second, known)
        elif method == "self-learning":
            mapped = first @ self_learn(first, second, seed)
        else:
            mapped = first @ adversarial(first, second, seed, steps)
        if folder:
            for name, file, vectors in zip(ALIGNED_FILES, files, (mapped, second), strict=True):
                write_vectors(folder / name, file.words, vectors)
    return {
        "method": method,
        "entries": len(known),
        "tested": len(tested),
        **_precision(mapped, second, tested),
        "agreement": agreement(mapped[: FREQUENT // 4], second[:FREQUENT]),
    }


def _usable(dictionary: Dictionary | None, source: VectorFile, target: VectorFile) -> Entries:
    """The entries whose word and at least one translation have vectors."""
    if dictionary is None:
        return []
    found: dict[int, set[int]] = {}
    for word, translations in dictionary.items():
        rows = {target.rows[form] for form in map(target.find, translations) if form}
        if rows and (form := source.find(word)):
            found.setdefault(source.rows[form], set()).update(rows)
    if not found:
        raise UserError(
            f"no dictionary entry has its word in {source.path} and a translation in {target.path}: "
            "the source language comes first in both"
        )
    log.info("%d of %d dictionary entries have vectors", len(found), len(dictionary))
    return [(row, sorted(rows)) for row, rows in sorted(found.items())]


def _split(entries: Entries, tested: Entries, held_out: int | None, seed: int) -> tuple[Entries, Entries]:
    random.Random(seed).shuffle(entries)
    if not tested:
        tested = entries[: min(len(entries) // 5, _MOST_HELD_OUT) if held_out is None else held_out]
    unseen = {row for row, _ in tested}
    return [entry for entry in entries if entry[0] not in unseen], tested


def _supervised(source: np.ndarray, target: np.ndarray, entries: Entries) -> np.ndarray:
    if not entries:
        raise UserError("every dictionary entry is held out for the test: lower --held-out or change --test")
    if len(entries) < source.shape[1]:
        log.warning("%d entries cannot fix all of a map of width %d", len(entries), source.shape[1])
    # By their mean, so that a word with many translations weighs no more than any other.
    translations = np.stack([target[rows].mean(0) for _, rows in entries])
    return procrustes(source[[row for row, _ in entries]], translations)


def _precision(mapped: np.ndarray, target: np.ndarray, tested: Entries) -> dict[str, float | None]:
    """The share of words with a right translation among their first k, out of the whole target space."""
    if not tested:
        return dict.fromkeys(("p_at_1", "p_at_5", "p_at_10"))
    found = nearest(mapped[[row for row, _ in tested]], target, crowding(target, mapped), 10)
    right = np.array([np.isin(best, rows) for best, (_, rows) in zip(found, tested, strict=True)])
    return {f"p_at_{k}": float(right[:, :k].any(1).mean()) for k in (1, 5, 10)}
