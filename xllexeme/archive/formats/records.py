"""A record with named fields: its values as strings, and its hash."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from xllexeme.archive.io.cells import as_string
from xllexeme.archive.metadata.date_columns import DateColumns
from xllexeme.archive.metadata.fields import Fields, roles
from xllexeme.archive.metadata.text_columns import prose_columns
from xllexeme.archive.options import MEGABYTE, ReadOptions
from xllexeme.archive.problems import Unreadable
from xllexeme.common.hashing import hash_text

DEEPEST = 8
SAMPLE_ROWS = 100
SAMPLE_BYTES = MEGABYTE
_WRAPPERS = ("metadata", "meta")
_PROSE_WORDS = 20
_DATE = re.compile(r"(?:1\d|20)\d\d(?:-\d\d.*)?")


class Record(NamedTuple):
    """A record has fields to read, and the hash of its fields as they stand in the file."""

    fields: Fields
    hash: int
    # Whether it is an item of a list within a line or a row, so that its place needs its number.
    is_listed: bool = False
    # The hash of the row that it was cut from, if that has a field of text.
    whole: int | None = None
    whole_id: str = ""


def flatten(
    record: Mapping[str, Any], prefix: str = "", depth: int = 0, nested: dict[str, Any] | None = None
) -> Fields:
    """Return a record's values as strings, under lower-cased names, and note lists and objects in `nested`.

    `a.b` names a nested field. Those within `metadata` or `meta` keep their own names.
    """
    fields: Fields = {}
    for key, value in record.items():
        name = prefix + key.strip().lower()
        if type(value) is str:
            fields[name] = value
            continue
        if not isinstance(value, dict):
            fields[name] = "\n\n".join(value) if _is_paragraphs(name, value) else as_string(value)
        elif depth < DEEPEST:
            fields = flatten(value, "" if name in _WRAPPERS else f"{name}.", depth + 1, nested) | fields
        if nested is not None and value and isinstance(value, list | dict):
            nested[name] = value
    return fields


def _is_paragraphs(name: str, value: object) -> bool:
    return name == "text" and isinstance(value, list) and all(isinstance(part, str) for part in value)


def hash_record(fields: Mapping[str, str]) -> int:
    """Return a hash of a row that ignores the order of its fields, and those that are empty."""
    return hash_text(*(f"{name}={value}" for name, value in sorted(fields.items()) if value))


def sampled(records: Iterator[Fields]) -> list[Fields]:
    """Take the first rows of a file, by which its columns are judged."""
    sample = []
    size = 0
    for fields in records:
        sample.append(fields)
        size += sum(map(len, fields.values()))
        if len(sample) >= SAMPLE_ROWS or size >= SAMPLE_BYTES:
            break
    return sample


def no_text_field(sample: Sequence[Fields], prose: Sequence[str] = ()) -> Unreadable:
    """Return the fault of records with no field that is known to hold text. Those with prose come first."""
    names = dict.fromkeys(chain(prose or prose_columns(sample), *sample[:1]))
    return Unreadable(
        "no_text_field",
        f"has no text field among {', '.join(names)[:200]}: name it with --text-field, "
        "or give a table about other files as --metadata",
    )


def may_hold_documents(sample: Sequence[Fields], options: ReadOptions) -> bool:
    """Return whether records without a text field have dates or prose. Other tables are mere lists."""
    if any(roles(fields, options).date or _has_prose(fields) for fields in sample):
        return True
    if DateColumns(sample, options).unknown and prose_columns(sample):
        return True
    # Short posts, and a table without a header, show themselves only by their values.
    return 2 * sum(map(_has_date_and_phrase, sample)) > len(sample)


def _has_date_and_phrase(fields: Fields) -> bool:
    values = fields.values()
    return any(map(_DATE.fullmatch, values)) and any(map(_is_phrase, values))


def _is_phrase(value: str) -> bool:
    """Say whether a value has several words, which are not all capitalised as a name's are."""
    return any(word[0].isalpha() and not word[0].isupper() for word in value.split()[1:])


def _has_prose(fields: Fields) -> bool:
    values = (value for name, value in fields.items() if name != "comment")
    return any(sum(map(str.isalpha, value.split())) >= _PROSE_WORDS for value in values)
