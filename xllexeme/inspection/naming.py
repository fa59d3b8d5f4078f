"""Which of many rejections are worth a line each."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from xllexeme.archive.problems import HELD_BACK
from xllexeme.common.terminal import plain_line

LINES = 10
_WITHIN_CONTAINER = re.compile(r"(\.(?:zip|tar(?:\.\w+)?|t[gbx]z2?|tzst))/.*", re.I | re.S)

Row = Mapping[str, str]


def worth_naming(rejected: Iterable[Row], most: int = LINES) -> list[Row]:
    """Return some rows of `file`, `kind` and `reason`, so that no file and no kind crowds out the others.

    Held files come first. Then each file gets a line for each kind of fault before any gets a second.
    """
    of_file: Counter[tuple[str, str]] = Counter()
    of_kind: Counter[tuple[str, int]] = Counter()
    ranked = []
    for row in rejected:
        kind = row["kind"]
        file = _WITHIN_CONTAINER.sub(r"\1", row["file"])
        of_file[file, kind] += 1
        turn = of_file[file, kind]
        of_kind[kind, turn] += 1
        if turn <= most and of_kind[kind, turn] <= most:
            ranked.append(((kind != HELD_BACK, turn, of_kind[kind, turn]), row))
    ranked.sort(key=lambda pair: pair[0])
    return [row for _, row in ranked[:most]]


def rejection_line(row: Row) -> str:
    """Return the line that tells a user of one rejection."""
    verb = "held back" if row["kind"] == HELD_BACK else "rejected"
    return plain_line(f"{verb} {row['file']}: {row['reason']}")
