"""The store's tables. docs/store.md says what each column means."""

from typing import NamedTuple

import pyarrow as pa


class Layout(NamedTuple):
    """A table's columns, the one that its files are sorted and searched by, and the rows read at once."""

    schema: pa.Schema
    key: str | None
    group_rows: int


def _layout(key: str | None, group_rows: int, **columns: pa.DataType) -> Layout:
    return Layout(pa.schema(columns), key, group_rows)


_TEXT, _HASH, _INT, _COUNT, _SCORE = pa.string(), pa.int64(), pa.int32(), pa.int64(), pa.float64()

FILES = _layout(None, 1 << 17, file=_TEXT, stamp=_TEXT, documents=_COUNT, reading=_HASH, fed=pa.bool_())
REJECTIONS = _layout(
    None,
    1 << 17,
    source=_TEXT,
    file=_TEXT,
    kind=_TEXT,
    reason=_TEXT,
    id=_TEXT,
    record=_HASH,
    retained=pa.bool_(),
)
DOCUMENTS = _layout(
    None,
    4096,
    document=_HASH,
    id=_TEXT,
    file=_TEXT,
    date=_TEXT,
    first_year=_INT,
    last_year=_INT,
    unit=_TEXT,
    metadata=pa.map_(_TEXT, _TEXT),
    sentences=_INT,
    named_by=_TEXT,
    record=_HASH,
    content=_HASH,
    retained=pa.bool_(),
)
SENTENCES = _layout(
    None,
    4096,
    document=_HASH,
    offset=_INT,
    sentence=_HASH,
    wording=_HASH,
    text=_TEXT,
    words=pa.list_(_TEXT),
    forms=pa.list_(_TEXT),
    starts=pa.list_(_INT),
    reading=_TEXT,
    reading_forms=pa.list_(_TEXT),
    reading_starts=pa.list_(_INT),
    leading=_TEXT,
    trailing=_TEXT,
    marked_starts=pa.list_(_INT),
    marked_ends=pa.list_(_INT),
    token_starts=pa.list_(_INT),
    token_ends=pa.list_(_INT),
    token_lemmas=pa.list_(_TEXT),
    token_tags=pa.list_(_TEXT),
)
FREQUENCIES = _layout("word", 16384, word=_TEXT, period=_TEXT, count=_COUNT)
USAGES = _layout(
    "word",
    4096,
    word=_TEXT,
    period=_TEXT,
    rank=_INT,
    form=_TEXT,
    sentence=_HASH,
    start=_INT,
    end=_INT,
    document=_HASH,
    unit=_HASH,
    part=_TEXT,
    document_row=_INT,
    sentence_row=_INT,
    before=_TEXT,
    after=_TEXT,
    passage=_HASH,
    capital=pa.bool_(),
    reading_start=_INT,
    reading_end=_INT,
)
SAMPLES = _layout(
    "word",
    16384,
    word=_TEXT,
    period=_TEXT,
    count=_COUNT,
    drawn=_INT,
    units=_INT,
    digest=_HASH,
    depth=_INT,
    confirmed=pa.bool_(),
)
# Its key has the same columns as a usage's. `start` and `end` count in the reading, so the last two are null.
VECTORS = _layout(
    "form",
    512,
    form=_TEXT,
    sentence=_HASH,
    start=_INT,
    end=_INT,
    vector=pa.binary(),
    reading_start=_INT,
    reading_end=_INT,
)
SCORES = _layout(
    "word",
    8192,
    word=_TEXT,
    period_a=_TEXT,
    period_b=_TEXT,
    n_a=_INT,
    n_b=_INT,
    apd=_SCORE,
    prt=_SCORE,
    shift=_SCORE,
    change=_SCORE,
    p=_SCORE,
    q=_SCORE,
    model=_TEXT,
    flag=_TEXT,
    reason=_TEXT,
    digest=_HASH,
)

LAYOUTS = {
    "files": FILES,
    "rejections": REJECTIONS,
    "documents": DOCUMENTS,
    "sentences": SENTENCES,
    "frequencies": FREQUENCIES,
    "usages": USAGES,
    "samples": SAMPLES,
    "vectors": VECTORS,
    "scores": SCORES,
}
