"""Steps are replayed on made-up vectors, against a plain dictionary that is edited alongside."""

import random
from copy import deepcopy
from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xllexeme.queries.replay.points import Points
from xllexeme.queries.replay.replaying import FIRST_MADE, replay
from xllexeme.store.curation.history import History, SeenSense, Step

KINDS = ["name", "merge", "split", "move", "move to new", "dismiss", "accept", "reject", "undo"]
SESSIONS = st.tuples(st.integers(0, 10**6), st.lists(st.sampled_from(KINDS), min_size=1, max_size=10))


def directions_of(meanings, seed=0):
    vectors = np.eye(16)[meanings] + np.random.default_rng(seed).normal(0, 0.08, (len(meanings), 16))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def points_of(directions, sampled=None):
    """Each point is the anchor whose key is its row."""
    places = {str(row): [row] for row in range(len(directions))}
    return Points(directions, len(directions) if sampled is None else sampled, places)


def seen(number, rows):
    return SeenSense(number, tuple(map(str, rows)))


@dataclass
class Expected:
    senses: list
    names: dict = field(default_factory=dict)
    dismissed: set = field(default_factory=set)
    touched: set = field(default_factory=set)

    def rows(self, sense):
        return [row for row, its in enumerate(self.senses) if its == sense]

    def relabel(self, rows, sense):
        for row in rows:
            self.senses[row] = sense
        self.touched.add(sense)
        self.names = {id: name for id, name in self.names.items() if id in self.senses}
        self.dismissed &= set(self.senses)


class User:
    """A user takes random steps on what is shown, and knows what each must give."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.meanings = [self.chance.randrange(4) for _ in range(40)]
        self.computed = np.array(self.meanings) + 1
        self.states = [Expected(self.computed.tolist())]
        self.history = History("word")
        self.made = FIRST_MADE

    def take(self, kind):
        step = self.undo() if kind == "undo" else self.edit(kind)
        if step:
            self.history = replace(self.history, steps=(*self.history.steps, step))

    def undo(self):
        if self.history.standing:
            self.states.pop()
            return Step("undo", undoes=self.history.standing[-1].id)

    def edit(self, kind):
        state = deepcopy(self.states[-1])
        ids = sorted(set(state.senses))
        self.chance.shuffle(ids)
        count = 2 if kind == "merge" else 1
        sense, rows, row = ids[0], state.rows(ids[0]), self.chance.randrange(40)
        if len(ids) < count or (kind == "split" and len(rows) < 2):
            return None
        views = [seen(id, state.rows(id)) for id in ids]
        step = Step(kind, tuple(views[:count]), tuple(views[count:]))
        state.touched.add(sense)
        if kind == "name":
            step = replace(step, name=f"name {len(self.history.steps)}")
            state.names[sense] = step.name
        elif kind == "dismiss":
            state.dismissed.add(sense)
        elif kind == "merge":
            if ids[1] in state.names:
                state.names.setdefault(sense, state.names[ids[1]])
            state.relabel(state.rows(ids[1]), sense)
        elif kind == "split":
            cut = self.chance.randrange(1, len(rows))
            step = replace(step, senses=(seen(sense, rows[:cut]), seen(sense, rows[cut:])))
            state.relabel(rows[cut:], self.made)
        elif kind == "move to new":
            step = Step("move", others=tuple(views), usages=(str(row),))
            state.touched = set(self.states[-1].touched)
            state.relabel([row], self.made)
        else:
            step = replace(step, usages=(str(row),))
            state.relabel([] if kind == "reject" else [row], sense)
        self.made += step.senses_made
        self.states.append(state)
        return step


def finished(session):
    seed, kinds = session
    user = User(seed)
    for kind in kinds:
        user.take(kind)
    return user


@given(SESSIONS)
def test_each_step_does_just_what_was_asked_and_an_undo_takes_just_that_back(session):
    seed, kinds = session
    user = User(seed)
    points = points_of(directions_of(user.meanings))
    for kind in [*kinds, *["undo"] * len(kinds)]:
        user.take(kind)
        found = replay(user.history, points, user.computed)
        expected = user.states[-1]
        assert found.senses.tolist() == expected.senses
        assert (found.names, found.dismissed) == (expected.names, expected.dismissed)
    assert found.senses.tolist() == user.computed.tolist() and not found.outcomes


@given(SESSIONS, st.integers(1, 7), st.sampled_from([1, 11]), st.booleans())
def test_curated_senses_keep_their_usages_under_any_other_clusters(session, clusters, first_id, imported):
    user = finished(session)
    chance = np.random.default_rng(session[0])
    other_model = points_of(directions_of(chance.integers(0, 5, 40), seed=1))
    steps = tuple(replace(step, imported=imported) for step in user.history.steps)
    found = replay(History("word", steps), other_model, chance.integers(0, clusters, 40) + first_id)
    expected = user.states[-1]
    for sense in expected.touched.intersection(expected.senses):
        rows = expected.rows(sense)
        id = found.senses[rows[0]]
        assert np.flatnonzero(found.senses == id).tolist() == rows
        assert found.names.get(id) == expected.names.get(sense)
        assert (id in found.dismissed) == (sense in expected.dismissed)
        # A run gives no id to a second sense.
        if first_id == 11 and not imported:
            assert id == sense


@given(SESSIONS)
def test_new_usages_join_the_senses_of_their_like_and_a_new_meaning_stays_apart(session):
    seed, kinds = session
    user = finished((seed, [kind for kind in kinds if kind in ("name", "merge", "dismiss", "undo")]))
    later = [*user.meanings, *[9] * 10]
    meanings = np.array(user.meanings + later)
    found = replay(user.history, points_of(directions_of(meanings)), meanings + 1)
    assert found.senses.tolist() == user.states[-1].senses * 2 + [10] * 10


def named(rows, others, number=2):
    step = Step("name", (seen(number, rows),), (seen(1, others),), name="aircraft")
    return History("word", (step,))


@pytest.mark.parametrize(("merged_id", "other_id"), [(1, 1), (2, 1), (7, 7)])
def test_anchors_outside_the_sample_part_a_cluster_that_joins_two_senses(merged_id, other_id):
    points = points_of(directions_of([0, 1] * 30), sampled=30)
    found = replay(named(range(31, 60, 2), range(30, 60, 2)), points, np.full(30, merged_id))
    assert found.senses[:30].tolist() == [other_id, 2] * 15 and found.names == {2: "aircraft"}


def test_a_sense_that_a_model_divides_stays_one():
    meanings = np.array([0, 1, 2] * 20)
    history = named([row for row in range(30) if row % 3], range(0, 30, 3))
    found = replay(history, points_of(directions_of(meanings)), meanings + 5)
    assert found.senses.tolist() == [5, 2, 2] * 20


@pytest.mark.parametrize(("moved", "following"), [(1, 0), (10, 10)])
def test_new_usages_follow_many_that_were_moved_and_not_one(moved, following):
    meanings = np.array([0, 1] * 20)
    step = Step("move", others=(seen(1, range(20)),), usages=seen(0, range(1, 2 * moved, 2)).usages)
    found = replay(History("word", (step,)), points_of(directions_of(meanings)), np.ones(40, int))
    assert meanings[found.senses == FIRST_MADE].tolist() == [1] * (moved + following)


def test_a_sense_that_has_left_the_sample_is_reported_and_claims_no_other():
    points = points_of(directions_of([0] * 15 + [9] * 15 + [1] * 15), sampled=30)
    history = named(range(30, 45), range(15))
    computed = np.repeat([1, 3], 15)
    found = replay(history, points, computed)
    assert found.senses[:30].tolist() == computed.tolist()
    assert [outcome.problem for outcome in found.outcomes.values()] == ["no sampled usage has sense 2"]


def test_a_new_sense_is_not_dismissed_for_its_few_forerunners():
    meanings = np.array([0] * 20 + [9] * 22)
    history = History("word", (Step("dismiss", (seen(1, range(22)),)),))
    found = replay(history, points_of(directions_of(meanings)), meanings + 1)
    assert found.senses.tolist() == [1] * 22 + [10] * 20 and found.dismissed == {1}
