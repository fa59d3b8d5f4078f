"""A record with named fields as a document: what JSON, Parquet and tables share."""

from collections.abc import Iterable, Mapping
from typing import Any

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.metadata.fields import as_string, roles
from xllexeme.archive.problems import Unreadable, rejection
from xllexeme.common.hashing import hash_text

_WRAPPERS = ("metadata", "meta")
_DEEPEST = 8
_PROSE_WORDS = 20


def flatten(record: Mapping[str, Any], prefix: str = "", depth: int = 0) -> dict[str, str]:
    """Lower-cased names and string values. `a.b` names a nested field; those of `metadata` keep their own."""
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
    """`use_path` is false where other records have dates: export-2023.jsonl must not date the odd one out."""
    found = roles(fields, entry.options)
    record = hash_record(fields)
    if not found.text:
        return rejection(entry.path, no_text_field(fields), place)._replace(record=record)
    text = fields.pop(found.text[0])
    id = fields.pop(found.id[0]).strip() if found.id else ""
    metadata = {name: value for name, cell in fields.items() if (value := cell.strip())}
    return entry.document(text, metadata, id=id, place=place, use_path=use_path, record=record)


def no_text_field(names: Iterable[str]) -> Unreadable:
    return Unreadable(
        "no_text_field",
        f"has no text field among {', '.join(names)[:200]}: name it with --text-field, "
        "or give a table about other files as --metadata",
    )


def may_hold_documents(entry: Entry, sample: list[dict[str, str]]) -> bool:
    """Whether records without a text field have dates or prose. Other tables are lists, not documents."""
    return any(
        roles(fields, entry.options).date
        or any(
            sum(map(str.isalpha, value.split())) >= _PROSE_WORDS
            for name, value in fields.items()
            if name != "comment"
        )
        for fields in sample
    )
