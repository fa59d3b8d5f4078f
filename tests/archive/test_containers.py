"""Compression, zip and tar, and the limits on what they unpack to."""

import bz2
import gzip
import lzma
import random
from itertools import chain

import pyarrow as pa
import pytest

from tests.archive.samples import jsonl, tarred, write, zipped
from tests.archive.test_ocr import ISSUE
from xllexeme.archive.io import streams
from xllexeme.archive.listing.sources import list_sources
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.reading import Piece, divide_among_cores, read


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd}
CONTAINERS = {
    "zip": zipped,
    "tar": tarred,
    "tgz": lambda files: tarred(files, "gz"),
    "tar.xz": lambda files: tarred(files, "xz"),
    "tar.zst": lambda files: zstd(tarred(files)),
}
FILES = ISSUE | {
    "a.txt": "one",
    "._a.txt": b"\0\5",
    "b.jsonl.gz": gzip.compress(jsonl({"id": "b1", "text": "two"}).encode()),
    "c.txt": "undated",
    "d.mobi": "x",
    "metadata.csv": "id,year\na,1850\nb1,1860\n",
}


def noise(lines):
    generator = random.Random(0)
    return [{"date": 1850, "text": generator.randbytes(200).hex()} for _ in range(lines)]


@pytest.mark.parametrize(("extension", "compress"), COMPRESSORS.items())
def test_compressed_files_are_read_to_their_last_frame(reading, extension, compress):
    frames = [compress(jsonl({"date": 1850, "text": text}).encode()) for text in ("a", "b")]
    assert reading({f"a.jsonl.{extension}": b"".join(frames)}).texts == ["a", "b"]


@pytest.mark.parametrize(("extension", "compress"), COMPRESSORS.items())
def test_a_download_that_was_cut_off_is_named(reading, extension, compress):
    rows = noise(1000)
    result = reading({f"a.jsonl.{extension}": compress(jsonl(*rows).encode())[:-20_000]})
    assert result.texts == [row["text"] for row in rows[: len(result.texts)]]
    assert result.kinds == {"unreadable": 1}
    assert result.texts or extension == "bz2"  # One bzip2 block holds all of it.


@pytest.mark.parametrize("piece_bytes", [1, 500, 1 << 24])
@pytest.mark.parametrize(("extension", "pack"), CONTAINERS.items())
def test_a_container_reads_like_its_folder(reading, extension, pack, piece_bytes):
    folder, packed = reading(FILES), reading({f"x.{extension}": pack(FILES)}, piece_bytes=piece_bytes)
    assert sorted(zip(packed.texts, packed.dates, strict=True)) == sorted(
        zip(folder.texts, folder.dates, strict=True)
    )
    assert packed.kinds == folder.kinds == {"no_date": 1, "unsupported": 1}
    assert f"x.{extension}/a.txt" in packed.ids


def test_cores_share_a_stream_that_cannot_be_cut(tmp_path):
    archive, options = str(write(tmp_path, {"x.tgz": tarred(FILES, "gz")})), ReadOptions()
    (source,), _ = list_sources(archive, options)
    large = Piece(source, 1 << 30)
    shares = [list(read(archive, piece, options)) for piece in divide_among_cores([large], cores=3)]
    assert len(shares) == 3 and all(shares)
    assert sorted(map(repr, chain(*shares))) == sorted(map(repr, read(archive, large, options)))
    assert divide_among_cores([large] * 3, cores=3) == [large] * 3


def test_a_table_outside_dates_the_files_inside(reading):
    assert reading({"x.zip": zipped({"t/a.txt": "x"}), "metadata.csv": "file,year\na.txt,1850\n"}).dates == [
        "1850"
    ]


@pytest.mark.parametrize("cut", [1024, 1100, 1538])
def test_a_cut_tar_file_gives_what_it_has_and_says_so(reading, cut):
    result = reading({"x.tar": tarred({"1850.txt": "one", "1851.txt": "three"})[:cut]})
    assert result.texts == ["one"] and "x.tar" in {rejection.file for rejection in result.rejections}


def test_member_names_are_only_names(reading, tmp_path):
    result = reading({"x.tar": tarred({f"{tmp_path}/1850.txt": "x", "../1851.txt": "y"})})
    assert result.texts == ["x", "y"] and not list(tmp_path.iterdir())


def test_nesting_stops_at_three(reading):
    files = {"1850.txt": "x"}
    for _ in range(3):
        files = {"x.zip": zipped(files)}
    assert reading(files).ids == ["x.zip/x.zip/x.zip/1850.txt"]
    assert reading({"x.tar": tarred(files)}).kinds == {"too_deep": 1}


@pytest.mark.parametrize("extension", ["txt", "jsonl", "json", "csv", "xml", "conllu", "vrt"])
def test_a_document_past_the_limit_is_refused(reading, extension):
    result = reading({f"1850.{extension}.gz": gzip.compress(b"x" * 2_000_000)}, max_document_mb=1)
    (rejection,) = result.rejections
    assert "--max-document-mb" in rejection.reason and not result.documents


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", b"\n" * 500_000), ("1850.xml", b"<TEI>" + b"<p/>" * 100_000 + b"</TEI>")],
    ids=["lines", "tags"],
)
def test_a_flood_of_tiny_parts_is_refused(reading, monkeypatch, name, content):
    monkeypatch.setattr(streams, "FREE_BYTES", 1_000_000)
    assert reading({f"{name}.gz": gzip.compress(content)}, max_document_mb=1).kinds == {"too_large": 1}


@pytest.mark.parametrize("extension", ["zip", "tgz", "tar.zst"])
def test_unpacking_stops_at_the_ratio(reading, monkeypatch, extension):
    monkeypatch.setattr(streams, "FREE_BYTES", 100_000)
    files = {f"x.{extension}": CONTAINERS[extension]({f"1850_{n}.txt": "x" * 1_000_000 for n in range(8)})}
    result = reading(files, max_unpack_ratio=20)
    assert not result.documents and all("--max-unpack-ratio" in r.reason for r in result.rejections)
    assert len(reading(files, max_unpack_ratio=100_000).documents) == 8
