"""A record with named fields as a document: what JSON, Parquet and tables share."""

from collections.abc import Iterable, Mapping
from typing import Any

from xllexeme.archive.documents import Document
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.io.cells import as_string
from xllexeme.archive.metadata.fields import roles
from xllexeme.archive.problems import Unreadable, rejection
from xllexeme.common.hashing import hash_text

_WRAPPERS = ("metadata", "meta")
_DEEPEST = 8
_PROSE_WORDS = 20


def flatten(record: Mapping[str, Any], prefix: str = "", depth: int = 0) -> dict[str, str]:
    """Return a record's values as strings, under lower-cased names.

    `a.b` names a nested field. Those within `metadata` or `meta` keep their own names.
    """
    fields: dict[str, str] = {}
    for key, value in record.items():
        name = prefix + key.strip().lower()
        if type(value) is str:
            fields[name] = value
        elif not isinstance(value, dict):
            fields[name] = "\n\n".join(value) if _is_paragraphs(name, value) else as_string(value)
        elif depth < _DEEPEST:
            fields = flatten(value, "" if name in _WRAPPERS else f"{name}.", depth + 1) | fields
    return fields


def _is_paragraphs(name: str, value: object) -> bool:
    return name == "text" and isinstance(value, list) and all(isinstance(part, str) for part in value)


def hash_record(fields: Mapping[str, str]) -> int:
    """Return a hash of a row that ignores the order of its fields, and those that are empty."""
    return hash_text(*(f"{name}={value}" for name, value in sorted(fields.items()) if value))


def document(entry: Entry, fields: dict[str, str], place: str, use_path: bool) -> Found:
    """Return a record as a document, taking its text and id out of `fields`.

    `use_path` is false where other records have dates: export-2023.jsonl must not date the odd one out.
    """
    found = roles(fields, entry.options)
    record = hash_record(fields)
    if not found.text:
        return rejection(entry.path, no_text_field(fields), place)._replace(record=record)
    text = fields.pop(found.text[0])
    id = fields.pop(found.id[0]).strip() if found.id else ""
    metadata = {name: value for name, cell in fields.items() if (value := cell.strip())}
    made = entry.document(text, metadata, id=id, place=place, use_path=use_path, record=record)
    if isinstance(made, Document):
        made.fields = found
    return made


def no_text_field(names: Iterable[str]) -> Unreadable:
    """Return the fault of a record that has these fields, none of which is known to hold its text."""
    return Unreadable(
        "no_text_field",
        f"has no text field among {', '.join(names)[:200]}: name it with --text-field, "
        "or give a table about other files as --metadata",
    )


def may_hold_documents(entry: Entry, sample: list[dict[str, str]]) -> bool:
    """Return whether records without a text field have dates or prose. Other tables are mere lists."""
    return any(roles(fields, entry.options).date or _has_prose(fields) for fields in sample)


def _has_prose(fields: dict[str, str]) -> bool:
    values = (value for name, value in fields.items() if name != "comment")
    return any(sum(map(str.isalpha, value.split())) >= _PROSE_WORDS for value in values)
