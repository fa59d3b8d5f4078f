"""Whether two snapshots' scores can be set side by side."""

from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.common.locations import last_name
from xllexeme.common.options import flag
from xllexeme.common.progress import log
from xllexeme.contexts.languages import language_code
from xllexeme.contexts.metadata import parse_where
from xllexeme.queries.omissions import some_of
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
    "deepen": "other senses may have been seen",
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
    obstacles = [clause for name, clause in differences.items() if name not in _TOLERATED]
    if [model.identity for model in now.models] != [model.identity for model in then.models]:
        was = " then ".join(model_labels(then))
        is_now = " then ".join(model_labels(now))
        obstacles.insert(0, f"the model was {was} and is {is_now}")
    if obstacles:
        raise _not_comparable(then, "; ".join(obstacles))
    for name, clause in differences.items():
        log.warning("%s: %s", clause, _TOLERATED[name])
    if now.archive != then.archive:
        log.warning("the archive was %s and is %s", then.archive, now.archive)
    if now.reading != then.reading and not differences:
        log.warning("the documents were read anew since then, as after an upgrade, which can move scores")


def common_periods(now: Manifest, then: Manifest, needed: tuple[str, ...] = ()) -> list[str]:
    """Return the periods with documents in both snapshots. They must be two or more, with those `needed`."""
    periods_now = periods_with_documents(now)
    periods_then = periods_with_documents(then)
    if min(len(periods_now), len(periods_then)) < 2:
        raise _not_comparable(then, "after `forget`, fewer than two periods have documents")
    common = [period for period in periods_now if period in periods_then]
    lacking = [period for period in needed if period not in common]
    if len(common) < 2 or lacking:
        cause = f"the periods were {some_of(periods_then)} and are {some_of(periods_now)}"
        if lacking:
            cause = f"only one of them has the period {lacking[0]}: {cause}"
        raise _not_comparable(then, cause)
    others = sorted(set(periods_now) ^ set(periods_then))
    if others and not needed:
        log.warning("leaving out the periods that only one snapshot has: %s", some_of(others))
    return common


def periods_with_documents(manifest: Manifest) -> list[str]:
    """Return the labels of the periods that are not empty, the earliest first."""
    return [period for period, documents in manifest.periods.items() if documents]


def model_labels(manifest: Manifest) -> list[str]:
    """Return each model's last name with its fingerprint, which tell models apart without naming a folder."""
    return [f"{last_name(model.name)} ({model.identity})" for model in manifest.models]


def _not_comparable(then: Manifest, cause: str) -> UserError:
    return UserError(f"the scores of snapshot {then.number} cannot be compared with these: {cause}")


def _differences(now: Manifest, then: Manifest) -> dict[str, str]:
    """Return for each setting that differs a clause that says how."""
    settings_now = now.settings.remembered()
    settings_then = then.settings.remembered()
    clauses = {}
    for name, value in settings_now.items():
        if name not in _BY_OUTCOME and _meaning(name, value) != _meaning(name, settings_then[name]):
            clauses[name] = f"{flag(name)} was {_shown(settings_then[name])} and is {_shown(value)}"
    # The table's content is known only through the hash of how the documents were read.
    if settings_now["spellings"] and now.reading != then.reading and clauses.keys() <= _TOLERATED.keys():
        clauses["spellings"] = "the table of --spellings, or the way in which it is applied, has changed"
    return clauses


def _meaning(name: str, value: Any) -> Any:
    """Return a value without what makes no difference: a file's folder, or the order and case of a filter."""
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
    return some_of(value) if isinstance(value, list) else str(value)
