"""Each word's first usage in the stored documents, sampled or not."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in, run_starts, runs, sort_by
from xllexeme.common.threads import side_by_side
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.excerpts import EARLIEST_FIRST, Found
from xllexeme.store.parts import Parts, document_rows, parts_of
from xllexeme.store.snapshots import Snapshot

_CITED = ["document", "date", "text", "start", "end", "file"]


def earliest_usages(snapshot: Snapshot, words: Collection[str]) -> dict[str, dict[str, Any]]:
    """Return each word's first usage. A document with a range of dates counts from the range's end."""
    if not words:
        return {}
    concordance = Concordance(snapshot, words)
    postings = concordance.postings(["earliest_day", "earliest_row"])
    contenders = list(_by_scanning(concordance) if postings is None else _by_postings(concordance, postings))
    if not contenders:
        return {}
    firsts = _first_of_each_word(pa.concat_tables(contenders))
    return dict(zip(firsts["word"].to_pylist(), firsts.select(_CITED).to_pylist(), strict=True))


def _by_postings(concordance: Concordance, postings: pa.Table) -> Iterator[pa.Table]:
    """Yield the first usages in those parts that have a word in the first document of its first day."""
    first_day = _is_lowest(postings["word"], postings["earliest_day"].to_numpy())
    postings = sort_by(_of_first_ids(concordance.snapshot, postings.filter(first_day)), "part")
    rows = {
        postings["part"][run.start].as_py(): np.unique(postings["earliest_row"][run])
        for run in runs(postings["part"])
    }
    yield from map(_first_in, concordance.in_rows(rows))


def _of_first_ids(snapshot: Snapshot, postings: pa.Table) -> pa.Table:
    """Keep the postings whose earliest usage is in the document of their word's lowest id."""
    postings = sort_by(postings, "part")
    table = Parts(snapshot).documents

    def ids_in(run: slice) -> pa.ChunkedArray:
        documents = table.read_file(postings["part"][run.start].as_py(), ["id", "sentences"])
        return documents["id"].take(document_rows(documents)[postings["earliest_row"][run].to_numpy()])

    chunks = [chunk for ids in side_by_side(ids_in, runs(postings["part"])) for chunk in ids.chunks]
    places = pc.rank(pa.chunked_array(chunks, pa.string()), tiebreaker="dense").to_numpy()
    return postings.filter(_is_lowest(postings["word"], places))


def _by_scanning(concordance: Concordance) -> Iterator[pa.Table]:
    """Yield the first usages in each part, from the oldest until no later one can hold an earlier usage."""
    snapshot = concordance.snapshot
    table = Parts(snapshot).documents
    years = {part.name: table.read_file(part.name, ["last_year"])["last_year"] for part in parts_of(snapshot)}
    year_to_beat = dict.fromkeys(concordance.words.to_pylist(), np.inf)
    for part in sorted(years, key=lambda part: pc.min(years[part]).as_py()):
        until = max(year_to_beat.values())
        if pc.min(years[part]).as_py() > until:
            return
        for found in concordance.in_part(part, partial(_is_no_later, until)):
            yield _first_in(found)
            usages = pa.table({"word": found.words, "year": found.documents["last_year"].take(found.sources)})
            for row in usages.group_by("word").aggregate([("year", "min")]).to_pylist():
                year_to_beat[row["word"]] = min(year_to_beat[row["word"]], row["year_min"])


def _is_no_later(year: float, documents: pa.Table) -> np.ndarray:
    return documents["last_year"].to_numpy() <= year


def _first_in(found: Found) -> pa.Table:
    """Cite each word's first occurrence. Only those of its first day need sorting."""
    days = found.documents["last_day"].to_numpy()[found.sources]
    return _first_of_each_word(found.only(_is_lowest(found.words, days)).cited())


def _is_lowest(words: pa.ChunkedArray, values: np.ndarray) -> np.ndarray:
    """Mark the rows that have the lowest value of their word."""
    distinct = words.unique()
    numbers = positions_in(words, distinct)
    lowest = np.full(len(distinct), np.iinfo(values.dtype).max, values.dtype)
    np.minimum.at(lowest, numbers, values)
    return values == lowest[numbers]


def _first_of_each_word(usages: pa.Table) -> pa.Table:
    usages = sort_by(usages, "word", *EARLIEST_FIRST)
    return usages.take(run_starts(usages["word"]))
