"""A task's work from sentences to saved vectors, however it is cut up and shared among threads."""

import random
import re

import numpy as np
import pyarrow as pa
import pytest

from tests.models import WORDS
from xllexeme import Encoder
from xllexeme.pipeline.encode import chunking, unsaved
from xllexeme.pipeline.encode.worker import Worker
from xllexeme.store.folder import Folder
from xllexeme.store.tables import Table
from xllexeme.store.vectors import load_vectors

CHANCE = random.Random(0)
TEXTS = [" ".join(CHANCE.choices(WORDS.split(), k=CHANCE.randint(1, 12))) for _ in range(100)]


def sentence_row(key, text):
    words = list(re.finditer(r"\w+", text))
    spans = {"start": [word.start() for word in words], "end": [word.end() for word in words]}
    forms = [word[0] for word in words]
    return {"sentence": key, "text": text, "form": forms, "needed": [True] * len(words)} | spans


@pytest.mark.parametrize("cores", [1, 4])
@pytest.mark.parametrize("model", ["one_pass_model", "marked_model"])
def test_each_usage_is_saved_once_with_its_own_vector(model, cores, request, tmp_path, monkeypatch):
    monkeypatch.setattr(chunking, "_MOST_VECTOR_BYTES", 5000)
    monkeypatch.setattr(unsaved, "_MOST_UNSAVED_BYTES", 5000)
    encoder = Encoder.load(request.getfixturevalue(model), precision="fp32")
    rows = [sentence_row(key, text) for key, text in enumerate(TEXTS)]
    table = Table(Folder.at(tmp_path), "vectors-tiny-8")
    # Each sentence comes twice, as one does that occurs in two periods.
    work = Worker(None, table, 0, "progress/test").encode(encoder, 0, pa.Table.from_pylist(rows * 2), cores)

    table = table.with_files(table.describe(file.name) for file in (tmp_path / table.name).iterdir())
    keys = [
        {"form": form, "sentence": row["sentence"], "start": start, "end": end}
        for row in rows
        for form, start, end in zip(row["form"], row["start"], row["end"], strict=True)
    ]
    assert work.encoded == table.rows == len(keys)
    assert len(table.files) > 3
    for file in table.files:
        forms = table.read_file(file.name)["form"].to_pylist()
        assert forms == sorted(forms)
    expected = encoder.encode((TEXTS[key["sentence"]], key["start"], key["end"]) for key in keys)
    np.testing.assert_allclose(load_vectors(table, pa.Table.from_pylist(keys)), expected, atol=0.03)
