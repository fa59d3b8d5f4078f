"""The tables about words: their frequencies, sampled usages and vectors."""

from dataclasses import replace

import pyarrow as pa

from xllexeme.common.schemas.layout import BOOL, COUNT, HASH, INT, TEXT, Column, Layout

WORD = Column("word", TEXT, "The word as in the sentences' `words`, or a word or phrase of `--words`.")
PERIOD = Column("period", TEXT, "The period's label, such as `1850-1899`.")
GROUP = Column(
    "group",
    TEXT,
    "The group of the period's documents that the cell is about.",
    null_when="It is about all of them, as every cell is that this release writes.",
    added_later=True,
)
# A cell is a word in a period, and in a group of that period's documents.
CELL = ("word", "period", "group")
_COUNT = Column("count", COUNT, "All the word's usages in the period. A repeated sentence counts once.")
_FORM = Column("form", TEXT, "The word as the model reads it, in lower case. Of a phrase, its first word.")
_SENTENCE = Column("sentence", HASH, "The `sentence` of a row in the sentences table.")

FREQUENCIES = Layout(
    meaning="One row for each word in each period in which it occurs. With `--words`, only for those.",
    key="word",
    cell=CELL,
    delta=True,
    group_rows=8192,
    columns=(
        WORD,
        PERIOD,
        _COUNT,
        GROUP,
        Column("occurrences", COUNT, "The same, with those in repeated sentences.", added_later=True),
        Column("capitals", COUNT, "How many of the occurrences have a telling capital.", added_later=True),
        Column("documents", COUNT, "How many documents they are in.", added_later=True),
    ),
)

VOCABULARY = replace(
    FREQUENCIES,
    meaning="The rows of `frequencies` of those words that reach `--min-count` in some period.",
    delta=False,
    group_rows=1 << 16,
)

USAGES = Layout(
    meaning="One row for each usage that was drawn, by word, period and rank. A usage is scored if its "
    "`rank` is below the `depth` of its row in the samples table.",
    key="word",
    cell=CELL,
    delta=True,
    group_rows=2048,
    columns=(
        WORD,
        PERIOD,
        Column("rank", INT, "Its place in the word's sample of the period, from 0, by a seeded priority."),
        _FORM,
        _SENTENCE,
        Column("start", INT, "Where the usage starts.", offset_in="the sentence's `text`"),
        Column("end", INT, "Where the usage ends.", offset_in="the sentence's `text`"),
        Column("document", HASH, "The `document` of a row in the documents table."),
        Column("unit", HASH, "A hash of what the test permutes: the value of `--unit`, work or document."),
        Column("part", TEXT, "The name of the files in `documents` and `sentences` that hold it."),
        Column("document_row", INT, "Its document's row in that file of `documents`, from 0."),
        Column("sentence_row", INT, "Its sentence's row in that file of `sentences`, from 0."),
        Column(
            "before",
            TEXT,
            "The previous word in lower case, or an empty text if none is within one character of it.",
            added_later=True,
        ),
        Column("after", TEXT, "The next word, in the same way as `before`.", added_later=True),
        Column("passage", HASH, "A hash of the three words on each side of it.", added_later=True),
        Column(
            "capital",
            BOOL,
            "Whether it has a capital that is neither its sentence's first nor its document's habit.",
            added_later=True,
        ),
        Column(
            "reading_start",
            INT,
            "The `start` of its vector's key. In rows that lack it, `start` serves.",
            offset_in="the sentence's reading",
            added_later=True,
        ),
        Column(
            "reading_end",
            INT,
            "The `end` of its vector's key. In rows that lack it, `end` serves.",
            offset_in="the sentence's reading",
            added_later=True,
        ),
        GROUP,
    ),
)

SAMPLES = Layout(
    meaning="One row for each word in each period in which it was sampled.",
    key="word",
    cell=CELL,
    delta=True,
    group_rows=16384,
    columns=(
        WORD,
        PERIOD,
        _COUNT,
        Column("drawn", INT, "How many of them the usages table holds."),
        Column("units", INT, "How many distinct units the drawn usages have."),
        Column("digest", HASH, "A hash of the drawn usages, by which a refresh sees a changed sample."),
        Column("depth", INT, "How many of the drawn usages are scored. Only `--top` makes it fewer."),
        Column("confirmed", BOOL, "Whether the snapshot's second model scores the word, after `--screen`."),
        GROUP,
        Column(
            "cutoff",
            pa.int64(),
            "The priority of the last drawn usage, or the highest there is if the sample has room. Only a "
            "new usage that does not lie past it can enter the sample.",
            added_later=True,
        ),
        Column(
            "encoded",
            BOOL,
            "Whether the usages have their vectors, down to `depth`.",
            added_later=True,
        ),
    ),
)

VECTORS = Layout(
    meaning="One row for each encoded usage, in a table for each model. A vector's key is `sentence`, "
    "`start` and `end`. A key may occur twice, and need not belong to a usage of the snapshot. "
    "`similarity search` keeps vectors of whole sentences here, with an empty `form` and both offsets 0.",
    key="form",
    delta=True,
    group_rows=256,
    columns=(
        _FORM,
        _SENTENCE,
        Column("start", INT, "Where the usage starts.", offset_in="the sentence's reading"),
        Column("end", INT, "Where the usage ends.", offset_in="the sentence's reading"),
        Column(
            "vector",
            pa.binary(),
            "Little-endian float16 numbers. In a table whose name ends in `-8`, signed bytes and then one "
            "such number, by which the bytes over 127 are multiplied. A usage's vector is not normalised.",
        ),
    ),
)

INDEXED = Layout(
    meaning="One row for each cell whose scored usages the index holds. Codes that no row claims are dead.",
    key="word",
    cell=CELL,
    group_rows=1 << 16,
    columns=(
        WORD,
        PERIOD,
        GROUP,
        Column(
            "digest", HASH, "A hash of the scored usages, by which a refresh sees that they have changed."
        ),
        Column("depth", INT, "How many they are."),
        Column("first", COUNT, "The number in the index of the usage of rank 0. The others follow by rank."),
    ),
)
