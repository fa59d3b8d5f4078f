"""A damaged or unreachable file takes no document out of the store."""

import gzip
import shutil

import pytest

from tests import corpus
from tests.archive.samples import jsonl, zipped
from tests.store.upkeep.keeper import held, put, row, tally, text


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_linked_folder_that_cannot_be_read_is_not_deleted(keeper, mount_point_stays):
    disk = keeper.folder / "disk"
    disk.mkdir()
    for name in ("texts0.jsonl", "texts1.jsonl"):
        (keeper.archive / name).rename(disk / name)
    (keeper.archive / "linked").symlink_to(disk)
    assert tally(keeper.extract()) == [24, 0, 0, 0]
    disk.rename(keeper.folder / "unmounted")
    if mount_point_stays:
        disk.mkdir()
    put(keeper.archive / "new.jsonl", [row("new")])
    summary = keeper.extract()
    assert (tally(summary), len(held(summary))) == ([25, 1, 0, 0], 1)
    assert "held back linked" in keeper.said
    assert tally(keeper.extract(None, "--confirm")) == [17, 0, 0, 8]


ROWS = [row(f"word{letter}", id=letter) for letter in "abcd"]
WHOLE = jsonl(*ROWS).encode()
MEMBERS = {"1990a.txt": text("one"), "1990b.txt": text("two"), "rows.jsonl": WHOLE}
DAMAGED = {
    "emptied": ("rows.jsonl", WHOLE, b"", 4),
    "cut in a row": ("rows.jsonl", WHOLE, WHOLE[: len(WHOLE) // 2 + 20], 2),
    "cut and packed": ("rows.jsonl.gz", gzip.compress(WHOLE), gzip.compress(WHOLE)[:60], 4),
    "only a header": ("rows.csv", f"date,text\n1990,{text('one')}\n", "date,text\n", 1),
    "emptied text": ("1990.txt", text("one"), "", 1),
    "cut text": ("1990.txt", text("one"), text("one")[:45], 0),
    "cut member": ("a.zip", zipped(MEMBERS), zipped(MEMBERS | {"1990a.txt": text("one")[:45]}), 0),
    "emptied member": ("a.zip", zipped(MEMBERS), zipped(MEMBERS | {"rows.jsonl": ""}), 4),
}


@pytest.mark.parametrize("case", DAMAGED)
def test_a_damaged_file_is_held_back_and_named_until_it_is_confirmed(keeper, case):
    name, whole, damaged, lost = DAMAGED[case]
    put(keeper.archive / name, whole)
    documents = keeper.extract()["documents"]
    before = keeper.planes()
    put(keeper.archive / name, damaged)
    summary = keeper.extract()
    assert (tally(summary), held(summary)) == ([documents, 0, 0, 0], [name])
    assert keeper.planes() == before
    again = keeper.extract()
    assert (again["files_read"], held(again)) == (0, [name])
    assert f"held back {name}" in keeper.said
    confirmed = keeper.extract(None, "--confirm")
    assert (tally(confirmed), held(confirmed)) == ([documents - lost, 0, 0 if lost else 1, lost], [])


@pytest.mark.parametrize("damaged", ["", text("one")[:45]])
def test_a_text_file_that_is_sent_again_cut_off_is_held_back(keeper, damaged):
    feed = put(keeper.folder / "feed" / "1990.txt", text("one"))
    keeper.append(feed)
    assert held(keeper.append(put(feed, damaged))) == [str(feed)]
    assert "horses by one" in str(keeper.do("usages", "water", "--snapshot", 3))
    summary = keeper.append(put(feed, text("one") + " More came."))
    assert (tally(summary), summary["rejected"]) == ([25, 0, 1, 0], [])


def test_a_well_formed_record_that_shrinks_or_goes_is_an_edit(keeper):
    file = put(keeper.archive / "rows.jsonl", WHOLE + b"never JSON\n")
    keeper.extract()
    shrunk = [ROWS[0] | {"text": ROWS[0]["text"][:45]}, ROWS[1] | {"text": ""}, ROWS[3]]
    put(file, jsonl(*shrunk) + "never JSON\n")
    summary = keeper.extract()
    assert (tally(summary), held(summary)) == ([26, 0, 1, 2], [])


def test_another_archive_needs_confirming_and_a_moved_one_does_not(keeper):
    others = [corpus.document(f"o{n}", 1850 + 100 * (n % 2)) for n in range(24)]
    part = corpus.write(keeper.folder / "part", corpus.documents()[:20], files=6)
    same_ids = corpus.write(keeper.folder / "same ids", corpus.documents(seed=1), files=6)
    for other in (corpus.write(keeper.folder / "other", others, files=6), part, same_ids):
        assert "the store was made from" in keeper.refuse("extract", other)
    moved = keeper.archive.rename(keeper.folder / "moved")
    assert tally(keeper.extract(moved)) == [24, 0, 0, 0]
    shutil.copytree(keeper.folder / "other", moved, dirs_exist_ok=True)
    assert "--confirm" in keeper.refuse("extract", moved)
    assert tally(keeper.extract(moved, "--confirm")) == [24, 24, 0, 24]
