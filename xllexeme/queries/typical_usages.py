"""The usages that rows of the novelties table name as typical."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among, runs
from xllexeme.store.extra_samples import UsageTables, sense_samples, short_keys
from xllexeme.store.snapshots import Snapshot


def typical_usages(snapshot: Snapshot, senses: pa.Table) -> list[pa.Table]:
    """Return those of each sense's typical usages that the snapshot samples, the most typical first."""
    samples = sense_samples(snapshot, senses["word"].to_pylist())
    usages = UsageTables.of(snapshot).rows(samples).combine_chunks()
    by_word = {usages["word"][run.start].as_py(): usages[run] for run in runs(usages["word"])}
    typical = []
    for sense in senses.select(["word", "period", "typical"]).to_pylist():
        its_usages = by_word.get(sense["word"], usages[:0])
        its_usages = its_usages.filter(is_among(its_usages["period"], [sense["period"]]))
        _, places = np.nonzero(np.array(sense["typical"])[:, None] == short_keys(its_usages))
        typical.append(its_usages.take(places))
    return typical
