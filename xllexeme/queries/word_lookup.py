"""The stored word that a user means."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.checks import check_no_credentials, check_text
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.contexts.languages import language_code
from xllexeme.queries.concordance import Concordance
from xllexeme.store.snapshots import Snapshot

if TYPE_CHECKING:
    from xllexeme.contexts.lexicon import Lexicon

# A suggestion is sought among so many words, which share the most letters with the given one.
_COMPARED = 1000
# Each takes a pass over all words, and a long text may be given by mistake.
_LETTERS_COUNTED = 16


def find_word(snapshot: Snapshot, given: str) -> str:
    """Return the sampled word of that spelling, of that spelling in another case, or of that form."""
    given = checked_word(given)
    if is_sampled(snapshot, given):
        return given
    # A word list's location that is given in place of a word must not be repeated.
    check_no_credentials(given)
    for found in _matches(snapshot, given):
        if len(found) == 1:
            return found[0].as_py()
    raise _not_found(snapshot, given)


def find_any_word(snapshot: Snapshot, given: str) -> str:
    """Return the first word that the user may mean and that the archive has, whether it is sampled or not."""
    given = checked_word(given)
    if is_sampled(snapshot, given):
        return given
    check_no_credentials(given)
    for word in _possible_words(snapshot, given):
        if is_sampled(snapshot, word) or Concordance(snapshot, [word]).finds_any():
            return word
    raise UserError(f"the word {given!r} is not in the archive{suggestion(snapshot, given)}")


def is_sampled(snapshot: Snapshot, word: str) -> bool:
    """Say whether a run has sampled the word of exactly this spelling, to score it."""
    return len(snapshot.table("samples").lookup([word], ["word"], ordered=False)) > 0


def checked_word(given: str) -> str:
    """Return a user's word or phrase with single spaces."""
    check_text("the word", given)
    return " ".join(given.split())


def suggestion(snapshot: Snapshot, given: str) -> str:
    """Return a clause that suggests the sampled words nearest to this one, or nothing if none is near."""
    check_no_credentials(given)
    words = _sampled_words(snapshot)
    shared = np.zeros(len(words))
    for letter, count in Counter(given).most_common(_LETTERS_COUNTED):
        shared += np.minimum(pc.count_substring(words, letter), count)
    likeness = pa.array(shared / (pc.utf8_length(words).to_numpy() + len(given)))
    candidates = pa.table({"likeness": likeness, "word": words})
    likeliest = pc.select_k_unstable(
        candidates, _COMPARED, [("likeness", "descending"), ("word", "ascending")]
    )
    return did_you_mean(given, words.take(likeliest).to_pylist())


def lexicon_of_words(snapshot: Snapshot) -> "Lexicon":
    """Return the lexicon that names the forms of the store's main language."""
    # This imports simplemma, which a word that is spelt as stored does not wait for.
    from xllexeme.contexts.analysis import Analysis

    settings = snapshot.manifest.settings
    language = language_code(settings.language)
    former_rules = snapshot.manifest.has_former_words
    return Analysis(language, match=settings.match, former_rules=former_rules).lexicon(language)


def _possible_words(snapshot: Snapshot, given: str) -> Iterator[str]:
    # With a word list any spelling finds all forms, and only the listed one has postings.
    has_list = bool(snapshot.manifest.settings.words)
    if not has_list:
        yield from dict.fromkeys([given, given.lower(), given.capitalize()])
    with suppress(UserError):
        yield find_word(snapshot, given)
    if given:
        yield given if has_list else _lemma(snapshot, given)


def _matches(snapshot: Snapshot, given: str) -> Iterator[pa.Array]:
    """Yield the sampled words that match in each way, the strictest first."""
    words = _sampled_words(snapshot)
    lowered = pc.utf8_lower(words)
    lower = pc.utf8_lower(given).as_py()
    alike = words.filter(pc.equal(lowered, lower))
    # An acronym waits for the lemma, since "us" is a form of "we" before it is US in another case.
    yield alike.filter(pc.invert(pc.utf8_is_upper(alike)))
    lemma = _lemma(snapshot, given)
    yield words.filter(pc.equal(words, lemma))
    yield alike
    # A word of another language is stored as "pferd@de".
    yield words.filter(pc.starts_with(lowered, f"{lower}@"))
    if snapshot.manifest.settings.words:
        # A word list may name a word by one of its forms.
        yield pa.array([word for word in words.to_pylist() if _lemma(snapshot, word) == lemma])


def _sampled_words(snapshot: Snapshot) -> pa.Array:
    return snapshot.table("samples").read(["word"], ordered=False)["word"].unique()


def _lemma(snapshot: Snapshot, form: str) -> str:
    return lexicon_of_words(snapshot).word(form) if form else ""


def _not_found(snapshot: Snapshot, given: str) -> UserError:
    settings = snapshot.manifest.settings
    counts = snapshot.table("frequencies").lookup({given, _lemma(snapshot, given)}).to_pylist()
    if counts:
        held = ", ".join(f"{row['count']:,} in {row['period']}" for row in counts)
        return UserError(
            f"{counts[0]['word']!r} was not sampled: it has {held}, and a word needs "
            f"{settings.min_count} usages in two periods and must pass --exclude and --max-words "
            "(`usages` and `profile` show any word)"
        )
    where = "the store's word list" if settings.words else "these periods"
    return UserError(f"the word {given!r} is not in {where}{suggestion(snapshot, given)}")
