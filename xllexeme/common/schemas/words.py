"""The tables about words: their frequencies, sampled usages, vectors and scores."""

import pyarrow as pa

from xllexeme.common.schemas.layout import BOOL, COUNT, HASH, INT, SCORE, TEXT, Column, Layout

_WORD = Column("word", TEXT, "The word as in the sentences' `words`, or a word or phrase of `--words`.")
_PERIOD = Column("period", TEXT, "The period's label, such as `1850-1899`.")
_COUNT = Column("count", COUNT, "All the word's usages in the period. A repeated sentence counts once.")
_FORM = Column("form", TEXT, "The word as the model reads it, in lower case. Of a phrase, its first word.")
_SENTENCE = Column("sentence", HASH, "The `sentence` of a row in the sentences table.")

FREQUENCIES = Layout(
    meaning="One row for each word in each period in which it occurs. With `--words`, only for those.",
    key="word",
    group_rows=16384,
    columns=(_WORD, _PERIOD, _COUNT),
)

USAGES = Layout(
    meaning="One row for each usage that was drawn. All of a word's rows are in one file, by period and "
    "rank. A usage is scored if its `rank` is below the `depth` of its row in the samples table.",
    key="word",
    group_rows=4096,
    columns=(
        _WORD,
        _PERIOD,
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
    ),
)

SAMPLES = Layout(
    meaning="One row for each word in each period in which it was sampled.",
    key="word",
    group_rows=16384,
    columns=(
        _WORD,
        _PERIOD,
        _COUNT,
        Column("drawn", INT, "How many of them the usages table holds."),
        Column("units", INT, "How many distinct units the drawn usages have."),
        Column("digest", HASH, "A hash of the drawn usages, by which a refresh sees a changed sample."),
        Column("depth", INT, "How many of the drawn usages are scored. Only `--top` makes it fewer."),
        Column("confirmed", BOOL, "Whether the snapshot's second model scores the word, after `--screen`."),
    ),
)

VECTORS = Layout(
    meaning="One row for each encoded usage, in a table for each model. A vector's key is `sentence`, "
    "`start` and `end`. A key may occur twice, and need not belong to a usage of the snapshot. "
    "`similarity search` keeps vectors of whole sentences here, with an empty `form` and both offsets 0.",
    key="form",
    group_rows=512,
    columns=(
        _FORM,
        _SENTENCE,
        Column("start", INT, "Where the usage starts.", offset_in="the sentence's reading"),
        Column("end", INT, "Where the usage ends.", offset_in="the sentence's reading"),
        Column("vector", pa.binary(), "Little-endian float16 numbers. A usage's vector is not normalised."),
    ),
)

_UNTESTED = "A period has fewer than three units, or the run did not test this pair of periods."
_UNFLAGGED = "No duller cause was found, or none was looked for."

SCORES = Layout(
    meaning="One row for each word and each pair of periods in which it was sampled. docs/scores.md defines "
    "the scores.",
    key="word",
    group_rows=8192,
    columns=(
        _WORD,
        Column("period_a", TEXT, "The earlier period's label."),
        Column("period_b", TEXT, "The later period's label."),
        Column("n_a", INT, "How many usages of the earlier period were scored."),
        Column("n_b", INT, "How many usages of the later period were scored."),
        Column("apd", SCORE, "The mean cosine distance between the two periods' usages."),
        Column("prt", SCORE, "The cosine distance between the two periods' mean vectors."),
        Column(
            "shift",
            SCORE,
            "The distance between the periods minus the mean of the distances within them.",
            null_when="A period has only one usage.",
        ),
        Column("change", SCORE, "`shift`, discounted as far as the test doubts it.", null_when=_UNTESTED),
        Column("p", SCORE, "The permutation test's p-value.", null_when=_UNTESTED),
        Column("q", SCORE, "`p` after Benjamini-Hochberg over the pair's words.", null_when=_UNTESTED),
        Column("model", TEXT, "The name of the model whose vectors were scored."),
        Column(
            "flag",
            TEXT,
            "A duller cause of the shift than meaning, such as `ocr` or `name`. docs/reports.md lists them.",
            null_when=_UNFLAGGED,
            added_later=True,
        ),
        Column("reason", TEXT, "The evidence for `flag`, in words.", null_when=_UNFLAGGED, added_later=True),
        Column("digest", HASH, "A hash of all that the row depends on, or 0 if it must be scored again."),
    ),
)
