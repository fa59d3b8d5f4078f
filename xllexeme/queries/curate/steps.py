"""A user's request as a step, once it is known to make sense."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from xllexeme.common.checks import check_text, check_whole
from xllexeme.common.errors import UserError
from xllexeme.common.terminal import plain_line
from xllexeme.queries.curate.addresses import Sense, Usage, find_sense, find_usage
from xllexeme.queries.curate.anchoring import View
from xllexeme.queries.curate.splitting import parts_found, parts_like
from xllexeme.store.curation.history import Step
from xllexeme.store.vectors import vector_keys

# This stands for a sense that a move is to make.
NEW = "new"
_LONGEST_NAME = 200
_MOST_PARTS = 20


def step_on(
    view: View, kind: str, senses: Sequence[Sense], usages: pa.Table | None = None, name: str | None = None
) -> Step:
    """Return a step that acts on these senses as they are shown, and perhaps on some rows of usages."""
    ids = list(dict.fromkeys(find_sense(view.shown, sense) for sense in senses))
    if kind == "merge" and len(ids) < 2:
        raise UserError("a merge needs at least two different senses")
    if not ids:
        raise UserError("give at least one sense")
    keys = () if usages is None else view.keys_of(usages)
    return Step(kind, tuple(map(view.seen, ids)), view.others(ids), keys, name)


def moving(view: View, usages: Sequence[Usage], sense: Sense, text: str | None) -> Step:
    """Return the step that moves usages to a sense, which may be NEW."""
    rows = find_usages(view, usages, text)
    if sense == NEW:
        return Step("move", others=view.others([]), usages=view.keys_of(rows))
    return step_on(view, "move", [sense], rows)


def splitting(view: View, sense: Sense, into: int, like: Sequence[Usage], text: str | None) -> Step:
    """Return the step that divides a sense: into so many parts, or by the usages `like` some."""
    check_whole("--into", into, 2, _MOST_PARTS)
    if like and into != 2:
        raise UserError("give either usages or --into")
    if text is not None and not like:
        raise UserError("--text picks a usage in a document, so give that document too")
    id = find_sense(view.shown, sense)
    directions = view.shown.word.change.directions
    rows = view.rows_of(id)
    if like:
        examples = _rows_in_sense(view, id, find_usages(view, like, text))
        rows = np.union1d(rows, examples)
        parts = parts_like(directions[rows], np.isin(rows, examples))
    else:
        parts = parts_found(directions[rows], into) if len(rows) >= into else np.zeros(len(rows), int)
    if len(np.unique(parts)) < into:
        raise UserError(f"sense {id} has too few different usages to make {into} senses")
    return Step(
        "split", tuple(view.seen_as(id, rows[parts == part]) for part in range(into)), view.others([id])
    )


def find_usages(view: View, usages: Sequence[Usage], text: str | None) -> pa.Table:
    """Return the rows of the usages that are meant."""
    if not usages:
        raise UserError("give at least one usage")
    return pa.concat_tables(find_usage(view.snapshot, view.shown.word.word, usage, text) for usage in usages)


def checked_name(given: str) -> str:
    """Return a sense's name on one line. It must not be mistaken for an id."""
    check_text("the name", given)
    name = " ".join(plain_line(given).split())
    if not name:
        raise UserError("the name is empty: `xllexeme curate undo` takes a name away")
    if name.isdecimal() or name.casefold() == NEW:
        raise UserError(f"a sense cannot be named {name!r}, which already stands for a sense in commands")
    if len(name) > _LONGEST_NAME:
        raise UserError(f"a name has at most {_LONGEST_NAME} characters, not {len(name):,}")
    return name


def _rows_in_sense(view: View, sense: int, usages: pa.Table) -> np.ndarray:
    keys = vector_keys(view.shown.word.usages)
    is_member = view.shown.senses == sense
    if not np.isin(vector_keys(usages), keys[is_member]).all():
        raise UserError(
            f"the examples must be sampled usages of sense {sense}, as `usages --sense {sense}` lists them"
        )
    return np.flatnonzero(is_member & np.isin(keys, vector_keys(usages)))
