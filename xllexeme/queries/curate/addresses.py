"""The sense and the usage that a user means."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.common.checks import check_text, check_whole
from xllexeme.common.columns import is_among
from xllexeme.common.errors import UserError
from xllexeme.common.terminal import plain_line
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.curate.anchoring import anchors_of
from xllexeme.queries.shown_senses import ShownSenses
from xllexeme.queries.usage_rows import rows_in
from xllexeme.store.curation.anchors import Anchor
from xllexeme.store.identity import squeezed
from xllexeme.store.parts import Parts, document_rows, parts_of, with_days
from xllexeme.store.snapshots import Snapshot

# A sense is given by its id or its name.
Sense = int | str
# A usage is given by its row of `usages`, or as DOCUMENT, DOCUMENT:START or DOCUMENT@N.
Usage = Mapping[str, Any] | str
_NUMBERED = re.compile(r"(.+)([:@])([0-9]{1,9})", re.DOTALL)
_MOST_LISTED = 12
_CONTEXT = 30


def find_sense(shown: ShownSenses, given: Sense) -> int:
    """Return the id of the word's sense that has this id or name."""
    if not isinstance(given, str):
        check_whole("a sense", given)
    check_text("a sense", str(given))
    wanted = " ".join(str(given).split()).casefold()
    for sense in shown.ids:
        if wanted == str(sense):
            return sense
    named = [sense for sense, name in shown.names.items() if name.casefold() == wanted]
    if len(named) == 1:
        return named[0]
    if named:
        raise UserError(f"the senses {', '.join(map(str, named))} are all named {given!r}: give one's number")
    known = (f"{sense} ({shown.names[sense]})" if sense in shown.names else str(sense) for sense in shown.ids)
    raise UserError(
        f"{shown.word.word!r} has no sense {wanted!r}, only {', '.join(known)}: `xllexeme profile` shows them"
    )


def find_usage(snapshot: Snapshot, word: str, given: Usage, text: str | None = None) -> pa.Table:
    """Return the one row of usages that is meant, sampled or not. `text` is a part of its sentence."""
    document, usages, is_meant = _address(snapshot, word, given)
    anchors = dict(enumerate(anchors_of(snapshot, usages), 1))
    meant = {number: anchor for number, anchor in anchors.items() if is_meant(number, anchor)}
    if text is not None:
        check_text("--text", text)
        meant = {number: anchor for number, anchor in meant.items() if _quotes(anchor, text)}
    if len({anchor.key for anchor in meant.values()}) == 1:
        return usages.slice(min(meant) - 1, 1)
    listed = meant or anchors
    choices = [f"{document}@{number} ({_in_context(anchor)})" for number, anchor in listed.items()]
    if len(choices) > _MOST_LISTED:
        choices[_MOST_LISTED:] = [f"{len(choices) - _MOST_LISTED:,} more"]
    fault = f"has {len(meant):,} usages of {word!r} that fit" if meant else f"has no such usage of {word!r}"
    raise UserError(
        f"{document!r} {fault}: give one of these, or a part of the text as --text: {'; '.join(choices)}"
    )


def _address(
    snapshot: Snapshot, word: str, given: Usage
) -> tuple[str, pa.Table, Callable[[int, Anchor], bool]]:
    """Return a document's id, its usages of the word, and the test of one by its number and its anchor."""
    if isinstance(given, str) and given.startswith("{"):
        with suppress(ValueError, RecursionError):
            given = json.loads(given)
    if isinstance(given, Mapping):
        row = given
        check_text("a usage's document", row.get("document"))

        def is_row(_: int, anchor: Anchor) -> bool:
            facts = {"date": anchor.source.date, "text": anchor.text, "start": anchor.start}
            return all(row.get(name, fact) == fact for name, fact in facts.items())

        return row["document"], _usages_in(snapshot, word, row["document"]), is_row
    check_text("a usage", given)
    numbered = _NUMBERED.fullmatch(given)
    # An id may itself end in such a number.
    if not numbered or _documents_named(snapshot, given):
        return given, _usages_in(snapshot, word, given), lambda *_: True
    document, sign, wanted = numbered.groups()
    usages = _usages_in(snapshot, word, document)
    return document, usages, lambda number, anchor: int(wanted) == (number if sign == "@" else anchor.start)


def _documents_named(snapshot: Snapshot, id: str) -> dict[str, np.ndarray]:
    """Mark in each part that has any the documents of this id. Forgotten ones have an empty id."""
    table = Parts(snapshot).documents
    named = {
        part.name: is_among(table.read_file(part.name, ["id"])["id"], [id]) for part in parts_of(snapshot)
    }
    return {part: marks for part, marks in named.items() if id and marks.any()}


def _usages_in(snapshot: Snapshot, word: str, id: str) -> pa.Table:
    """Return the word's usages in the documents of this id, in the order of the text."""
    named = _documents_named(snapshot, id)
    if not named:
        raise UserError(f"the store has no document {id!r}: give its whole id, as `usages` shows it")
    concordance = Concordance(snapshot, [word])
    found = []
    for part, marks in named.items():
        documents = with_days(Parts(snapshot).documents.read_file(part))
        usages = rows_in(concordance, part, documents, np.flatnonzero(marks[document_rows(documents)]))
        found.append(usages.sort_by([("sentence_row", "ascending"), ("start", "ascending")]))
    if not any(map(len, found)):
        raise UserError(f"the document {id!r} has no usage of {word!r}")
    return pa.concat_tables(found)


def _quotes(anchor: Anchor, text: str) -> bool:
    """Say whether this is a part of the anchor's sentence. It may be a table's line, with its brackets."""
    wanted = squeezed(plain_line(text)).strip("…")
    return any(wanted in squeezed(plain_line(sentence)) for sentence in (anchor.text, anchor.marked()))


def _in_context(anchor: Anchor) -> str:
    return plain_line(anchor.marked(_CONTEXT))
