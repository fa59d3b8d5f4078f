"""A large archive is sampled from its first year to its last. The limits are lowered, and time has none."""

import bz2
import gzip
import io
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import xllexeme
from tests.archive.samples import jsonl, tarred, write, zipped
from xllexeme.inspection.sampling import bzip2, members, reading, streams, walking

COUNT = 3000


def rows(count=COUNT):
    chance = random.Random(0)
    words = ["ferry", "mill", "horse", "quay", "dawn", "rain", "fair", "bridge"]
    return [
        {"date": 1800 + 200 * number // count, "text": " ".join(chance.choices(words, k=60))}
        for number in range(count)
    ]


def as_files(pattern):
    return {
        pattern.format(row["date"], number // 7, number % 7): row["text"] for number, row in enumerate(rows())
    }


def as_csv():
    return "date,text\n" + "".join(f'{row["date"]},"a, b\nand ""c""\n{row["text"]}"\n' for row in rows())


def as_conllu():
    token = "1\tferry\tferry\tNOUN\t_\t_\t0\t_\t_\t_\n\n"
    return "".join(f"# newdoc\n# date = {row['date']}\n{token * 5}" for row in rows())


def as_parquet():
    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows()), buffer, row_group_size=100)
    return buffer.getvalue()


ARCHIVES = {
    "jsonl": lambda: {"a.jsonl": jsonl(*rows())},
    "gzip": lambda: {"RC_all.gz": gzip.compress(jsonl(*rows()).encode())},
    "bzip2": lambda: {"a.jsonl.bz2": bz2.compress(jsonl(*rows(4 * COUNT)).encode(), 1)},
    "csv": lambda: {"a.csv": as_csv()},
    "conllu": lambda: {"a.conllu": as_conllu()},
    "parquet": lambda: {"a.parquet": as_parquet()},
    "large member": lambda: {"a.zip": zipped({"a.jsonl": jsonl(*rows())})},
    "one folder": lambda: as_files("{}_{}_{}.txt"),
    "many folders": lambda: as_files("{}/{}/{}.txt"),
    "zip": lambda: {"a.zip": zipped(as_files("{}/{}/{}.txt"))},
    "tar": lambda: {"a.tar": tarred(as_files("{}/{}/{}.txt"))},
    "tgz": lambda: {"a.tgz": tarred(as_files("{}/{}/{}.txt"), "gz")},
}


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    for module, limits in {
        reading: {
            "LARGE_BYTES": 50_000,
            "MOST_DOCUMENTS": 1600,
            "READING_SECONDS": 600,
            "_LISTING_SECONDS": 600,
        },
        streams: {"BLOCK": 2000, "MOST_RUNS": 30},
        bzip2: {"WINDOW_BYTES": 20_000},
        members: {"MOST_MEMBERS": 500, "_RUN_LENGTH": 5},
        walking: {"MOST_FILES": 1000, "_KEPT_OF_EACH": 300},
    }.items():
        for name, value in limits.items():
            monkeypatch.setattr(module, name, value)


@pytest.mark.parametrize("make", ARCHIVES.values(), ids=ARCHIVES)
def test_the_sample_spans_the_archive_and_invents_no_fault(tmp_path, make):
    facts = xllexeme.inspect(write(tmp_path, make()), periods="50y")
    assert facts["sampled"] and "sample" in facts["sample"]
    assert facts["rejected"] == []
    assert list(facts["periods"]) == ["1800-1849", "1850-1899", "1900-1949", "1950-1999"]
    assert min(facts["periods"].values()) > facts["documents"] / 8
    assert facts["documents"] < COUNT


def test_a_tar_file_in_bzip2_is_entered_at_several_places(tmp_path):
    files = {f"{row['date']}/n{number % 99}.txt": row["text"] for number, row in enumerate(rows())}
    write(tmp_path, {"a.tar.bz2": bz2.compress(tarred(files), 1)})
    facts = xllexeme.inspect(tmp_path, periods="50y")
    assert facts["sampled"] and len(facts["periods"]) == 4 and facts["rejected"] == []


@pytest.mark.parametrize(
    "pack", [dict, lambda files: {"a.zip": zipped(files)}, lambda files: {"a.tar": tarred(files)}]
)
def test_the_sample_is_dated_by_the_archives_table(tmp_path, pack):
    files = {f"n{number}x.txt": row["text"] for number, row in enumerate(rows())}
    table = "file,year\n" + "".join(f"{name},1850\n" for name in files)
    facts = xllexeme.inspect(write(tmp_path, pack(files | {"metadata.csv": table})))
    assert facts["sampled"] and facts["date_sources"] == {"metadata table": facts["documents"]}


def test_a_rare_format_is_in_the_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MOST_DOCUMENTS", 20)
    files = {f"1850/{number}.txt": "ferry" for number in range(200)} | {"1850/77.jsonl": jsonl(*rows(1))}
    assert xllexeme.inspect(write(tmp_path, files))["formats"] == {"text": 20, "jsonl": 1}


def test_it_says_when_time_allowed_only_the_start(tmp_path, monkeypatch, cli):
    monkeypatch.setattr(reading, "READING_SECONDS", -10_000)
    monkeypatch.setattr(reading, "_SMALL_BYTES", 0)
    _, out, _ = cli("inspect", write(tmp_path, ARCHIVES["tgz"]()))
    assert "only the start of a.tgz" in out and "unreadable" not in out
