"""What the scores and the senses of one pair of periods allow us to say about a word."""

from typing import Any

import numpy as np

from xllexeme.change.racing import FIRST_DEPTH
from xllexeme.change.scores import WordChange
from xllexeme.scoring.coverage import WELL_SUPPORTED

SIGNIFICANT = 0.05


def verdict(q: float | None, has_moves: bool, pair: WordChange) -> dict[str, Any]:
    """The `verdict`, and `changed`, which is None without a test. A move is a sense gained or lost."""
    if q is None:
        return {"changed": None, "verdict": "untested"}
    if has_moves and q < SIGNIFICANT:
        return {"changed": True, "verdict": "changed"}
    if has_moves or _is_scant(pair):
        return {"changed": False, "verdict": "unclear"}
    return {"changed": False, "verdict": "shifted" if q < SIGNIFICANT else "stable"}


def _is_scant(pair: WordChange) -> bool:
    """Whether a period has so few units or usages that finding nothing says nothing."""
    return bool(np.bincount(pair.blocks.periods).min() < WELL_SUPPORTED or pair.counts.min() <= FIRST_DEPTH)


def in_words(scores: dict[str, Any]) -> str:
    """The verdict as a clause, which the terminal and the site both show."""
    between = f"between {scores['period_a']} and {scores['period_b']}"
    moves = " and ".join(_senses(verb, scores[verb]) for verb in ("gained", "lost") if scores[verb])
    if scores["verdict"] == "changed":
        return f"it {moves} {between}"
    if scores["verdict"] == "shifted":
        return f"its use shifted, but no sense was gained or lost {between}"
    if scores["verdict"] == "stable":
        return f"no sense gained or lost {between}, and no significant shift"
    if scores["verdict"] == "untested":
        cause = "no test could be made"
    elif moves:
        cause = f"it may have {moves}, but chance could give as much"
    else:
        cause = "a period has few usages or documents"
    return f"too little evidence to tell whether a sense came or went {between}: {cause}"


def _senses(verb: str, numbers: list[int]) -> str:
    noun = "senses" if len(numbers) > 1 else "sense"
    return f"{verb} {noun} {', '.join(map(str, numbers))}"
