"""The README of schemas/."""

from xllexeme.common.schemas import LAYOUTS
from xllexeme.store.folder import FORMAT

_TEXT = """\
# Reading a store in any language

These files describe format {format} of a [store](../docs/store.md). They are generated from the code by
`python -m xllexeme.store.describe`, so change the declarations in `xllexeme/common/schemas/` and not them.

| File | Describes |
|---|---|
| [snapshot.schema.json](snapshot.schema.json) | A snapshot's file, as a JSON Schema. |
{tables}

## Opening a table

1. Check that `format` in `xllexeme-store.json` is at most {format}.
2. Read the file in `snapshots/` with the highest number. For scores, take the highest whose `stages` has
   `score`.
3. Read the Parquet files that its `files` lists for the table. Each has a layer.
4. If the table has a `cell`, keep for each cell only the rows of the highest layer that has any. Then drop
   the rows in which `removed` is true.

After a first build, and after `xllexeme vacuum --compact`, step 4 has nothing to do. A table that the
snapshot's `tables` names can also be given to a Delta Lake reader, with that version.

Do not read all files in a table's folder, or its newest Delta version: they may be of other snapshots, or of
a run that was interrupted. `vacuum` and `forget` delete and rewrite files, so do not read while they run.

## A table's description

| Field | Meaning |
|---|---|
| `folder` | Where its files are. `FINGERPRINT` is that of one of the `models`, and `-8` for 8 `bits`. |
| `sort_key` | The column by which each file is sorted, a text by its UTF-8 bytes. Files may overlap. |
| `cell` | The columns by which a higher layer replaces rows. Without any, layers only add rows. |
| `arrow_type`, `parquet_type` | A column's type. `STRING` is a `BYTE_ARRAY` of UTF-8. |
| `nullable`, `null_when` | Whether a value can be null, and when. Parquet marks every column as optional. |
| `offset` | What an offset counts in: code points from 0, not bytes or UTF-16 units. Ends are exclusive. |
| `added_later` | Files of 0.2.0 or earlier may lack the column, and their rows may stay null in it. |

A hash is a signed 64-bit integer that is only good for comparing. A double cannot hold one, so take care in
JavaScript and R.

## From a usage to the other tables

| To | By |
|---|---|
| its document | row `document_row` of the file `documents/PART`, where `PART` is its `part` |
| its sentence | row `sentence_row` of the file `sentences/PART` |
| its vector | `sentence`, `reading_start` and `reading_end`, which there are `sentence`, `start` and `end` |
| its sample | `word` and `period`. If that is `confirmed`, the second of the `models` scores it. |

A sentence's *reading* is the text that the model gets: its column `reading`, or `text` where that is null.

The tables hold senses as a run found them. What users have made of them is in `curation/`, which only
[xllexeme applies](../docs/curation.md): its exports have the curated senses.
"""


def readme() -> str:
    """Return the README, with a line for each table."""
    rows = []
    for name, layout in LAYOUTS.items():
        first_sentence = layout.meaning.partition(". ")[0].removesuffix(".")
        rows.append(f"| [tables/{name}.json](tables/{name}.json) | {first_sentence}. |")
    return _TEXT.format(format=FORMAT, tables="\n".join(rows))
