"""How far down a cheap model's ranking the main model has to look, to find its own most changed words."""

from collections.abc import Collection, Sequence

# The main model may not flag what the cheap one does, so a look-alike keeps this share of its score.
LOOK_ALIKE_SHARE = 0.5
# Candidates are confirmed in steps as long as the list, or of this many words if it is shorter.
_LEAST_STEP = 30
_FIRST_STEPS = 3
_USUAL_STEPS = 4
_MOST_STEPS = 8
# Looking further is worth its cost while the last step has filled more than this share of its length.
_LEAST_YIELD = 0.02


def candidate_counts(places: int, words: int) -> list[int]:
    """Return how many of so many ranked words are confirmed after each round, if every round is needed."""
    step = _step(places)
    return sorted({min(steps * step, words) for steps in range(_FIRST_STEPS, _MOST_STEPS + 1)})


def usual_count(places: int) -> int:
    """Return how many words a list of this length commonly has confirmed."""
    return _USUAL_STEPS * _step(places)


def is_exhausted(confirmed: Sequence[str], leaders: Collection[str]) -> bool:
    """Say whether the last of the words `confirmed` gave too few of the `leaders` to look any further."""
    step = _step(len(leaders))
    return len(set(confirmed[-step:]) & set(leaders)) <= _LEAST_YIELD * step


def _step(places: int) -> int:
    return max(places, _LEAST_STEP)
