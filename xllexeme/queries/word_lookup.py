"""The stored word that a user means."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pyarrow.compute as pc

from xllexeme.common.checks import check_no_credentials, check_text
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.contexts.languages import language_code
from xllexeme.store.snapshots import Snapshot

if TYPE_CHECKING:
    from xllexeme.contexts.lexicon import Lexicon


def find_word(snapshot: Snapshot, given: str) -> str:
    """Return the sampled word of that spelling, of that spelling in another case, or of that form."""
    check_text("the word", given)
    given = " ".join(given.split())
    samples = snapshot.table("samples")
    if len(samples.lookup([given], ["word"])):
        return given
    # A word list's location that is given in place of a word must not be repeated.
    check_no_credentials(given)
    words = pc.unique(samples.read(["word"])["word"]).to_pylist()
    lexicon = _lexicon(snapshot)
    lemma = lexicon.word(given) if given else ""

    def matches() -> Iterator[list[str]]:
        alike = [word for word in words if word.lower() == given.lower()]
        # "us" is a form of "we", and not the acronym US in another case.
        yield [word for word in alike if not word.isupper() or lemma.lower() == given.lower()]
        yield [word for word in words if word == lemma]
        yield alike
        yield [word for word in words if _without_language(word.lower()) == given.lower()]
        if snapshot.manifest.settings.words:
            # A word list may name a word by one of its forms.
            yield [word for word in words if lexicon.word(word) == lemma]

    for found in matches():
        if len(found) == 1:
            return found[0]
    raise _not_found(snapshot, given, lemma, words)


def _lexicon(snapshot: Snapshot) -> "Lexicon":
    # This imports simplemma, which a word that is spelt as stored does not wait for.
    from xllexeme.contexts.analysis import Analysis

    settings = snapshot.manifest.settings
    language = language_code(settings.language)
    # Only snapshots of 0.2.0 and earlier have no checksum.
    is_former = not snapshot.manifest.checksum
    return Analysis(language, match=settings.match, former_rules=is_former).lexicon(language)


def _without_language(word: str) -> str:
    """Return "pferd" for "pferd@de", and nothing for a word of the main language."""
    bare, _, _ = word.rpartition("@")
    return bare


def _not_found(snapshot: Snapshot, given: str, lemma: str, words: list[str]) -> UserError:
    settings = snapshot.manifest.settings
    counts = snapshot.table("frequencies").lookup({given, lemma}).to_pylist()
    if counts:
        held = ", ".join(f"{row['count']:,} in {row['period']}" for row in counts)
        return UserError(
            f"{counts[0]['word']!r} was not sampled: it has {held}, and a word needs "
            f"{settings.min_count} usages in two periods and must pass --exclude and --max-words"
        )
    where = "the store's word list" if settings.words else "these periods"
    return UserError(f"the word {given!r} is not in {where}{did_you_mean(given, words)}")
