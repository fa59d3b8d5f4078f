"""`run --estimate-dates`."""

import shutil

import pytest

import xllexeme
from tests import corpus
from tests.corpus import SETTINGS
from tests.dating import language
from xllexeme import Store, UserError, dating
from xllexeme.archive.documents import BY_FILE, UNDATED, Document
from xllexeme.dating.placing import Placer


def usages(store, **filters):
    rows = Store.open(store).usages("plane", **filters).to_pylist(maps_as_pydicts="lossy")
    return sorted(rows, key=lambda row: (row["document"], row["text"]))


def test_undated_documents_are_placed_marked_and_placed_anew(spark, tmp_path, monkeypatch):
    def run(store="store", **options):
        settings = {**SETTINGS, "sample": 200, "stages": ["extract"]}
        return xllexeme.run(archive, tmp_path / store, **settings | options)

    dated, store, model = corpus.documents(), tmp_path / "store", tmp_path / "model"
    undated = [corpus.document(f"u{year}", year) | {"date": ""} for year in (1850, 1950)]
    others = [
        corpus.document("misdated", 1850) | {"date": "1950"},
        corpus.document("unreadable", 1850) | {"date": "3/7/50"},
        {"id": "foreign", "text": "Kein Wort davon."},
        {"id": "unlike", "text": "Der Pilot sah das plane Feld, und landete noch vor dem Abend."},
    ]
    archive = corpus.write(tmp_path / "archive", dated + undated + others, files=2)
    assert run()["rejected_by_kind"] == {"no_date": 4, "bad_date": 1}
    before = [(row["document"], row["date"], row["period"]) for row in usages(store)]

    dater = dating.train(corpus.write(tmp_path / "training", dated), model)
    assert run(estimate_dates=model)["rejected_by_kind"] == {
        "no_date": 1,
        "bad_date": 1,
        "unreliable_date": 1,
    }
    (reason,) = [
        row["reason"] for row in Store.open(store).status()["rejected"] if "unreliable" in row["kind"]
    ]
    assert reason.startswith("unlike has no date, and the estimate")
    placed = {row["document"]: row for row in usages(store, where="date_estimated=yes")}
    assert {name: row["period"] for name, row in placed.items()} == {
        "u1850": "1800-1899",
        "u1950": "1900-1999",
    }
    assert placed["u1850"]["date"] == "estimated {year} ({year_low}-{year_high})".format(
        **dater.date(undated[0]["text"])
    )
    assert [
        (r["document"], r["date"], r["period"]) for r in usages(store, where="date_estimated=no")
    ] == before

    assert run(estimate_dates=shutil.copy(model, tmp_path / "moved"))["files_read"] == 0
    monkeypatch.setattr("xllexeme.dating.placing._METHOD", 0)
    assert run()["files_read"] == 2
    swapped = [row | {"date": 3800 - int(row["date"])} for row in dated]
    dating.train(corpus.write(tmp_path / "training", swapped), tmp_path / "moved")
    assert run()["files_read"] == 2
    assert {row["period"] for row in usages(store) if row["document"] == "u1850"} == {"1900-1999"}
    run("rebuilt", estimate_dates=tmp_path / "moved")
    assert usages(store) == usages(tmp_path / "rebuilt")

    (tmp_path / "moved").unlink()
    with pytest.raises(UserError, match="no dating model at"):
        run()
    assert run(estimate_dates="")["documents"] == len(dated) + 1


def test_a_rejection_carries_the_record_and_only_its_own_id(model):
    documents = [
        Document("own", UNDATED, "Kein Wort davon.", record=1),
        Document("short", UNDATED, language.text(1850, words=20), record=2),
        Document("texts.txt", UNDATED, language.text(1850, words=20), named_by=BY_FILE, record=3),
    ]
    rejections = Placer.load(str(model))("texts.txt", documents)
    assert [(why.kind, why.id, why.record) for why in rejections] == [
        ("no_date", "own", 1),
        ("unreliable_date", "short", 2),
        ("unreliable_date", None, 3),
    ]
