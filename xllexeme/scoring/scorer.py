"""Stored usages and vectors to scores."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.change.lookalikes import Flag
from xllexeme.change.racing import looks
from xllexeme.change.scores import PairScores
from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.common.columns import is_among
from xllexeme.common.hashing import hash_text
from xllexeme.common.schemas import SCORES
from xllexeme.scoring.background import Background
from xllexeme.scoring.score_columns import SHOWN, as_shown, nullable
from xllexeme.scoring.words import StoredWords, Word
from xllexeme.store.cells import cell_names
from xllexeme.store.samples import Pair, by_model
from xllexeme.store.snapshots import Snapshot

ScoreRow = dict[str, Any]


@dataclass(frozen=True)
class Scorer:
    """A scorer tests and flags the pairs of periods that its background has. It can be sent to executors."""

    words: StoredWords
    background: Background
    seed: int
    sample: int

    @classmethod
    def of(cls, snapshot: Snapshot, samples: pa.Table, tested: Collection[Pair]) -> "Scorer":
        """Return a scorer that tests these pairs. `samples` is the whole samples table."""
        settings = snapshot.manifest.settings
        background = Background.of(snapshot, samples, tested)
        return cls(StoredWords.of(snapshot), background, settings.seed, settings.sample)

    def for_words(self, words: Collection[str]) -> "Scorer":
        """Return a scorer that is ready to flag these words."""
        return replace(self, background=self.background.with_twins(words))

    def row(self, word: Word, pair: Pair, stopped_early: bool) -> ScoreRow:
        """Return a word's scores for one pair, as if it were alone. Say if --top left a sample short."""
        a, b = pair
        is_tested = pair in self.background.pairs
        seed = hash_text(self.seed, word.word, a, b) if is_tested else None
        scores = word.change.scores(*word.numbers_of(pair), seed)
        if scores.p is not None and stopped_early:
            # The word could have stopped at any of its looks.
            scores = scores.with_test(min(scores.p * looks(self.sample), 1.0))
        flag = self.background.flag(word, pair) if is_tested and _has_moved(scores) else Flag()
        return {"word": word.word, "period_a": a, "period_b": b} | scores._asdict() | flag._asdict()

    def on_pairs(self, samples: pa.Table, word_pairs: pa.Table) -> pa.Table:
        """Return rows without q for the one `period_a` and `period_b` of each `word`."""
        wanted = {row["word"]: (row["period_a"], row["period_b"]) for row in word_pairs.to_pylist()}
        cells = [cell_names(word_pairs, ("word", side)) for side in ("period_a", "period_b")]
        samples = samples.filter(
            is_among(cell_names(samples), cells[0]) | is_among(cell_names(samples), cells[1])
        )
        short = set(samples["word"].filter(is_short(samples)).to_pylist())
        scorer = self.for_words(wanted) if self.background.pairs else self
        rows = []
        for model, its_samples in by_model(samples, self.words.models):
            for word in self.words.each(its_samples, model):
                if word.is_in(wanted[word.word]):
                    rows.append(
                        scorer.row(word, wanted[word.word], word.word in short) | {"model": model.name}
                    )
        return pa.Table.from_pylist(rows, SCORES.schema).select(SHOWN)


def untested_rows(words: StoredWords, samples: pa.Table) -> Iterator[pa.Table]:
    """Yield for each word of these samples the rows of all its pairs, without tests."""
    for model, its_samples in by_model(samples, words.models):
        for word in words.each(its_samples, model):
            earlier, later = np.triu_indices(len(word.held), 1)
            periods = pa.array(word.held)
            yield as_shown(
                {
                    "word": pa.repeat(word.word, len(earlier)),
                    "period_a": periods.take(earlier),
                    "period_b": periods.take(later),
                    "n_a": word.change.counts[earlier],
                    "n_b": word.change.counts[later],
                    "model": pa.repeat(model.name, len(earlier)),
                    **{name: nullable(values) for name, values in triangles(word).items()},
                }
            )


def triangles(word: Word) -> dict[str, np.ndarray]:
    """Return the measures that need no test, each for the pairs (0, 1), (0, 2) ... (1, 2) and so on."""
    pairs = np.triu_indices(len(word.held), 1)
    change = word.change
    return {"apd": change.apd[pairs], "prt": change.prt[pairs], "shift": change.shift[pairs]}


def is_short(samples: pa.Table) -> np.ndarray:
    """Mark the samples that --top has not taken to their full depth."""
    return samples["depth"].to_numpy() < samples["drawn"].to_numpy()


def _has_moved(scores: PairScores) -> bool:
    """Say whether there is anything for a look-alike to explain. Without a test, the shift decides."""
    is_doubted = scores.p is not None and scores.p >= SIGNIFICANT
    return scores.shift is not None and scores.shift > 0 and not is_doubted
