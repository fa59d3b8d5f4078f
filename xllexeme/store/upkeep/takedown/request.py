"""What a user means by the id or the key that `forget` is given."""

import re
from typing import NamedTuple

from xllexeme.common.columns import is_among
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.common.hashing import hash_text
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.takedown.catalogue import Catalogue, Entry

_MOST_LISTED = 50
# A key shows a document's signed `content` as an unsigned number.
_KEY = re.compile("@([0-9a-f]{16})")
_KEY_SHIFT = 1 << 63


class Request(NamedTuple):
    """The user's words, and what they name. One that was granted before names nothing."""

    text: str
    documents: list[Entry]
    # If no document has the id, the `record` of each rejection that has it.
    rejected_records: list[int | None]


def request_mark(text: str) -> int:
    """Return the mark by which a store knows that it has granted this request."""
    return hash_text("asked", text)


def resolve_request(catalogue: Catalogue, text: str, confirm: bool) -> Request:
    """Find what is meant. Raise a UserError if that is nothing, or several documents without `confirm`."""
    named = _current_or_all(_named(catalogue, text))
    rejected = [] if named else _rejected_records(catalogue.snapshots, text)
    if not (named or rejected or _was_granted(catalogue.snapshots[-1], text)):
        raise UserError(f"the store has no document {text!r}{did_you_mean(text, catalogue.ids_to_suggest())}")
    # An exact copy could not be told from the document if that came back under another name.
    meant = _current_or_all(catalogue.copies(named))
    if len(meant) > 1 and not confirm:
        raise _ambiguous(text, meant)
    return Request(text, meant, rejected)


def _named(catalogue: Catalogue, text: str) -> list[Entry]:
    by_id = catalogue.having("id", [text])
    key = _KEY.fullmatch(text)
    if by_id or not key:
        return by_id
    return catalogue.having("content", [int(key[1], 16) - _KEY_SHIFT])


def _current_or_all(entries: list[Entry]) -> list[Entry]:
    """Return those of the newest snapshot, or else one for each document that earlier snapshots hold."""
    current = [entry for entry in entries if entry.current]
    if current:
        return current
    distinct = {(entry.file, entry.content): entry for entry in entries}
    return list(distinct.values())


def _rejected_records(snapshots: list[Snapshot], id: str) -> list[int | None]:
    records = []
    for snapshot in snapshots:
        rejections = snapshot.table("rejections").read(["id", "record"])
        records += rejections["record"].filter(is_among(rejections["id"], [id])).to_pylist()
    return records


def _was_granted(newest: Snapshot, text: str) -> bool:
    """Say whether the store has forgotten this already, since asking twice is no error."""
    forgotten = newest.manifest.forgotten
    return request_mark(text) in forgotten or hash_text(text) in forgotten


def _ambiguous(text: str, meant: list[Entry]) -> UserError:
    listed = [_described(entry) for entry in meant[:_MOST_LISTED]]
    if len(meant) > _MOST_LISTED:
        listed.append(f"{len(meant) - _MOST_LISTED:,} more")
    if len({entry.content for entry in meant}) == 1:
        remedy = "They are exact copies, so add --confirm to forget them all"
    else:
        remedy = "Give one's key in place of the id, or add --confirm to forget them all"
    return UserError(f"{text!r} names {len(meant):,} documents: {'; '.join(listed)}. {remedy}")


def _described(entry: Entry) -> str:
    return f"@{entry.content + _KEY_SHIFT:016x} ({entry.id} in {entry.file}, {entry.date})"
