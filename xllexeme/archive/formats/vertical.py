"""Vertical files of CWB, Sketch Engine and Korp: a word a line, between structural tags."""

import html
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.builder import PARAGRAPH, SPACE
from xllexeme.archive.formats.tagged import Gatherer
from xllexeme.archive.metadata.fields import ID, Fields, matching

_TAG = re.compile(r"<(/?)([A-Za-z!?][^\s/>]*)([^\t]*)>\s*")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_DECLARATION = re.compile(r"<!-- #vrt positional-attributes: (.*?) ?-->")
_DOCUMENTS = ("text", "doc", "document", "article")
_SAMPLE_LINES = 1000
_CLOSING = frozenset(".,;:!?)]")
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")
# The position of a column that the file lacks: no line has this many.
_ABSENT = 999


class _Columns(NamedTuple):
    """The columns are the positions of a word, its lemma and its part of speech within a line."""

    word: int
    lemma: int
    pos: int
    # Whether lemmas end in their part of speech, as `horse-n` does.
    is_lempos: bool


def read(entry: Entry) -> Iterator[Found]:
    """Yield the file's documents, with a space before each word but closing punctuation and `<g/>`."""
    lines = entry.lines()
    head = list(islice(lines, _SAMPLE_LINES))
    word_column, lemma_column, pos_column, is_lempos = _columns(head, entry.options.vertical_columns)
    document = Gatherer(entry)
    open_tags: dict[str, Fields] = {}
    for line in chain(head, lines):
        tag = _TAG.fullmatch(line.rstrip()) if line[0] == "<" else None
        if tag:
            slash, name, attributes = tag.groups()
            yield from _structure(document, open_tags, bool(slash), name.lower(), attributes)
            continue
        if "&" in line and ";" in line:
            line = html.unescape(line)
        cells = line.rstrip().split("\t")
        form = cells[word_column].strip() if word_column < len(cells) else ""
        builder = document.builder
        if not form:
            if builder.length and not document.is_declared:
                document.has_sentences = True
            builder.end_sentence()
            continue
        if builder.gap == "" and form not in _CLOSING:
            builder.gap = SPACE
        lemma = cells[lemma_column] if lemma_column < len(cells) else ""
        if is_lempos:
            lemma = _LEMPOS.sub("", lemma)
        if "|" in lemma:
            # Korp writes a set of lemmas as |a|b|.
            lemma = lemma.strip("|").partition("|")[0]
        pos = cells[pos_column] if pos_column < len(cells) else ""
        builder.mark(builder.add(form), form, lemma, pos)
        if len(builder.tokens) % 1024 == 0 and document.is_full(slack=2):
            yield from document.close(continues=True)
    yield from document.close_file()


def _structure(
    document: Gatherer, open_tags: dict[str, Fields], closes: bool, name: str, attributes: str
) -> Iterator[Found]:
    """Apply a structural tag, and yield the document that it ends, if any."""
    if name == "g":
        document.builder.gap = None
    elif name in ("s", "sentence", "p", "paragraph"):
        is_sentence = name in ("s", "sentence")
        if is_sentence:
            document.has_sentences = True
        document.builder.end_sentence()
        if document.builder.length:
            document.builder.gap = (document.builder.gap or SPACE) if is_sentence else PARAGRAPH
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
        first = fields["datefrom"]
        last = fields["dateto"]
        fields["date"] = first if first == last else f"{first[:4]}/{last[:4]}"
    return {name: value for name, value in fields.items() if value}


def _columns(head: list[str], chosen: tuple[str, ...]) -> _Columns:
    """Return the columns as the user named them, as the file declares them, or as its first lines suggest."""
    rows = [line.rstrip().lower().split("\t") for line in head if "\t" in line and line[0] != "<"]
    rows = [row for row in rows if row[0].isalpha()]
    names = [name.lower().rstrip("/") for name in chosen or _declared_names(head)] or _guessed_names(rows)

    def position(usual: tuple[str, ...], default: int = _ABSENT) -> int:
        return next((column for column, name in enumerate(names) if name in usual), default)

    lemma = position(("lemma", "lempos"))
    endings = sum(bool(_LEMPOS.search(row[lemma])) for row in rows if lemma < len(row))
    return _Columns(
        word=position(("word",), default=0),
        lemma=lemma,
        pos=position(("pos", "tag", "upos")),
        is_lempos=endings > len(rows) / 2,
    )


def _declared_names(head: list[str]) -> list[str]:
    for line in head:
        if declaration := _DECLARATION.match(line):
            return declaration[1].split()
    return []


def _guessed_names(rows: list[list[str]]) -> list[str]:
    """Take for the lemma the column that most often begins as the word does, since corpora differ."""

    def times_alike(column: int) -> int:
        return sum(row[column].lstrip("|")[:2] == row[0][:2] for row in rows if column < len(row))

    names = ["word", "pos", "pos", "pos"]
    likeliest = max((1, 2, 3), key=times_alike)
    if times_alike(likeliest) > len(rows) / 3:
        names[likeliest] = "lemma"
    return names
