"""Plain text: one document a file or, in the SemEval layout, one a line."""

from collections.abc import Iterator

from xllexeme.archive.documents import Date
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.io.streams import decode
from xllexeme.archive.layouts import as_page, is_page, semeval_corpus
from xllexeme.common.hashing import hash_text


def read(entry: Entry) -> Iterator[Found]:
    """Yield the file as one document or, in a SemEval corpus, each line that is not blank."""
    corpus = semeval_corpus(entry.path)
    if not corpus:
        found = entry.document(decode(entry.read(), entry.options.encoding))
        yield as_page(found, entry.path) if is_page(entry.path) else found
        return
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
