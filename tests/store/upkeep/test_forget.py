"""What is removed is gone, and nothing else."""

import re
import shutil

import pytest

from tests import corpus
from tests.corpus import assert_same, contents
from tests.store.upkeep.keeper import FLAGS, Keeper, everything_in, put, row, tally, text
from xllexeme import Store
from xllexeme.store import shards as index

ROWS = [row(word) for word in ("first", "second", "zanzibar", "fourth")]


def test_a_forgotten_row_stays_away_wherever_it_goes_and_its_place_is_free(keeper):
    file = put(keeper.archive / "a.jsonl", ROWS)
    keeper.extract()
    assert keeper.do("forget", "a.jsonl#3")["documents"] == 1
    put(file, ROWS[::-1])
    summary = keeper.extract()
    assert (tally(summary), summary["forgotten"]) == ([27, 0, 0, 0], 1)
    file.unlink()
    put(keeper.archive / "moved.csv", "TEXT;Date\n" + "".join(f"{r['text']};{r['date']}\n" for r in ROWS))
    keeper.extract(None, "--match", "form")
    keeper.append(put(keeper.folder / "feed" / "a.jsonl", [row(f"other{letter}") for letter in "abc"]))
    assert keeper.words() == ["first", "fourth", "othera", "otherb", "otherc", "second"]
    assert keeper.traces("zanzibar") == []


def test_a_forgotten_file_leaves_no_name_and_stays_away_when_it_is_moved(keeper):
    file = put(keeper.archive / "1990" / "quixote.txt", text("zanzibar"))
    keeper.extract()
    for removed in (1, 0):
        assert keeper.do("forget", "1990/quixote.txt")["documents"] == removed
    assert keeper.traces("quixote", "zanzibar") == []
    assert keeper.extract()["files_read"] == 0
    put(file, text("zanzibar") + " A correction.")
    assert keeper.extract()["documents"] == 24
    file.unlink()
    put(keeper.archive / "1850" / "sancho.txt", text("zanzibar"))
    assert keeper.extract()["documents"] == 24
    assert keeper.traces("quixote", "sancho", "zanzibar") == []


def test_an_id_that_names_several_documents_lists_them(keeper):
    for name in "abc":
        put(
            keeper.archive / f"{name}.jsonl",
            [row(f"{name}word{letter}", id=n) for n, letter in enumerate("wxyz")],
        )
    keeper.extract()
    message = keeper.refuse("forget", "3")
    assert all(words in message for words in ("3 documents", "3 in a.jsonl", "3 in b.jsonl", "--confirm"))
    assert len(keeper.words()) == 12
    keeper.do("forget", re.search(r"(@\w+) \(3 in b", message)[1])
    (keeper.archive / "a.jsonl").touch()
    keeper.extract()
    assert [word for word in keeper.words() if word.endswith("z")] == ["awordz", "cwordz"]
    assert keeper.do("forget", "3", "--confirm")["documents"] == 2
    assert len(keeper.words()) == 9


def test_forget_reaches_earlier_versions_and_rejections(keeper):
    spoilt = {"id": "quixote", "date": "Dulcinea's day", "text": text("sancho")}
    rows = [
        row("zanzibar", id="quixote"),
        spoilt,
        spoilt | {"id": "rocinante", "date": "Barataria"},
        row("xanadu"),
    ]
    file = put(keeper.archive / "a.jsonl", rows)
    keeper.extract()
    put(file, [rows[3] | {"text": text("xanadu") + " Added."}, row("timbuktu", id="quixote"), *rows[1:3]])
    keeper.extract()
    words = ["zanzibar", "timbuktu", "quixote", "dulcinea", "rocinante", "barataria", "xanadu"]
    assert keeper.traces(*words) == words
    for document in ("quixote", "rocinante", "a.jsonl#1"):
        keeper.do("forget", document)
    assert keeper.traces(*words) == []
    file.touch()
    assert keeper.extract()["rejected"] == []
    assert keeper.traces(*words) == []


@pytest.mark.parametrize("flat_up_to", [index.FLAT_UP_TO, 100])
def test_no_answer_shows_a_forgotten_documents_words(
    keeper, speaking_cli, one_pass_model, tmp_path, monkeypatch, flat_up_to
):
    monkeypatch.setattr(index, "FLAT_UP_TO", flat_up_to)
    lines = [f"Aardvark {a} {b} zyzzyva plane quagga." for a in corpus.COUNTRY for b in corpus.COUNTRY]
    reprint = corpus.documents()[1]["text"]
    put(
        keeper.archive / "secret.jsonl",
        [{"id": "secret", "date": "1900", "text": " ".join([*lines, reprint])}],
    )
    keeper.do("run", keeper.archive, "--min-count", 2)
    words = ["aardvark", "zyzzyva", "quagga"]
    assert "zyzzyva plane" in str(keeper.do("drift", "plane"))
    assert all(word in str(keeper.do("turnover")) for word in words)
    reader = Store.open(keeper.store)

    keeper.do("forget", "secret")
    assert keeper.traces(*words, "secret\x00") == []
    keeper.do("report", "--out", tmp_path / "report", "--glosses", 0)
    keeper.do("export", "matrices", "usages", "vectors", "--out", tmp_path / "export")
    answers = [
        keeper.do(*asked) for asked in (["turnover"], ["drift", "plane"], ["top", "--all"], ["status"])
    ]
    shown = str([answers, reader.turnover(), reader.profile("plane")])
    shown += everything_in(tmp_path / "report") + everything_in(tmp_path / "export")
    assert [word for word in words if word in shown] == []
    assert "not in the archive" in keeper.refuse("usages", "quagga")

    def finds_each_usage():
        for usage in reader.usages("water").to_pylist()[::9]:
            sentence, start, end = usage["text"], usage["start"], usage["end"]
            nearest = Store.open(keeper.store).similar(f"{sentence[:start]}<t>water</t>{sentence[end:]}", 1)
            assert nearest.select(["word", "text"]).to_pylist() == [{"word": "water", "text": sentence}]

    finds_each_usage()
    assert keeper.do("verify", "--rebuild-index")["ok"]
    finds_each_usage()

    rebuilt = Keeper(tmp_path, speaking_cli)
    shutil.copytree(keeper.archive, rebuilt.archive, ignore=shutil.ignore_patterns("secret.jsonl"))
    rebuilt.do("run", rebuilt.archive, *FLAGS, "--min-count", 2, "--model", one_pass_model)
    for word in ("plane", "water", "horse"):
        assert reader.frequencies(word) == Store.open(rebuilt.store).frequencies(word)
    assert reader.status()["periods"] == rebuilt.do("status")["periods"]
    keeper.do("run", keeper.archive)
    assert_same(contents(keeper.store), contents(rebuilt.store))
    assert keeper.do("vacuum", "--keep", 1)["snapshots_kept"] == 2
    assert len(reader.usages("plane"))


def test_deleted_text_is_gone_after_a_run_and_vacuum(keeper):
    words = ["aardvark", "zyzzyva"]
    file = put(keeper.archive / "a.jsonl", [row(word, year) for word in words for year in (1850, 1950)])
    keeper.do("run", keeper.archive)
    keeper.do("run", keeper.archive, "--seed", 1)
    file.unlink()
    keeper.do("run", keeper.archive)
    keeper.do("vacuum")
    assert len(keeper.do("usages", "aardvark", "--snapshot", 2)) == 4
    keeper.do("vacuum", "--keep", 1)
    assert keeper.traces(*words) == []
    assert keeper.do("verify")["ok"]
    assert keeper.do("run", keeper.archive, "--seed", 0)["encoded"] == 0
