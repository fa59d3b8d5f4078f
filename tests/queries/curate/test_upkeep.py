"""The log beside other writers, damage, `vacuum` and `forget`."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial

import pytest

from tests.queries.curate.seeing import log_bytes, members, shown, state, usages
from tests.servers import s3_bucket
from tests.store.test_formats import FORMATS, unpack
from xllexeme import Store
from xllexeme.common.errors import UserError
from xllexeme.queries.replay.replaying import FIRST_MADE
from xllexeme.store.curation.anchors import as_hex
from xllexeme.store.curation.history import History, Step
from xllexeme.store.curation.log import CurationLog
from xllexeme.store.curation.upkeep import mend_curation, scrub_curation
from xllexeme.store.folder import Folder
from xllexeme.store.locks import writer_lock
from xllexeme.store.upkeep.forget import forget
from xllexeme.store.upkeep.vacuum import vacuum
from xllexeme.store.upkeep.verify import find_problems


def assert_no_step_is_lost(folder, writers=4, each=5):
    steps = [Step("move") for _ in range(writers * each)]

    def add(step):
        CurationLog(folder).update("plane", lambda history: history.extended([step], {}))
        assert step in CurationLog(folder).history("plane").steps

    with ThreadPoolExecutor(writers) as threads:
        list(threads.map(add, steps))
    stored = CurationLog(folder).history("plane").steps
    assert len(stored) == len(steps) and set(stored) == set(steps)
    assert len(CurationLog(folder).versions()) == 1


@pytest.mark.parametrize("takes_turns", [True, False])
def test_several_writers_lose_no_step(takes_turns, tmp_path, monkeypatch):
    if not takes_turns:
        monkeypatch.setattr(CurationLog, "turn", lambda self: nullcontext())
    folder = Folder.at(tmp_path)
    folder.create()
    assert_no_step_is_lost(folder)


@pytest.mark.soak
def test_several_writers_lose_no_step_on_an_object_store(tmp_path):
    with s3_bucket(tmp_path) as bucket:
        folder = Folder.at(f"{bucket}/store")
        folder.create()
        assert_no_step_is_lost(folder, writers=8, each=1)


def test_a_stalled_writer_whose_number_is_free_again_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(CurationLog, "turn", lambda self: nullcontext())
    folder = Folder.at(tmp_path)
    folder.create()
    curation = CurationLog(folder)
    slow, *quick = steps = [Step("move") for _ in range(3)]

    def overtaken(history):
        while quick:
            curation.update("plane", partial(History.extended, steps=[quick.pop()], anchors={}))
        return history.extended([slow], {})

    curation.update("plane", overtaken)
    assert list(curation.history("plane").steps) == steps[::-1]


def test_a_damaged_file_is_found_and_restored_from_its_twin(packed, tmp_path):
    folder = Folder.at(packed)
    curator = Store.open(packed).curate
    # As during a refresh.
    with writer_lock(folder):
        curator.name("plane", 1, "tool")
    curator.export(tmp_path / "senses.json")
    expected = state(packed)
    whole = log_bytes(packed)
    files = [packed / "curation" / name for name in sorted(whole)]
    for file in files:
        file.write_bytes(file.read_bytes().replace(b"tool", b"fool"))
        [problem] = find_problems(packed)
        assert file.name in problem and state(packed) == expected
        assert mend_curation(folder) == [problem] and log_bytes(packed) == whole

    for file in files:
        file.write_bytes(file.read_bytes()[:99])
    for refused in (
        lambda: shown(packed),
        lambda: curator.dismiss("plane", 1),
        lambda: forget(packed, "kept"),
    ):
        with pytest.raises(UserError, match="xllexeme verify"):
            refused()
    assert len(mend_curation(folder)) == 2 and not find_problems(packed)
    curator.import_(tmp_path / "senses.json")
    assert state(packed) == expected and len(log_bytes(packed)) == 4
    forget(packed, "kept")
    assert len(log_bytes(packed)) == 2


@pytest.mark.parametrize("format", [1, pytest.param(2, marks=pytest.mark.soak), 3])
def test_forget_leaves_nothing_of_a_document_and_all_else(format, tmp_path):
    store = unpack(FORMATS / f"format-{format}.tar.xz", tmp_path)
    curator = Store.open(store).curate
    curator.split("plane", 1)
    curator.name("plane", FIRST_MADE, "tool")
    usage = usages(store)[0]
    curator.move("plane", usage, FIRST_MADE)
    curator.export(tmp_path / "senses.json")
    kept = members(store, FIRST_MADE)
    anchors = CurationLog(Folder.at(store)).history("plane").anchors.values()
    gone = [anchor for anchor in anchors if anchor.source.id == usage["document"]]
    traces = [f'"{usage["document"]}"', as_hex(gone[0].source.content)]
    traces += [
        trace for anchor in gone for trace in (anchor.text, anchor.key, as_hex(anchor.vector.sentence))
    ]
    # As a killed writer leaves it.
    (store / "curation" / "killed.json.partial").write_text(usage["text"])

    forget(store, usage["document"])
    assert curator.import_(tmp_path / "senses.json")["added"] == 0
    vacuum(store, keep=1)
    assert members(store, FIRST_MADE) == kept - {anchor.text for anchor in gone}
    assert [row["problem"] for row in curator.list().to_pylist()] == [None, None, "its usage was forgotten"]
    left = b"".join(log_bytes(store).values()).decode()
    assert not [trace for trace in traces if trace in left] and not find_problems(store)

    for file in (store / "curation").iterdir():
        file.unlink()
    assert curator.import_(tmp_path / "senses.json")["added"] == 3
    assert usage["text"].encode() not in b"".join(log_bytes(store).values())


def test_a_step_that_a_forget_overtakes_keeps_none_of_its_text(packed, monkeypatch):
    usage = usages(packed)[0]
    update = CurationLog.update

    def overtaken(*arguments):
        monkeypatch.undo()
        forget(packed, usage["document"])
        return update(*arguments)

    monkeypatch.setattr(CurationLog, "update", overtaken)
    Store.open(packed).curate.name("plane", usage["sense"], "tool")
    assert usage["text"].encode() not in b"".join(log_bytes(packed).values())
    assert list(shown(packed).names.values()) == ["tool"]


def test_forget_reaches_a_document_that_only_curation_still_has(packed):
    Store.open(packed, snapshot=4).curate.move("plane", "deleted", "new")
    vacuum(packed, keep=1)
    [row] = Store.open(packed).curate.list().to_pylist()
    assert row["problem"] == "its usage is no longer in the archive"
    assert b"The plane flew long." in b"".join(log_bytes(packed).values())
    assert forget(packed, "deleted")["documents"] == 1
    assert b"The plane flew long." not in b"".join(log_bytes(packed).values())

    # Once all its usages are forgotten, not even the word stays.
    folder = Folder.at(packed)
    anchors = CurationLog(folder).history("plane").anchors.values()
    scrub_curation(folder, {anchor.source.content for anchor in anchors})
    assert log_bytes(packed) == {}
