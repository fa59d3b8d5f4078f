"""All that a store has derived from its documents, in a form that does not depend on parts and layers."""

from collections import defaultdict
from operator import itemgetter

import pytest

from xllexeme import Store
from xllexeme.common.schemas.lookups import MOST_PLACED
from xllexeme.contexts import metadata
from xllexeme.store.folder import Folder
from xllexeme.store.parts import BLOCK_ROWS, Parts, document_rows, parts_of
from xllexeme.store.postings import PLACE_COLUMNS
from xllexeme.store.snapshots import Snapshot

TOTALS = ("periods", "tokens", "left_out", "years", "in_shared_units")


def state_of(store):
    snapshot = Snapshot.newest(Folder.at(store))
    sentences = _sentences(snapshot)
    state = {name: getattr(snapshot.manifest, name) for name in TOTALS}
    for name in ("frequencies", "vocabulary", "samples", "means", "styles", "matrices"):
        state[name] = snapshot.table(name).read().to_pylist()
    for name in ("extra_samples", "promises"):
        state[name] = snapshot.table(name).read().to_pylist()
    for name in ("usages", "extra_usages"):
        state[name] = [_placed(usage, sentences) for usage in snapshot.table(name).read().to_pylist()]
    state |= _senses(snapshot)
    state["postings"] = _postings(snapshot, sentences)
    if "score" in snapshot.manifest.stages:
        state["scores"] = sorted(
            Store.open(store).top(all=True).to_pylist(), key=itemgetter("word", "period_a", "period_b")
        )
    return state


def about(value):
    """Allow for the last bits of a score, which depend on how many periods were computed together."""
    if isinstance(value, dict):
        return {name: about(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(about, value))
    return pytest.approx(value, abs=1e-6, nan_ok=True) if isinstance(value, float) else value


def _senses(snapshot):
    """Return the senses and the novelties. Ids depend on history, so a sense goes by its first usage."""
    senses = snapshot.table("senses").read(["word", "digest", "usages", "senses"]).to_pylist()
    firsts = {}
    for row in senses:
        for place, sense in enumerate(row["senses"]):
            firsts.setdefault((row["word"], sense), place)
        row["senses"] = [firsts[row["word"], sense] for sense in row["senses"]]
    novelties = snapshot.table("novelties").read().to_pylist()
    return {
        "senses": senses,
        "novelties": [row | {"sense": firsts.get((row["word"], row["sense"]))} for row in novelties],
    }


def _sentences(snapshot):
    """Return each sentence by its part and row, with its document's columns."""
    parts = Parts(snapshot)
    where = metadata.parse_where(snapshot.manifest.settings.where)
    found = {}
    for part in parts_of(snapshot):
        documents = parts.documents.read_file(part.name)
        described = documents.select(["id", "file", "last_day"]).to_pylist()
        is_kept = metadata.matches(documents, where)
        rows = parts.sentences.read_file(part.name, ["offset", "words", "forms", "starts"]).to_pylist()
        for number, (row, owner) in enumerate(zip(rows, document_rows(documents), strict=True)):
            found[part.name, number] = row | described[owner] | {"owner": owner, "kept": is_kept[owner]}
    return found


def _placed(usage, sentences):
    sentence = sentences[usage.pop("part"), usage.pop("sentence_row")]
    assert usage.pop("document_row") == sentence["owner"]
    return usage | {name: sentence[name] for name in ("id", "file", "offset")}


def _check_places(postings, sentences):
    held = defaultdict(list)
    for (part, number), sentence in sentences.items():
        for word, form, start in zip(sentence["words"], sentence["forms"], sentence["starts"], strict=True):
            if sentence["kept"]:
                held[word, part].append((number, start, len(form)))
    placed = defaultdict(list)
    for row in postings:
        if row["usage_rows"] is not None:
            placed[row["word"], row["part"]] += zip(*(row[name] for name in PLACE_COLUMNS), strict=True)
    rare = {key: places for key, places in held.items() if len(places) <= MOST_PLACED}
    assert {key: sorted(places) for key, places in placed.items()} == rare


def _postings(snapshot, sentences):
    """Check the live postings' blocks against the sentences, and sum up the rest by cell."""
    parts = {part for part, _ in sentences}
    live = [row for row in snapshot.table("postings").read().to_pylist() if row["part"] in parts]
    assert len({(row["word"], row["period"], row["part"]) for row in live}) == len(live)
    posted = {(row["word"], row["part"], block) for row in live for block in row["blocks"]}
    held = {
        (word, part, number // BLOCK_ROWS)
        for (part, number), sentence in sentences.items()
        for word in sentence["words"]
        if sentence["kept"]
    }
    if listed := snapshot.manifest.settings.words:
        single = {word for word in listed if " " not in word}
        posted = {posting for posting in posted if posting[0] in single}
        held = {posting for posting in held if posting[0] in single}
    assert posted == held
    if not listed:
        _check_places(live, sentences)

    levels = defaultdict(list)
    earliest = defaultdict(list)
    for row in live:
        sentence = sentences[row["part"], row["earliest_row"]]
        assert sentence["last_day"] == row["earliest_day"]
        levels[row["word"], row["period"]] += row["levels"]
        earliest[row["word"], row["period"]].append([sentence[name] for name in ("last_day", "id", "offset")])
    return {cell: (max(levels[cell]), min(earliest[cell])) for cell in levels}
