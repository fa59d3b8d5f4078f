"""All that is known about a word, as plain data for the site, the terminal and Python."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import batches
from xllexeme.common.errors import UserError
from xllexeme.queries.any_word import Sample, senses_of
from xllexeme.queries.arguments import Period, named_pair
from xllexeme.queries.late_sample import period_counts
from xllexeme.queries.period_sizes import counts_by_word, running_words
from xllexeme.queries.profile.judging import ScoreRow
from xllexeme.queries.profile.nearest import NearestWords, nearest_words
from xllexeme.queries.profile.portrait import MATRIX_COLUMNS, Frequencies, Portrait, Profile, portray
from xllexeme.queries.profile.quoting import Quoter
from xllexeme.queries.shown_senses import shown_senses
from xllexeme.queries.stored_model import StoredModels
from xllexeme.queries.unscored import unscored_rows
from xllexeme.queries.word_lookup import find_any_word, is_sampled
from xllexeme.scoring.coverage import Coverage
from xllexeme.scoring.pair_scores import pair_scores
from xllexeme.scoring.stored_scores import scores_of
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

# Every batch reads most of the sentences, so batches are as large as memory allows.
_WORDS_AT_ONCE = 1000


def profile_of(
    models: StoredModels, word: str, between: Sequence[Period] | None = None, nearest: bool = True
) -> Profile:
    """Return a word's profile. Its verdict is on the named periods, or on those on which `top` ranks it."""
    snapshot = models.snapshot
    snapshot.require("score")
    word = find_any_word(snapshot, word)
    pair = named_pair(snapshot, between)
    unscored = []
    if is_sampled(snapshot, word):
        found = next(profiles(snapshot, _rows_to_judge(snapshot, word, pair)), [])
    else:
        unscored = [Sample.of(snapshot, senses_of(models, word))]
        found = unscored_profiles(snapshot, unscored, pair)
    if not found:
        raise UserError(f"the word is not frequent enough in {' and '.join(pair) if pair else 'two periods'}")
    [profile] = found
    if nearest:
        add_nearest(profile, nearest_words(snapshot, [word], [sample.word for sample in unscored]))
    return profile


def profiles(snapshot: Snapshot, shown: Sequence[ScoreRow]) -> Iterator[list[Profile]]:
    """Yield in batches a profile for each row of scores. Its verdict is on that row's pair of periods."""
    rows = {row["word"]: row for row in shown}
    quoter = Quoter(snapshot, rows)
    for batch in batches(list(rows), _WORDS_AT_ONCE):
        portraits = _portraits(snapshot, {word: rows[word] for word in batch})
        yield quoter.completed([portraits[word] for word in batch if word in portraits])


def unscored_profiles(snapshot: Snapshot, samples: list[Sample], pair: Pair | None = None) -> list[Profile]:
    """Return the profiles of words that have no scores, on this pair or on each word's outermost periods."""
    if not samples:
        return []
    sizes = running_words(snapshot)
    portraits = []
    for sample in samples:
        [row] = unscored_rows(
            snapshot, sample, [pair or _outermost(sample.word.held, list(sizes))]
        ).to_pylist()
        scores = unscored_rows(snapshot, sample).to_pylist()
        frequencies = Frequencies(period_counts(snapshot, sample.word.word), sizes)
        portraits.append(portray(sample, row, scores, frequencies, snapshot.manifest.settings.seed))
    return Quoter(snapshot, [sample.word.word for sample in samples]).completed(portraits)


def add_nearest(profile: Profile, nearest: NearestWords) -> None:
    """Give each period of the profile its `nearest` words."""
    for period in profile["periods"]:
        period["nearest"] = nearest[profile["word"]].get(period["period"], [])


def _rows_to_judge(snapshot: Snapshot, word: str, pair: Pair | None) -> list[ScoreRow]:
    """Return the word's row of scores, if it has one, with a test wherever one can be made."""
    coverage = Coverage.of(snapshot)
    if pair is None:
        ranked_on = _rows_of(word, coverage.word_pairs()).to_pylist()
        if not ranked_on:
            return []
        pair = (ranked_on[0]["period_a"], ranked_on[0]["period_b"])
    stored = scores_of(snapshot)
    rows = stored.on_pairs(_rows_of(word, coverage.words_in(pair)))
    if coverage.lacks_test(rows).any():
        # q needs the other words of the pair too.
        rows = _rows_of(word, pair_scores(snapshot, coverage, pair))
    return stored.with_flags(rows).to_pylist()


def _rows_of(word: str, rows: pa.Table) -> pa.Table:
    return rows.filter(pc.equal(rows["word"], word))


def _outermost(held: list[str], periods: list[str]) -> Pair:
    """Return the first and last period that have a word. A single one goes with the store's first or last."""
    if len(held) > 1:
        return held[0], held[-1]
    return periods[0], periods[-1] if held == periods[:1] else held[0]


def _portraits(snapshot: Snapshot, shown: dict[str, ScoreRow]) -> dict[str, Portrait]:
    """Portray each word that still has usages in both periods of its row."""
    seed = snapshot.manifest.settings.seed
    sizes = running_words(snapshot)
    counts = counts_by_word(snapshot, shown)
    scores = defaultdict(list)
    for row in scores_of(snapshot).of_words(shown).select(MATRIX_COLUMNS).to_pylist():
        scores[row["word"]].append(row)
    portraits = {}
    for senses in shown_senses(snapshot, list(shown)):
        word = senses.word.word
        sample = Sample.of(snapshot, senses)
        row = shown[word]
        if sample.word.is_in((row["period_a"], row["period_b"])):
            portraits[word] = portray(sample, row, scores[word], Frequencies(counts[word], sizes), seed)
    return portraits
