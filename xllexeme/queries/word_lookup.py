"""The stored word that a user means."""

import pyarrow.compute as pc

from xllexeme.common.checks import check_no_credentials, check_text
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.store.snapshots import Snapshot


def find_word(snapshot: Snapshot, given: str) -> str:
    """The sampled word of that spelling, of that spelling in another case, or of which it is a form."""
    check_text("the word", given)
    samples, given = snapshot.table("samples"), " ".join(given.split())
    if len(samples.lookup([given], ["word"])):
        return given
    # A word list's location that is given in place of a word must not be repeated.
    check_no_credentials(given)
    from xllexeme.contexts.analysis import Analysis
    from xllexeme.contexts.languages import language_code

    settings = snapshot.manifest.settings
    lexicon = Analysis(language_code(settings.language), match=settings.match).lexicon(
        language_code(settings.language)
    )
    words, lemma = pc.unique(samples.read(["word"])["word"]).to_pylist(), lexicon.word(given) if given else ""
    tests = (
        lambda word: word.lower() == given.lower(),
        lambda word: word == lemma,
        lambda word: word.lower().rpartition("@")[0] == given.lower(),
        # A word list may name a word by one of its forms.
        lambda word: bool(settings.words) and lexicon.word(word) == lemma,
    )
    for test in tests:
        if len(found := list(filter(test, words))) == 1:
            return found[0]
    counts = snapshot.table("frequencies").lookup({given, lemma}).to_pylist()
    if counts:
        held = ", ".join(f"{row['count']:,} in {row['period']}" for row in counts)
        raise UserError(
            f"{counts[0]['word']!r} was not sampled: it has {held}, and a word needs "
            f"{settings.min_count} usages in two periods and must pass --exclude and --max-words"
        )
    where = "the store's word list" if settings.words else "these periods"
    raise UserError(f"the word {given!r} is not in {where}{did_you_mean(given, words)}")
