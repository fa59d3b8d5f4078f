"""Vertical files of CWB, Sketch Engine and Korp: a word a line, between structural tags."""

import html
import re
from collections.abc import Iterator
from itertools import chain, islice

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.builder import PARAGRAPH, SPACE
from xllexeme.archive.formats.tagged import Gatherer
from xllexeme.archive.metadata.catalog import Fields
from xllexeme.archive.metadata.fields import ID, matching

_TAG = re.compile(r"<(/?)([A-Za-z!?][^\s/>]*)([^\t]*)>\s*")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_DECLARATION = re.compile(r"<!-- #vrt positional-attributes: (.*?) ?-->")
_DOCUMENTS = ("text", "doc", "document", "article")
_SAMPLE_LINES = 1000
_CLOSING = frozenset(".,;:!?)]")
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")


def read(entry: Entry) -> Iterator[Found]:
    lines = entry.lines()
    head = list(islice(lines, _SAMPLE_LINES))
    word, lemma, pos, is_lempos = _columns(head, entry.options.vertical_columns)
    document = Gatherer(entry)
    open_tags: dict[str, Fields] = {}
    for line in chain(head, lines):
        if line[0] == "<" and (tag := _TAG.fullmatch(line.rstrip())):
            yield from _structure(document, open_tags, bool(tag[1]), tag[2].lower(), tag[3])
            continue
        cells = (html.unescape(line) if "&" in line and ";" in line else line).rstrip().split("\t")
        builder = document.builder
        if word >= len(cells) or not (form := cells[word].strip()):
            document.has_sentences |= bool(builder.length and not document.is_declared)
            builder.end_sentence()
            continue
        if builder.gap == "" and form not in _CLOSING:
            builder.gap = SPACE
        base = cells[lemma] if lemma < len(cells) else ""
        if is_lempos or "|" in base:
            base = (_LEMPOS.sub("", base) if is_lempos else base).strip("|").partition("|")[0]
        builder.mark(builder.add(form), form, base, cells[pos] if pos < len(cells) else "")
        if not len(builder.tokens) % 1024 and document.is_full(slack=2):
            yield from document.close(continues=True)
    yield from document.close_file()


def _structure(
    document: Gatherer, open_tags: dict[str, Fields], closes: bool, name: str, attributes: str
) -> Iterator[Found]:
    if name == "g":
        document.builder.gap = None
    elif name in ("s", "sentence", "p", "paragraph"):
        document.has_sentences |= name[0] == "s"
        document.builder.end_sentence()
        if document.builder.length:
            document.builder.gap = PARAGRAPH if name[0] == "p" else document.builder.gap or SPACE
        if document.is_full():
            yield from document.close(continues=True)
    elif name in _DOCUMENTS:
        # A <text> inside a <doc> adds its attributes to those of the <doc>.
        if document.builder.length or name in open_tags:
            yield from document.close()
        open_tags.pop(name, None)
        if not closes:
            open_tags[name] = _attributes(attributes)
        document.fields = {key: value for fields in open_tags.values() for key, value in fields.items()}
        ids = matching(document.fields, ID, document.entry.options.id_field)
        document.id = document.fields.pop(ids[0]) if ids else ""
        document.is_declared = not closes


def _attributes(text: str) -> Fields:
    fields = {name.lower(): html.unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(text)}
    if fields.get("datefrom") and fields.get("dateto") and not fields.get("date"):
        first, last = fields["datefrom"], fields["dateto"]
        fields["date"] = first if first == last else f"{first[:4]}/{last[:4]}"
    return {name: value for name, value in fields.items() if value}


def _columns(head: list[str], chosen: tuple[str, ...]) -> tuple[int, int, int, bool]:
    """The columns of the word, its lemma and its part of speech; and whether lemmas end as `horse-n` does."""
    declared = next(filter(None, map(_DECLARATION.match, head)), None)
    names = [name.lower().rstrip("/") for name in chosen or (declared[1].split() if declared else ())]
    rows = [line.rstrip().lower().split("\t") for line in head if "\t" in line and line[0] != "<"]
    rows = [row for row in rows if row[0].isalpha()]
    if not names:
        # Corpora differ in their order. The lemma is the column that most often begins as the word does.
        alike = [sum(row[n].lstrip("|")[:2] == row[0][:2] for row in rows if n < len(row)) for n in (1, 2, 3)]
        names = ["word", "pos", "pos", "pos"]
        if max(alike) > len(rows) / 3:
            names[1 + alike.index(max(alike))] = "lemma"
    word, lemma, pos = (
        next((n for n, name in enumerate(names) if name in usual), absent)
        for usual, absent in ((("word",), 0), (("lemma", "lempos"), 999), (("pos", "tag", "upos"), 999))
    )
    endings = sum(bool(_LEMPOS.search(row[lemma])) for row in rows if lemma < len(row))
    return word, lemma, pos, endings > len(rows) / 2
