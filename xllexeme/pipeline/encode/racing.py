"""Racing: encoding a little of every word, and more only of those that could be among the most changed."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.measures import DISCOUNT
from xllexeme.change.racing import FIRST_DEPTH, Forecast, forecast, forecast_shift, worth_deepening
from xllexeme.change.style import is_mere_style
from xllexeme.change.thresholds import MIN_UNITS, SIGNIFICANT
from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.hashing import hash_text
from xllexeme.pipeline.encode.new_vectors import encode_missing
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.portions import portions
from xllexeme.pipeline.spark.tasks import collect
from xllexeme.scoring.background import Background
from xllexeme.scoring.coverage import Coverage
from xllexeme.scoring.means import Means
from xllexeme.scoring.style import anchors_of, styles_from
from xllexeme.scoring.words import StoredWords, Word
from xllexeme.store.samples import Pair, no_deeper_than


def race(job: Job, samples: pa.Table, places: int) -> tuple[pa.Table, Work]:
    """Double the samples of the words that could still take one of the first places, until they are whole.

    Return the samples at the depths that they reached.
    """
    model = job.snapshot.manifest.models[0]
    judge = Judge(job, with_column(samples, "depth", samples["drawn"]))
    drawn = samples["drawn"].to_numpy()
    limit = np.full(len(samples), FIRST_DEPTH)
    is_growing = np.ones(len(samples), bool)
    forecasts: dict[str, Forecast] = {}
    work = Work()
    while is_growing.any():
        samples = with_column(samples, "depth", np.minimum(limit, drawn))
        growing = samples.filter(is_growing)
        # Any word may need the next looks' usages, and one that has passed a look may need them all.
        look_ahead = job.settings.sample if forecasts else 4 * FIRST_DEPTH
        work += encode_missing(job, model, growing, look_ahead)
        forecasts |= judge.forecasts(growing)
        unfinished = set(samples.filter(limit < drawn)["word"].to_pylist())
        contenders = worth_deepening(forecasts, unfinished, places)
        is_growing = positions_in(samples["word"], list(contenders)) >= 0
        limit[is_growing] *= 2
    return samples, work


class Judge:
    """A judge looks at each word between the two periods on which `top` ranks it by default.

    All that it keeps is the same at every look. The background too needs only each word's first usages.
    """

    def __init__(self, job: Job, every_sample: pa.Table) -> None:
        self._job = job
        self._every_sample = every_sample
        coverage = Coverage(every_sample, list(job.snapshot.manifest.periods))
        tested = coverage.word_pairs().filter(pc.field("tested")).to_pylist()
        self._pairs = {row["word"]: (row["period_a"], row["period_b"]) for row in tested}
        self._ranks_by_change = _allows_a_test(_within(every_sample, self._pairs))

    def forecasts(self, samples: pa.Table) -> dict[str, Forecast]:
        """Return the forecasts of these samples' words, which must be encoded to their depth."""
        compared = _within(samples, self._pairs)
        if not len(compared):
            return {}
        look = _Look(
            StoredWords.of(self._job.snapshot),
            self._pairs,
            self._background,
            self._styles,
            self._ranks_by_change,
            self._job.settings.seed,
        )
        forecasts: dict[str, Forecast] = {}
        for found in collect("ranking", portions(self._job, compared).map(look)):
            forecasts |= found
        return forecasts

    @cached_property
    def _background(self) -> Background | None:
        if self._job.settings.words:
            return None
        return Background.of(self._job.snapshot, self._every_sample, set(self._pairs.values()))

    @cached_property
    def _styles(self) -> dict[Pair, np.ndarray]:
        if self._job.settings.words:
            return {}
        anchors = no_deeper_than(anchors_of(self._every_sample), FIRST_DEPTH)
        return styles_from(Means.of(self._job.snapshot).computed(anchors), set(self._pairs.values()))


class _Look(NamedTuple):
    """A look is a task's portion of judging."""

    words: StoredWords
    pairs: dict[str, Pair]
    background: Background | None
    styles: dict[Pair, np.ndarray]
    ranks_by_change: bool
    seed: int

    def __call__(self, portion: pa.Table) -> dict[str, Forecast]:
        sums = portion.group_by("word").aggregate([("depth", "sum"), ("drawn", "sum"), ("units", "min")])
        sums_by_word = {row["word"]: row for row in sums.to_pylist()}
        background = self.background.with_twins(sums_by_word) if self.background else None
        forecasts = {}
        for word in self.words.each(portion, self.words.models[0]):
            sizes = sums_by_word[word.word]
            if len(word.held) != 2 or (self.ranks_by_change and sizes["units_min"] < MIN_UNITS):
                continue
            share_encoded = sizes["depth_sum"] / sizes["drawn_sum"]
            if self.ranks_by_change:
                seen = forecast(word.change, share_encoded, hash_text(self.seed, word.word))
            else:
                seen = forecast_shift(word.change, share_encoded)
            # A look-alike must not hold a place in the list. Its bound stays: few usages can mislead.
            has_moved = word.change.shift[0, 1] > 0 and seen.p < SIGNIFICANT
            if background and has_moved and self._is_look_alike(word, background):
                seen = seen._replace(expected=seen.expected * DISCOUNT)
            forecasts[word.word] = seen
        return forecasts

    def _is_look_alike(self, word: Word, background: Background) -> bool:
        pair = self.pairs[word.word]
        if background.flag(word, pair).flag:
            return True
        earlier, later = word.change.means
        return pair in self.styles and bool(
            is_mere_style(word.change.shift[0, 1], later - earlier, self.styles[pair])
        )


def _within(samples: pa.Table, pairs: dict[str, Pair]) -> pa.Table:
    """Return the rows of each word's two periods."""
    cells = samples.select(["word", "period"]).to_pylist()
    return samples.filter([cell["period"] in pairs.get(cell["word"], ()) for cell in cells])


def _allows_a_test(compared: pa.Table) -> bool:
    """Say whether any word has enough units in both its periods. If none has, `top` ranks by shift."""
    enough = compared.filter(pc.field("units") >= MIN_UNITS)
    return len(pc.unique(enough["word"])) < len(enough)
