"""Reports and exports get published, so they name no folder, and quote only if asked to."""

import re
from typing import Any

import pyarrow as pa

from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.locations import last_name
from xllexeme.queries.comparability import model_labels
from xllexeme.store.manifest import Manifest

_QUOTED = re.compile("“.*”")
_FILTER = re.compile(r"(?P<field>[^=/]*=)\s*(?P<value>.*)")


def public_scores(scores: pa.Table, manifest: Manifest, quoting: bool) -> pa.Table:
    """Return rows of scores without the models' folders, and unless `quoting` without phrases in `reason`."""
    stored = [model.name for model in manifest.models]
    names = [last_name(name) for name in stored]
    if len(set(names)) < len(names):
        names = model_labels(manifest)
    scores = with_column(scores, "model", pa.array(names).take(positions_in(scores["model"], stored)))
    if quoting:
        return scores
    flags = scores.select(["flag", "reason"]).to_pylist()
    return with_column(scores, "reason", pa.array(map(_unquoted_reason, flags), pa.string()))


def public_usages(usages: pa.Table) -> pa.Table:
    """Return cited usages whose `document` and `file` name no folder outside the archive."""
    sources = usages.select(["document", "file"]).to_pylist()
    documents = [public_document(source) for source in sources]
    files = [last_name(source["file"]) for source in sources]
    usages = with_column(usages, "document", pa.array(documents, pa.string()))
    return with_column(usages, "file", pa.array(files, pa.string()))


def public_document(usage: dict[str, Any]) -> str:
    """Return a document's id, without the folder of its file if it was named after that."""
    document = usage["document"].replace(usage["file"], last_name(usage["file"]))
    # An id may also be a path itself. A web address is a source like any other.
    if document.startswith(("http://", "https://")):
        return document
    return last_name(document)


def public_setting(value: Any) -> str:
    """Return a setting as text, in which a path or a filter's path is cut down to its last name."""
    if isinstance(value, list):
        return ", ".join(map(public_setting, value))
    as_filter = _FILTER.fullmatch(str(value))
    if as_filter:
        return as_filter["field"] + last_name(as_filter["value"])
    return last_name(str(value))


def _unquoted_reason(row: dict[str, Any]) -> str | None:
    """Take the phrase out of a reason. The other flags name at most a single word."""
    if row["flag"] == "phrase" and row["reason"]:
        return _QUOTED.sub("one fixed phrase", row["reason"])
    return row["reason"]
