"""Put two languages' word vectors into one space, and measure word translation in it."""

import os
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.output_files import new_folder
from xllexeme.common.progress import log
from xllexeme.datasets.word_vectors import VectorFile, check_widths, write_vectors
from xllexeme.similarity.alignment.adversarial import adversarial_map
from xllexeme.similarity.alignment.dictionaries import Dictionary, Entry, split_entries, usable_entries
from xllexeme.similarity.alignment.mapping import FREQUENT, agreement, centred, crowding, nearest, procrustes
from xllexeme.similarity.alignment.self_learning import self_learned_map
from xllexeme.similarity.options import ADVERSARIAL_STEPS, ALIGNMENTS, MOST_WORDS, SOURCE_FILE, TARGET_FILE

_PRECISION_AT = (1, 5, 10)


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
        source_file = VectorFile(os.fspath(source), words)
        target_file = VectorFile(os.fspath(target), words)
        check_widths([source_file, target_file])

        known = usable_entries(dictionary, source_file, target_file)
        tested = usable_entries(test, source_file, target_file)
        known, tested = split_entries(known, tested, held_out, seed)
        known = known[:entries] if method == "supervised" else []

        source_vectors = centred(source_file.matrix(source_file.words))
        target_vectors = centred(target_file.matrix(target_file.words))
        if method == "supervised":
            mapping = _supervised_map(source_vectors, target_vectors, known)
        elif method == "self-learning":
            mapping = self_learned_map(source_vectors, target_vectors, seed)
        else:
            mapping = adversarial_map(source_vectors, target_vectors, seed, steps)
        mapped = source_vectors @ mapping

        if folder:
            write_vectors(folder / SOURCE_FILE, source_file.words, mapped)
            write_vectors(folder / TARGET_FILE, target_file.words, target_vectors)
    return {
        "method": method,
        "entries": len(known),
        "tested": len(tested),
        **_precision(mapped, target_vectors, tested),
        "agreement": agreement(mapped[: FREQUENT // 4], target_vectors[:FREQUENT]),
    }


def _supervised_map(source: np.ndarray, target: np.ndarray, entries: list[Entry]) -> np.ndarray:
    if not entries:
        raise UserError("every dictionary entry is held out for the test: lower --held-out or change --test")
    if len(entries) < source.shape[1]:
        log.warning("%d entries cannot fix all of a map of width %d", len(entries), source.shape[1])
    words = source[[entry.row for entry in entries]]
    # By their mean, so that a word with many translations weighs no more than any other.
    translations = np.stack([target[entry.translations].mean(0) for entry in entries])
    return procrustes(words, translations)


def _precision(mapped: np.ndarray, target: np.ndarray, tested: list[Entry]) -> dict[str, float | None]:
    """Return the share of words with a right translation among their first k in the whole target space."""
    if not tested:
        return {f"p_at_{k}": None for k in _PRECISION_AT}
    queries = mapped[[entry.row for entry in tested]]
    found = nearest(queries, target, crowding(target, mapped), max(_PRECISION_AT))
    right = np.array([np.isin(best, entry.translations) for best, entry in zip(found, tested, strict=True)])
    return {f"p_at_{k}": float(right[:, :k].any(1).mean()) for k in _PRECISION_AT}
