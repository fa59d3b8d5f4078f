"""The part of a word's profile that follows from its vectors."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.change.clusters import jensen_shannon, spaced
from xllexeme.change.measures import STORED
from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.change.turning import turning_point
from xllexeme.queries.any_word import Sample
from xllexeme.queries.profile.judging import ScoreRow, judged
from xllexeme.queries.profile.showcase import plane, typical_usages
from xllexeme.queries.sense_counts import described_senses, sense_counts
from xllexeme.scoring.words import Word

# A profile is plain data, as `profile --format json` prints it.
Profile = dict[str, Any]

# What a portrait needs of the rows that it does not judge.
MATRIX_COLUMNS = ["word", "period_a", "period_b", *STORED, "q"]
_MAPPED = 240
_READ_FOR_NEIGHBOURS = 40
_POINTERS = ["word", "period", "start", "end", "part", "document_row", "sentence_row"]


class Portrait(NamedTuple):
    """A portrait is a profile that lacks its sentences, with the usages whose sentences it needs.

    `examples` are to be quoted, each at a `point` of the map, and `surveyed` are to be searched for
    neighbours. Both have as `cluster` the place of each usage's sense among the profile's.
    """

    profile: Profile
    examples: pa.Table
    surveyed: pa.Table


class Frequencies(NamedTuple):
    """These are a word's `counts` in the periods that have it, and every period's running words."""

    counts: dict[str, int]
    sizes: dict[str, int]


def portray(
    sample: Sample, row: ScoreRow, scores: list[ScoreRow], frequencies: Frequencies, seed: int
) -> Portrait:
    """Describe a word's senses. `scores` are all its rows, and `row` is the one to judge."""
    word = sample.shown.word
    periods = list(frequencies.sizes)
    clusters = np.searchsorted(sample.ids, sample.shown.senses)
    numbers = range(len(sample.ids))
    counts = sense_counts(sample.word, sample.numbers, len(numbers))
    examples = np.concatenate([_examples(sample, number) for number in numbers])
    surveyed = np.concatenate([_surveyed(clusters == number) for number in numbers])
    mapped = np.union1d(sample.rows[spaced(len(sample.rows), _MAPPED)], examples)
    profile: Profile = {
        "word": word.word,
        "periods": [_period(period, counts, frequencies) for period in periods],
        "scores": judged(sample, row, seed),
        "turned": _turned(sample.word, [*scores, row]),
        "matrices": _matrices(scores, counts, periods),
        "senses": [sense | {"examples": []} for sense in described_senses(sample, *frequencies)],
        "map": _map(word, sample.shown.senses, mapped, periods),
    }
    pointers = word.usages.select(_POINTERS).append_column("cluster", [clusters])
    quoted = pointers.take(examples).append_column("point", [np.searchsorted(mapped, examples)])
    return Portrait(profile, quoted, pointers.take(surveyed))


def _examples(sample: Sample, number: int) -> np.ndarray:
    """Return a sense's typical usages, from the sample unless the sense is too rare to have any there."""
    members = sample.numbers == number
    if members.any():
        return sample.rows[typical_usages(sample.word.change, members)]
    return typical_usages(sample.shown.word.change, sample.shown.senses == sample.ids[number])


def _surveyed(members: np.ndarray) -> np.ndarray:
    usages = np.flatnonzero(members)
    return usages[spaced(len(usages), _READ_FOR_NEIGHBOURS)]


def _period(period: str, counts: dict[str, np.ndarray], frequencies: Frequencies) -> dict[str, Any]:
    count = frequencies.counts.get(period, 0)
    size = frequencies.sizes[period]
    return {
        "period": period,
        "n": int(counts[period].sum()) if period in counts else 0,
        "count": count,
        "per_million": count * 1e6 / size if size else None,
    }


def _turned(word: Word, scores: list[ScoreRow]) -> str | None:
    """Return the period in which the word turned, if any of its shifts is significant."""
    if not any(row["q"] is not None and row["q"] < SIGNIFICANT for row in scores):
        return None
    first = turning_point(word.change.shift)
    return None if first is None else word.held[first]


def _matrices(
    scores: list[ScoreRow], counts: dict[str, np.ndarray], periods: list[str]
) -> dict[str, list[list[float | None]]]:
    """Return the measures that are cheap for every pair of periods, and q, each as a symmetric matrix."""
    numbers = {period: number for number, period in enumerate(periods)}
    a, b = (np.array([numbers[row[side]] for row in scores], int) for side in ("period_a", "period_b"))
    # A period that `forget` has emptied keeps its NaN.
    sizes = np.full((len(periods), len(next(iter(counts.values())))), np.nan)
    sizes[[numbers[period] for period in counts]] = list(counts.values())
    matrices = {}
    for name in (*STORED, "jsd", "q"):
        values = jensen_shannon(sizes[a], sizes[b]) if name == "jsd" else [row[name] for row in scores]
        matrix = np.full((len(periods), len(periods)), np.nan)
        matrix[a, b] = matrix[b, a] = np.array(values, float)
        matrices[name] = np.ma.masked_invalid(matrix).tolist()
    return matrices


def _map(word: Word, senses: np.ndarray, mapped: np.ndarray, periods: list[str]) -> list[list[int]]:
    """Return for each mapped usage its x and y, its sense, and the place of its period among all."""
    places = np.array([periods.index(period) for period in word.held])
    points = plane(word.change.directions[mapped])
    return np.column_stack([points, senses[mapped], places[word.change.periods[mapped]]]).tolist()
