"""CoNLL-U, with its own sentences, lemmas and parts of speech. `# newdoc` starts a document."""

import re
from collections.abc import Iterator
from itertools import chain

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.builder import PARAGRAPH, SPACE, Builder
from xllexeme.archive.formats.tagged import Gatherer
from xllexeme.archive.metadata.fields import Fields, roles

_OF_THE_SENTENCE = ("sent_id", "text", "s_", "newpar", "newdoc", "global.", "transition", "translit")
_PREFIX = re.compile(r"^(?:meta::|newdoc |doc_)")
_YEAR_AS_WORD = re.compile(r"(?<!\S)(?:1\d|20)\d\d(?!\S)")
_FUNCTION_WORDS = ("ADP", "DET", "PRON", "PART", "CCONJ", "SCONJ", "AUX")
_LONGEST_SENTENCE = 100_000

# A row is left as the list of its cells, since a corpus has many millions. These name their positions.
_Row = list[str]
_ID = 0
_FORM = 1
_LEMMA = 2
_POS = 3
_MISC = 9
_COLUMNS = 10
# A token as it is written, and the words that it contracts, if any.
_Written = tuple[_Row, list[_Row]]


def read(entry: Entry) -> Iterator[Found]:
    """Yield the file's documents. A malformed line rejects the document that it belongs to."""
    document = Gatherer(entry)
    document.has_sentences = True
    comments: Fields = {}
    rows: list[_Row] = []
    faults: list[str] = []
    for number, line in enumerate(chain(entry.lines(), [""]), 1):
        row = line.split("\t")
        if line[:1] == "#":
            name, _, value = line[1:].partition("=")
            comments[name.strip().lower()] = value.strip()
        elif len(row) == _COLUMNS and row[_ID]:
            rows.append(row)
        elif line.strip():
            # It may be the first of a new document, so it waits until the sentence ends.
            faults.append(f"line {number} has {len(row)} columns, not the 10 of CoNLL-U")
            rows.append(row)
        if (rows and not line.strip()) or len(rows) > _LONGEST_SENTENCE:
            yield from _begin_sentence(document, comments)
            if faults:
                document.problem = document.problem or faults[0]
            else:
                _write(document.builder, rows, comments)
            comments = {}
            rows = []
            faults = []
    yield from document.close_file()


def _begin_sentence(document: Gatherer, comments: Fields) -> Iterator[Found]:
    """Yield the document that ends before a sentence with these comments, if any, and describe the next."""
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
        years = _YEAR_AS_WORD.findall(document.id)
        if not dates and len(years) == 1:
            document.fields["year"] = years[0]


def _write(builder: Builder, rows: list[_Row], comments: Fields) -> None:
    """Add the sentence as `# text` spells it or, if that disagrees with the words, as they do."""
    is_paragraph = "newpar" in comments or "newpar id" in comments
    builder.separate(PARAGRAPH if is_paragraph else SPACE)
    written = _written(rows)
    text = comments.get("text", "")
    starts = _align(written, text)
    if starts is None:
        spaced = [row[_FORM] if "SpaceAfter=No" in row[_MISC] else row[_FORM] + " " for row, _ in written]
        text = "".join(spaced).rstrip(" ")
        starts = _align(written, text) or []
    sentence_start = builder.add(text)
    for (row, parts), start in zip(written, starts, strict=False):
        start += sentence_start
        if parts and "".join(part[_FORM] for part in parts) != row[_FORM]:
            # "zum" is "zu dem", and has room for one word only.
            main = next((part for part in parts if part[_POS] not in _FUNCTION_WORDS), parts[0])
            builder.mark(start, row[_FORM], main[_LEMMA], main[_POS])
            continue
        for part in parts or (row,):
            if part[_POS] != "PUNCT" and part[_FORM]:
                builder.mark(start, part[_FORM], part[_LEMMA], part[_POS])
            start += len(part[_FORM])
    builder.end_sentence()


def _written(rows: list[_Row]) -> list[_Written]:
    """Return each token as it is written, with the words that it contracts. Empty nodes are not written."""
    written: list[_Written] = []
    parts: list[_Row] = []
    # Within a contraction such as 3-4, the id of its last word.
    last_part = ""
    for row in rows:
        if "." in row[_ID]:
            continue
        if last_part:
            parts.append(row)
            if row[_ID] == last_part:
                last_part = ""
        else:
            parts = []
            written.append((row, parts))
            last_part = row[_ID].partition("-")[2]
    return written


def _align(written: list[_Written], text: str) -> list[int] | None:
    """Return where each token starts in `text`, or None unless only white space lies between them."""
    starts = []
    position = 0
    for row, _ in written:
        start = text.find(row[_FORM], position)
        if start < 0 or (start > position and not text[position:start].isspace()):
            return None
        starts.append(start)
        position = start + len(row[_FORM])
    return starts
