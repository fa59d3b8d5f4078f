"""What is new since an earlier snapshot."""

import json
import shutil
from datetime import date, datetime, timedelta

import pytest

import xllexeme
from tests import corpus
from xllexeme import Store, UserError
from xllexeme.queries.since import earlier_snapshot
from xllexeme.store.snapshots import Snapshot, manifest_name

STAGES = ["extract", "encode", "score"]


@pytest.fixture(scope="module")
def nights(spark, one_pass_model, tmp_path_factory):
    """The second night brings `radio`, and the third nothing. This gives the folder and the summaries."""
    folder = tmp_path_factory.mktemp("nights")
    archive = corpus.write(folder / "archive", corpus.documents())
    summaries = [
        xllexeme.run(archive, folder / "store", model=one_pass_model, stages=STAGES, **corpus.SETTINGS)
    ]
    night = [{"id": f"n{number}", "date": 1990, "text": f"The radio played {number}."} for number in range(9)]
    corpus.write(archive, night, prefix="night")
    summaries += [xllexeme.run(archive, folder / "store", stages=STAGES) for _ in range(2)]
    return folder, summaries


def made_at(nights, folder, *times):
    """Return the newest snapshot of a copy that has one of each time, or a gap for None."""
    copy = Store.open(shutil.copytree(nights[0] / "store", folder / "store")).snapshot.folder
    manifest = Snapshot(copy, 2).manifest
    for manifest.number, time in enumerate(times, 1):
        copy.delete(manifest_name(manifest.number))
        if time:
            manifest.created = time.astimezone().isoformat()
            manifest.write(copy, manifest_name(manifest.number))
    return Snapshot(copy, len(times))


def test_a_run_ends_with_what_is_new(nights):
    first, second, third = nights[1]
    assert (second["since"], second["added"], set(second["new_words"])) == (1, 9, {"radio", "play"})
    emerging = Store.open(nights[0] / "store").emerging(since=1)
    assert [row["word"] for row in second["new_senses"]] == emerging["word"].to_pylist()
    for summary in (first, third):
        assert (summary["since"], summary["new_words"], summary["new_senses"]) == (None, [], [])


def test_the_terminal_gets_the_digest_last(nights, spark, cli, tmp_path):
    copy = shutil.copytree(nights[0], tmp_path / "copy")
    night = [{"id": f"j{number}", "date": 1991, "text": f"The jazz {number}."} for number in range(9)]
    output = cli("run", corpus.write(tmp_path / "feed", night), "--append", "--store", copy / "store")[1]
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert lines[-4:-1] == ["Since snapshot 2:", "documents added 9", "new words jazz"]


def test_turnover_keeps_to_the_words_that_were_not_listed(nights, cli):
    store = Store.open(nights[0] / "store")
    before = Store.open(nights[0] / "store", 1).turnover(None)["word"].to_pylist()
    new = [row for row in store.turnover(None).to_pylist() if row["word"] not in before]
    assert (bool(before), len(new)) == (True, 2)
    assert (
        store.turnover(since=1).to_pylist()
        == store.turnover(between=(1850, 1950), since="1").to_pylist()
        == new
    )
    for command in ("turnover", "emerging"):
        assert (
            json.loads(
                cli(command, "--store", nights[0] / "store", "--since", date.today(), "--format", "json")[1]
            )
            == []
        )


@pytest.mark.parametrize(
    ("since", "number"),
    [
        ("2020-03-01", 1),
        (date(2020, 3, 2), 2),
        ("2020-03-02T02:00", 1),
        ("2021-01-01", 2),
        ("Yesterday", 3),
        (" 2 ", 2),
    ],
)
def test_a_date_names_the_snapshot_that_was_newest_then(nights, tmp_path, since, number):
    recent = [datetime.now() - timedelta(hours=hours) for hours in (25, 23)]
    newest = made_at(nights, tmp_path, datetime(2020, 3, 1, 3), datetime(2020, 3, 2, 3), *recent)
    assert earlier_snapshot(newest, since).manifest.number == number


@pytest.mark.parametrize(
    ("since", "message"),
    [
        ("2020-02-29", "had no scores yet"),
        ("2020-03-02", "no longer kept, as after `vacuum`: try --since 3"),
        (2, "no snapshot 2 any more"),
        ("2020", "not when its texts were written"),
        ("2020-02-30", "must be a snapshot's number"),
        ("last week", "must be a snapshot's number"),
        ("9000-01-01", "in the future"),
    ],
)
def test_a_time_without_a_snapshot_is_explained(nights, tmp_path, since, message):
    newest = made_at(nights, tmp_path, datetime(2020, 3, 1, 3), None, datetime(2020, 3, 3, 3))
    with pytest.raises(UserError, match=message):
        earlier_snapshot(newest, since)
