"""An executor's share of encoding: sentences with spans in, saved vectors out."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import sort_by
from xllexeme.encoder.estimate import SAMPLE_SENTENCES, estimate
from xllexeme.pipeline.encode.placement import Placement
from xllexeme.store.citations import readings
from xllexeme.store.tables import Table
from xllexeme.store.vectors import save_vectors

if TYPE_CHECKING:
    from xllexeme.encoder.pieces import Usage

# What an interruption can lose.
SECONDS_BETWEEN_SAVES = 90.0
_BYTES_BETWEEN_SAVES = 256 << 20
_SECONDS_IN_CHUNK = 5
_SECONDS_BETWEEN_REPORTS = 2
_WORTH_AN_ESTIMATE = 2000
_LISTED = ("form", "start", "end", "needed")
_KEY = ["form", "sentence", "start", "end"]


class Encoded(NamedTuple):
    usages: int
    tokens: int


@dataclass
class Worker:
    """It reports its progress in a small file, since Spark hears from a task only at its end."""

    placement: Placement
    vectors: Table
    base: int
    reports: str

    def __call__(self, item: tuple[int, pa.Table]) -> Encoded:
        number, sentences = item[0], sort_by(item[1], "sentence")
        encoder = self.placement.encoder(number)
        total = pc.sum(pc.list_flatten(sentences["needed"])).as_py()
        report: dict[str, Any] = {"done": 0, "total": total}
        if total >= _WORTH_AN_ESTIMATE:
            report["estimate"] = estimate(encoder, usages_of(sentences[:SAMPLE_SENTENCES])[1], total)
        began = saved = reported = time.monotonic()
        tokens, waiting, unsaved, encoded = encoder.tokens_encoded, deque[pa.Table](), [], 0

        def tell(usages: int) -> None:
            nonlocal reported
            report["done"] += usages
            if not usages or time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                self.vectors.folder.write_json(f"{self.reports}-{number}.json", report)
                reported = time.monotonic()

        def chunks() -> Iterator[list["Usage"]]:
            begin = 0
            while begin < len(sentences):
                pace = len(sentences) * report["done"] / total / (time.monotonic() - began + 1e-9)
                size = int(np.clip(pace * _SECONDS_IN_CHUNK, 32, 16384))
                # The copies of a sentence in several periods stay together, to be encoded once.
                stop = min(begin + size, len(sentences))
                while (
                    stop < len(sentences) and sentences["sentence"][stop] == sentences["sentence"][stop - 1]
                ):
                    stop += 1
                # In one pass, a sentence's other usages come at no cost.
                keys, usages = usages_of(sentences[begin:stop], only_needed=encoder.marked)
                waiting.append(keys)
                begin = stop
                yield usages

        tell(0)
        for vectors in encoder.stream(chunks(), tell):
            unsaved.append((waiting.popleft(), vectors))
            encoded += len(vectors)
            is_large = sum(own.nbytes for _, own in unsaved) > 2 * _BYTES_BETWEEN_SAVES
            if not waiting or is_large or time.monotonic() - saved > SECONDS_BETWEEN_SAVES:
                keys, blocks = zip(*unsaved, strict=True)
                save_vectors(self.vectors, pa.concat_tables(keys), np.concatenate(blocks), self.base)
                unsaved, saved = [], time.monotonic()
        self.placement.release()
        return Encoded(encoded, encoder.tokens_encoded - tokens)


def with_texts(sentences: Table, usages: pa.Table) -> pa.Table:
    """Usages of one part as rows of a needed sentence, its reading, and lists that describe its usages."""
    sums = [("needed", "any"), *((name, "list") for name in _LISTED)]
    rows = usages.group_by(["sentence", "sentence_row"], use_threads=False).aggregate(sums)
    rows = rows.filter(rows["needed_any"])
    texts = readings(sentences, usages["part"][0].as_py(), rows["sentence_row"].to_numpy())
    return pa.table({"sentence": rows["sentence"], "text": texts} | {c: rows[f"{c}_list"] for c in _LISTED})


def usages_of(sentences: pa.Table, only_needed: bool = True) -> tuple[pa.Table, list["Usage"]]:
    """The distinct usages in rows from `with_texts`: their keys, and what the encoder takes."""
    parents = np.repeat(np.arange(len(sentences)), pc.list_value_length(sentences["start"]))
    columns = {name: pc.list_flatten(sentences[name]) for name in _LISTED}
    usages = pa.table(columns | {"sentence": sentences["sentence"].take(parents), "parent": parents})
    usages = usages.filter(usages["needed"]) if only_needed else usages
    usages = usages.group_by(_KEY, use_threads=False).aggregate([("parent", "min")])
    texts = sentences["text"].to_pylist()
    spans = zip(*(usages[name].to_pylist() for name in ("parent_min", "start", "end")), strict=True)
    return usages.select(_KEY), [(texts[parent], start, end) for parent, start, end in spans]
