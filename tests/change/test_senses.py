"""Finding senses, the evidence that one is new, and their ids, on vectors whose senses are known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.change.test_clusters import vectors_of
from xllexeme.change.scores import WordChange
from xllexeme.change.senses.assigning import assign
from xllexeme.change.senses.describing import describe
from xllexeme.change.senses.hierarchy import groups_of
from xllexeme.change.senses.inducing import find_senses, induce
from xllexeme.change.senses.naming import earlier_ids, lasting_ids
from xllexeme.change.senses.promise import promise
from xllexeme.change.senses.trends import sense_trends
from xllexeme.change.traits import Traits


def word(*periods, seed=0, units=None, **options):
    """Each period is given by its counts of the senses. Return the word, and each usage's true sense."""
    chance = np.random.default_rng(seed)
    senses = [chance.permutation(np.repeat(np.arange(len(counts)), counts)) for counts in periods]
    numbers = np.repeat(np.arange(len(periods)), list(map(len, senses)))
    senses = np.concatenate(senses)
    vectors = vectors_of(senses, chance, **{"noise": 0.05, "common": 0.1} | options)
    return WordChange(vectors, numbers, np.arange(len(senses)) if units is None else units), senses


def claims_of(change, chances=None):
    found = induce(change, np.full(len(change.counts), np.nan) if chances is None else np.array(chances))
    return [(claim.members, claim) for claim in found.claims]


def plain_traits(count, **changed):
    words = np.full(count, "word", object)
    traits = Traits(words, words, words, np.arange(count), np.zeros(count, bool))
    return traits._replace(**changed)


@settings(max_examples=25)
@given(st.lists(st.integers(12, 200), min_size=1, max_size=4, unique=True), st.integers(0, 99))
def test_senses_are_found_and_numbered_from_the_commonest(sizes, seed):
    change, senses = word(sorted(sizes, reverse=True), seed=seed, noise=0.03)
    assert find_senses(change).tolist() == senses.tolist()


def test_senses_are_found_under_a_model_whose_distances_are_all_small():
    change, senses = word([50, 0], [0, 30], common=3)
    assert change.apd.max() < 0.01
    assert find_senses(change).tolist() == senses.tolist()


@pytest.mark.parametrize("count", [1, 2, 5, 50])
def test_identical_usages_are_one_sense_without_a_claim(count):
    change = WordChange(np.ones((2 * count, 8)), np.repeat([0, 1], count), np.arange(2 * count))
    assert not find_senses(change).any()
    assert not claims_of(change)
    assert promise(change)[1] == 0


@given(st.integers(4, 40), st.integers(0, 99))
def test_any_two_groups_are_nested_or_apart(count, seed):
    directions = word([count], seed=seed)[0].directions
    groups = groups_of(directions @ directions.T).astype(int)
    shared = groups @ groups.T
    assert ((shared == 0) | (shared == np.minimum.outer(*[groups.sum(axis=1)] * 2))).all()
    assert groups[-1].all()


@pytest.mark.parametrize(
    ("periods", "onset", "kind"),
    [
        ([[200, 0], [170, 30]], 1, "new"),
        ([[100, 0], [100, 0], [100, 0], [88, 12]], 3, "new"),
        ([[100, 0], [100, 0], [80, 20], [60, 40]], 2, "new"),
        ([[160, 40], [60, 140]], 1, "grown"),
    ],
)
def test_a_sense_is_claimed_for_the_period_in_which_it_came_or_grew(periods, onset, kind):
    change, senses = word(*periods)
    [(members, claim)] = claims_of(change)
    assert members.tolist() == (senses == 1).tolist()
    assert (claim.period, claim.p < 1e-3) == (onset, True)
    described = describe(change, plain_traits(len(senses)), members, onset)
    counts = (sum(period[1] for period in periods[:onset]), periods[onset][1])
    assert (described.kind, described.n_before, described.n, described.flag) == (kind, *counts, None)
    assert members[described.typical].all() and (change.periods[described.typical] == onset).all()


@pytest.mark.parametrize(("common", "is_topic"), [(0.5, False), (0.9, True)])
def test_a_new_group_too_close_to_be_a_cluster_is_a_sense_or_if_closer_still_a_topic(common, is_topic):
    change, senses = word([300, 0], [160, 40], noise=0.28 if is_topic else 0.18, common=common)
    unchanged = WordChange(change.directions, np.zeros(len(senses), int), change.units)
    assert not find_senses(unchanged).any()
    members, claim = claims_of(change)[0]
    assert (members == (senses == 1)).mean() > 0.95
    assert (claim.is_topic, find_senses(change).max()) == (is_topic, not is_topic)


@pytest.mark.parametrize("sizes", [(1, 1), (1, 8), (8, 1)], ids=["alone", "late heaps", "early heaps"])
def test_without_change_p_is_no_lower_than_chance_even_where_a_unit_keeps_to_one_sense(sizes):
    lowest = []
    for seed in range(60):
        chance = np.random.default_rng(seed)
        units = np.concatenate([np.arange(80) // sizes[0], 100 + np.arange(80) // sizes[1]])
        senses = chance.choice(6, 200, p=[0.5, 0.2, 0.1, 0.1, 0.05, 0.05])[units]
        change = WordChange(vectors_of(senses, chance, common=0.1), units // 100, units)
        lowest.append(min((claim.p for _, claim in claims_of(change)), default=1))
    assert np.mean(np.array(lowest) < 0.05) <= 0.05


def test_one_document_cannot_make_a_sense_new():
    change, senses = word([100, 0], [70, 30])
    assert claims_of(change)
    assert not claims_of(WordChange(change.directions, change.periods, np.where(senses, -1, change.units)))


def test_a_word_that_was_rare_is_judged_by_its_frequency():
    change, senses = word([3, 0], [0, 40])
    assert not claims_of(change)
    [(members, claim)] = claims_of(change, [np.nan, 0.5])
    assert members.tolist() == (senses == 1).tolist() and claim.p < 1e-9
    # A first period with ten times less text has had as much of the word as could be expected.
    assert not claims_of(change, [np.nan, 0.95])


def test_duller_causes_are_flagged():
    change, senses = word([100, 0], [70, 30])
    members = senses == 1
    flag = lambda change, **traits: describe(change, plain_traits(len(senses), **traits), members, 1).flag  # noqa: E731
    assert flag(change, capital=members) == "name"
    assert flag(change, passage=np.where(members, -1, change.units)) == "boilerplate"
    assert (
        flag(WordChange(change.directions, change.periods, np.where(members, -1, change.units))) == "document"
    )
    new, _ = word([30])
    assert describe(new, plain_traits(30), np.ones(30, bool), 0).flag == "word"


def test_only_a_sense_that_is_hinted_at_and_not_yet_seen_is_promising():
    unchanged = [promise(word([150, 50], [150, 50], seed=seed)[0])[1] for seed in range(10)]
    period, hinted = promise(word([200, 0], [200, 0], [190, 10])[0])
    assert period == 2 and hinted > max(unchanged)
    assert promise(word([200, 0], [100, 100])[0])[1] == 0


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ([99, 1], [60, 40], ([1], [], [], [])),
        ([80, 20], [30, 70], ([], [], [1], [0])),
        ([100, 0], [97, 3], ([], [], [], [])),
        ([50, 50], [0, 100], ([], [0], [1], [])),
    ],
)
def test_trends_tell_a_sense_that_came_from_one_that_grew(earlier, later, expected):
    assert sense_trends(*word(earlier, later), 0, 1) == expected


def test_further_usages_get_their_senses():
    change, senses = word([40, 5, 20], [40, 5, 20])
    is_known = change.periods == 0
    found = assign(change.directions[is_known], senses[is_known] * 7, change.directions[~is_known])
    assert found.senses.tolist() == (senses[~is_known] * 7).tolist()
    assert (found.certainty > 0.7).all()


@given(st.lists(st.integers(0, 4), min_size=1, max_size=60), st.permutations(range(5)), st.integers(0, 9))
def test_ids_follow_the_usages_whatever_the_numbers_and_the_order(senses, renumbering, seed):
    senses = np.unique(senses, return_inverse=True)[1]
    keys = np.arange(len(senses)) * 3 - 50
    ids = lasting_ids(senses, np.zeros(len(senses), int), last_id=10)
    assert ids.tolist() == (senses + 11).tolist()
    order = np.random.default_rng(seed).permutation(len(senses))
    numbers = np.unique(np.array(renumbering)[senses[order]], return_inverse=True)[1]
    assert (
        lasting_ids(numbers, earlier_ids(keys[order], keys, ids), ids.max()).tolist() == ids[order].tolist()
    )


def test_a_part_that_splits_off_gets_an_unused_id_and_a_merged_sense_the_larger_one():
    before = np.repeat([1, 3, 0], [10, 6, 2])
    assert lasting_ids(np.repeat([0, 2, 1, 3], [7, 3, 6, 2]), before, 4)[[0, 7, 10, 16]].tolist() == [
        1,
        5,
        3,
        6,
    ]
    assert set(lasting_ids(np.zeros(18, int), before, 4)) == {1}
