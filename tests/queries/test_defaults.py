"""The default ranking covers the scored vocabulary, and an answer says how sure it is."""

import json
import logging
import shutil

import pytest

import xllexeme
from tests import corpus
from tests.models import save_tiny_model
from xllexeme import Store, UserError

THIN, EARLY, LATE = PERIODS = ["1700-1799", "1800-1899", "1900-1999"]


def rows():
    """Five early documents share only `the` with the rest. `radio` comes late, and `coach` goes."""
    made = corpus.documents()
    for number, row in enumerate(made):
        row["text"] += f" Our {'radio' if row['date'] > '1900' else 'coach'} had {number} songs."
    early = [{"id": f"e{n}", "date": 1750 + n, "text": f"The quill {'ink ' * n}dried."} for n in range(5)]
    return made + early


@pytest.fixture(scope="module")
def run(spark, one_pass_model):
    def run(archive, store, **settings):
        usual = corpus.SETTINGS | {"model": one_pass_model, "stages": ["extract", "encode", "score"]}
        xllexeme.run(archive, store, **usual | settings)
        return Store.open(store)

    return run


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return corpus.write(tmp_path_factory.mktemp("thin") / "archive", rows())


@pytest.fixture(scope="module")
def thin(run, archive):
    return run(archive, archive.parent / "store", periods=PERIODS)


@pytest.fixture
def notes(caplog):
    caplog.set_level(logging.INFO, "xllexeme")
    return caplog


def pairs_of(table):
    return {row["word"]: (row["period_a"], row["period_b"]) for row in table.to_pylist()}


def site_data(folder, name):
    call = (folder / "xllexeme" / f"{name}.js").read_text()
    return json.loads(json.loads(call.partition(",")[2].removesuffix(");\n")))


def test_a_thin_outer_period_does_not_decide_what_is_listed(thin, cli, notes, tmp_path):
    scored = set(thin.top(all=True)["word"].to_pylist())
    assert len(scored) > 10
    assert pairs_of(thin.top(None)) == dict.fromkeys(scored, (EARLY, LATE))
    assert f"too few words or documents: {THIN}" in notes.text
    assert thin.profile("the", nearest=False)["scores"]["period_a"] == EARLY
    location = thin.snapshot.folder.location
    exported = cli("export", "-n", 5, "--store", location, "--out", tmp_path, "--format", "json")
    assert json.loads(exported[1])["words"] == 5
    thin.report(tmp_path, glosses=0)
    listed = site_data(tmp_path, "ranking0")
    assert set(listed["word"]) == scored
    assert THIN in " ".join(listed["notes"])


def test_turnover_takes_the_main_pair_first_and_then_each_words_own(thin, notes):
    found = thin.turnover(None)
    pairs = pairs_of(found)
    assert (pairs["radio"], pairs["coach"], pairs["quill"]) == ((EARLY, LATE), (EARLY, LATE), (THIN, LATE))
    assert "plane" not in pairs
    assert "quill" in notes.text
    assert set(pairs_of(thin.turnover(2)).values()) == {(EARLY, LATE)}
    assert "quill" not in pairs_of(thin.turnover(None, (EARLY, LATE)))


def test_a_named_pair_says_which_words_it_leaves_out(thin, notes):
    scored = len(thin.top(None))
    assert thin.top(None, (THIN, LATE))["word"].to_pylist() == ["the"]
    assert f"{scored - 1} words are left out" in notes.text


@pytest.mark.parametrize("decades", [4, 12])
def test_listed_words_that_lack_an_outer_period_are_ranked_on_their_own(run, notes, tmp_path, decades):
    def document(decade, number):
        row = corpus.document(f"d{decade}-{number}", 1840 + 10 * decade + number)
        present = {"radio": decade >= 1, "coach": 1 <= decade < decades - 1, "quill": decade == 0}
        row["text"] += "".join(f" A {word} of {number} {decade}." for word in present if present[word])
        return row

    archive = corpus.write(tmp_path / "a", [document(d, n) for d in range(decades) for n in range(5)])
    store = run(archive, tmp_path / "s", periods="10y", words="plane,horse,radio,coach,quill", sample=40)
    notes.clear()
    periods, found = store.periods, store.top()
    assert pairs_of(found) == {
        "plane": (periods[0], periods[-1]),
        "horse": (periods[0], periods[-1]),
        "radio": (periods[1], periods[-1]),
        "coach": (periods[1], periods[-2]),
    }
    assert (found["q"].null_count, "testing" in notes.text) == (0, False)
    assert all(row in store.drift(row["word"]).to_pylist() for row in found.to_pylist())
    assert "2 words are compared between other periods" in notes.text
    assert "1 word is left out, for want of a score in two periods: quill" in notes.text
    # The run left this pair untested if there are more than ten periods.
    assert store.profile("plane", (periods[0], periods[2]), nearest=False)["scores"]["changed"] is not None


@pytest.fixture
def copy(thin, tmp_path):
    return shutil.copytree(thin.snapshot.folder.location, tmp_path / "store")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"where": "genre=a"}, "--where was not set and is genre=a"),
        ({"sample": 6, "unit": "genre"}, "--sample was 12 and is 6; --unit was not set and is genre"),
        ({"periods": "1800-1899,1900-1949"}, "the periods were 1700-1799, 1800-1899, 1900-1999 and are"),
    ],
)
def test_since_refuses_scores_that_mean_something_else(run, archive, copy, settings, named):
    store = run(archive, copy, **{"periods": PERIODS} | settings)
    for between in (None, "any", store.periods[-2:]):
        with pytest.raises(UserError, match=named):
            store.top(between=between, since=1)


def test_since_knows_a_model_by_its_content(run, archive, copy, one_pass_model, tmp_path):
    moved = run(archive, copy, periods=PERIODS, model=shutil.copytree(one_pass_model, tmp_path / "moved"))
    found = moved.top(since=1)
    assert found["change"] == found["change_before"]
    other = run(archive, copy, periods=PERIODS, model=save_tiny_model(tmp_path / "other", seed=1))
    with pytest.raises(UserError, match=r"the model was one-pass.* and is other"):
        other.top(since=1)


def test_since_sees_a_new_seed_and_an_edited_table_of_spellings(run, archive, notes, tmp_path):
    table, store = tmp_path / "spellings.csv", tmp_path / "store"
    table.write_text("olde,old\n")
    run(archive, store, spellings=table)
    assert len(run(archive, store, seed=1).top(since=1))
    assert "--seed was 0 and is 1" in notes.text
    table.write_text("olde,old\npilot,carpenter\n")
    with pytest.raises(UserError, match="the table of --spellings"):
        run(archive, store).top(since=2)


def test_since_keeps_to_the_shared_periods_and_says_that_the_words_differ(run, copy, notes, tmp_path):
    night = [corpus.document(f"n{number}", 2001) for number in range(12)]
    archive = corpus.write(tmp_path / "archive", rows() + night)
    store = run(archive, copy, periods=[*PERIODS, "2000-2099"], exclude="horse", confirm=True)
    assert pairs_of(store.top(None))["plane"] == (EARLY, "2000-2099")
    found = store.top(None, since=1)
    assert set(pairs_of(found).values()) == {(EARLY, LATE)}
    # The word that has gone moves the bar, which matters only to words that the test doubts.
    surest = min(found.to_pylist(), key=lambda row: row["p"])
    assert surest["change"] == pytest.approx(surest["change_before"])
    for note in ("only one snapshot has: 2000-2099", "--exclude was not set and is horse", "and 1 gone"):
        assert note in notes.text
    with pytest.raises(UserError, match="only one of them has the period 2000-2099"):
        store.top(between=(1850, 2050), since=1)


@pytest.mark.parametrize(("documents", "changed", "verdict"), [(4, None, "untested"), (6, False, "unclear")])
def test_too_few_documents_give_no_verdict(run, cli, tmp_path, documents, changed, verdict):
    archive = corpus.write(tmp_path / "a", corpus.documents(documents, sentences=20))
    store = run(archive, tmp_path / "s", words="plane,horse", sample=40)
    for word in ("plane", "horse"):
        profile = store.profile(word)
        assert (profile["scores"]["changed"], profile["scores"]["verdict"]) == (changed, verdict)
        assert profile["turned"] is None
        printed = cli("drift", word, "--store", tmp_path / "s")[1]
        assert ("too little evidence" in printed, "no sense gained" in printed) == (True, False)
    store.report(tmp_path / "r", glosses=0)
    assert all(
        "too little evidence" in page["scores"]["summary"] for page in site_data(tmp_path / "r", "words0")
    )


def test_enough_documents_give_one(thin):
    verdicts = {
        word: thin.profile(word, nearest=False)["scores"] for word in thin.top(None)["word"].to_pylist()
    }
    assert "stable" in {scores["verdict"] for scores in verdicts.values()}
    for scores in verdicts.values():
        assert scores["changed"] == (scores["q"] < 0.05 and bool(scores["gained"] or scores["lost"]))
