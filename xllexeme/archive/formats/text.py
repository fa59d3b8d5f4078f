"""Plain text: one document a file, unless it is laid out as several, or is another format saved as text."""

from collections.abc import Callable, Iterable, Iterator
from io import StringIO
from itertools import chain, islice

from xllexeme.archive.documents import BY_FILE, Date, Document
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.disguises import reader_of
from xllexeme.archive.formats.plain import numbered
from xllexeme.archive.formats.plain.parts import HEAD_LENGTH, Part, with_line_feeds
from xllexeme.archive.formats.text_rules import cleaned, parts_of
from xllexeme.archive.io.file_names import without_compression
from xllexeme.archive.io.streams import decode
from xllexeme.archive.layouts import as_page, is_page, semeval_corpus
from xllexeme.archive.problems import Unreadable
from xllexeme.common.hashing import hash_text


def read(entry: Entry) -> Iterator[Found]:
    """Yield the file's documents or, in a SemEval corpus, each line that is not blank."""
    if corpus := semeval_corpus(entry.path):
        yield from _semeval_sentences(entry, corpus)
        return
    try:
        content = entry.read()
    except Unreadable as problem:
        # The limit is that of a document, and a file of many can be read a line at a time.
        many = _by_line(entry, _head(entry), entry.lines) if problem.kind == "too_large" else None
        if many is None:
            raise
        yield from many
        return
    text = with_line_feeds(decode(content, entry.options.encoding))
    head = text[:HEAD_LENGTH].lstrip()
    found = _by_line(entry, head, lambda: StringIO(text))
    if found is None:
        found = _documents(entry, parts_of(text, head, entry))
    yield from _tied_to_file(entry, found, record=entry.record_of(text))


def names_its_documents(entry: Entry) -> bool:
    """Return whether a file may give ids to the documents in it, for which a table may then have rows."""
    head = _head(entry)
    is_numbered = numbered.TEXT_NUMBER.match(head) or numbered.first_ids(head)
    return bool(is_numbered or numbered.wrapped_texts(head, head) or reader_of(head, entry.options))


def _head(entry: Entry) -> str:
    with entry.open() as stream:
        start = stream.read(HEAD_LENGTH).decode(entry.options.encoding, errors="ignore")
    return with_line_feeds(start).lstrip("\ufeff").lstrip()


def _by_line(entry: Entry, head: str, lines: Callable[[], Iterable[str]]) -> Iterator[Found] | None:
    """Return the documents of a file whose layout needs only a line at a time, or None for any other."""
    if reader := reader_of(head, entry.options):
        return reader(entry)
    if numbered.TEXT_NUMBER.match(head):
        return _documents(entry, numbered.numbered_texts(lines()))
    ids = numbered.first_ids(head)
    if not ids:
        return None
    stem = without_compression(entry.path).rpartition("/")[2].rpartition(".")[0]

    def is_own_id(id: str) -> bool:
        return id.startswith(stem) or any(catalog.row_of_id(id) for catalog in entry.catalogs)

    # Lines that nothing describes one by one, such as verses, are one text.
    if numbered.is_dated(ids) or any(map(is_own_id, ids)):
        return _documents(entry, numbered.texts_by_line(lines(), is_own_id))
    return None


def _documents(entry: Entry, parts: Iterable[Part]) -> Iterator[Found]:
    parts = iter(parts)
    first_two = list(islice(parts, 2))
    is_alone = len(first_two) == 1
    for number, part in enumerate(chain(first_two, parts), 1):
        record = None if is_alone else hash_text(part.id, part.written)
        part = cleaned(part)
        yield entry.document(
            part.text,
            id=part.id,
            place="" if is_alone else f"document {number}",
            header=part.fields,
            use_path=part.use_path,
            record=record,
        )


def _tied_to_file(entry: Entry, found: Iterator[Found], record: int) -> Iterator[Found]:
    """Give a lone document the file's name and hash, and each of several the file's hash as its whole."""
    first_two = list(islice(found, 2))
    if len(first_two) == 1:
        only = first_two[0]
        if isinstance(only, Document):
            only.id = entry.path
            only.named_by = BY_FILE
            only.record = record
        elif only.record is not None:
            only = only._replace(id=None, record=record)
        yield as_page(only, entry.path) if is_page(entry.path) else only
        return
    for part in chain(first_two, found):
        if isinstance(part, Document):
            part.whole = record
        yield part


def _semeval_sentences(entry: Entry, corpus: int) -> Iterator[Found]:
    # The sentences are shuffled and undated, so the two corpora stand as the years 1 and 2.
    date = None if entry.row else Date(f"corpus{corpus}", corpus, corpus)
    for number, line in enumerate(entry.lines(), 1):
        if text := line.strip():
            yield entry.document(
                text,
                place=f"line {number}",
                date=date,
                sentences=[(0, len(text))],
                record=hash_text(corpus, text),
            )
