"""The senses and parts of speech of usages, in the sample and beyond it."""

from collections import Counter

import numpy as np
import pytest

import xllexeme
from tests import corpus, tagged
from tests.queries.stores import PERIODS
from xllexeme import Store, UserError
from xllexeme.encoder.tag_head import HEADS_VARIABLE, TagHead
from xllexeme.queries import stored_model


def test_senses_divide_the_sample_as_the_profile_says(store):
    usages = store.usages("plane").to_pylist()
    profile = store.profile("plane", nearest=False)
    for sense in profile["senses"]:
        own = [row for row in usages if row["sense"] == sense["sense"]]
        assert store.usages("plane", sense=sense["sense"]).to_pylist() == own
        counts = Counter(row["period"] for row in own)
        assert sense["shares"] == pytest.approx([counts[period] / 48 for period in PERIODS])
    rates = np.sum([sense["per_million"] for sense in profile["senses"]], axis=0)
    assert rates == pytest.approx([period["per_million"] for period in profile["periods"]])
    with pytest.raises(UserError, match="has no sense '99'"):
        store.usages("plane", sense=99)


def test_all_encodes_only_for_a_filter(built, store, marked_model, monkeypatch):
    without_model = Store.open(built / "store", model=marked_model)
    every = without_model.usages("plane", all=True).to_pylist()
    assert [row["document"] for row in every if row["sense"] is None] == ["first"]
    senses = {row["sense"] for row in every} - {None}
    by_sense = [row for sense in senses for row in store.usages("plane", all=True, sense=sense).to_pylist()]
    assert len(by_sense) == len(every)
    assert [row["document"] for row in by_sense if row not in every] == ["first"]
    monkeypatch.setattr(stored_model, "MOST_ENCODED", 0)
    with pytest.raises(UserError, match="would encode 1 usages"):
        store.usages("plane", all=True, sense=min(senses))
    assert len(store.usages("plane", 1750, all=True, sense=every[1]["sense"]))


def test_pos_filters_by_the_models_head(store, tmp_path, monkeypatch):
    with pytest.raises(UserError, match="no head that tells parts of speech"):
        store.usages("plane", pos="NOUN")
    # This head calls a usage a verb if it is nearer to those of the last period than to the earlier ones.
    vectors = store.models.vectors("plane", store.snapshot.table("usages").lookup(["plane"]))
    early, late = stored_model.as_directions(np.array([vectors[:96].mean(axis=0), vectors[96:].mean(axis=0)]))
    head = TagHead(("NOUN", "VERB"), np.column_stack([early, late]), np.ones(2), np.eye(2), np.zeros(2))
    head.write(tmp_path / "head.safetensors", [store.snapshot.manifest.models[0].fingerprint])
    monkeypatch.setenv(HEADS_VARIABLE, str(tmp_path))
    usages = store.usages("plane").to_pylist()
    verbs = store.usages("plane", pos="verb").to_pylist()
    assert verbs == [row for row in usages if row["pos"] == "VERB"]
    assert 0 < len(verbs) < len(usages)
    assert len(store.usages("plane", all=True, pos="NOUN,VERB")) == len(usages) + 1
    with pytest.raises(UserError, match="--pos takes the tags"):
        store.usages("plane", pos="NN")


@pytest.mark.soak
def test_a_runs_pos_holds_for_every_query(spark, one_pass_model, tmp_path):
    rows = [tagged.document(f"d{n}", 1850 + 100 * (n % 2), nouns=3, verbs=1) for n in range(20)]
    model = tagged.model_with_head(one_pass_model, tmp_path)
    settings = corpus.SETTINGS | {
        "model": model,
        "pos": "NOUN",
        "sample": 100,
        "stages": ["extract", "encode", "score"],
    }
    archive = corpus.write(tmp_path / "archive", rows)
    xllexeme.run(archive, tmp_path / "scored", words=["plane", "we"], **settings)
    xllexeme.run(archive, tmp_path / "unscored", words=["we"], **settings)
    scored, unscored = (Store.open(tmp_path / name) for name in ("scored", "unscored"))
    usages = scored.usages("plane")
    assert set(usages["pos"].to_pylist()) == {"NOUN"}
    assert unscored.usages("plane")["text"].to_pylist() == usages["text"].to_pylist()
    assert len(scored.usages("we")) == 0
    profile = scored.profile("plane", nearest=False)
    nouns = np.sum([sense["per_million"] for sense in profile["senses"]], axis=0)
    assert nouns == pytest.approx([0.75 * period["per_million"] for period in profile["periods"]], rel=0.15)
    scored.export(tmp_path / "out", ["senses", "usages", "vectors"])
    assert len(np.load(tmp_path / "out" / "vectors.npy")) == len(usages)
