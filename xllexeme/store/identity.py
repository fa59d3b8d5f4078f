"""What a document is known by, wherever it is filed: the keys behind refreshes, feeds and takedowns."""

import posixpath
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from xllexeme.archive.documents import BY_FILE, BY_POSITION, BY_RECORD, Date, Document
from xllexeme.common.columns import with_column
from xllexeme.common.hashing import hash_text
from xllexeme.store.parts import Parts

# Unicode has no white space past the ideographic one.
_SPACES = [character for character in map(chr, range(ord("\u3000") + 1)) if character.isspace()]
_ASCII_SPACES = "".join(filter(str.isascii, _SPACES)).encode()
_OTHER_SPACES = [space for space in _SPACES if not space.isascii()]


def squeezed(text: str) -> str:
    """Return the text without white space, which differs between copies of one document."""
    # This gives what `"".join(text.split())` does, several times as fast.
    if not text.isascii():
        for space in _OTHER_SPACES:
            text = text.replace(space, "")
    return text.encode(errors="surrogatepass").translate(None, _ASCII_SPACES).decode(errors="surrogatepass")


def content_key(document: Document) -> int:
    """Return a hash of what was read, without the file's name or the place in it."""
    if document.named_by == BY_FILE:
        # Its date and metadata may come from its path, and so change when it is moved.
        return text_mark(document.text)
    stated_id = document.id if document.named_by == BY_RECORD else ""
    metadata = (f"{name}={value}" for name, value in sorted(document.metadata.items()))
    return hash_text("content", squeezed(document.text), stated_id, document.date.label, *metadata)


def text_mark(text: str) -> int:
    """Return the content key of a document that fills its file with this text."""
    return hash_text("content", squeezed(text))


def file_mark(file: str, id: str, date: str) -> int:
    """Return the mark of a document that fills its file, by its name and date."""
    return hash_text("file", file, id, date)


def copy_marks(row: Mapping[str, Any]) -> set[int]:
    """Return the marks that a row of the documents table shares with its exact copies."""
    return {row["record"], row["content"]} - {None}


def marks(row: Mapping[str, Any]) -> set[int]:
    """Return all that a row of the documents table is known by once it is forgotten."""
    if row["named_by"] == BY_RECORD:
        return copy_marks(row) | {hash_text(row["id"])}
    if row["named_by"] == BY_FILE:
        return copy_marks(row) | {file_mark(row["file"], row["id"], row["date"])}
    return copy_marks(row)


def hidden_name(file: str) -> str:
    """Return what the files table calls a file that holds only forgotten documents."""
    return f"forgotten/{hash_text(file) % (1 << 64):016x}"


def identified_documents(parts: Parts, name: str) -> pa.Table:
    """Return a part's documents. Those stored by 0.2.0 or earlier get their identity from their sentences."""
    documents = parts.documents.read_file(name)
    if not documents["content"].null_count:
        return documents
    restored = []
    texts = parts.texts(name, range(len(documents)))
    for row, text in zip(documents.to_pylist(), texts, strict=True):
        date = Date(row["date"], row["first_year"], row["last_year"])
        named_by = _guess_naming(row["id"], row["file"])
        restored.append(Document(row["id"], date, text, dict(row["metadata"]), named_by=named_by))
    documents = with_column(documents, "named_by", pa.array([document.named_by for document in restored]))
    documents = with_column(documents, "content", pa.array(map(content_key, restored), pa.int64()))
    return with_column(documents, "retained", documents["retained"].fill_null(False))


def _guess_naming(id: str, file: str) -> str:
    """Tell a made-up id by its shape: the file's name, then a member's path or `#` and a place."""
    _, found, rest = f"/{id}".partition(f"/{posixpath.basename(file)}")
    if not found or rest[:1] not in ("", "/", "#"):
        return BY_RECORD
    return BY_POSITION if "#" in rest else BY_FILE
