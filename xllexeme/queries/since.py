"""The earlier snapshot that --since names: by its number, by a date, or as `yesterday`."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from xllexeme.common.checks import check_text, check_whole
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.store.snapshots import Snapshot, readable_snapshots, snapshot_numbers

Since = int | str | date

_FORMS = "a snapshot's number, a date such as 2025-03-31, or `yesterday`"
_LIKE_YEARS = range(1000, 10_000)


def earlier_snapshot(snapshot: Snapshot, since: Since) -> Snapshot:
    """Return the snapshot of that number, or the scored one that was newest then.

    A date stands for its end in local time, and `yesterday` for 24 hours ago.
    """
    if isinstance(since, str):
        check_text("--since", since)
        if since.strip().lower() == "yesterday":
            return _newest_at(snapshot, _yesterday(snapshot))
        since = _parsed(since.strip())
    if isinstance(since, date):
        return _newest_at(snapshot, _moment(since))
    return _numbered(snapshot, since)


def _parsed(text: str) -> int | date:
    if re.fullmatch(r"[+-]?\d{1,12}", text):
        return int(text)
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return date.fromisoformat(text)
        if re.match(r"\d{4}-\d\d-\d\d[T ]", text):
            return datetime.fromisoformat(text)
    raise UserError(f"--since must be {_FORMS}")


def _numbered(snapshot: Snapshot, number: int) -> Snapshot:
    check_whole("the snapshot", number)
    is_kept = number in snapshot_numbers(snapshot.folder)
    if not is_kept and 0 < number < snapshot.manifest.number and number not in _LIKE_YEARS:
        raise UserError(
            f"there is no snapshot {number} any more: `xllexeme status` lists those that are kept"
        )
    if not is_kept and number >= _LIKE_YEARS.start:
        raise UserError(
            f"there is no snapshot {number}: --since takes {_FORMS}, and means when the store was updated, "
            "not when its texts were written"
        )
    if number in _LIKE_YEARS:
        log.warning("--since %d is read as a snapshot's number: write a date as %d-12-31", number, number)
    return Snapshot.for_reading(snapshot.folder, number)


def _moment(when: date) -> datetime:
    """Return a time with its zone. One that was given without is local."""
    moment = when if isinstance(when, datetime) else datetime.combine(when, time.max)
    try:
        moment = moment.astimezone()
    except (OverflowError, ValueError):
        raise UserError(f"--since {when} is out of range") from None
    if moment.date() > date.today():
        raise UserError(f"--since {when} is in the future")
    return moment


def _yesterday(snapshot: Snapshot) -> datetime:
    """Return the time 24 hours ago, or the end of that day if the store was first built later on it."""
    moment = (datetime.now(UTC) - timedelta(days=1)).astimezone()
    oldest = next(readable_snapshots(snapshot.folder, snapshot_numbers(snapshot.folder)), snapshot)
    is_younger = oldest.manifest.number == 1 and _created(oldest) > moment
    return _moment(moment.date()) if is_younger else moment


def _newest_at(snapshot: Snapshot, moment: datetime) -> Snapshot:
    """Go back from the snapshot. Numbers have no gaps, so a missing one may have been the newest then."""
    then = f"{moment:%Y-%m-%d %H:%M}"
    numbers = [number for number in snapshot_numbers(snapshot.folder) if number <= snapshot.manifest.number]
    reached = snapshot
    for earlier in readable_snapshots(snapshot.folder, reversed(numbers)):
        was_there = _created(earlier) <= moment
        if was_there and earlier.manifest.number < reached.manifest.number - 1:
            break
        reached = earlier
        if was_there and "score" in earlier.manifest.stages:
            log.info("since snapshot %d of %s", earlier.manifest.number, _shown(earlier))
            return earlier
    number = reached.manifest.number
    if number > 1:
        raise UserError(
            f"the snapshot that was newest at {then} is no longer kept, as after `vacuum`: "
            f"try --since {number}, which is of {_shown(reached)}"
        )
    raise UserError(f"the store had no scores yet at {then}: its first snapshot is of {_shown(reached)}")


def _created(snapshot: Snapshot) -> datetime:
    return datetime.fromisoformat(snapshot.manifest.created).astimezone()


def _shown(snapshot: Snapshot) -> str:
    return f"{_created(snapshot):%Y-%m-%d %H:%M}"
