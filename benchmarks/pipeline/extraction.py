"""`xllexeme extract` on the UN archive, beside a plain loop and `languagechange`."""

import heapq
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.common import (
    PEER_PYTHON,
    UN_PERIODS,
    WORDS,
    fresh,
    linked,
    report,
    timed,
    un_speeches,
    xllexeme,
)
from xllexeme.common.hashing import hash_text
from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.sampling import priorities
from xllexeme.contexts.segmenting import WORD
from xllexeme.contexts.sentences import sentence_spans


def plain_loop(files, out):
    """One process that writes the same sentences, counts and samples, with a heap for each sample."""
    lexicon, counts, heaps, seen, rows = Lexicon("en", True), Counter(), defaultdict(list), set(), []
    out.mkdir()
    for number, file in enumerate(files):
        text, period = file.read_text("utf-8-sig"), int(file.stem[-4:]) > 1984
        sentences = [text[start:end] for start, end in sentence_spans(text, "en")]
        wordings = [hash_text(" ".join(sentence.split())) for sentence in sentences]
        for sentence, wording, priority in zip(
            sentences, wordings, priorities(np.array(wordings), 0).tolist(), strict=True
        ):
            counted, key = (wording, period) not in seen, hash_text(sentence)
            seen.add((wording, period))
            words, forms, starts = [], [], []
            for found in WORD.finditer(sentence):
                word, form, skipped = lexicon.entry(found[0])
                if word:
                    words.append(word), forms.append(form), starts.append(start := found.start() + skipped)
                    if counted:
                        counts[word, period] += 1
                        if len(heap := heaps[word, period]) < 200:
                            heapq.heappush(heap, (-priority, -start, form, key, number))
                        elif -priority >= heap[0][0]:
                            heapq.heappushpop(heap, (-priority, -start, form, key, number))
            rows.append(
                {
                    "document": number,
                    "sentence": key,
                    "text": sentence,
                    "words": words,
                    "forms": forms,
                    "starts": starts,
                }
            )
        if len(rows) > 50_000 or file == files[-1]:
            pq.write_table(
                pa.Table.from_pylist(rows), out / f"sentences-{number}.parquet", compression="zstd"
            )
            rows = []
    cells = [(word, period) for word, period in sorted(heaps) if min(counts[word, 0], counts[word, 1]) >= 20]
    usages = [(*cell, -entry[1], *entry[2:]) for cell in cells for entry in sorted(heaps[cell], reverse=True)]
    for name, table in (("usages", usages), ("counts", [(*cell, count) for cell, count in counts.items()])):
        columns = {str(number): column for number, column in enumerate(zip(*table, strict=True))}
        pq.write_table(pa.table(columns), out / f"{name}.parquet", compression="zstd")
    return len(usages)


def extract(archive, *settings):
    return xllexeme("extract", archive, "--store", fresh("extracted"), "--periods", UN_PERIODS, *settings)


if __name__ == "__main__":
    speeches = un_speeches()
    whole, tenth = extract(speeches[0].parent), extract(linked("un-tenth", speeches[::10]))
    began = time.perf_counter()
    looped = plain_loop(speeches, fresh("looped"))
    loop = time.perf_counter() - began
    listed = extract(speeches[0].parent, "--words", ",".join(WORDS.split()[:10]))
    peer = timed(
        PEER_PYTHON, Path(__file__).with_name("peer_search.py"), speeches[0].parent, *WORDS.split()[:10]
    ).result
    runs = {"whole vocabulary": whole, "a tenth of the speeches": tenth, "10 words": listed}
    rows = [
        {"run": k, "seconds": v.seconds, "usages": v.result["usages"], "driver MB": v.driver_megabytes}
        for k, v in runs.items()
    ]
    rows.append({"run": "plain loop", "seconds": loop, "usages": looped, "driver MB": None})
    rows.append({"run": "languagechange, 10 words, unsampled", **peer, "driver MB": None})
    report("Extracting the UN archive", rows)
    report(
        "Ratios",
        [
            {
                "loop": loop / whole.seconds,
                "languagechange": peer["seconds"] / listed.seconds,
                "ten times the text": whole.seconds / tenth.seconds,
            }
        ],
    )
