"""The tables that record an archive: its files, what was rejected, and its documents."""

import pyarrow as pa

from xllexeme.common.schemas.layout import BOOL, COUNT, HASH, INT, TEXT, Column, Layout

_DAY = "day on which the date may lie, counted from 1970-01-01 in the proleptic Gregorian calendar."

FILES = Layout(
    meaning="One row for each file that has been read, by which a refresh tells what has changed.",
    key="file",
    cell=("file",),
    delta=True,
    group_rows=8192,
    columns=(
        Column(
            "file",
            TEXT,
            "The path within the archive, or the whole location of a feed from elsewhere. A file that holds "
            "only forgotten documents is called `forgotten/` and a hash.",
        ),
        Column("stamp", TEXT, "A text that changes with the file. If it is empty, the file is read again."),
        Column("documents", COUNT, "How many documents the file gave when it was last read."),
        Column("reading", HASH, "A hash of the settings and versions it was read under.", added_later=True),
        Column("fed", BOOL, "Whether `--append` has ever brought the file.", added_later=True),
    ),
)

REJECTIONS = Layout(
    meaning="One row for each file or record that was found and not stored, or that is held back.",
    delta=True,
    group_rows=1 << 17,
    columns=(
        Column(
            "source",
            TEXT,
            "The `file` of its row in the files table.",
            null_when="The fault was found while the archive was listed.",
        ),
        Column("file", TEXT, "The file or folder at fault. It may lie within `source`, as in a zip file."),
        Column("kind", TEXT, "A code to count by, such as `no_date`. docs/archives.md lists them."),
        Column("reason", TEXT, "What is wrong, in words for the user."),
        Column("id", TEXT, "The id that the record states.", null_when="None was read.", added_later=True),
        Column(
            "record",
            HASH,
            "A hash of the record as it stands in its file.",
            null_when="The fault concerns no single record.",
            added_later=True,
        ),
        Column("retained", BOOL, "Whether it is of a feed that no run lists again.", added_later=True),
    ),
)

DOCUMENTS = Layout(
    meaning="One row for each document, in a period or not. A file of this table and the file of the same "
    "name in `sentences` make a part. A forgotten document keeps its row until the part is next written: "
    "its `id` is empty, and so is all else but `first_year`, `last_year`, `sentences` and `retained`.",
    delta=True,
    group_rows=4096,
    columns=(
        Column("document", HASH, "A hash of the document's id, date and text. Exact copies share it."),
        Column("id", TEXT, "The name that users see. It need not be unique."),
        Column("file", TEXT, "The `file` of its row in the files table."),
        Column("date", TEXT, "The date as users see it, such as `1851-03-04`, `1851` or a range of years."),
        Column("first_year", INT, "The first year in which the date may lie."),
        Column("last_year", INT, "The last year in which the date may lie."),
        Column("first_day", INT, f"The first {_DAY}", added_later=True),
        Column("last_day", INT, f"The last {_DAY}", added_later=True),
        Column(
            "unit",
            TEXT,
            "The work that it is a part of, such as a newspaper issue. By default the test permutes works.",
            null_when="The document is a whole work.",
        ),
        Column("metadata", pa.map_(TEXT, TEXT), "Its other fields, by name."),
        Column("sentences", INT, "How many consecutive rows of the part's sentences are this document's."),
        Column(
            "named_by",
            TEXT,
            "Where `id` comes from: the `record` itself, the `file` that it fills, or its `position` in one.",
            added_later=True,
        ),
        Column(
            "record",
            HASH,
            "A hash of the document as it stands in its file, before any setting applies.",
            null_when="Its format gives none.",
            added_later=True,
        ),
        Column(
            "content",
            HASH,
            "A hash of its text without white space. Unless it is named by its file, the hash also covers "
            "its date, its metadata and an id that its record states.",
            added_later=True,
        ),
        Column("retained", BOOL, "Whether it stays although a feed has overwritten it.", added_later=True),
    ),
)
