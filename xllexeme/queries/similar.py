"""The stored usages nearest to a new one."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from xllexeme.common.checks import check_text, check_whole, checked_texts
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.reading import read_usage
from xllexeme.queries.arguments import Period, chosen_periods
from xllexeme.queries.index_filters import Filter
from xllexeme.queries.index_search import IndexSearch
from xllexeme.queries.stored_model import StoredModels
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts
from xllexeme.store.snapshots import Snapshot

_MOST_SEARCHED = 20_000
_MARKED = re.compile(r"(.*?)<t>(\s*)(.*?\S)(\s*)</t>(.*)", re.DOTALL | re.IGNORECASE)


class Search:
    """A search keeps a snapshot's model and index open between queries. It loads nothing before the first."""

    def __init__(self, models: StoredModels) -> None:
        self._snapshot = models.snapshot
        self._models = models
        self._parts = Parts(models.snapshot)

    def similar(
        self,
        text: str,
        n: int = 10,
        period: Period | None = None,
        where: Iterable[str] | str = (),
        language: str | None = None,
    ) -> pa.Table:
        """Return the `n` nearest usages with their sentences. `Store.similar` has the arguments."""
        check_whole("-n", n)
        if not 1 <= n <= _MOST_SEARCHED:
            raise UserError(f"-n must be from 1 to {_MOST_SEARCHED}, not {n}")
        check_text("the sentence", text)
        if language is not None:
            check_text("--language", language)
        where = checked_texts("--where", where)
        usage = parse_marked(text)
        periods = chosen_periods(self._snapshot, period)
        self._snapshot.require("index")

        rows = self._index.nearest(self._encode(usage), n, Filter(tuple(periods), language, tuple(where)))
        cited = cite(self._parts, rows)
        return cited.add_column(cited.column_names.index("file"), "similarity", rows["similarity"])

    def _encode(self, usage: tuple[str, int, int]) -> np.ndarray:
        """Encode a usage as the stored ones were: without its layout, and in the store's spelling."""
        encoder = self._models.encoder(self._snapshot.manifest.models[0])
        [vector] = encoder.encode([read_usage(*usage, self._lexicon)])
        return vector

    @cached_property
    def _index(self) -> IndexSearch:
        return IndexSearch(self._snapshot)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return lexicon_of(self._snapshot)


def parse_marked(marked: str) -> tuple[str, int, int]:
    """Return the text of "a <t>plane</t> landed" without its marks, and the target's start and end."""
    found = _MARKED.fullmatch(marked)
    if not found or marked.lower().count("<t>") > 1:
        raise UserError('mark one word in the sentence, as in "a <t>plane</t> landed"')
    before, padding, target, _, _ = found.groups()
    start = len(before + padding)
    return "".join(found.groups()), start, start + len(target)


def lexicon_of(snapshot: Snapshot) -> Lexicon:
    """Return the lexicon with which a query is read as the store's text was."""
    settings = snapshot.manifest.settings
    try:
        analysis = settings.analysis()
    except UserError as error:
        log.warning("the query is read without the store's --spellings: %s", error)
        analysis = replace(settings, spellings=None).analysis()
    return analysis.lexicon(analysis.language)
