"""The export of words' senses, with their frequencies by period."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from xllexeme.common.columns import batches
from xllexeme.common.progress import log
from xllexeme.common.spreadsheets import write_csv
from xllexeme.queries.any_word import NoUsagesError, Sample, senses_of
from xllexeme.queries.late_sample import period_counts
from xllexeme.queries.period_sizes import counts_by_word, running_words
from xllexeme.queries.sense_counts import described_senses
from xllexeme.queries.shown_senses import shown_senses
from xllexeme.queries.stored_model import StoredModels

_WORDS_AT_ONCE = 500
_SCHEMA = pa.schema(
    {
        "word": pa.string(),
        "sense": pa.int64(),
        "name": pa.string(),
        "dismissed": pa.bool_(),
        "period": pa.string(),
        "share": pa.float64(),
        "per_million": pa.float64(),
    }
)


def write_senses(models: StoredModels, words: list[str], folder: Path, text: bool) -> None:
    """Write a row for each sense of these words in each period, as Parquet and CSV."""
    sizes = running_words(models.snapshot)
    tables = [_SCHEMA.empty_table()]
    for sample, counts in _samples(models, words):
        rows = [
            {"word": sample.word.word, **sense, "period": period, "share": share, "per_million": rate}
            for sense in described_senses(sample, counts, sizes)
            for period, share, rate in zip(sizes, sense["shares"], sense["per_million"], strict=True)
        ]
        tables.append(pa.Table.from_pylist(rows, _SCHEMA))
    senses = pa.concat_tables(tables).sort_by("word")
    pq.write_table(senses, folder / "senses.parquet")
    with (folder / "senses.csv").open("w", encoding="utf-8", newline="") as file:
        write_csv(
            file, (row for batch in senses.to_batches(1 << 16) for row in batch.to_pylist()), _SCHEMA.names
        )


def _samples(models: StoredModels, words: list[str]) -> Iterator[tuple[Sample, dict[str, int]]]:
    """Yield each word's sample and its counts by period. Those that the store lacks are drawn now."""
    snapshot = models.snapshot
    for batch in batches(words, _WORDS_AT_ONCE):
        unseen = counts_by_word(snapshot, batch)
        for shown in shown_senses(snapshot, batch, models):
            yield Sample.of(snapshot, shown), unseen.pop(shown.word.word)
        for word in unseen:
            try:
                yield Sample.of(snapshot, senses_of(models, word)), period_counts(snapshot, word)
            except NoUsagesError as error:
                log.info("%s", error)
