"""The settings that decide what reading an archive gives."""

import codecs
from dataclasses import dataclass

from xllexeme.common.errors import UserError
from xllexeme.common.options import Options, option

MEGABYTE = 1 << 20


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    """These options are the part of a run's settings that the readers see."""

    encoding: str = option("utf-8", "encoding of text files, tables and word lists", "NAME", step="read")
    metadata: str | None = option(
        None,
        "table that dates the files (default: a metadata.csv, .tsv or .xlsx)",
        "FILE",
        step="read",
        path=True,
    )
    text_field: str | None = option(None, "field or column that holds the text", "NAME", step="read")
    date_field: str | None = option(None, "field or column that holds the date", "NAME", step="read")
    id_field: str | None = option(
        None, "field or column that names the document or its file", "NAME", step="read"
    )
    vertical_columns: tuple[str, ...] = option(
        (), "columns of vertical files, such as word,lemma,pos (default: as found)", "NAMES", step="read"
    )
    min_ocr_confidence: float = option(
        0.0, "leave out OCR lines of lower mean confidence", "X", step="read", least=0, most=1
    )
    max_document_mb: int = option(
        64, "refuse a document larger than this many megabytes", "N", step="read", least=1
    )
    max_unpack_ratio: int = option(
        200, "refuse a file that unpacks to over N times its size", "N", step="read", least=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            "a".encode(self.encoding)
        except (LookupError, ValueError):
            raise UserError(f"unknown --encoding {self.encoding!r}: try utf-8, cp1252 or utf-16") from None
        if self.vertical_columns and "word" not in map(str.lower, self.vertical_columns):
            raise UserError("--vertical-columns must include word, as in word,lemma,pos")

    @property
    def max_document_bytes(self) -> int:
        """The limit on a document, which also bounds a line and a row."""
        return self.max_document_mb * MEGABYTE


def is_utf8(encoding: str) -> bool:
    """Return whether an encoding is UTF-8, under any of its names."""
    return codecs.lookup(encoding).name.startswith("utf-8")


def codec(encoding: str) -> str:
    """Return the codec to decode with: for UTF-8, the one that drops a byte-order mark."""
    return "utf-8-sig" if is_utf8(encoding) else encoding
