"""The index stage and its search, on cells of made-up vectors that come, change and go."""

from contextlib import ExitStack
from zlib import crc32

import numpy as np
import pyarrow as pa
import pytest

from xllexeme.pipeline.job import Job
from xllexeme.pipeline.stages import run_stage
from xllexeme.queries.index_filters import Filter
from xllexeme.queries.index_search import IndexSearch
from xllexeme.settings import Settings
from xllexeme.store import shards
from xllexeme.store.folder import Folder
from xllexeme.store.manifest import Model
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.scrubbing.index import drop_dead_codes, shrink_index
from xllexeme.store.vectors import load_vectors, save_vectors

WIDTH = 24
PERIODS = ("1800-1849", "1850-1899", "1900-1949")
WORDS = [f"w{number:02}" + ("@de" if number % 10 == 0 else "") for number in range(60)]
MODEL = Model("made-up", "0" * 32, bits=8)
KINDS = pytest.mark.parametrize("flat_up_to", [shards.FLAT_UP_TO, 100], ids=["flat", "quantised"])


def vector_of(word, sentence):
    """Sentences whose numbers differ by 50 give a word equal vectors."""
    centre = np.random.default_rng(crc32(word.encode())).standard_normal(WIDTH)
    return centre + np.random.default_rng(sentence % 50).standard_normal(WIDTH) / 2


class Nights:
    """A snapshot whose cells are lists of sentences, by word and period."""

    def __init__(self, location, seed):
        self.random = np.random.default_rng(seed)
        self.snapshot = Snapshot(Folder.at(location), None)
        self.snapshot.manifest.models = [MODEL]
        self.cells = {}
        self.change(120)

    def change(self, count):
        for _ in range(count):
            cell = (str(self.random.choice(WORDS)), str(self.random.choice(PERIODS)))
            self.cells[cell] = self.random.integers(200, size=self.random.integers(1, 12)).tolist()

    def remove(self, count):
        for cell in self.random.permutation(list(self.cells))[:count].tolist():
            del self.cells[tuple(cell)]

    def write(self):
        usages = []
        samples = []
        for (word, period), sentences in sorted(self.cells.items()):
            cell = {"word": word, "period": period}
            span = {"form": word, "start": 0, "end": crc32(word.encode()) >> 1}
            usages += [cell | span | {"rank": rank, "sentence": key} for rank, key in enumerate(sentences)]
            sizes = {"drawn": len(sentences), "depth": len(sentences)}
            samples.append(cell | sizes | {"digest": hash(tuple(sentences))})
        for name, rows in {"usages": usages, "samples": samples}.items():
            table = self.snapshot.table(name)
            self.snapshot.put(table.with_files([table.write(pa.Table.from_pylist(rows))]))
        vectors = np.array([vector_of(usage["word"], usage["sentence"]) for usage in usages])
        table = self.snapshot.vectors(MODEL)
        keys = self.snapshot.table("usages").read()
        self.snapshot.put(table.with_files([save_vectors(table, keys, vectors, 0)]))

    def index(self):
        self.write()
        self.snapshot.manifest.stages["encode"] = int(self.random.integers(1 << 60))
        with ExitStack() as cleanup:
            return run_stage(Job(self.snapshot, Settings(), Settings(), cleanup), "index")

    def hits(self, seed, count=10):
        search = IndexSearch(self.snapshot)
        found = (search.nearest(query, count, wanted) for query, wanted in questions(seed))
        return [rows.select(["word", "period", "rank", "similarity"]).to_pylist() for rows in found]

    def exact_cosines(self, seed, count=10):
        usages = self.snapshot.table("usages").read()
        vectors = shards.normalised_rows(load_vectors(self.snapshot.vectors(MODEL), usages))
        cells = usages.select(["word", "period"]).to_pylist()
        for query, wanted in questions(seed):
            ending = "@de" if wanted.language else ""
            passes = [cell["period"] in wanted.periods and cell["word"].endswith(ending) for cell in cells]
            yield np.sort(vectors[passes] @ query / np.linalg.norm(query))[::-1][:count]

    def assert_exact(self, seed):
        for found, exact in zip(self.hits(seed), self.exact_cosines(seed), strict=True):
            np.testing.assert_allclose([row["similarity"] for row in found], exact, atol=1e-6)

    @property
    def codes(self):
        return sum(shards.load(self.snapshot.folder, shard.file).ntotal for shard in self.shards)

    @property
    def shards(self):
        return self.snapshot.manifest.shards

    @property
    def usages(self):
        return sum(map(len, self.cells.values()))


def questions(seed):
    random = np.random.default_rng(seed)
    for wanted in [
        Filter(PERIODS),
        Filter(PERIODS[1:2]),
        Filter(PERIODS, "de"),
        Filter(PERIODS[:1], "de"),
    ] * 3:
        yield vector_of(str(random.choice(WORDS)), 7) + random.standard_normal(WIDTH) / 3, wanted


@pytest.fixture
def nights(spark, tmp_path, monkeypatch, flat_up_to):
    monkeypatch.setattr(shards, "FLAT_UP_TO", flat_up_to)
    monkeypatch.setattr(shards, "SHARD_VECTORS", 300)
    nights = Nights(tmp_path, seed=flat_up_to)
    nights.index()
    return nights


@KINDS
def test_cells_that_come_change_and_go_give_the_hits_of_a_rebuild(nights):
    quantiser = nights.snapshot.manifest.index.quantiser
    for night in range(14):
        nights.change(90 if night == 12 else nights.random.integers(5))
        nights.remove(nights.random.integers(3))
        nights.index()
        nights.assert_exact(night)
        assert nights.snapshot.manifest.index.vectors == nights.usages > nights.codes / 2
        assert len(nights.shards) <= 12
    assert nights.snapshot.manifest.index.quantiser == quantiser
    refreshed = nights.hits(0)
    nights.snapshot.manifest.drop_index()
    nights.index()
    assert (nights.hits(0), nights.codes) == (refreshed, nights.usages)


@KINDS
def test_a_night_writes_only_the_codes_of_its_cells(nights):
    before = list(nights.shards)
    nights.cells[min(nights.cells)] = [1, 2, 3]
    assert nights.index().shards_built == 1
    *kept, added = nights.shards
    assert (kept, added.vectors) == (before, 3)
    if nights.snapshot.manifest.index.quantiser:
        shard = shards.load(nights.snapshot.folder, added.file)
        assert shard.quantizer.ntotal == 0
    nights.remove(1)
    assert nights.index().shards_built == 0
    nights.assert_exact(0)


@pytest.mark.parametrize("flat_up_to", [100])
def test_the_quantiser_follows_fourfold_growth_and_goes_with_a_small_store(nights):
    trained_for = nights.usages
    nights.cells = {cell: list(range(30)) for cell in nights.cells}
    nights.index()
    assert nights.snapshot.manifest.index.quantiser.vectors == nights.usages > 4 * trained_for
    assert nights.snapshot.manifest.index.recall >= 0.98
    nights.remove(len(nights.cells) - 2)
    nights.index()
    assert (nights.snapshot.manifest.index.kind, nights.codes) == ("flat", 60)


@KINDS
def test_dead_codes_are_dropped_and_the_hits_stay(nights):
    nights.change(10)
    nights.remove(5)
    nights.index()
    before = nights.hits(0)
    assert nights.codes > nights.usages
    assert drop_dead_codes(nights.snapshot, {})
    assert (nights.codes, nights.hits(0)) == (nights.usages, before)
    assert not drop_dead_codes(nights.snapshot, {})
    assert nights.index().shards_built == 0


@KINDS
def test_a_shrunk_index_has_no_code_or_word_of_the_usages_that_went(nights):
    nights.change(10)
    nights.index()
    usages = nights.snapshot.table("usages").read()
    samples = nights.snapshot.table("samples").read()
    word = samples["word"][0].as_py()
    stays = (usages["sentence"].to_numpy() % 3 > 0) & (usages["word"].to_numpy() != word)
    left = {cell: [key for key in keys if key % 3] for cell, keys in nights.cells.items() if cell[0] != word}
    nights.cells = {cell: keys for cell, keys in left.items() if keys}
    earlier_samples = nights.snapshot.table("samples")
    nights.write()
    shrunk = nights.snapshot.table("samples")
    nights.snapshot.put(earlier_samples)
    shrink_index(nights.snapshot, [usages.filter(stays)], shrunk.read(), {})
    nights.snapshot.put(shrunk)

    table = nights.snapshot.table("indexed")
    assert all(word not in table.read_file(file.name)["word"].to_pylist() for file in table.files)
    assert nights.codes == nights.usages
    nights.assert_exact(0)
    assert nights.index().shards_built == 0


@KINDS
def test_ranks_that_an_earlier_release_left_unused_are_passed_over(nights):
    table = nights.snapshot.table("usages")
    usages = table.read()
    with_gaps = usages.filter(usages["sentence"].to_numpy() % 4 > 0)
    nights.snapshot.put(table.with_files([table.write(with_gaps)]))
    nights.assert_exact(0)
    nights.snapshot.manifest.drop_index()
    nights.write = lambda: None
    nights.index()
    nights.assert_exact(0)
