"""The structural tags of vertical files: their attributes, and the speeches and sittings that they mark."""

import html
import re

from xllexeme.archive.metadata.fields import ID, Fields, matching, roles
from xllexeme.archive.options import ReadOptions

_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
# Most tags are sentences with no more than this, and are passed over quickly.
_ONLY_AN_ID = re.compile(r'(?: (?:id|n)="[^"]*")?')
_YEAR_FIRST = re.compile(r"\d{4}(?:-?\d\d){0,2}")
# These speak of a date, and are not of that date.
_MENTIONS = ("date", "time", "timex", "timex3", "name", "ne", "event", "note", "quote", "ref", "bibl")
_SPEECHES = ("speech", "u")
# An id such as "u12" counts within its file, and other files have it too.
_COUNTER = re.compile(r"[A-Za-z]{0,2}\d{1,4}")


def attributes_of(text: str) -> Fields:
    """Return the attributes in a tag by lower-cased name, with a `date` for a range that two of them give."""
    fields = {name.lower(): html.unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(text)}
    if fields.get("datefrom") and fields.get("dateto") and not fields.get("date"):
        fields["date"] = _range(fields["datefrom"], fields["dateto"])
    return {name: value for name, value in fields.items() if value}


def _range(first: str, last: str) -> str:
    return first if first == last else f"{first[:4]}/{last[:4]}"


class Sections:
    """The sections are the open tags that have a date, or are a speech, and so hold a document."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._open: dict[str, Fields] = {}

    def apply(self, name: str, closes: bool, attributes: str, in_document: bool) -> bool:
        """Take note of a tag, and return whether a section begins or ends with it."""
        was_open = self._open.pop(name, None) is not None
        if closes or attributes.endswith("/") or name in _MENTIONS or name[0] in "!?":
            return was_open
        if name not in _SPEECHES and _ONLY_AN_ID.fullmatch(attributes):
            return was_open
        fields = attributes_of(attributes)
        first, last = fields.get("from", ""), fields.get("to", "")
        if "date" not in fields and _YEAR_FIRST.fullmatch(first) and _YEAR_FIRST.fullmatch(last):
            fields["date"] = _range(first, last)
        # Within a declared document, the turns of a conversation stay together.
        is_speech = name in _SPEECHES and not in_document and (name == "speech" or bool(self._open))
        if not (is_speech or roles(fields, self._options).date):
            return was_open
        self._open[name] = fields
        return True

    def described(self) -> tuple[str, Fields]:
        """Return the id of the innermost section, and the fields of all, of which the inner date counts."""
        id = ""
        merged: Fields = {}
        for fields in self._open.values():
            ids = matching(fields, ID, self._options.id_field)
            id = fields[ids[0]] if ids and not _COUNTER.fullmatch(fields[ids[0]]) else ""
            merged = overlaid(
                merged, {name: fields[name] for name in fields if name not in ids}, self._options
            )
        return id, merged


def overlaid(outer: Fields, inner: Fields, options: ReadOptions) -> Fields:
    """Return the fields of both. An inner date replaces the outer one, whatever each is called."""
    replaced = roles(outer, options).date if roles(inner, options).date else ()
    return {name: value for name, value in outer.items() if name not in replaced} | inner
