"""Each usage's part of speech: the one that its file marks, or else the one that its vector shows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.errors import UserError
from xllexeme.contexts.parts_of_speech import UNIVERSAL_TAGS, universal_tag
from xllexeme.encoder.tag_head import TagHead, find_head, lacks_head
from xllexeme.store.citations import fetch
from xllexeme.store.manifest import Model
from xllexeme.store.parts import Parts
from xllexeme.store.samples import scoring_model
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table


def tags_of(snapshot: Snapshot, word: str, usages: pa.Table, vectors: np.ndarray) -> pa.Array:
    """Return the Universal Dependencies tag of each of a word's usages, or null where it is not known.

    The vectors are those of the model that scores the word. A file's own tag is found through the columns
    `part`, `sentence_row` and `start`, so rows that lack them are tagged by their vectors alone.
    """
    if not len(usages):
        return pa.array([], pa.string())
    tags = pa.nulls(len(usages), pa.string())
    if "sentence_row" in usages.column_names:
        marks = marks_of(Parts(snapshot).sentences, usages)
        marks = marks.fill_null(_implied_mark(snapshot, word)).dictionary_encode()
        tags = pa.array(map(universal_tag, marks.dictionary.to_pylist()), pa.string()).take(marks.indices)
    if tags.null_count and (head := head_of(scoring_model(snapshot, word))):
        tags = pc.coalesce(tags, pa.array(head.tags_of(vectors), pa.string()))
    return tags


def checked_tags(given: list[str]) -> list[str]:
    """Return the tags that a user asks for in capitals, or refuse one that is not universal."""
    for tag in given:
        if tag.upper() not in UNIVERSAL_TAGS:
            raise UserError(f"--pos takes the tags {', '.join(UNIVERSAL_TAGS)}, and not {tag!r}")
    return [tag.upper() for tag in given]


def has_tag(snapshot: Snapshot, word: str, tags: pa.Array, wanted: list[str]) -> np.ndarray:
    """Mark which of the `tags_of` a word's usages are wanted. It is an error if some are not known."""
    wanted = checked_tags(wanted)
    if tags.null_count:
        raise lacks_head(scoring_model(snapshot, word).name, "--pos cannot tell these usages apart")
    return np.asarray(pc.is_in(tags, pa.array(wanted, pa.string())))


def head_of(model: Model) -> TagHead | None:
    """Return a model's head, if it has one."""
    return find_head(model.name, model.fingerprint)


def marks_of(sentences: Table, usages: pa.Table) -> pa.Array:
    """Return the tag that each usage's file gives it, as it is written, or else an empty text.

    It is null in the rows of 0.2.0 or earlier, which kept no tags.
    """
    rows = fetch(sentences, usages, "sentence_row", ["leading", "token_starts", "token_tags"])
    owners = pc.list_parent_indices(rows["token_starts"]).to_numpy()
    is_usage = pc.list_flatten(rows["token_starts"]).to_numpy() == usages["start"].to_numpy()[owners]
    places = np.full(len(usages), -1)
    places[owners[is_usage]] = np.flatnonzero(is_usage)
    tags = pc.list_flatten(rows["token_tags"]).combine_chunks()
    marks = tags.take(pa.array(places, mask=places < 0)).fill_null("")
    return pc.if_else(rows["leading"].combine_chunks().is_valid(), marks, None)


def _implied_mark(snapshot: Snapshot, word: str) -> str:
    """Return the tag of a word's usages in rows that kept none, as far as the settings show it."""
    settings = snapshot.manifest.settings
    if settings.match == "lemma-pos" and "_" in word:
        return word.partition("@")[0].rpartition("_")[2]
    return settings.pos[0] if len(settings.pos) == 1 else ""
