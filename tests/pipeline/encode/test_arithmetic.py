"""A store never mixes the vectors of a model's own weights with those of its rounded ones."""

import shutil
from pathlib import Path

import pytest

import xllexeme
from tests import corpus
from xllexeme import Store, UserError

SETTINGS = {"periods": corpus.PERIODS, "words": ["plane", "horse"], "min_count": 1}


@pytest.fixture
def model(one_pass_model, tmp_path):
    """A model that is known to hold in int8, as the packaged ones are."""
    folder = Path(shutil.copytree(one_pass_model, tmp_path / "model"))
    (folder / "precision.json").write_text('{"int8": true}')
    return str(folder)


def arithmetic(store):
    [model] = Store.open(store).status()["models"]
    return model["arithmetic"]


def test_a_new_store_takes_int8_and_its_nights_equal_a_rebuild(spark, model, tmp_path):
    rows = corpus.documents()
    archive = corpus.write(tmp_path / "archive", rows[:20])
    xllexeme.run(archive, tmp_path / "store", model=model, **SETTINGS)
    corpus.write(archive, rows[20:], prefix="night")
    xllexeme.run(archive, tmp_path / "store")
    xllexeme.run(archive, tmp_path / "rebuilt", model=model, **SETTINGS)
    assert arithmetic(tmp_path / "store") == "int8v1"
    corpus.assert_same(corpus.contents(tmp_path / "store"), corpus.contents(tmp_path / "rebuilt"))
    store = Store.open(tmp_path / "store")
    usage = store.usages("plane").to_pylist()[0]
    text, start, end = usage["text"], usage["start"], usage["end"]
    assert (
        store.similar(f"{text[:start]}<t>{text[start:end]}</t>{text[end:]}")["similarity"][0].as_py() > 0.999
    )


def test_a_store_keeps_its_arithmetic_until_it_is_told_to_encode_all_anew(spark, model, tmp_path, caplog):
    rows = corpus.documents()
    archive = corpus.write(tmp_path / "archive", rows[:20])
    store = tmp_path / "store"
    first = xllexeme.run(archive, store, model=model, precision="fp32", **SETTINGS)
    corpus.write(archive, rows[20:], prefix="night")
    night = xllexeme.run(archive, store)
    assert arithmetic(store) == "float"
    assert 0 < night["encoded"] < first["encoded"] / 2
    in_floats = Store.open(store)

    changed = xllexeme.run(archive, store, precision="int8")
    assert changed["encoded"] == first["encoded"] + night["encoded"]
    assert "never mixed" in caplog.text
    assert xllexeme.run(archive, store)["encoded"] == 0
    assert arithmetic(store) == "int8v1"
    shifts = [opened.drift("plane")["shift"][0].as_py() for opened in (in_floats, Store.open(store))]
    assert shifts[0] != shifts[1] == pytest.approx(shifts[0], rel=0.05)
    with pytest.raises(UserError, match=r"the model was .* and is .*-int8v1"):
        Store.open(store).top(since=in_floats.status()["snapshot"])
