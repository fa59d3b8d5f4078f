"""The records in an object: itself, or those that it wraps, such as the `data` of an API's page."""

from collections.abc import Mapping
from typing import Any

from xllexeme.archive.formats.nested_fields import is_list_of_objects, named_fields, record_of
from xllexeme.archive.formats.records import DEEPEST, Record, flatten, sampled
from xllexeme.archive.io.cells import plain
from xllexeme.archive.metadata.date_columns import DateColumns
from xllexeme.archive.metadata.fields import Fields, roles
from xllexeme.archive.metadata.text_columns import prose_columns
from xllexeme.archive.options import ReadOptions

Object = Mapping[str, Any]


def records_in(value: Object, options: ReadOptions) -> list[Record]:
    """Return an object as a record or, if its text lies in records within it, those."""
    if type(value.get("text")) is str and not options.text_field:
        return [record_of(value, options)]
    inner = [] if _has_text(value, "", options) else _wrapped(value, "", options, depth=1)
    if not inner or not (options.text_field or _are_documents(inner, options)):
        return [record_of(value, options)]
    if roles(value, options).text:
        whole = record_of(value, options)
        ids = roles(whole.fields, options).id
        whole_id = whole.fields[ids[0]].strip() if ids else ""
        return [record._replace(whole=whole.hash, whole_id=whole_id) for record in inner]
    return inner


def _has_text(value: Object, path: str, options: ReadOptions) -> bool:
    """Return whether an object has a text of its own. A `content` that holds dated things is none."""
    if names := roles(value, options).text:
        text = value[names[0]]
        first = text[0] if is_list_of_objects(text) else text
        return not (isinstance(first, dict) and roles(first, options).text and roles(first, options).date)
    fields = _own_fields(value)
    return bool(
        roles(fields, options).text or (path and roles((path + name for name in fields), options).text)
    )


def _own_fields(value: Object) -> Fields:
    return flatten({key: inner for key, inner in value.items() if not is_list_of_objects(inner)})


def _are_documents(records: list[Record], options: ReadOptions) -> bool:
    """Return whether records have dates or prose, as the labels deep in a file of settings do not."""
    sample = sampled(record.fields for record in records)
    has_dates = any(
        roles(fields, options).date or DateColumns([fields], options).unknown for fields in sample
    )
    return has_dates or bool(prose_columns(sample))


def _wrapped(value: Object, path: str, options: ReadOptions, depth: int) -> list[Record]:
    """Return the records with text in an object's lists or, failing that, in the objects within it."""
    if depth > DEEPEST:
        return []
    # Beside a page's list of posts stand the posts that they quote.
    found = {key: _listed(inner, f"{path}{key}.", options, depth) for key, inner in value.items()}
    if not any(found.values()):
        objects = {key: inner for key, inner in value.items() if isinstance(inner, dict)}
        found = {key: _with_text(inner, f"{path}{key}.", options, depth) for key, inner in objects.items()}
    records = [record for group in found.values() for record in group]
    if not records:
        return []
    shared = _own_fields({key: inner for key, inner in value.items() if not found.get(key)})
    if not options.text_field and prose_columns([shared]):
        # This is a post under an unknown name, and those are its hashtags or its replies.
        return []
    if len(records) > 1:
        records = [record._replace(is_listed=True) for record in records]
    return _with_shared(records, shared, options)


def _listed(items: Any, path: str, options: ReadOptions, depth: int) -> list[Record]:
    """Return a list's records if any has text. The others are kept, to be rejected by name."""
    if not is_list_of_objects(items):
        return []
    objects = [item if isinstance(item, dict) else {} for item in items]
    groups = [_with_text(item, path, options, depth) for item in objects]
    if not any(groups):
        return []
    records = []
    for item, group in zip(objects, groups, strict=True):
        records += group or [record_of(item, options)]
    return [record._replace(is_listed=True) for record in records]


def _with_text(value: Object, path: str, options: ReadOptions, depth: int) -> list[Record]:
    if not _has_text(value, path, options):
        return _wrapped(value, path, options, depth + 1)
    record = record_of(value, options)
    # An option may name a field by its whole path, such as data.created_at.
    if named := named_fields(options):
        for name in [name for name in record.fields if plain(path + name) in named]:
            record.fields[path.lower() + name] = record.fields.pop(name)
    return [record]


def _with_shared(records: list[Record], shared: Fields, options: ReadOptions) -> list[Record]:
    """Give records their wrapper's fields, but for its id, and for its date where they have their own."""
    found = roles(shared, options)
    shared = {name: value for name, value in shared.items() if name not in (*found.text, *found.id)}
    dates = _date_names(shared, options)
    if dates and _date_names(records[0].fields, options):
        shared = {name: value for name, value in shared.items() if name not in dates}
    return [record._replace(fields=shared | record.fields) for record in records]


def _date_names(fields: Fields, options: ReadOptions) -> tuple[str, ...]:
    usual = roles(fields, options).date
    return usual if options.date_field else (*usual, *DateColumns([fields], options).unknown)
