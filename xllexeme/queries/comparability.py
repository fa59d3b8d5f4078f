"""Whether two snapshots' scores can be set side by side."""

from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.common.locations import last_name
from xllexeme.common.options import flag
from xllexeme.common.progress import log
from xllexeme.contexts.languages import language_code
from xllexeme.contexts.metadata import parse_where
from xllexeme.queries.omissions import NAMED, some_of
from xllexeme.settings import Settings
from xllexeme.store.manifest import Manifest

_OTHER_WORDS = "the scores are comparable, but the ranks are among other words"
_OTHER_DOCUMENTS = "other documents may have been read"
# What follows from a difference in each of these. One in any other setting makes the scores incomparable.
_TOLERATED = {
    "words": _OTHER_WORDS,
    "exclude": _OTHER_WORDS,
    "max_words": _OTHER_WORDS,
    "min_count": _OTHER_WORDS,
    "seed": "the usages were drawn anew, so scores and ranks differ by chance too",
    "top": "a word that was stopped early has a rougher score",
    "id_field": _OTHER_DOCUMENTS,
    "max_document_mb": _OTHER_DOCUMENTS,
    "max_unpack_ratio": _OTHER_DOCUMENTS,
}
# These are compared by what came of them: the models' fingerprints and the periods' labels.
_BY_OUTCOME = ("model", "screen", "periods")


def check_comparable(now: Manifest, then: Manifest) -> None:
    """Refuse snapshots whose scores mean different things, and warn of the lesser differences."""
    differences = _differences(now, then)
    obstacles = [text for name, text in differences.items() if name not in _TOLERATED]
    if [model.fingerprint for model in now.models] != [model.fingerprint for model in then.models]:
        obstacles.insert(0, f"the model was {_models(then)} and is {_models(now)}")
    if obstacles:
        raise not_comparable(then, "; ".join(obstacles))
    for name, text in differences.items():
        log.warning("%s: %s", text, _TOLERATED[name])
    if now.archive != then.archive:
        log.warning("the archive was %s and is %s", then.archive, now.archive)
    if now.reading != then.reading and not differences:
        log.warning("the documents were read anew since then, as after an upgrade, which can move scores")


def shared_periods(now: Manifest, then: Manifest, needed: tuple[str, ...] = ()) -> list[str]:
    """The periods that have documents in both snapshots. They must be two or more, with those `needed`."""
    ours, theirs = ([name for name, documents in own.periods.items() if documents] for own in (now, then))
    shared = [period for period in ours if period in theirs]
    if len(shared) < 2 or not set(needed) <= set(shared):
        were, are = some_of(theirs, len(theirs)), some_of(ours, len(ours))
        lacking = [period for period in needed if period not in shared]
        cause = f"only one of them has the period {lacking[0]}: " if lacking else ""
        raise not_comparable(then, f"{cause}the periods were {were} and are {are}")
    if not needed and (others := sorted(set(ours) ^ set(theirs))):
        log.warning("leaving out the periods that only one snapshot has: %s", some_of(others, len(others)))
    return shared


def not_comparable(then: Manifest, cause: str) -> UserError:
    """The error for a snapshot that `--since` cannot use."""
    return UserError(f"the scores of snapshot {then.number} cannot be compared with these: {cause}")


def _differences(now: Manifest, then: Manifest) -> dict[str, str]:
    """For each setting that differs, a clause that says how."""
    ours, theirs = (own.settings.remembered() for own in (now, then))
    found = {
        name: f"{flag(name)} was {_shown(theirs[name])} and is {_shown(ours[name])}"
        for name in ours
        if name not in _BY_OUTCOME and _meaning(name, ours[name]) != _meaning(name, theirs[name])
    }
    # The table's content is known only through the hash of how the documents were read.
    if ours["spellings"] and now.reading != then.reading and found.keys() <= _TOLERATED.keys():
        found["spellings"] = "the table of --spellings, or the way in which it is applied, has changed"
    return found


def _meaning(name: str, value: Any) -> Any:
    """A value without what makes no difference: a file's folder, or the order and case of a filter."""
    if not value:
        return None
    if name == "language":
        return language_code(value)
    if name == "where":
        return {field: set(values) for field, values in parse_where(value).items()}
    if name == "pos":
        return {tag.upper() for tag in value}
    if name in ("words", "exclude"):
        return set(value)
    return last_name(value) if Settings.options()[name].declared.path else value


def _shown(value: Any) -> str:
    if value in (None, []):
        return "not set"
    return some_of(value[:NAMED], len(value)) if isinstance(value, list) else str(value)


def _models(manifest: Manifest) -> str:
    return " then ".join(f"{last_name(model.name)} ({model.fingerprint})" for model in manifest.models)
