"""JSON that is parsed whole: one line, or a file of one document or a list of them."""

import json
from collections.abc import Iterator
from typing import Any

import orjson

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import records
from xllexeme.archive.formats.nested_fields import is_list_of_objects
from xllexeme.archive.formats.nesting import records_in
from xllexeme.archive.formats.rows import Rows
from xllexeme.archive.io.streams import decode
from xllexeme.archive.metadata.fields import roles
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.problems import Unreadable, printable


def loads(data: bytes) -> Any:
    """Parse JSON quickly or, failing that, leniently. What is still invalid raises Unreadable."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        # Python's own writer allows NaN and half a surrogate pair, which its own reader takes.
        text = data.decode("utf-8-sig")
        try:
            value = json.loads(text, strict=False, parse_constant=lambda _: None)
            return json.loads(printable(json.dumps(value, ensure_ascii=False)))
        except (ValueError, RecursionError) as error:
            raise Unreadable("bad_json", f"is not valid JSON: {error}") from None


def read_whole(entry: Entry) -> Iterator[Found]:
    """Yield the documents of a file that is one JSON value, or nothing if it is other data."""
    content = loads(decode(entry.read(), entry.options.encoding).encode())
    options = entry.options
    table = _rows_of_columns(content, options) if isinstance(content, dict) else []
    items = table or _items(content, options)
    found = [
        record for item in items for record in records_in(item if isinstance(item, dict) else {}, options)
    ]
    if table:
        whole = records.hash_record(records.flatten(content))
        found = [record._replace(whole=whole) for record in found]
    sample = records.sampled(record.fields for record in found)
    if not any(roles(record.fields, options).text for record in found):
        if records.may_hold_documents(sample, options):
            raise records.no_text_field(sample)
        return
    rows = Rows(entry, sample, any(roles(record.fields, options).date for record in found))
    is_one = items[0] is content and not found[0].is_listed
    for number, record in enumerate(found, 1):
        yield rows.document(record, "" if is_one else f"item {number}")


def _rows_of_columns(content: dict[str, Any], options: ReadOptions) -> list[Any]:
    """Return the rows of a table that is saved by columns, as pandas and R do, or else nothing."""
    names = content.get("columns")
    rows = content.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if len(content) < 2 or not all(isinstance(column, list | dict) for column in content.values()):
        return []
    columns = [column if isinstance(column, dict) else dict(enumerate(column)) for column in content.values()]
    if not roles(content, options).text or any(column.keys() != columns[0].keys() for column in columns):
        return []
    return [dict(zip(content, (column[key] for column in columns), strict=True)) for key in columns[0]]


def _items(content: Any, options: ReadOptions) -> list[Any]:
    """Return the objects of a list, or of an object that holds them by id."""

    def has_text(value: Any) -> bool:
        return isinstance(value, dict) and bool(roles(value, options).text)

    if isinstance(content, list):
        return content
    if isinstance(content, dict) and content and not has_text(content):
        if all(map(has_text, content.values())):
            return [
                value if roles(value, options).id else value | {"id": id} for id, value in content.items()
            ]
        lists = [value for value in content.values() if is_list_of_objects(value)]
        if lists and not any(roles(record.fields, options).text for record in records_in(content, options)):
            # The fields that the user must choose among are those of the list's records.
            return lists[0]
    return [content]
