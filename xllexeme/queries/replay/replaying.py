"""Taking a word's steps again, in their order, on today's usages."""

from typing import NamedTuple

import numpy as np

from xllexeme.queries.replay.inventory import Inventory
from xllexeme.queries.replay.points import Points
from xllexeme.store.curation.history import History, SeenSense, Step

# Runs number a word's senses from 1. Those that users make are numbered from here, in the history's order.
FIRST_MADE = 100_001
# A sense whose number another has taken gets one from here, where each step has a few.
_FIRST_SPARE = 200_001
_SPARES_OF_A_STEP = 10


class Outcome(NamedTuple):
    """A step's outcome has the ids that its senses have now, and says why if it is not wholly in effect."""

    senses: list[int]
    problem: str | None = None


class Replayed(NamedTuple):
    """Each point has a sense here, and each standing step has its outcome under its id."""

    senses: np.ndarray
    names: dict[int, str]
    dismissed: set[int]
    outcomes: dict[str, Outcome]

    @property
    def curated(self) -> set[int]:
        """The senses that a step concerns."""
        return {sense for outcome in self.outcomes.values() for sense in outcome.senses}


def replay(history: History, points: Points, computed: np.ndarray) -> Replayed:
    """Apply the standing steps to the senses that were computed for the sample."""
    inventory = Inventory(points, computed)
    standing = {step.id for step in history.standing}
    held = {}
    # Undone steps count too, so that no id is given twice.
    made = FIRST_MADE
    for place, step in enumerate(history.steps):
        if step.id in standing:
            held[step] = _take(step, inventory, made, _FIRST_SPARE + place * _SPARES_OF_A_STEP)
        made += step.senses_made
    present = set(inventory.senses.tolist())
    return Replayed(
        senses=inventory.senses,
        names={sense: name for sense, name in inventory.names.items() if sense in present},
        dismissed=inventory.dismissed & present,
        outcomes={step.id: _outcome(step, places, inventory) for step, places in held.items()},
    )


def _take(step: Step, inventory: Inventory, made: int, spare: int) -> list[int]:
    """Take one step, and return where the inventory holds the senses that it found or made."""
    if step.kind == "split":
        return _split(step, inventory, made, spare)
    held = []
    for seen in step.senses:
        others = [other for other in (*step.senses, *step.others) if other is not seen]
        sense = inventory.restore(seen, others, not step.imported, spare)
        if sense is not None:
            held.append(inventory.hold(sense))
    if not step.senses:
        held.append(inventory.hold(made))
    if not held:
        return []
    sense = inventory.curated[held[0]]
    if step.kind == "name":
        inventory.names[sense] = str(step.name)
    elif step.kind == "dismiss":
        inventory.dismissed.update(inventory.curated[place] for place in held)
    elif step.kind == "merge":
        for place in held[1:]:
            inventory.merge(inventory.curated[place], sense)
    elif step.kind in ("move", "accept"):
        inventory.move(inventory.points.marked(step.usages), sense, inventory.points.marked(step.keys))
    return held


def _split(step: Step, inventory: Inventory, made: int, spare: int) -> list[int]:
    """Divide a sense as the user saw it divided. Its first part keeps its id."""
    whole = SeenSense(step.senses[0].number, tuple(key for part in step.senses for key in part.usages))
    sense = inventory.restore(whole, step.others, not step.imported, spare)
    if sense is None:
        return []
    ids = [sense, *range(made, made + step.senses_made)]
    senses = inventory.senses
    seen = inventory.points.marked(whole.usages)
    unseen = (senses == sense) & ~seen
    for id, part in zip(ids, step.senses, strict=True):
        senses[inventory.points.marked(part.usages)] = id
    senses[unseen] = inventory.points.nearest_classes(senses, seen, unseen)
    return [inventory.hold(id) for id in ids]


def _outcome(step: Step, held: list[int], inventory: Inventory) -> Outcome:
    senses = list(dict.fromkeys(inventory.curated[place] for place in held))
    if step.kind in ("move", "accept", "reject") and not step.usages:
        return Outcome(senses, "its usage was forgotten")
    if len(held) < len(step.senses):
        return Outcome(senses, "no usage of a sense that it concerns can be found")
    # Moved usages make a sense whether they are sampled or not.
    present = inventory.senses[inventory.points.is_sampled | inventory.is_moved]
    for sense in senses:
        if sense not in present:
            return Outcome(senses, f"no sampled usage has sense {sense}")
    return Outcome(senses)
