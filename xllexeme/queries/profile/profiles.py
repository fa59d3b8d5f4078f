"""All that is known about a word, as plain data for the site, the terminal and Python."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import batches
from xllexeme.common.errors import UserError
from xllexeme.queries.arguments import Period, named_pair
from xllexeme.queries.earliest import earliest_usages
from xllexeme.queries.period_sizes import running_words
from xllexeme.queries.profile.collocates import Collocates
from xllexeme.queries.profile.nearest import NearestWords, nearest_words
from xllexeme.queries.profile.portrait import MATRIX_COLUMNS, Portrait, Profile, ScoreRow, portray
from xllexeme.queries.word_lookup import find_word
from xllexeme.scoring.coverage import Coverage
from xllexeme.scoring.pair_scores import pair_scores
from xllexeme.scoring.stored_scores import scores_of
from xllexeme.scoring.words import StoredWords
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

# Every batch reads most of the sentences, so batches are as large as memory allows.
_WORDS_AT_ONCE = 1000
_QUOTED = ["period", "document", "date", "text", "start", "end", "file"]


def profile_of(
    snapshot: Snapshot, word: str, between: Sequence[Period] | None = None, nearest: bool = True
) -> Profile:
    """Return a word's profile. Its verdict is on the named periods, or on those on which `top` ranks it."""
    snapshot.require("score")
    word = find_word(snapshot, word)
    pair = named_pair(snapshot, between)
    found = next(profiles(snapshot, _rows_to_judge(snapshot, word, pair)), [])
    if not found:
        raise UserError(f"the word is not frequent enough in {' and '.join(pair) if pair else 'two periods'}")
    [profile] = found
    if nearest:
        add_nearest(profile, nearest_words(snapshot, [word]))
    return profile


def profiles(snapshot: Snapshot, shown: Sequence[ScoreRow]) -> Iterator[list[Profile]]:
    """Yield in batches a profile for each row of scores. Its verdict is on that row's pair of periods."""
    rows = {row["word"]: row for row in shown}
    sizes = running_words(snapshot)
    earliest = earliest_usages(snapshot, rows)
    collocates = Collocates(snapshot)
    for batch in batches(list(rows), _WORDS_AT_ONCE):
        portraits = _portraits(snapshot, {word: rows[word] for word in batch})
        if portraits:
            _add_examples(list(portraits.values()), Parts(snapshot))
            _add_neighbours(list(portraits.values()), collocates)
        frequencies = _by_word(snapshot.table("frequencies").lookup(batch))
        for word, portrait in portraits.items():
            portrait.profile["earliest"] = earliest.get(word)
            _add_frequencies(portrait.profile, frequencies[word], sizes)
        yield [portraits[word].profile for word in batch if word in portraits]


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


def _portraits(snapshot: Snapshot, shown: dict[str, ScoreRow]) -> dict[str, Portrait]:
    """Portray each word that still has usages in both periods of its row."""
    words = StoredWords.of(snapshot)
    seed = snapshot.manifest.settings.seed
    scores = _by_word(scores_of(snapshot).of_words(shown).select(MATRIX_COLUMNS))
    portraits = {}
    for word in words.as_scored(snapshot.table("samples").lookup(list(shown))):
        row = shown[word.word]
        if word.is_in((row["period_a"], row["period_b"])):
            portraits[word.word] = portray(word, row, scores[word.word], words.periods, seed)
    return portraits


def _add_examples(portraits: list[Portrait], parts: Parts) -> None:
    """Quote each sense's examples. The sentences of all portraits are read together."""
    cited = cite(parts, pa.concat_tables(portrait.examples for portrait in portraits))
    quotations = iter(cited.select(_QUOTED).to_pylist())
    for portrait in portraits:
        for example in portrait.examples.select(["cluster", "point"]).to_pylist():
            sense = portrait.profile["senses"][example["cluster"]]
            sense["examples"].append(next(quotations) | {"point": example["point"]})


def _add_neighbours(portraits: list[Portrait], collocates: Collocates) -> None:
    """Name each sense's telling neighbours. The sentences of all portraits are read together."""
    contexts = iter(collocates.contexts(pa.concat_tables(portrait.surveyed for portrait in portraits)))
    for portrait in portraits:
        senses = portrait.profile["senses"]
        by_cluster: list[list[set[str]]] = [[] for _ in senses]
        for cluster in portrait.surveyed["cluster"].to_pylist():
            by_cluster[cluster].append(next(contexts))
        for sense, telling in zip(senses, collocates.telling(by_cluster), strict=True):
            sense["neighbours"] = telling


def _add_frequencies(profile: Profile, frequencies: list[dict[str, Any]], sizes: dict[str, int]) -> None:
    counts = {row["period"]: row["count"] for row in frequencies}
    for period in profile["periods"]:
        size = sizes[period["period"]]
        period["count"] = counts.get(period["period"], 0)
        period["per_million"] = period["count"] * 1e6 / size if size else None


def _by_word(table: pa.Table) -> dict[str, list[dict[str, Any]]]:
    grouped = defaultdict(list)
    for row in table.to_pylist():
        grouped[row["word"]].append(row)
    return grouped
