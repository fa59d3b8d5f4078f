"""The tables about senses, and the further usages from which they are found."""

from dataclasses import replace

from xllexeme.common.schemas.layout import BOOL, HASH, INT, INTS, SCORE, TEXT, Column, Layout
from xllexeme.common.schemas.words import SAMPLES, USAGES, WORD

_SHORT_KEY = "the low 32 bits of a hash of its vector's key"
_NO_FINDING = "The row only records that the word was searched."
_UNFLAGGED = "No duller cause was found."

EXTRA_USAGES = replace(
    USAGES,
    meaning="The usages of the cells of `extra_samples`, as `usages` holds those of `samples`.",
    delta=False,
)

EXTRA_SAMPLES = replace(
    SAMPLES,
    meaning="One row for each sample that only senses use: of a period in which the word is too rare to be "
    "scored, or a deeper one of a promising word, which begins with the scored usages. A `depth` of 0 says "
    "that it is not in use.",
    delta=False,
)

PROMISES = Layout(
    meaning="One row for each word that could be deepened, by which `--deepen` chooses.",
    key="word",
    cell=("word",),
    group_rows=1 << 16,
    columns=(
        WORD,
        Column("digest", HASH, "A hash of all that the row depends on."),
        Column("period", TEXT, "The period that is likeliest to have a new sense."),
        Column("promise", SCORE, "How much the scored sample suggests that it has one."),
    ),
)

SENSES = Layout(
    meaning="One row for each word that has senses. A usage that it does not list has the sense of its "
    "nearest listed ones.",
    key="word",
    cell=("word",),
    group_rows=128,
    columns=(
        WORD,
        Column("digest", HASH, "A hash of all that the senses depend on."),
        Column("last_id", INT, "The highest id that any sense of the word has had."),
        Column("usages", INTS, f"For each usage that was searched, {_SHORT_KEY}."),
        Column("senses", INTS, "The id of the sense of each."),
    ),
)

NOVELTIES = Layout(
    meaning="One row for each sense that is new or has grown greatly, and one for each other word that was "
    "searched. docs/emerging.md defines the columns. A query derives `score` and `q`.",
    key="word",
    cell=("word",),
    group_rows=4096,
    columns=(
        WORD,
        Column("sense", INT, "The sense's id.", null_when=_NO_FINDING),
        Column("is_part", BOOL, "Whether the row is about a new topic in the sense.", null_when=_NO_FINDING),
        Column("kind", TEXT, "`new` or `grown`.", null_when=_NO_FINDING),
        Column("period", TEXT, "The period in which it came or grew.", null_when=_NO_FINDING),
        Column("n_before", INT, "Its sampled usages in all earlier periods.", null_when=_NO_FINDING),
        Column("n", INT, "Its sampled usages in that period.", null_when=_NO_FINDING),
        Column("share_before", SCORE, "Its share of the word's earlier ones.", null_when=_NO_FINDING),
        Column("share", SCORE, "Its share of the word's usages in that period.", null_when=_NO_FINDING),
        Column("units", INT, "How many units have it in that period.", null_when=_NO_FINDING),
        Column("distance", SCORE, "How far it lies from the earlier usages.", null_when=_NO_FINDING),
        Column("p", SCORE, "Its p-value, which allows for the search within the word."),
        Column("flag", TEXT, "A duller cause than meaning, such as `name`.", null_when=_UNFLAGGED),
        Column("reason", TEXT, "The evidence for `flag`, in words.", null_when=_UNFLAGGED),
        Column("typical", INTS, f"For each of its most typical usages, {_SHORT_KEY}.", null_when=_NO_FINDING),
    ),
)
