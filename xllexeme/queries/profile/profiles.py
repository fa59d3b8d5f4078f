"""All that is known about a word, as plain data for the site, the terminal and Python."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import batches
from xllexeme.common.errors import UserError
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.profile.collocates import Collocates
from xllexeme.queries.profile.nearest import nearest_words
from xllexeme.queries.profile.portrait import Portrait, portray
from xllexeme.queries.turnover import running_words
from xllexeme.scoring.pair_scores import SHOWN, coverage_of, pair_scores
from xllexeme.scoring.words import Words
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

Profile = dict[str, Any]
# Every batch reads most of the sentences, so batches are as large as memory allows.
_WORDS_AT_ONCE = 1000
_QUOTED = ["period", "document", "date", "text", "start", "end", "file"]


def profiles(snapshot: Snapshot, shown: Sequence[dict[str, Any]]) -> Iterator[list[Profile]]:
    """In batches, a profile for each row of scores. Its verdict is on that row's pair of periods."""
    rows = {row["word"]: row for row in shown}
    words, parts, sizes = Words.of(snapshot), Parts(snapshot), running_words(snapshot)
    earliest, collocates = Concordance(snapshot).earliest(rows), Collocates(snapshot)
    seed = snapshot.manifest.settings.seed
    for batch in batches(list(rows), _WORDS_AT_ONCE):
        scores, counts = _by_word(snapshot, "scores", batch, SHOWN), _by_word(snapshot, "frequencies", batch)
        drawn = {
            word.word: portray(word, rows[word.word], scores[word.word], words.periods, seed)
            for word in words.as_scored(snapshot.table("samples").lookup(batch))
            # `forget` can take away all of a word's usages in a period.
            if {rows[word.word]["period_a"], rows[word.word]["period_b"]} <= set(word.held)
        }
        if drawn:
            _add_sentences(list(drawn.values()), parts, collocates)
        for word, (profile, _, _) in drawn.items():
            own = {row["period"]: row["count"] for row in counts[word]}
            profile["earliest"] = earliest.get(word)
            for period in profile["periods"]:
                count, size = own.get(period["period"], 0), sizes[period["period"]]
                period |= {"count": count, "per_million": count * 1e6 / size if size else None}
        yield [drawn[word].profile for word in batch if word in drawn]


def add_nearest(profile: Profile, nearest: dict[str, dict[str, list[str]]]) -> None:
    for period in profile["periods"]:
        period["nearest"] = nearest[profile["word"]].get(period["period"], [])


def profile_of(snapshot: Snapshot, word: str, pair: Pair | None, nearest: bool) -> Profile:
    """The verdict is on the pair, or else on the one on which `top` ranks the word."""
    found = [profile for batch in profiles(snapshot, _row_of(snapshot, word, pair)) for profile in batch]
    if not found:
        raise UserError(f"the word is not frequent enough in {' and '.join(pair) if pair else 'two periods'}")
    if nearest:
        add_nearest(found[0], nearest_words(snapshot, [found[0]["word"]]))
    return found[0]


def _row_of(snapshot: Snapshot, word: str, pair: Pair | None) -> list[dict[str, Any]]:
    """The word's row of scores, if it has one, with a test wherever one can be made."""
    coverage, is_word = coverage_of(snapshot, list(snapshot.manifest.periods)), pc.field("word") == word
    if pair is None:
        own = coverage.word_pairs().filter(is_word).to_pylist()
        if not own:
            return []
        pair = own[0]["period_a"], own[0]["period_b"]
    rows = snapshot.table("scores").lookup([word], SHOWN)
    rows = rows.filter((pc.field("period_a") == pair[0]) & (pc.field("period_b") == pair[1]))
    if coverage.lacks_test(rows).any():
        # q needs the other words of the pair too.
        rows = pair_scores(snapshot, coverage, pair).filter(is_word)
    return rows.to_pylist()


def _by_word(
    snapshot: Snapshot, table: str, words: list[str], columns: list[str] | None = None
) -> dict[str, list[dict[str, Any]]]:
    grouped = defaultdict(list)
    for row in snapshot.table(table).lookup(words, columns).to_pylist():
        grouped[row["word"]].append(row)
    return grouped


def _add_sentences(drawn: list[Portrait], parts: Parts, collocates: Collocates) -> None:
    quoted = iter(cite(parts, pa.concat_tables(own.examples for own in drawn)).select(_QUOTED).to_pylist())
    contexts = iter(collocates.contexts(pa.concat_tables(own.sampled for own in drawn)))
    for profile, examples, sampled in drawn:
        for sense, point in zip(examples["sense"].to_pylist(), examples["point"].to_pylist(), strict=True):
            profile["senses"][sense]["examples"].append(next(quoted) | {"point": point})
        by_sense: list[list[set[str]]] = [[] for _ in profile["senses"]]
        for sense in sampled["sense"].to_pylist():
            by_sense[sense].append(next(contexts))
        for sense, telling in zip(profile["senses"], collocates.telling(by_sense), strict=True):
            sense["neighbours"] = telling
