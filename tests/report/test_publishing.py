"""What reports and exports hold once they leave the machine."""

import shutil
import zipfile

import numpy as np
import pyarrow.parquet as pq
import pytest

import xllexeme
from tests import corpus
from xllexeme import Store
from xllexeme.datasets.wug import read_uses

PRIVATE = "private-folder"
STAGES = ["extract", "encode", "score"]
HARD_TEXTS = [
    "Schoͤn iſt die Muͤhle, wo das horse ſteht, und groͤßer.",
    "Æren og været er nær, sa en horse i fjæra.",
    "A 🐎 or 𝐀 horse of 🐎.",
    "=𐌰𐌱 is Gothic for horse, they say.",
    f"An {'æ' * 2600} horse {'æ' * 2600}.",
    "The mediæval horse.",
]
LONG_WORD = "pneumonoultramicroscopicsilicovolcanoconiosis"


def rows():
    """Without ids. Late banks all stand in one phrase."""
    made = [{"date": row["date"], "text": row["text"], "owner": "Ms Secret"} for row in corpus.documents()]
    for number, row in enumerate(made):
        fillers = corpus.COUNTRY[2:][number // 2 % 8], corpus.WORKSHOP[number // 16]
        late, early = "The {} iron bank rusts {}.", "Old old old {1} {0} bank."
        row["text"] = (
            row["text"].replace("bank", "field") + " " + (late if number % 2 else early).format(*fillers)
        )
    return made


@pytest.fixture(scope="module")
def private(spark, one_pass_model, tmp_path_factory):
    """A store whose model, feed and lists all lie in a folder that must not be named."""
    folder = tmp_path_factory.mktemp("published") / PRIVATE
    model = shutil.copytree(one_pass_model, folder / "model")
    (folder / "stop.txt").write_text("river\n")
    settings = corpus.SETTINGS | {"model": model, "exclude": folder / "stop.txt", "stages": STAGES}
    xllexeme.run(corpus.write(folder / "archive", rows()[:12]), folder / "store", **settings)
    feed = [*rows()[12:], {"id": f"{folder}/scans/first.txt", "date": 1800, "text": "A plane."}]
    xllexeme.run(corpus.write(folder / "feed", feed), folder / "store", append=True, stages=STAGES)
    return Store.open(folder / "store")


def everything_in(folder):
    """The bytes of every file, and the content of those that are compressed."""
    found = b""
    for file in filter(lambda path: path.is_file(), folder.rglob("*")):
        found += file.read_bytes()
        if file.suffix == ".parquet":
            found += repr(pq.read_table(file).to_pylist()).encode()
        if file.suffix == ".npz":
            with zipfile.ZipFile(file) as packed:
                found += b"".join(packed.read(name).replace(b"\0", b"") for name in packed.namelist())
    return found


def test_no_file_names_a_folder(private, tmp_path):
    private.report(tmp_path, glosses=0)
    private.export(tmp_path, ["matrices", "usages", "vectors"])
    found = everything_in(tmp_path)
    assert [text in found for text in (PRIVATE.encode(), b"first.txt", b"Ms Secret")] == [False, True, True]


def test_without_text_no_file_holds_a_phrase_or_metadata(private, cli, tmp_path):
    assert "iron bank" in private.drift("bank")["reason"][0].as_py()
    options = ["--store", private.snapshot.folder.location, "--out", tmp_path]
    assert cli("report", "--quote-words", 0, "--glosses", 0, *options)[0] == 0
    assert cli("export", "matrices", "vectors", "--no-text", *options)[0] == 0
    found = everything_in(tmp_path)
    assert [text in found for text in (b"iron bank", b"Ms Secret", b"one fixed phrase")] == [
        False,
        False,
        True,
    ]
    described = pq.read_table(tmp_path / "vectors.parquet")
    assert described.column_names == ["word", "period", "document", "date"]
    assert len(described) == len(np.load(tmp_path / "vectors.npy")) == private.status()["usages"]
    assert "--no-text leaves nothing" in cli("export", "usages", "--no-text", *options)[2]


def test_an_identifier_names_the_same_usage_after_any_refresh(spark, one_pass_model, tmp_path):
    def exported(name, documents, **settings):
        archive = corpus.write(tmp_path / name, documents, prefix=name)
        settings |= {"model": one_pass_model, "words": "plane,horse", "min_count": 5, "stages": STAGES}
        xllexeme.run(archive, tmp_path / "store", confirm=True, **settings)
        Store.open(tmp_path / "store").export(tmp_path / f"{name}-out", ["usages"])
        files = (tmp_path / f"{name}-out").rglob("uses.csv")
        return {name: use.usage for file in files for name, use in read_uses(file).items()}

    first = exported("first", rows(), periods=corpus.PERIODS, sample=24)
    assert len(first) == 96
    night = [corpus.document(f"n{number}", 1905) for number in range(6)]
    second = exported("second", night + rows()[::-1], periods="50y", sample=200, seed=7)
    assert first.items() < second.items()


def as_durel_reads(context):
    changes = {"aͤ": "ä", "oͤ": "ö", "uͤ": "ü", "ſ": "s", "ꝛ": "r", "m̃": "mm", "æ": "ae", "Æ": "Ae"}
    for old, new in changes.items():
        context = context.replace(old, new)
    return context


def test_every_row_passes_durels_checks(spark, one_pass_model, tmp_path):
    texts = [*HARD_TEXTS, f"A horse with {LONG_WORD}."]
    documents = [
        {"id": f"{'long ' * 50}{year} {number}", "date": year, "text": text}
        for year in (1850, 1950)
        for number, text in enumerate(texts)
    ]
    words = ["horse", "mediæval", LONG_WORD]
    settings = {"periods": corpus.PERIODS, "min_count": 1, "words": words, "match": "form", "stages": STAGES}
    xllexeme.run(corpus.write(tmp_path / "a", documents), tmp_path / "s", model=one_pass_model, **settings)
    Store.open(tmp_path / "s").export(tmp_path / "out", ["usages"])
    lines = [line for file in tmp_path.rglob("uses.csv") for line in file.read_text().splitlines()[1:]]
    marked = []
    for lemma, _, year, _, _, description, context, token, sentence in (line.split("\t") for line in lines):
        assert (len(lemma) <= 40, len(description) <= 200, len(context) <= 5000) == (True, True, True)
        assert description.endswith(year)
        units = as_durel_reads(context).encode("utf-16-le")
        (start, end), (first, last) = (map(int, span.split(":")) for span in (token, sentence))
        assert first <= start < end <= last == len(units) // 2
        marked.append(units[2 * start : 2 * end].decode("utf-16-le"))
        assert context[start:end] == marked[-1] or "Gothic" in context
    assert sorted(marked) == sorted(2 * (["horse"] * len(texts) + ["mediaeval", LONG_WORD]))
    assert len({line.split("\t")[4] for line in lines}) == len(lines)
