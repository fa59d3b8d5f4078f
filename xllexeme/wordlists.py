"""The settings that name words, with their files read."""

import os

from xllexeme.common.locations import is_remote
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.languages import language_code
from xllexeme.settings import Settings


def listed(entries: tuple[str, ...], settings: Settings) -> list[str]:
    """The words of a setting such as --words. A file is read anew by every run, so that edits count."""
    if len(entries) != 1 or not (os.path.isabs(entries[0]) or is_remote(entries[0])):
        return list(entries)
    from xllexeme.archive.io.word_lists import read_words

    return read_words(entries[0], settings.encoding)


def analysis_of(settings: Settings) -> Analysis:
    spellings = []
    if settings.spellings:
        from xllexeme.archive.io.word_lists import read_pairs

        spellings = read_pairs(settings.spellings, settings.encoding)
    tags = tuple(tag.upper() for tag in settings.pos)
    return Analysis(
        language_code(settings.language), settings.language_field, settings.match, tags, tuple(spellings)
    )
