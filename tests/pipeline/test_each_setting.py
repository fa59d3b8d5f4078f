"""A new value of any setting redoes the work that it shapes, and no earlier work.

The cases say what each setting shapes without asking its declaration, which is what they check.
"""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

import xllexeme
from tests import corpus
from tests.models import save_tiny_model
from xllexeme import dating
from xllexeme.settings import Settings
from xllexeme.store.folder import Folder
from xllexeme.store.snapshots import Snapshot

# The table that each piece of work writes.
READING = {"documents", "sentences", "usages"}
SAMPLING = {"usages"}
ENCODING = {"matrices"}
# Every word of so small an archive runs its race to the end, so --top only sets these aside.
EXTRA = {"extra_samples"}
NOTHING = set()


class File(NamedTuple):
    """The value of a setting that names a file or folder. `write` takes its path, and a version: 0 or 1."""

    name: str
    write: Callable[[Path, int], object]


def text_file(name, *versions):
    return File(name, lambda path, version: path.write_text(versions[version]))


def train_dating_model(path, version):
    dating.train(corpus.write(path.with_name("training"), corpus.documents(12, seed=version)), path)


MODEL = File("model", lambda path, version: save_tiny_model(path, seed=version + 1))
CASES = {
    "encoding": (READING, "cp1252"),
    "metadata": (READING, text_file("table.csv", "id,date\nd000,1810\n", "id,date\nd000,1811\n")),
    "text_field": (READING, "text"),
    "date_field": (READING, "date"),
    "id_field": (READING, "id"),
    "vertical_columns": (READING, "word,lemma"),
    "min_ocr_confidence": (READING, 0.5),
    "max_document_mb": (READING, 1),
    "max_unpack_ratio": (READING, 10),
    "estimate_dates": (READING, File("dating-model", train_dating_model)),
    "language": (READING, "de"),
    "language_field": (READING, "tongue"),
    "spellings": (READING, text_file("spellings.csv", "olde,old\n", "olde,old\nryver,river\n")),
    "match": (READING, "form"),
    "pos": (READING, "NOUN"),
    "periods": (SAMPLING, "100y"),
    "words": (SAMPLING, text_file("words.txt", "plane\n", "plane\nriver\n")),
    "exclude": (SAMPLING, text_file("excluded.txt", "plane\n", "plane\nriver\n")),
    "where": (SAMPLING, "genre=a"),
    "min_count": (SAMPLING, 3),
    "max_words": (SAMPLING, 2),
    "sample": (SAMPLING, 5),
    "seed": (SAMPLING, 1),
    "unit": (SAMPLING, "genre"),
    "model": (ENCODING, MODEL),
    "screen": (ENCODING, MODEL),
    "top": (EXTRA, 1),
    "deepen": (EXTRA, 0),
    "vector_bits": (ENCODING, 16),
    "master": (NOTHING, "local[1]"),
    "device": (NOTHING, "cpu"),
    "precision": (NOTHING, "bf16"),
    "kernels": (NOTHING, "compiled"),
}


def as_conllu(document):
    """Parts of speech must be marked, or --pos would need a head that the model lacks."""
    lines = [f"# newdoc id = {document['id']}", "# tongue = en"]
    lines += [f"# {name} = {document[name]}" for name in ("date", "genre")]
    for sentence in document["text"].rstrip(".").split(". "):
        for number, form in enumerate(sentence.split(), 1):
            lines.append(f"{number}\t{form}\t{form.lower()}\tNOUN" + "\t_" * 6)
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def built(one_pass_model, tmp_path_factory, spark):
    folder = tmp_path_factory.mktemp("settings")
    archive = folder / "archive"
    archive.mkdir()
    (archive / "texts.conllu").write_text("".join(map(as_conllu, corpus.documents(8))))
    xllexeme.run(archive, folder / "store", model=one_pass_model, periods=corpus.PERIODS, min_count=2)
    return folder


def files_by_table(store, names):
    snapshot = Snapshot.newest(Folder.at(store))
    return {name: snapshot.table(name).files for name in names}


def redo(archive, store, stages, watched=READING | ENCODING, **settings):
    """Run, and return the tables that were written anew."""
    before = files_by_table(store, watched)
    xllexeme.run(archive, store, stages=stages, **settings)
    return {name for name, files in files_by_table(store, watched).items() if files != before[name]}


def test_every_setting_has_a_case():
    options = Settings.options()
    assert CASES.keys() == options.keys()
    may_name_files = {
        name for name, option in options.items() if option.declared.path or option.declared.parse
    }
    assert {name for name, (_, value) in CASES.items() if isinstance(value, File)} == may_name_files


@pytest.mark.parametrize("name", Settings.options())
def test_a_new_value_redoes_what_it_shapes(built, tmp_path, name):
    shaped, value = CASES[name]
    archive = built / "archive"
    store = shutil.copytree(built / "store", tmp_path / "store")
    # After a new extraction it is enough to see the later stages marked as undone, and far quicker.
    stages = ["extract"] if shaped >= SAMPLING else ["extract", "encode", "index", "score"]
    file = value if isinstance(value, File) else None
    if file:
        value = tmp_path / file.name
        file.write(value, 0)

    assert redo(archive, store, stages, READING | ENCODING | shaped, **{name: value}) == shaped
    newest = Snapshot.newest(Folder.at(store)).manifest
    assert set(newest.stages) == set(stages)
    assert newest.number == (2 if shaped else 1)
    # The store remembers the setting, so neither of these runs needs to be told.
    assert redo(archive, store, stages) == NOTHING
    if file:
        file.write(value, 1)
        assert redo(archive, store, stages) == shaped
