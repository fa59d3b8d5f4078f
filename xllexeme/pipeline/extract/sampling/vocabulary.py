"""Which words are sampled, and in which periods."""

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.common.progress import log
from xllexeme.pipeline.extract.sampling.scan import Scan
from xllexeme.pipeline.job import Job
from xllexeme.store.parts import parts_of

_WORDS_NAMED = 5


def choose_cells(job: Job, scan: Scan, left_out: set[str]) -> pa.Table:
    """Return in order the word, period, count and size of each cell that is to be sampled."""
    settings = job.settings
    found = set()
    if scan.listed:
        found = set(job.snapshot.table("frequencies").read(["word"])["word"].to_pylist())
    complaint = _describe_absent_words(job, scan, found)
    if not job.snapshot.table("frequencies").files or (scan.listed and not found):
        raise UserError(complaint or "the documents in these periods hold no words")
    if complaint:
        log.warning(complaint)
    frequent = job.snapshot.table("vocabulary").read(["word", "period", "count"])
    frequent = frequent.filter(frequent["count"].to_numpy() >= settings.min_count)
    frequent = frequent.filter(positions_in(frequent["word"], list(left_out)) < 0)
    words = frequent.group_by("word").aggregate([("count", "sum"), ("period", "count")])
    # A word in one period has nothing to be compared with, so it is sampled only if it was asked for.
    words = words.filter(pc.greater_equal(words["period_count"], 1 if scan.listed else 2))
    if not len(words):
        where = "a period" if scan.listed else "each of two periods"
        raise UserError(
            f"no word has {settings.min_count} usages in {where}: lower --min-count or widen --periods"
        )
    if settings.max_words:
        by_frequency = words.sort_by([("count_sum", "descending"), ("word", "ascending")])
        words = by_frequency.slice(0, settings.max_words)
    elif scan.listed:
        comparable = words.filter(pc.greater(words["period_count"], 1))["word"].to_pylist()
        _warn_of_rare_words(sorted(found - set(comparable) - left_out), settings.min_count)
    cells = frequent.filter(positions_in(frequent["word"], words["word"]) >= 0)
    return cells.append_column("size", pa.repeat(settings.sample, len(cells)))


def _describe_absent_words(job: Job, scan: Scan, found: set[str]) -> str:
    absent = [entry.name for entry in scan.listed or () if entry.name not in found]
    if not absent:
        return ""
    # One part has words enough for a suggestion.
    largest = max(parts_of(job.snapshot), key=lambda part: part.sentences.rows)
    sentences = scan.parts.sentences.read_file(largest.name, ["words"])
    known = set(pc.list_flatten(sentences["words"]).unique().to_pylist())
    named = [word + did_you_mean(word, known - {word}) for word in absent[:_WORDS_NAMED]]
    return f"not found in these periods: {_first_of(named, len(absent))}"


def _warn_of_rare_words(rare: list[str], min_count: int) -> None:
    if rare:
        named = _first_of(rare[:_WORDS_NAMED], len(rare))
        log.warning("not scored, for want of %d usages in two periods: %s", min_count, named)


def _first_of(named: list[str], total: int) -> str:
    others = f" and {total - len(named):,} more" if total > len(named) else ""
    return ", ".join(named) + others
