"""Reports and exports get published, so they name no folder, and quote only if asked to."""

import re
from typing import Any

import pyarrow as pa

from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.locations import last_name
from xllexeme.store.manifest import Manifest

_QUOTED = re.compile("“.*”")


def public_scores(scores: pa.Table, manifest: Manifest, quoting: bool) -> pa.Table:
    """Rows of scores without the models' folders, and unless `quoting` without the phrases in `reason`."""
    stored = [model.name for model in manifest.models]
    names = [last_name(name) for name in stored]
    if len(set(names)) < len(names):
        names = model_labels(manifest)
    scores = with_column(scores, "model", pa.array(names).take(positions_in(scores["model"], stored)))
    if quoting:
        return scores
    flags = scores.select(["flag", "reason"]).to_pylist()
    return with_column(scores, "reason", pa.array(map(_unquoted_reason, flags), pa.string()))


def model_labels(manifest: Manifest) -> list[str]:
    """Each model's last name with its fingerprint."""
    return [f"{last_name(model.name)} ({model.fingerprint})" for model in manifest.models]


def public_usages(usages: pa.Table) -> pa.Table:
    """Cited usages whose `document` and `file` name no folder outside the archive."""
    sources = usages.select(["document", "file"]).to_pylist()
    usages = with_column(usages, "document", pa.array(map(public_document, sources), pa.string()))
    return with_column(usages, "file", pa.array((last_name(own["file"]) for own in sources), pa.string()))


def public_document(usage: dict[str, Any]) -> str:
    """A document's id, without the folder of its file if it was named after that."""
    document, file = usage["document"], usage["file"]
    document = document.replace(file, last_name(file))
    # An id may also be a path itself. A web address is a source like any other.
    if document.startswith(("http://", "https://")):
        return document
    return last_name(document)


def public_setting(value: Any) -> str:
    """A setting as text, in which a path or a filter's path is cut down to its last name."""
    if isinstance(value, list):
        return ", ".join(map(public_setting, value))
    if found := re.fullmatch(r"([^=/]*=)\s*(.*)", str(value)):
        return found[1] + last_name(found[2])
    return last_name(str(value))


def _unquoted_reason(row: dict[str, Any]) -> str | None:
    """The other flags name at most a single word."""
    if row["flag"] == "phrase" and row["reason"]:
        return _QUOTED.sub("one fixed phrase", row["reason"])
    return row["reason"]
