"""One word's drift beside another's, such as its translation in the same store or in another."""

import numpy as np
import pyarrow as pa

from xllexeme.common.progress import log
from xllexeme.queries.any_word import Sample, senses_of
from xllexeme.queries.stored_model import StoredModels
from xllexeme.queries.word_lookup import find_any_word
from xllexeme.scoring.words import StoredWords


def with_distances(
    rows: pa.Table, one: tuple[StoredModels, str], other: tuple[StoredModels, str]
) -> pa.Table:
    """Add `apart_a` and `apart_b`: the cosine distance between the two words' means in a row's periods."""
    apart = _distances(*one, *other)
    for side in ("a", "b"):
        distances = [apart.get(period) for period in rows[f"period_{side}"].to_pylist()]
        rows = rows.append_column(f"apart_{side}", pa.array(distances, pa.float64()))
    return rows


def _distances(
    models: StoredModels, word: str, other_models: StoredModels, other_word: str
) -> dict[str, float]:
    """Return the distance in each period that has both words. Two models' vectors have none."""
    means = _normalised_means(models, word)
    others = _normalised_means(other_models, other_word)
    if models.snapshot.manifest.models[0].fingerprint != other_models.snapshot.manifest.models[0].fingerprint:
        log.warning("the two stores have different models: compare the shapes of the drift, not its size")
        return {}
    return {period: float(1 - means[period] @ others[period]) for period in means if period in others}


def _normalised_means(models: StoredModels, word: str) -> dict[str, np.ndarray]:
    snapshot = models.snapshot
    word = find_any_word(snapshot, word)
    words = StoredWords.of(snapshot)
    samples = snapshot.table("samples").lookup([word])
    means = {} if len(samples) else Sample.of(snapshot, senses_of(models, word)).word.means()
    for found in words.each(samples, words.models[0]):
        means |= found.means()
    return {period: mean / np.linalg.norm(mean) for period, mean in means.items()}
