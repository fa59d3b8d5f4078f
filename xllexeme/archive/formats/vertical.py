"""Vertical files of CWB, Sketch Engine and Korp: a word a line, between structural tags."""

import html
import re
from collections.abc import Iterator
from itertools import chain, islice

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.builder import PARAGRAPH, SPACE
from xllexeme.archive.formats.columns import LEMPOS, find_columns
from xllexeme.archive.formats.plain.numbered import TEXT_NUMBER
from xllexeme.archive.formats.structure import Sections, attributes_of
from xllexeme.archive.formats.tagged import Gatherer
from xllexeme.archive.metadata.fields import ID, Fields, matching

_TAG = re.compile(r"<(/?)([A-Za-z!?][^\s/>]*)([^\t]*)>\s*")
_DOCUMENTS = ("text", "doc", "document", "article")
_PASSAGES = ("s", "sentence", "p", "paragraph")
_SAMPLE_LINES = 1000
_CLOSING = frozenset(".,;:!?)]")
# COCA, COHA and NOW give a text's number, its paragraphs and its blanked words as if they were words.
_NO_WORDS = ("<p>", "<h>", "@")


def read(entry: Entry) -> Iterator[Found]:
    """Yield the file's documents, with a space before each word but closing punctuation and `<g/>`."""
    lines = entry.lines()
    head = list(islice(lines, _SAMPLE_LINES))
    word_column, lemma_column, pos_column, is_lempos = find_columns(head, entry.options.vertical_columns)
    document = Gatherer(entry)
    open_tags: dict[str, Fields] = {}
    sections = Sections(entry.options)
    is_numbered = any(TEXT_NUMBER.match(cell) for line in head[:3] for cell in line.split("\t"))
    for line in chain(head, lines):
        tag = _TAG.fullmatch(line.rstrip()) if line[0] == "<" else None
        if tag:
            slash, name, attributes = tag.groups()
            name = name.lower()
            yield from _structure(document, open_tags, bool(slash), name, attributes)
            if name in _DOCUMENTS:
                document.divide("", sections.described()[1], is_outer=True)
            elif sections.apply(name, bool(slash), attributes, in_document=bool(open_tags)):
                # Sentences and paragraphs of one date stay together.
                document.divide(*sections.described(), joins_same_date=name in _PASSAGES)
            continue
        if "&" in line and ";" in line:
            line = html.unescape(line)
        cells = line.rstrip().split("\t")
        form = cells[word_column].strip() if word_column < len(cells) else ""
        builder = document.builder
        if is_numbered and (number := TEXT_NUMBER.match(form or line)):
            yield from document.close()
            document.id = number[1]
            document.is_declared = True
            continue
        if is_numbered and form in _NO_WORDS:
            builder.separate(PARAGRAPH)
            continue
        if not form:
            if builder.length and not document.is_declared:
                document.has_sentences = True
            builder.end_sentence()
            continue
        if builder.gap == "" and form not in _CLOSING:
            builder.gap = SPACE
        lemma = cells[lemma_column] if lemma_column < len(cells) else ""
        if is_lempos:
            lemma = LEMPOS.sub("", lemma)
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
    elif name in _PASSAGES:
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
            open_tags[name] = attributes_of(attributes)
        document.fields = {key: value for fields in open_tags.values() for key, value in fields.items()}
        ids = matching(document.fields, ID, document.entry.options.id_field)
        document.id = document.fields.pop(ids[0]) if ids else ""
        document.is_declared = not closes
