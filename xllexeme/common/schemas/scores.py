"""The tables that the score stage writes."""

import pyarrow as pa

from xllexeme.common.schemas.layout import BOOL, HASH, INT, INTS, NUMBERS, SCORE, TEXT, TEXTS, Column, Layout
from xllexeme.common.schemas.words import CELL, GROUP, PERIOD, WORD

_UNTESTED = "A period has fewer than three units, or the run did not test this pair of periods."
_UNFLAGGED = "No duller cause was found, or none was looked for."

SCORES = Layout(
    meaning="One row for each word and each pair of periods in which it was sampled. Only snapshots of "
    "formats 1 and 2 have this table, in place of `matrices`.",
    key="word",
    delta=True,
    group_rows=8192,
    columns=(
        WORD,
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
        Column(
            "change",
            SCORE,
            "`shift`, weighted by `apd` and by the test. It is stored as for a word on its own, and a query "
            "weighs it among all words.",
            null_when=_UNTESTED,
        ),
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

_TRIANGLE = "for each pair of `periods`, in the order (0, 1), (0, 2) ... (1, 2) and so on"
_NO_TRIANGLE = "Every pair is among the tests, or there are over 40 periods."
# The columns of `scores` that a matrix holds as lists, each under the prefix `test_`.
TEST_FIELDS = (
    *("period_a", "period_b", "n_a", "n_b", "apd", "prt", "shift"),
    *("change", "p", "flag", "reason", "digest"),
)


def _for_each_test(name: str) -> Column:
    [column] = (column for column in SCORES.columns if column.name == name)
    meaning = f"One value for each pair of periods that the run tests. {column.meaning}"
    if column.null_when:
        meaning += f" It is null in this case: {column.null_when}"
    return Column(f"test_{name}", pa.list_(column.type), meaning)


MATRICES = Layout(
    meaning="One row for each sampled word. docs/scores.md defines the scores. `q` and the flag `style` "
    "depend on all words, so a query derives them.",
    key="word",
    cell=("word",),
    group_rows=4096,
    columns=(
        WORD,
        Column("confirmed", BOOL, "Whether the snapshot's second model gave the scores, after `--screen`."),
        Column("digest", HASH, "A hash of all that the row depends on, or 0 if it must be scored again."),
        Column("periods", TEXTS, "The period of each of the word's cells, the earliest first."),
        Column("groups", TEXTS, "The group of each.", null_when="None of the cells has a group."),
        Column("counts", INTS, "How many usages of each were scored."),
        Column("apd", NUMBERS, f"The measure `apd` {_TRIANGLE}.", null_when=_NO_TRIANGLE),
        Column("prt", NUMBERS, "The measure `prt`, in the same way.", null_when=_NO_TRIANGLE),
        Column("shift", NUMBERS, "The measure `shift`, in the same way, or NaN.", null_when=_NO_TRIANGLE),
        *map(_for_each_test, TEST_FIELDS),
    ),
)

MEANS = Layout(
    meaning="One row for each row of the samples table, from which nearest words and the style are derived.",
    key="word",
    cell=CELL,
    group_rows=256,
    columns=(
        WORD,
        PERIOD,
        GROUP,
        Column("digest", HASH, "A hash of the model and of the scored usages."),
        Column(
            "vector",
            pa.binary(),
            "The mean of the scored usages' normalised vectors under the first model, as 8-bit vectors are.",
        ),
    ),
)

STYLES = Layout(
    meaning="One row for each pair of periods that the run tests, and whose style is known.",
    group_rows=1024,
    columns=(
        Column("period_a", TEXT, "The earlier period's label."),
        Column("period_b", TEXT, "The later period's label."),
        Column("vector", pa.binary(), "How an ordinary word's mean moves between them, in float16 numbers."),
    ),
)
