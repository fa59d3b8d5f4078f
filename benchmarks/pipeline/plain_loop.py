"""Extraction as one would write it without Spark: one process, and a heap for each sample."""

import heapq
from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from xllexeme.common.hashing import hash_text
from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.sampling import priorities
from xllexeme.contexts.segmenting import WORD
from xllexeme.contexts.sentences import sentence_spans

SAMPLE = 200
MIN_COUNT = 20
LAST_YEAR_OF_FIRST_PERIOD = 1984
SENTENCES_IN_FILE = 50_000


def plain_loop(speeches, out):
    """Write the UN speeches' sentences, counts and samples into a folder, and return the number of usages."""
    lexicon = Lexicon("en", True)
    counts = Counter()
    # Plain tuples, so that the loop is not timed with a handicap.
    heaps = defaultdict(list)
    seen = set()
    rows = []
    out.mkdir()
    for number, file in enumerate(speeches):
        text = file.read_text("utf-8-sig")
        period = int(file.stem[-4:]) > LAST_YEAR_OF_FIRST_PERIOD
        sentences = [text[start:end] for start, end in sentence_spans(text, "en")]
        wordings = [hash_text(" ".join(sentence.split())) for sentence in sentences]
        ranks = priorities(np.array(wordings), 0).tolist()
        for sentence, wording, priority in zip(sentences, wordings, ranks, strict=True):
            key = hash_text(sentence)
            tokens = _tokens(sentence, lexicon)
            rows.append({"document": number, "sentence": key, "text": sentence, **tokens})
            if (wording, period) in seen:
                continue
            seen.add((wording, period))
            for word, form, start in zip(*tokens.values(), strict=True):
                counts[word, period] += 1
                heap = heaps[word, period]
                if len(heap) < SAMPLE:
                    heapq.heappush(heap, (-priority, -start, form, key, number))
                elif -priority >= heap[0][0]:
                    heapq.heappushpop(heap, (-priority, -start, form, key, number))
        if len(rows) > SENTENCES_IN_FILE or file == speeches[-1]:
            _write(pa.Table.from_pylist(rows), out / f"sentences-{number}.parquet")
            rows = []
    usages = list(_usages(heaps, counts))
    _write(_table(usages), out / "usages.parquet")
    _write(_table([(*cell, count) for cell, count in counts.items()]), out / "counts.parquet")
    return len(usages)


def _tokens(sentence, lexicon):
    words = []
    forms = []
    starts = []
    for found in WORD.finditer(sentence):
        entry = lexicon.entry(found[0])
        if entry.word:
            words.append(entry.word)
            forms.append(entry.part)
            starts.append(found.start() + entry.part_start)
    return {"words": words, "forms": forms, "starts": starts}


def _usages(heaps, counts):
    for word, period in sorted(heaps):
        if min(counts[word, 0], counts[word, 1]) >= MIN_COUNT:
            for _, negated_start, form, key, document in sorted(heaps[word, period], reverse=True):
                yield word, period, -negated_start, form, key, document


def _table(rows):
    return pa.table({str(number): column for number, column in enumerate(zip(*rows, strict=True))})


def _write(table, path):
    pq.write_table(table, path, compression="zstd")
