"""The fields of a nested object: a text in parts, and the fields within lists."""

from collections.abc import Mapping
from typing import Any

from xllexeme.archive.formats.records import DEEPEST, Record, flatten, hash_record
from xllexeme.archive.io.cells import plain
from xllexeme.archive.metadata.fields import TEXT, Fields, matching, roles
from xllexeme.archive.options import ReadOptions

# Where a part of a text keeps its words, beside fields such as its type or its section.
_PART_TEXT = (*TEXT, "rendered", "p", "paragraph", "paragraphs", "value", "parts")


def record_of(value: Mapping[str, Any], options: ReadOptions) -> Record:
    """Return an object's fields, with a nested text as paragraphs and the fields within lists by name."""
    nested: dict[str, Any] = {}
    fields = flatten(value, nested=nested)
    record = Record(fields, hash_record(fields))
    if nested:
        _open_up(fields, nested, options, depth=0)
    return record


def _open_up(fields: Fields, nested: dict[str, Any], options: ReadOptions, depth: int) -> None:
    texts = roles(nested, options).text
    for name, value in nested.items():
        if name in texts and (text := _paragraphs(value, depth=0)):
            for inner in [
                inner for inner in fields if inner.startswith(f"{name}.") and fields[inner] == text
            ]:
                del fields[inner]
            fields[name] = text
        elif is_list_of_objects(value) and depth < DEEPEST:
            fields.pop(name, None)
            fields |= _listed_fields(name, value, options, depth)


def _listed_fields(name: str, items: list[Any], options: ReadOptions, depth: int) -> Fields:
    """Return the first value of each field in a list, and any other that an option names by its number."""
    named = named_fields(options)
    fields: Fields = {}
    for number, item in enumerate(items):
        nested: dict[str, Any] = {}
        inner = flatten(item, f"{name}.", nested=nested) if isinstance(item, dict) else {}
        _open_up(inner, nested, options, depth + 1)
        for key, value in inner.items():
            fields.setdefault(key, value)
            if named and plain(numbered := f"{name}.{number}{key.removeprefix(name)}") in named:
                fields[numbered] = value
    return fields


def _paragraphs(value: Any, depth: int) -> str:
    if isinstance(value, str):
        return value
    if depth > DEEPEST or not isinstance(value, list | dict):
        return ""
    if isinstance(value, dict):
        names = matching(value, _PART_TEXT)
        if names:
            return _paragraphs(value[names[0]], depth + 1)
        parts = [part for part in value.values() if not isinstance(part, str) or " " in part]
        return "\n\n".join(filter(None, (_paragraphs(part, depth + 1) for part in parts)))
    # Strings and objects in one list are the plain and the styled runs of one paragraph.
    are_runs = {type(part) for part in value} == {str, dict}
    return ("" if are_runs else "\n\n").join(_paragraphs(part, depth + 1) for part in value)


def is_list_of_objects(value: Any) -> bool:
    """Return whether a value is a list that begins with an object."""
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def named_fields(options: ReadOptions) -> set[str]:
    """Return the names that the options give to fields, without case or punctuation."""
    return {plain(name) for name in (options.text_field, options.date_field, options.id_field) if name}
