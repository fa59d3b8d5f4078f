"""JSON that is parsed whole: one line, or a file of one document or a list of them."""

import json
from collections.abc import Iterator
from typing import Any

import orjson

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import records
from xllexeme.archive.io.streams import decode
from xllexeme.archive.metadata.fields import roles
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
    items = _items(entry, content)
    rows = [records.flatten(item) if isinstance(item, dict) else {} for item in items]
    found = [roles(fields, entry.options) for fields in rows]
    if not any(role.text for role in found):
        if records.may_hold_documents(entry, rows):
            raise records.no_text_field(rows[0])
        return
    use_path = not any(role.date for role in found)
    for number, fields in enumerate(rows, 1):
        place = "" if items[0] is content else f"item {number}"
        yield records.document(entry, fields, place, use_path)


def _items(entry: Entry, content: Any) -> list[Any]:
    """Return the records of a list, of a list inside an object, or of an object that holds them by id."""

    def has_text(value: Any) -> bool:
        return isinstance(value, dict) and bool(roles(value, entry.options).text)

    if isinstance(content, list):
        return content
    if isinstance(content, dict) and not has_text(content):
        for value in content.values():
            if isinstance(value, list) and value and isinstance(value[0], dict):
                return value
        if content and all(map(has_text, content.values())):
            return [
                value if roles(value, entry.options).id else value | {"id": id}
                for id, value in content.items()
            ]
    return [content]
