"""New code or a new library redoes the stages that it shapes, and encodes nothing twice."""

import tarfile
from importlib import metadata

import pytest

from tests.corpus import ROOT, contents
from tests.store.upkeep.keeper import Keeper, put, row
from xllexeme.common import versions
from xllexeme.settings import Settings

WORK = ("files_read", "scores_computed", "shards_built")


@pytest.mark.parametrize(
    ("library", "redone"),
    [
        ("simplemma", {"files_read", "scores_computed"}),
        ("scipy", {"scores_computed"}),
        ("faiss-cpu", {"shards_built"}),
    ],
)
def test_a_new_library_redoes_what_it_shapes(keeper, monkeypatch, library, redone):
    keeper.do("run", keeper.archive)
    version = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "99" if name == library else version(name))
    summary = keeper.do("run", keeper.archive)
    assert ({name for name in WORK if summary[name]}, summary["encoded"]) == (redone, 0)


@pytest.mark.parametrize(("step", "redone"), [("read", "files_read"), ("score", "scores_computed")])
def test_a_new_method_redoes_its_step(keeper, monkeypatch, step, redone):
    keeper.do("run", keeper.archive)
    monkeypatch.setitem(versions.STEPS, step, versions.STEPS[step]._replace(method=0))
    summary = keeper.do("run", keeper.archive)
    assert [name for name in WORK if summary[name]] == [redone]


def test_documents_that_cannot_be_read_again_are_analysed_anew(keeper):
    feed = put(keeper.folder / "feed" / "today.jsonl", [row("geese", language="no such tongue")])
    keeper.append(feed)
    feed.unlink()
    assert keeper.do("usages", "horse", "--snapshot", 2)
    summary = keeper.extract(None, "--match", "form", "--language-field", "language")
    usages = keeper.do("usages", "horses", "--snapshot", summary["snapshot"])
    assert (summary["documents"], sum("geese" in usage["text"] for usage in usages)) == (25, 1)


def test_small_is_the_default_and_a_store_keeps_its_own_model(keeper, one_pass_model):
    assert Settings().model == "small"
    keeper.do("run", keeper.archive, "--seed", 1)
    assert keeper.do("status")["settings"]["model"] == str(one_pass_model)


@pytest.fixture
def released(spark, speaking_cli, tmp_path):
    """A store of 0.2.0 with two nights of a feed in its archive, one from elsewhere, and two takedowns."""
    with tarfile.open(ROOT / "tests" / "store" / "formats" / "upkeep" / "format-2.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    return Keeper(tmp_path, speaking_cli)


KEPT = ["abroad", "first", "mondaya", "mondayb", "third", "tuesdaya", "tuesdayb"]


def test_a_store_of_0_2_0_keeps_its_feeds_and_takedowns(released):
    assert (released.words(), released.do("verify")["ok"]) == (KEPT, True)
    summary = released.do("run", released.archive, "--model", released.folder / "model")
    assert (released.words(), summary["removed"], summary["encoded"]) == (KEPT, 0, 0)
    put(released.archive / "a.jsonl", [row(word) for word in ("zanzibar", "first", "third")])
    released.do("run", released.archive)
    released.do("vacuum", "--keep", 1)
    assert (released.words(), released.traces("zanzibar", "quixote", "minValues")) == (KEPT, [])


def test_a_store_of_0_2_0_can_forget_and_rebuild_its_index(released):
    assert released.do("verify", "--rebuild-index")["ok"]
    assert released.traces("abroad") == ["abroad"]
    released.do("forget", "today.jsonl#1")
    assert (released.traces("abroad"), released.do("verify")["ok"]) == ([], True)


@pytest.mark.parametrize("format", [1, 2])
def test_forget_reaches_the_snapshots_of_an_earlier_format_under_those_of_today(
    spark, speaking_cli, tmp_path, format
):
    with tarfile.open(ROOT / "tests" / "store" / "formats" / f"format-{format}.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    keeper = Keeper(tmp_path, speaking_cli)
    keeper.do("run", keeper.archive, "--model", tmp_path / "model")
    put(keeper.archive / "new.jsonl", [row("new")])
    keeper.do("run", keeper.archive)
    usage = keeper.do("usages", "plane", "--snapshot", 1)[0]
    assert keeper.traces(usage["text"], "minValues")
    keeper.do("forget", usage["document"])
    assert (keeper.traces(usage["text"], "minValues"), keeper.do("verify")["ok"]) == ([], True)
    for kept in keeper.do("status")["snapshots"]:
        assert contents(keeper.store, kept["snapshot"])[0]
