"""CoNLL-U, with its own sentences, lemmas and parts of speech. `# newdoc` starts a document."""

import re
from collections.abc import Iterator
from itertools import chain

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.builder import PARAGRAPH, SPACE, Builder
from xllexeme.archive.formats.tagged import Gatherer
from xllexeme.archive.metadata.catalog import Fields
from xllexeme.archive.metadata.fields import roles

_OF_THE_SENTENCE = ("sent_id", "text", "s_", "newpar", "newdoc", "global.", "transition", "translit")
_PREFIX = re.compile(r"^(?:meta::|newdoc |doc_)")
_YEAR_AS_WORD = re.compile(r"(?<!\S)(?:1\d|20)\d\d(?!\S)")
_FUNCTION_WORDS = ("ADP", "DET", "PRON", "PART", "CCONJ", "SCONJ", "AUX")


def read(entry: Entry) -> Iterator[Found]:
    document = Gatherer(entry)
    document.has_sentences = True
    comments: Fields = {}
    rows: list[list[str]] = []
    for number, line in enumerate(chain(entry.lines(), [""]), 1):
        if line[:1] == "#":
            name, _, value = line[1:].partition("=")
            comments[name.strip().lower()] = value.strip()
        elif len(row := line.split("\t")) == 10 and row[0]:
            rows.append(row)
        elif line.strip():
            # It may be the first of a new document, so it waits until the sentence ends.
            rows.append([f"line {number} has {len(row)} columns, not the 10 of CoNLL-U"])
        if (rows and not line.strip()) or len(rows) > 100_000:
            yield from _add_sentence(document, comments, rows)
            comments, rows = {}, []
    yield from document.close_file()


def _add_sentence(document: Gatherer, comments: Fields, rows: list[list[str]]) -> Iterator[Found]:
    fields = {_PREFIX.sub("", name): value for name, value in comments.items() if value}
    is_new = "newdoc" in comments or "newdoc id" in comments or "newdoc_id" in comments
    # Some corpora declare no documents, and date each sentence.
    dates = roles(fields, document.entry.options).date
    if is_new or any(fields[name] != document.fields.get(name) for name in dates):
        yield from document.close()
        document.is_declared = is_new
    elif document.is_full():
        yield from document.close(continues=True)
    if not (document.builder.length or document.fields or document.id):
        document.id = fields.pop("id", "") or fields.get("newdoc_id", "")
        document.fields = {
            name: value for name, value in fields.items() if not name.startswith(_OF_THE_SENTENCE)
        }
        if not dates and len(years := _YEAR_AS_WORD.findall(document.id)) == 1:
            document.fields["year"] = years[0]
    if faults := [row[0] for row in rows if len(row) == 1]:
        document.problem = document.problem or faults[0]
        return
    is_paragraph = "newpar" in comments or "newpar id" in comments
    document.builder.separate(PARAGRAPH if is_paragraph else SPACE)
    _write(document.builder, rows, comments.get("text", ""))
    document.builder.end_sentence()


def _write(builder: Builder, rows: list[list[str]], text: str) -> None:
    """Add the sentence as `# text` spells it or, if that disagrees with the words, as they do."""
    written = _written(rows)
    starts = _align(written, text)
    if starts is None:
        text = "".join(row[1] + ("" if "SpaceAfter=No" in row[9] else " ") for row, _ in written).rstrip(" ")
        starts = _align(written, text) or []
    base = builder.add(text)
    for (row, parts), start in zip(written, starts, strict=False):
        start += base
        if parts and "".join(part[1] for part in parts) != row[1]:
            # "zum" is "zu dem", and has room for one word only.
            main = next((part for part in parts if part[3] not in _FUNCTION_WORDS), parts[0])
            builder.mark(start, row[1], main[2], main[3])
            continue
        for part in parts or (row,):
            if part[3] != "PUNCT" and part[1]:
                builder.mark(start, part[1], part[2], part[3])
            start += len(part[1])


def _written(rows: list[list[str]]) -> list[tuple[list[str], list[list[str]]]]:
    """Each token as it is written, with the words that it contracts. Empty nodes are not written."""
    written: list[tuple[list[str], list[list[str]]]] = []
    last = ""
    for row in rows:
        if "." in row[0]:
            continue
        if last:
            written[-1][1].append(row)
            last = "" if row[0] == last else last
        else:
            written.append((row, []))
            last = row[0].partition("-")[2]
    return written


def _align(written: list[tuple[list[str], list[list[str]]]], text: str) -> list[int] | None:
    starts, position = [], 0
    for row, _ in written:
        start = text.find(row[1], position)
        if start < 0 or (start > position and not text[position:start].isspace()):
            return None
        starts.append(start)
        position = start + len(row[1])
    return starts
