"""Histories as JSON. The log's files and an export have the same form."""

import json
from collections.abc import Iterable
from typing import Any

from xllexeme.common.hashing import hash_data
from xllexeme.store.curation.anchors import Anchor, Source, VectorKey, as_hex, from_hex
from xllexeme.store.curation.history import KINDS, History, SeenSense, Step

_FORMAT = "xllexeme-curation"
_VERSION = 1
_LARGEST = (1 << 31) - 1


class Unreadable(Exception):
    """This says what is wrong with a file, in words that can follow its name."""


def to_bytes(histories: Iterable[History]) -> bytes:
    """Return the file that holds these histories."""
    words = [_plain_history(history) for history in histories]
    content = {"format": _FORMAT, "version": _VERSION, "checksum": as_hex(hash_data(words)), "words": words}
    return json.dumps(content, ensure_ascii=False).encode() + b"\n"


def from_bytes(file: bytes) -> list[History]:
    """Return a file's histories. Its layout and the order of its keys may have changed, but no value."""
    try:
        content = json.loads(file)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is damaged, or is not JSON ({error})") from error
    if not isinstance(content, dict) or content.get("format") != _FORMAT:
        raise Unreadable("is not a file of `xllexeme curate export`")
    version = content.get("version")
    if type(version) is int and version > _VERSION:
        raise Unreadable(f"has version {version} and this release reads {_VERSION}: upgrade xllexeme")
    if version != _VERSION or content.get("checksum") != as_hex(hash_data(content.get("words"))):
        raise Unreadable("is damaged or was edited, since its checksum does not match")
    try:
        return [_history(word) for word in content["words"]]
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Unreadable(f"is damaged ({type(error).__name__}: {error})") from error


def _plain_history(history: History) -> dict[str, Any]:
    by_source: dict[Source, list[dict[str, Any]]] = {}
    for key, anchor in history.anchors.items():
        vector = anchor.vector and [anchor.vector.form, as_hex(anchor.vector.sentence), *anchor.vector[2:]]
        usage = {"key": key, "text": anchor.text, "start": anchor.start, "end": anchor.end, "vector": vector}
        by_source.setdefault(anchor.source, []).append(usage)
    documents = [_plain_source(source) | {"usages": usages} for source, usages in by_source.items()]
    return {"word": history.word, "steps": list(map(_plain_step, history.steps)), "documents": documents}


def _plain_source(source: Source) -> dict[str, Any]:
    fields = source._asdict().items()
    return {name: as_hex(value) if isinstance(value, int) else value for name, value in fields}


def _plain_step(step: Step) -> dict[str, Any]:
    seen = {name: [sense._asdict() for sense in getattr(step, name)] for name in ("senses", "others")}
    return vars(step) | seen


def _history(plain: dict[str, Any]) -> History:
    anchors = {}
    for document in plain["documents"]:
        source = _source(document)
        anchors.update({_text(usage["key"]): _anchor(source, usage) for usage in document["usages"]})
    steps: dict[str, Step] = {}
    for step in map(_step, plain["steps"]):
        follows_its_target = step.undoes in steps if step.kind == "undo" else step.undoes is None
        if step.id in steps or not follows_its_target or not step.keys <= anchors.keys():
            raise ValueError(f"step {len(steps) + 1} does not fit the others")
        steps[step.id] = step
    return History(_text(plain["word"]), tuple(steps.values()), anchors)


def _source(plain: dict[str, Any]) -> Source:
    return Source(
        id=_text(plain["id"]),
        date=_text(plain["date"]),
        file=_text(plain["file"]),
        named_by=_text(plain["named_by"]),
        document=from_hex(plain["document"]),
        content=from_hex(plain["content"]),
        record=None if plain["record"] is None else from_hex(plain["record"]),
    )


def _anchor(source: Source, plain: dict[str, Any]) -> Anchor:
    text = _text(plain["text"])
    vector = None
    if plain["vector"] is not None:
        form, sentence, start, end = plain["vector"]
        vector = VectorKey(_text(form), from_hex(sentence), _whole(start), _whole(end))
    return Anchor(source, text, _whole(plain["start"], len(text)), _whole(plain["end"], len(text)), vector)


def _step(plain: dict[str, Any]) -> Step:
    step = Step(
        kind=plain["kind"],
        senses=tuple(map(_seen_sense, plain["senses"])),
        others=tuple(map(_seen_sense, plain["others"])),
        usages=tuple(map(_text, plain["usages"])),
        name=_text(plain["name"]) if plain["kind"] == "name" else None,
        undoes=plain["undoes"],
        imported=bool(plain["imported"]),
        id=_text(plain["id"]),
        time=_text(plain["time"]),
    )
    fewest = {"merge": 2, "split": 2, "move": 0, "undo": 0}.get(step.kind, 1)
    if step.kind not in KINDS or len(step.senses) < fewest:
        raise ValueError(f"a step of the kind {step.kind!r} with {len(step.senses)} senses")
    return step


def _seen_sense(plain: dict[str, Any]) -> SeenSense:
    return SeenSense(_whole(plain["number"]), tuple(map(_text, plain["usages"])))


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r} is no text")
    # This refuses a lone surrogate, which JSON can spell and no file can hold.
    value.encode()
    return value


def _whole(value: Any, most: int = _LARGEST) -> int:
    if type(value) is not int or not 0 <= value <= most:
        raise ValueError(f"{value!r} is no number up to {most}")
    return value
