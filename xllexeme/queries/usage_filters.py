"""What `usages` is asked for, and the two columns that it adds to a citation."""

from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa

from xllexeme.common.checks import checked_texts
from xllexeme.queries.arguments import Period
from xllexeme.scoring.tagging import checked_tags

LABELS = pa.schema({"sense": pa.int64(), "pos": pa.string()})


class UsageFilters(NamedTuple):
    """These are the values of --period, --where, --sense and --pos."""

    period: Period | None
    where: list[str]
    sense: int | str | None
    tags: list[str]

    @classmethod
    def checked(
        cls,
        period: Period | None,
        where: Iterable[str] | str,
        sense: int | str | None,
        pos: Iterable[str] | str | None,
    ) -> "UsageFilters":
        """Read a user's values. Several tags may be given as a list, or with commas."""
        texts = [] if pos is None else checked_texts("--pos", pos)
        tags = checked_tags([tag.strip() for text in texts for tag in text.split(",")])
        return cls(period, checked_texts("--where", where), sense, tags)

    @property
    def needs_labels(self) -> bool:
        """Whether a usage cannot be kept or dropped without its sense or its part of speech."""
        return self.sense is not None or bool(self.tags)


def with_labels(cited: pa.Table, labels: pa.Table | None = None) -> pa.Table:
    """Return the usages with the columns of LABELS, which are null if there are no labels."""
    for field in LABELS:
        values = pa.nulls(len(cited), field.type) if labels is None else labels[field.name]
        cited = cited.append_column(field, values)
    return cited
