"""The order in which the rules for plain text apply. Each first makes a cheap test that most files fail."""

from dataclasses import replace

from xllexeme.archive.documents import Date
from xllexeme.archive.entries import Entry
from xllexeme.archive.formats import subtitles
from xllexeme.archive.formats.inline_markup import without_markup
from xllexeme.archive.formats.plain import aozora, factiva, gutenberg, headers, news, numbered
from xllexeme.archive.formats.plain.parts import HEAD_LENGTH, Part
from xllexeme.archive.formats.plain.speakers import without_speakers
from xllexeme.archive.formats.plain.word_tags import without_word_tags
from xllexeme.archive.layouts import is_page
from xllexeme.archive.metadata.dates import parse_date


def parts_of(text: str, head: str, entry: Entry) -> list[Part]:
    """Return the documents of a text that is read whole, without what its packaging adds."""
    if subtitles.is_subtitles(head):
        return [Part(subtitles.spoken_text(text))]
    if books := gutenberg.books(text, head):
        return books
    for divide in (numbered.wrapped_texts, factiva.articles, news.articles):
        if parts := divide(text, head):
            return parts
    if len(numbered.first_ids(head)) > 1:
        return [Part(numbered.without_ids(text))]
    parts = headers.headed_parts(text, entry.options)
    # One page of a book may well begin with a letter.
    if len(parts) == 1 and not parts[0].fields and not is_page(entry.path):
        dateline = headers.dateline(text)
        date = parse_date(dateline) if dateline else None
        if date and not _has_same_years(date, entry.plain_path_date()):
            parts[0].fields["date"] = dateline
    return parts


def cleaned(part: Part) -> Part:
    """Return a document without the readings, tags, markup and speakers' names within its text."""
    part = aozora.without_annotations(part)
    text = without_word_tags(part.text, part.text[:HEAD_LENGTH])
    return replace(part, text=without_speakers(without_markup(text)))


def _has_same_years(date: Date, other: Date | None) -> bool:
    return other is not None and (date.first_year, date.last_year) == (other.first_year, other.last_year)
