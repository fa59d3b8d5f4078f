"""`verify --repair` makes again what can be derived, and names what cannot."""

import json
import random
import shutil
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests import corpus
from tests.corpus import assert_same, contents
from tests.store.upkeep.keeper import Keeper, put, row
from xllexeme import Store
from xllexeme.store import shards
from xllexeme.store.folder import Folder
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep import checks

DERIVED = ["holders", "wordings", "remarks", "postings", "frequencies", "vocabulary", "usages", "samples"]
DERIVED += ["matrices", "means", "styles", "indexed"]


def delete(file):
    file.unlink()


def cut(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def flip(file, place=None):
    """Change one byte, by default the last of a Parquet file's first column."""
    content = bytearray(file.read_bytes())
    if place is None and file.suffix == ".parquet":
        column = pq.read_metadata(file).row_group(0).column(0)
        place = (column.dictionary_page_offset or column.data_page_offset) + column.total_compressed_size - 1
    content[len(content) // 2 if place is None else place] ^= 0x55
    file.write_bytes(content)


@contextmanager
def away(*folders):
    for folder in folders:
        folder.rename(folder.with_suffix(".away"))
    try:
        yield
    finally:
        for folder in folders:
            folder.with_suffix(".away").rename(folder)


def newest(keeper):
    return Snapshot.newest(Folder.at(keeper.store))


def files_of(keeper, name, number=None):
    table = Store.open(keeper.store, number or newest(keeper).manifest.number).snapshot.table(name)
    return [keeper.store / table.path(file.name) for file in table.files]


def vector_files(keeper):
    return files_of(keeper, newest(keeper).manifest.models[0].table)


def part_with(keeper, text, number=None):
    """The files of documents and of sentences of a snapshot's part that has a text."""
    files = files_of(keeper, "sentences", number)
    [sentences] = (file for file in files if text in str(pq.read_table(file).to_pydict()))
    return keeper.store / "documents" / sentences.name, sentences


def answers(keeper):
    store = Store.open(keeper.store)
    status = store.status()
    nearest = store.similar("The old <t>plane</t> landed near archived today.", 1)["text"].to_pylist()
    every = sorted(store.usages("plane", all=True)["text"].to_pylist())
    return status["documents"], status["rejected"], store.frequencies("water"), nearest, every


@pytest.fixture(scope="module")
def refreshed():
    return {}


@pytest.fixture
def keeper(keeper, refreshed, tmp_path_factory) -> Keeper:
    """The store has a forgotten document, a rejection, and two nights of a feed from elsewhere."""
    if not refreshed:
        put(
            keeper.archive / "more.jsonl",
            [row("archived"), row("zanzibar", id="secret"), {"text": "No date."}],
        )
        keeper.do("run", keeper.archive)
        refreshed["backup"] = shutil.copytree(keeper.store, tmp_path_factory.mktemp("backup") / "store")
        keeper.do("forget", "secret")
        for word in ("monday", "tuesday"):
            keeper.do("run", put(keeper.folder / "feed" / "today.jsonl", [row(word)]), "--append")
        refreshed["work"] = shutil.copytree(keeper.folder, tmp_path_factory.mktemp("refreshed") / "work")
        refreshed["expected"] = contents(keeper.store), answers(keeper)
    start_again(keeper, refreshed)
    return keeper


def start_again(keeper, refreshed):
    shutil.rmtree(keeper.folder)
    shutil.copytree(refreshed["work"], keeper.folder)


def assert_as_before(keeper, refreshed):
    assert_same(contents(keeper.store), refreshed["expected"][0])
    assert answers(keeper) == refreshed["expected"][1]
    assert keeper.traces("zanzibar", "secret") == []


def repair(keeper, *flags):
    report = keeper.do("verify", "--repair", *flags)
    assert report["ok"]
    return report


def test_all_that_is_derived_is_made_again_without_the_archive_and_the_model(
    keeper, refreshed, one_pass_model
):
    bases = newest(keeper).manifest.bases
    victims = [files_of(keeper, name)[-1] for name in DERIVED]
    victims.append(keeper.store / newest(keeper).manifest.shards[0].file)
    for victim, damage in zip(victims, cycle([delete, cut, flip])):
        damage(victim)
    cut(keeper.store / "frequencies" / "_delta_log" / f"{0:020}.json")
    problems = str(keeper.attempt("verify")[1]["problems"])
    assert [victim for victim in victims if victim.name not in problems] == []
    with away(keeper.archive, Path(one_pass_model)):
        report = repair(keeper)
    assert (len(report["repaired"]), report["lost"]) == (len(victims), {})
    assert_as_before(keeper, refreshed)
    assert newest(keeper).manifest.bases == bases


def test_only_the_lost_vectors_are_encoded_and_only_by_their_own_model(
    keeper, refreshed, one_pass_model, marked_model
):
    sound, victim = set(vector_files(keeper)), vector_files(keeper)[0]
    lost = pq.read_metadata(victim).num_rows
    flip(victim)
    cut(files_of(keeper, "postings")[0])
    model = Path(one_pass_model)
    with away(model):
        assert f"must be encoded with {one_pass_model}" in keeper.refuse("verify", "--repair")
        model.symlink_to(marked_model)
        try:
            assert "no longer the model" in keeper.refuse("verify", "--repair")
        finally:
            model.unlink()
    assert (victim.exists(), newest(keeper).manifest.number) == (True, 4)
    assert repair(keeper)["snapshots_dropped"] == []
    assert sum(pq.read_metadata(file).num_rows for file in set(vector_files(keeper)) - sound) == lost
    assert_as_before(keeper, refreshed)


@pytest.mark.parametrize(
    "damages", [(None, cut), (flip, None), (delete, delete)], ids=["sentences", "documents", "both"]
)
def test_a_part_is_read_again_without_what_is_forgotten_or_new(keeper, refreshed, damages):
    for file, damage in zip(part_with(keeper, "archived"), damages, strict=True):
        if damage:
            damage(file)
    with (keeper.archive / "more.jsonl").open("a") as file:
        file.write(json.dumps(row("unasked")) + "\n")
    with away(keeper.archive):
        assert "must be read from the archive again" in keeper.refuse("verify", "--repair")
    assert repair(keeper)["lost"] == {}
    assert_as_before(keeper, refreshed)
    assert keeper.extract()["added"] == 1


def test_an_unchanged_file_gives_back_a_part_of_which_nothing_is_left(keeper, refreshed):
    # The copied files count as changed until they are read.
    keeper.do("run", keeper.archive)
    keeper.do("vacuum", "--keep", 1)
    for file in [*part_with(keeper, "archived"), files_of(keeper, "holders")[0]]:
        delete(file)
    assert repair(keeper)["lost"] == {}
    assert_as_before(keeper, refreshed)
    number = newest(keeper).manifest.number
    summary = keeper.do("run", keeper.archive)
    assert (summary["files_read"], summary["snapshot"]) == (0, number)


def test_the_records_of_files_and_rejections_are_made_again(keeper, refreshed):
    delete(files_of(keeper, "files")[0])
    flip(files_of(keeper, "rejections")[0])
    assert repair(keeper)["lost"] == {}
    assert_as_before(keeper, refreshed)
    assert keeper.extract()["files_read"] == 0
    keeper.append(put(keeper.folder / "feed" / "today.jsonl", [row("wednesday")]))
    assert keeper.words() == ["archived", "monday", "tuesday", "wednesday"]


def test_a_feed_is_recovered_from_an_earlier_snapshot_and_from_its_file(keeper, refreshed):
    cut(part_with(keeper, "monday")[0])
    cut(part_with(keeper, "tuesday")[1])
    with away(keeper.archive):
        assert repair(keeper)["lost"] == {}
    assert_as_before(keeper, refreshed)
    assert sum(newest(keeper).table("documents").read()["retained"].to_pylist()) == 1


def test_what_has_no_sound_copy_is_named_and_its_remains_are_kept(keeper):
    keeper.do("vacuum", "--keep", 1)
    documents, sentences = part_with(keeper, "monday")
    text = sentences.read_bytes()
    cut(documents)
    assert repair(keeper)["lost"] == {str(keeper.folder / "feed" / "today.jsonl"): 1}
    assert keeper.words() == ["archived", "tuesday"]
    keeper.do("vacuum", "--keep", 1)
    assert (keeper.store / "damaged" / f"sentences-{sentences.name}").read_bytes() == text
    keeper.do("forget", "d001")
    assert keeper.traces("monday") == []


def test_a_damaged_block_costs_only_its_own_documents(keeper):
    rows = [corpus.document(f"long{number}", 1700, sentences=600) for number in range(2)]
    rows += [row("last")]
    feed = put(keeper.folder / "feed" / "long.jsonl", rows)
    keeper.append(feed)
    feed.unlink()
    flip(part_with(keeper, "near last")[1])
    assert repair(keeper)["lost"] == {str(feed): 2}
    assert "last" in keeper.words()


def test_without_the_newest_snapshot_the_one_before_serves(keeper):
    cut(keeper.store / "snapshots" / "00000004.json")
    delete(keeper.store / "newest-snapshot.json")
    report = repair(keeper)
    assert report["lost"] == {str(keeper.folder / "feed" / "today.jsonl"): 1}
    assert (report["snapshots_dropped"], newest(keeper).manifest.number) == ([4], 5)
    assert contents(keeper.store) == contents(keeper.store, 3)
    keeper.append(keeper.folder / "feed" / "today.jsonl")
    assert keeper.words() == ["archived", "monday", "tuesday"]


def test_a_backup_brings_no_forgotten_text_back(keeper, refreshed):
    """Only a damaged snapshot still says what was forgotten."""
    damaged = json.loads((keeper.store / "newest-snapshot.json").read_text()) | {"checksum": 1}
    shutil.rmtree(keeper.store)
    shutil.copytree(refreshed["backup"], keeper.store)
    put(keeper.store / "snapshots" / "00000004.json", json.dumps(damaged))
    repair(keeper)
    assert keeper.traces("zanzibar", "secret") == []
    put(keeper.archive / "moved.jsonl", [row("zanzibar", id="secret")])
    keeper.extract()
    assert keeper.words() == ["archived"]


def test_a_changed_byte_in_the_quantiser_is_seen(keeper, refreshed, monkeypatch):
    monkeypatch.setattr(shards, "FLAT_UP_TO", 50)
    keeper.do("verify", "--rebuild-index")
    quantiser = keeper.store / newest(keeper).manifest.index.quantiser.file
    flip(quantiser)
    assert repair(keeper)["repaired"] == [f"{quantiser} is damaged"]
    assert_as_before(keeper, refreshed)


def test_damaged_vectors_of_an_interrupted_run_are_seen_and_dropped(keeper, refreshed):
    saved = shutil.copy(vector_files(keeper)[0], vector_files(keeper)[0].with_name("after4-0.parquet"))
    cut(saved)
    assert saved.name in keeper.attempt("verify")[1]["problems"][0]
    repair(keeper)
    assert_as_before(keeper, refreshed)


@pytest.mark.parametrize("name", ["samples", "holders"])
def test_any_damaged_byte_of_a_footer_is_named_or_harmless(keeper, name):
    table = newest(keeper).table(name)
    stored = table.files[0]
    file = keeper.store / table.path(stored.name)
    content = file.read_bytes()
    rows = pq.read_table(file)
    named = 0
    for place in range(len(content) - 8 - pq.read_metadata(file).serialized_size, len(content)):
        file.write_bytes(content[:place] + bytes([content[place] ^ 2]) + content[place + 1 :])
        if checks.passes(lambda: checks.check_file(table, stored)):
            assert pq.ParquetFile(file).read().equals(rows)
        else:
            named += 1
    assert named > 100


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(12))
def test_random_damage(keeper, refreshed, seed):
    chance = random.Random(seed)
    # The last copies are left alone: the spare one of the newest snapshot, and Monday's first part.
    files = sorted(file for file in keeper.store.glob("*/**/*") if file.is_file())
    last_copies = {"00000003.json", part_with(keeper, "monday", 3)[0].name}
    for victim in chance.sample([file for file in files if file.name not in last_copies], 6):
        damage = chance.choice([delete, cut, flip, flip])
        if damage is flip:
            flip(victim, chance.randrange(victim.stat().st_size))
        else:
            damage(victim)
    assert repair(keeper)["lost"] == {}
    assert_as_before(keeper, refreshed)
    keeper.do("run", keeper.archive)
    assert_as_before(keeper, refreshed)


@pytest.mark.soak
def test_a_repair_that_is_stopped_at_any_write_loses_nothing(keeper, refreshed, monkeypatch):
    writing = Folder.writing
    for allowed in range(0, 200, 3):
        start_again(keeper, refreshed)
        victims = [part_with(keeper, "monday")[1], vector_files(keeper)[0], files_of(keeper, "files")[0]]
        for victim in victims:
            cut(victim)
        writes = iter(range(allowed))

        def failing(folder, name, writes=writes):
            if next(writes, None) is None:
                raise KeyboardInterrupt
            return writing(folder, name)

        with monkeypatch.context() as patch:
            patch.setattr(Folder, "writing", failing)
            has_ended = keeper.attempt("verify", "--repair")[0] == 0
        assert repair(keeper)["lost"] == {}
        assert_as_before(keeper, refreshed)
        if has_ended:
            break
    assert allowed > 6
