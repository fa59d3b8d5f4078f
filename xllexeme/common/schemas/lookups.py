"""The tables by which a refresh and a query find sentences without a scan. All derive from the parts."""

import pyarrow as pa

from xllexeme.common.schemas.layout import HASH, INT, INTS, TEXT, Column, Layout
from xllexeme.common.schemas.words import WORD

_PART = Column("part", TEXT, "The name of a part. The row counts only if the snapshot has that part.")
# The postings say exactly where a word stands in a part that has it at most so often.
MOST_PLACED = 16
_NOT_PLACED = f"The part has the word over {MOST_PLACED} times."

WORDINGS = Layout(
    meaning="One row for each sentence that lies in a period. Of the copies of one wording in a period, the "
    "one of the lowest `first_day`, `lot` and `row` counts.",
    key="wording",
    group_rows=4096,
    columns=(
        Column("wording", HASH, "The sentence's `wording`."),
        Column("period", INT, "The first year of its period."),
        Column("first_day", INT, "The `first_day` of its document."),
        Column("lot", HASH, "A hash of its document and file, which decides between copies of one day."),
        _PART,
        Column("row", INT, "Its row in the part's sentences, from 0."),
    ),
)

REMARKS = Layout(
    meaning="One row for each part that the frequencies and the postings cover.",
    key="part",
    cell=("part",),
    group_rows=16,
    columns=(
        Column("part", TEXT, "The name of the part."),
        Column("repeats", INTS, "The rows of its sentences of which another copy counts, in order."),
        Column("capitalising", INTS, "The rows of its documents that capitalise by habit, as German does."),
        Column(
            "repeated_documents", INT, "How many of its documents have only such sentences, as a copy has."
        ),
    ),
)

POSTINGS = Layout(
    meaning="One row for each word in each period and part, for the documents that `--where` keeps. A block "
    "is 1,024 consecutive sentences of a part.",
    key="word",
    group_rows=8192,
    columns=(
        WORD,
        Column("period", TEXT, "The period's label.", null_when="The documents lie in no period."),
        _PART,
        Column("blocks", INTS, "The numbers of the blocks that hold the word, from 0."),
        Column(
            "levels",
            pa.list_(pa.int8()),
            "For each block, the most leading zero bits in the priority of a sentence with the word.",
        ),
        Column("earliest_day", INT, "The lowest `last_day` of a document with the word."),
        Column("earliest_row", INT, "The sentence that holds its earliest usage."),
        Column("usage_rows", INTS, "The sentence of each of its usages.", null_when=_NOT_PLACED),
        Column(
            "usage_starts",
            INTS,
            "Where each of them starts.",
            null_when=_NOT_PLACED,
            offset_in="the sentence's `text`",
        ),
        Column("usage_lengths", INTS, "How many code points each of them has.", null_when=_NOT_PLACED),
    ),
)

HOLDERS = Layout(
    meaning="One row for each file and each content of a part's documents, by which a refresh finds the "
    "parts that a changed file or a new copy concerns.",
    key="key",
    group_rows=8192,
    columns=(Column("key", HASH, "A document's `content`, or a hash of its `file`."), _PART),
)
