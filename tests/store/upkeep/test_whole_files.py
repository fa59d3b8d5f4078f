"""A file that 0.2.0 read as one document stays forgotten, however today's readers cut, clean or date it."""

import shutil
import tarfile
from unittest.mock import Mock

import pytest

from tests.corpus import ROOT
from tests.store.upkeep.keeper import Keeper, put, row
from xllexeme.archive.documents import Document
from xllexeme.archive.listing.sources import list_sources
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.reading import Piece, read
from xllexeme.common.hashing import hash_text
from xllexeme.pipeline.extract.ingest.takedowns import Takedowns

FILES = ["export.txt", "book.txt", "header.txt", "letters.xml"]
# Today the folder 1990 does not date an e-book, so those are rejected.
ENDINGS = ["exporta", "exportb", "header", "lettersa", "lettersb"]


@pytest.fixture
def released(spark, speaking_cli, tmp_path):
    """A store of 0.2.0, with each of FILES as 1990/kept-NAME and as 1990/later-NAME.

    It was told to forget each as 1990/barred-NAME, and an e-book 1968/1968.txt that has no date today.
    """
    with tarfile.open(ROOT / "tests" / "store" / "formats" / "upkeep" / "whole-files.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    return Keeper(tmp_path, speaking_cli)


def words_of(*kinds):
    return [kind + ending for kind in kinds for ending in ENDINGS]


def move(keeper, kind, folder, names=FILES):
    for name in names:
        file = keeper.archive / "1990" / f"{kind}-{name}"
        put(keeper.archive / folder / f"moved-{name}", file.read_bytes())
        file.unlink()


def test_what_0_2_0_forgot_by_its_id_stays_away_in_all_its_parts(released):
    rejected = released.extract(None, "--confirm")["rejected"]
    assert sorted(why["file"] for why in rejected) == ["1990/kept-book.txt", "1990/later-book.txt"]
    assert released.words() == words_of("kept", "later")
    export = released.archive / "1990" / "barred-export.txt"
    original = export.read_text()
    put(export, original.replace("Storm nears", "Storm passes"))
    released.extract()
    assert released.words() == words_of("kept", "later")

    put(export, original)
    move(released, "barred", "1850")
    shutil.move(released.archive / "1968" / "1968.txt", released.archive / "1850" / "ferry.txt")
    put(released.archive / "new.jsonl", [row("new")])
    released.extract()
    assert released.words() == [*words_of("kept", "later"), "new"]
    released.do("vacuum", "--keep", 1)
    assert released.traces("barred", "moved-") == []


@pytest.mark.parametrize("meanwhile", ["left alone", "edited", "moved"])
def test_a_file_that_is_forgotten_before_it_is_read_again_stays_away(released, meanwhile):
    for name in FILES:
        released.do("forget", f"1990/later-{name}")
    if meanwhile == "edited":
        for file in released.archive.glob("1990/later-*"):
            put(file, file.read_text().replace("old plane", "new plane"))
    if meanwhile == "moved":
        # What 0.2.0 stored has no record, so these are known by their uncleaned text.
        move(released, "later", "1850", FILES[:3])
    released.extract(None, "--confirm")
    assert released.words() == words_of("kept")


def test_a_forgotten_part_takes_no_other_part_of_its_file_with_it(released):
    released.extract(None, "--confirm")
    for document in ("1990/kept-export.txt#document1", "1990/kept-letters.xml#part2"):
        released.do("forget", document)
    move(released, "kept", "1950")
    released.extract()
    assert set(words_of("kept", "later")) - set(released.words()) == {"keptexporta", "keptlettersb"}


STATED_WHOLES = {
    "sitting.vrt": '<doc id="whole">\n<speech id="a" date="1996-02-01">\nThe\nplane\n</speech>\n'
    '<speech id="b" date="2018-11-20">\nA\nplane\n</speech>\n</doc>\n',
    "corpus.xml": '<teiCorpus><TEI xml:id="whole"><text><body>'
    '<div type="letter"><dateline><date when="1850"/></dateline><p>The plane is flat.</p></div>'
    '<div type="letter"><dateline><date when="1950"/></dateline><p>The plane landed.</p></div>'
    "</body></text></TEI><TEI><text><body><p>Undated.</p></body></text></TEI></teiCorpus>",
    "page.jsonl": '{"id": "whole", "content": [{"date": "1850", "text": "The plane is flat."}, '
    '{"date": "1950", "text": "The plane landed."}]}\n',
}


@pytest.mark.parametrize("name", STATED_WHOLES)
def test_what_0_2_0_forgot_by_its_stated_id_is_known_in_its_parts(tmp_path, name):
    put(tmp_path / name, STATED_WHOLES[name])
    [source], *_ = list_sources(str(tmp_path), ReadOptions())
    found = read(str(tmp_path), Piece(source, source.size), ReadOptions())
    documents = [document for document in found if isinstance(document, Document)]
    assert len(documents) == 2
    for id, is_barred in (("whole", True), ("another", False)):
        takedowns = Takedowns(frozenset([hash_text(id)]), name, Mock(path=name), source.size, False)
        for document in documents:
            columns = {"file": name, "named_by": document.named_by, "record": document.record, "content": 0}
            assert takedowns.bar_document(document, columns) == is_barred
