"""Corpora that set an id before each text: `@@123` in COCA, COHA and NOW, a column, or a tag like `<doc>`."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from xllexeme.archive.formats.plain.parts import Part
from xllexeme.archive.formats.plain.word_tags import closed_up
from xllexeme.archive.formats.structure import attributes_of
from xllexeme.archive.metadata.fields import ID, matching

# A Markdown heading may be a year, and so `##` needs more digits.
TEXT_NUMBER = re.compile(r"\s*+(?:@@(?=\d)|##(?=\d{6}))(\d++)(?!\S)")
# Ten words in every 200 are blanked for copyright. What stands on either side is not one sentence.
_BREAK = re.compile(r"(?<!\S)(?:</?[ph]>|@(?:[ \xa0]@)++|#(?! ?\d)|@![^\s]++(?: ?:(?!\S))?)(?!\S)")
_ID_COLUMN = re.compile(r"(?=[^\s\d]*+\d)([^\W_][\w.:#/-]{3,200}+) *+\t([^\t\n]*+)\t*+\n?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_EDITORS_NOTE = re.compile(r" ?\[\[[^\[\]]*+\]\]")
_OPENING_TAG = re.compile(r"\s*+<(doc|text|document|article)(\s[^<>]*+)?>", re.I)
_TAGGED_FIELD = re.compile(
    r"<(docno|docid|date|date_time|dateline|author|byline|source)>([^<>]*+)</\1>", re.I
)


def numbered_texts(lines: Iterable[str]) -> Iterator[Part]:
    """Yield the texts that follow each `@@123`, on its line or below it."""
    id = ""
    written: list[str] = []
    for line in lines:
        if found := TEXT_NUMBER.match(line):
            if id:
                yield _numbered_text(id, written)
            id = found[1]
            written = [line[found.end() :]]
        else:
            written.append(line)
    if id:
        yield _numbered_text(id, written)


def _numbered_text(id: str, lines: list[str]) -> Part:
    written = "".join(lines)
    paragraphs = (paragraph.strip() for paragraph in _BREAK.split(written))
    text = "\n\n".join(closed_up(paragraph) for paragraph in paragraphs if paragraph)
    return Part(text, id=id, written=written)


def first_ids(head: str) -> list[str]:
    """Return the ids of the first lines if each line is an id, a tab and a text, and otherwise none."""
    if not _ID_COLUMN.match(head):
        return []
    lines = [line for line in head.split("\n") if line.strip()]
    matches = list(takewhile(bool, map(_ID_COLUMN.fullmatch, lines)))
    # The last line may be cut anywhere.
    if len(matches) < max(len(lines) - 1, 1):
        return []
    ids = [found[1] for found in matches if found]
    # Paragraphs are numbered so too, as in 2.1.3 or 12a.
    is_named = all(_DAY.fullmatch(id) or sum(map(str.isalpha, id)) > 1 or id[0].isalpha() for id in ids)
    return ids if is_named else []


def texts_by_line(lines: Iterable[str], is_own_id: Callable[[str], bool]) -> Iterator[Part]:
    """Yield each line's text, with the id or the date before its tab."""
    for line in lines:
        if not line.strip():
            continue
        found = _ID_COLUMN.fullmatch(line)
        id, text = found.groups() if found else ("", line)
        fields = {"date": id} if _DAY.fullmatch(id) else {}
        yield Part(_EDITORS_NOTE.sub("", text), fields, id if is_own_id(id) else "", line.strip())


def is_dated(ids: list[str]) -> bool:
    """Return whether what stands before the tabs is dates."""
    return all(map(_DAY.fullmatch, ids))


def without_ids(text: str) -> str:
    """Return the lines of one text, such as its verses, without the id before each."""
    return "\n".join(found[2] if (found := _ID_COLUMN.fullmatch(line)) else line for line in text.split("\n"))


def wrapped_texts(text: str, head: str) -> list[Part]:
    """Return the texts that each stand in a tag such as `<doc id="1" date="1850">`, if the file has any."""
    first = _OPENING_TAG.match(head)
    if not first:
        return []
    _, *pieces = re.split(rf"<{first[1]}(\s[^<>]*+)?>", text)
    parts = []
    for attributes, written in zip(pieces[::2], pieces[1::2], strict=True):
        fields = attributes_of(attributes or "")
        for name, value in _TAGGED_FIELD.findall(written):
            name = {"docno": "id", "date_time": "date"}.get(name.lower(), name.lower())
            fields.setdefault(name, html.unescape(value).strip())
        ids = matching(fields, ID)
        id = fields.pop(ids[0]) if ids else ""
        body = _TAGGED_FIELD.sub("", written).replace(f"</{first[1]}>", "")
        parts.append(Part(body, fields, id, written))
    return parts
