"""Which words are sampled, and in which periods."""

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.common.progress import log
from xllexeme.pipeline.extract.scan import Scan
from xllexeme.pipeline.job import Job
from xllexeme.store.parts import parts_of

_WORDS_NAMED = 5


def choose_cells(job: Job, scan: Scan, frequent: pa.Table | None, left_out: set[str]) -> pa.Table:
    """From the words and periods that reach --min-count, those to sample."""
    settings = job.settings
    found = set(job.snapshot.table("frequencies").read(["word"])["word"].to_pylist() if scan.targets else ())
    absent = _absent_words(job, scan, found)
    if frequent is None:
        raise UserError(absent or "the documents in these periods hold no words")
    if absent:
        log.warning(absent)
    frequent = frequent.filter(positions_in(frequent["word"], list(left_out)) < 0)
    words = frequent.group_by("word").aggregate([("count", "sum"), ("period", "count")])
    # A word in one period has nothing to be compared with, so it is sampled only if it was asked for.
    words = words.filter(pc.greater_equal(words["period_count"], 1 if scan.targets else 2))
    if not len(words):
        where = "a period" if scan.targets else "each of two periods"
        raise UserError(
            f"no word has {settings.min_count} usages in {where}: lower --min-count or widen --periods"
        )
    if settings.max_words:
        words = words.sort_by([("count_sum", "descending"), ("word", "ascending")]).slice(
            0, settings.max_words
        )
    cells = frequent.filter(positions_in(frequent["word"], words["word"]) >= 0)
    if scan.targets:
        comparable = words.filter(pc.greater(words["period_count"], 1))["word"].to_pylist()
        _name_rare_words(job, sorted(found - set(comparable) - left_out))
    return cells


def _absent_words(job: Job, scan: Scan, found: set[str]) -> str:
    absent = [target.name for target in scan.targets or () if target.name not in found]
    if not absent:
        return ""
    largest = max(parts_of(job.snapshot), key=lambda part: part.sentences.rows)
    some = pc.unique(
        pc.list_flatten(scan.parts.sentences.read_file(largest.name, ["words"])["words"])
    ).to_pylist()
    named = [word + did_you_mean(word, set(some) - {word}) for word in absent[:_WORDS_NAMED]]
    return f"not found in these periods: {_list(named, len(absent))}"


def _name_rare_words(job: Job, rare: list[str]) -> None:
    if rare and not job.settings.max_words:
        named = _list(rare[:_WORDS_NAMED], len(rare))
        log.warning("not scored, for want of %d usages in two periods: %s", job.settings.min_count, named)


def _list(named: list[str], total: int) -> str:
    return ", ".join(named) + (f" and {total - len(named):,} more" if total > len(named) else "")
