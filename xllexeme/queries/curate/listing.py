"""A word's steps as rows, each with what it does to the snapshot's senses."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.replay.matching import CitedUsages
from xllexeme.queries.replay.replaying import Outcome
from xllexeme.queries.shown_senses import ShownSenses
from xllexeme.store.curation.anchors import Anchor
from xllexeme.store.curation.history import History, Step
from xllexeme.store.snapshots import Snapshot

STEPS = pa.schema(
    {
        "word": pa.string(),
        "step": pa.int64(),
        "kind": pa.string(),
        "senses": pa.list_(pa.int64()),
        "sizes": pa.list_(pa.int64()),
        "name": pa.string(),
        "status": pa.string(),
        "problem": pa.string(),
        "time": pa.string(),
        "usages": pa.list_(
            pa.struct(
                {
                    "document": pa.string(),
                    "date": pa.string(),
                    "text": pa.string(),
                    "start": pa.int32(),
                    "end": pa.int32(),
                }
            )
        ),
    }
)


def step_rows(snapshot: Snapshot, history: History, shown: ShownSenses | str) -> list[dict[str, Any]]:
    """Describe all steps but the undos. `shown` has the history applied, or says why there are no senses."""
    outcomes = _outcomes(snapshot, history, shown)
    senses = np.empty(0) if isinstance(shown, str) else shown.senses
    rows = []
    for number, step in enumerate(history.steps, 1):
        if step.kind == "undo":
            continue
        outcome = outcomes.get(step.id)
        status = "undone" if outcome is None else "unplaced" if outcome.problem else "in force"
        rows.append(
            {
                "word": history.word,
                "step": number,
                "kind": step.kind,
                "senses": outcome.senses if outcome else _numbers_then(step),
                "sizes": [int((senses == sense).sum()) for sense in outcome.senses] if outcome else None,
                "name": step.name,
                "status": status,
                "problem": outcome.problem if outcome else None,
                "time": step.time,
                "usages": [_cited(history.anchors[key]) for key in step.usages],
            }
        )
    return rows


def _outcomes(snapshot: Snapshot, history: History, shown: ShownSenses | str) -> dict[str, Outcome]:
    """Return the outcomes of the standing steps, for which the usages that they name are looked for too."""
    if isinstance(shown, str):
        return {step.id: Outcome([], shown) for step in history.standing}
    if not shown.curation:
        return {}
    _, points, replayed, _ = shown.curation
    keys = {key for step in history.standing for key in step.usages}
    unsampled = {key: history.anchors[key] for key in keys if points.places[key][0] >= points.sampled}
    missing = _not_in_archive(Concordance(snapshot, [history.word]), unsampled)
    outcomes = dict(replayed.outcomes)
    for step in history.standing:
        if missing.intersection(step.usages):
            outcomes[step.id] = outcomes[step.id]._replace(problem="its usage is no longer in the archive")
    return outcomes


def _not_in_archive(concordance: Concordance, anchors: Mapping[str, Anchor]) -> set[str]:
    """Look for the anchors in their own documents, and in all others only if some are not there."""
    missing = set(anchors)
    ids = [anchor.source.id for anchor in anchors.values()]
    for wanted in (partial(_has_id, ids), None):
        for found in concordance.find(wanted=wanted) if missing else ():
            cited = CitedUsages(found.cited())
            missing = {key for key in missing if not cited.rows_of(anchors[key])}
            if not missing:
                break
    return missing


def _has_id(ids: list[str], documents: pa.Table) -> np.ndarray:
    return is_among(documents["id"], ids)


def _numbers_then(step: Step) -> list[int]:
    return list(dict.fromkeys(sense.number for sense in step.senses))


def _cited(anchor: Anchor) -> dict[str, Any]:
    source = anchor.source
    return {
        "document": source.id,
        "date": source.date,
        "text": anchor.text,
        "start": anchor.start,
        "end": anchor.end,
    }
