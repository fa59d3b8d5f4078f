"""Clearing the names of forgotten documents from the tables of files and of rejections."""

import re

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among, sort_by, with_column
from xllexeme.store.identity import hidden_name
from xllexeme.store.upkeep.removal import Removal

# A rejection's reason quotes no more of an id than this.
_QUOTED_CHARACTERS = 80


def without_mentions(removal: Removal, rejections: pa.Table) -> pa.Table:
    """Return the rejections that concern none of the forgotten ids, records and files."""
    named = is_among(rejections["id"], removal.own_ids)
    named |= is_among(rejections["record"], removal.marks)
    named |= is_among(rejections["source"], removal.files)
    # Rejections of 0.2.0 or earlier have the id in their reason only, as "line 3 (ID): " or "ID: ".
    reasons = rejections["reason"].to_pylist()
    for id in removal.own_ids:
        mention = re.compile(rf"(?:\w+ \d+ \({re.escape(id[:_QUOTED_CHARACTERS])}\)|{re.escape(id)}): ")
        named |= np.array([mention.match(reason) is not None for reason in reasons], bool)
    return rejections.filter(~named)


def with_hidden_names(removal: Removal, files: pa.Table) -> pa.Table:
    """Return the files table with a hash for the name of each file that was a forgotten document."""
    secret = set(removal.files)
    names = [hidden_name(name) if name in secret else name for name in files["file"].to_pylist()]
    return sort_by(with_column(files, "file", pa.array(names, pa.string())), "file")
