"""An archive that changes by chance from night to night, and what a rebuild of it gives."""

import random
import shutil
from itertools import count, product

import xllexeme
from tests.store.upkeep.keeper import put
from tests.store.upkeep.states import about, state_of
from xllexeme.pipeline.extract.ingest import revising
from xllexeme.pipeline.mending.repair import repair
from xllexeme.store import compaction
from xllexeme.store.folder import Folder
from xllexeme.store.parts import BLOCK_ROWS
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.forget import forget
from xllexeme.store.upkeep.vacuum import vacuum

# The commonest come first. `tlie` and `fhip` are what OCR makes of two of them.
WORDS = ["the", "old", "plane", "river", "ship", "Bank", "bank", "horse", "horses", "tlie", "fhip"]
WORDS += ["".join(letters) for letters in product("bdgkm", "aiou", "lnr", ["ka", "po", "zu"])]
EDITS = ["add", "add", "edit", "delete", "delete_file", "move", "reprint", "reprint", "open_period"]
EDITS += ["close_period", "burst", "redate"]


def compact_often(monkeypatch):
    """Lower the limits. Only the driver plans compactions, so the executors need not know."""
    monkeypatch.setattr(compaction, "_MOST_LAYERS", 3)
    monkeypatch.setattr(compaction, "_FILE_BYTES", 2000)
    monkeypatch.setattr(compaction, "_VECTOR_FILE_BYTES", 20_000)


class Chronicle:
    """`files` holds the rows of each file of the archive. The first has a part of several blocks."""

    def __init__(self, folder, monkeypatch, seed, years, **options):
        self.folder = folder
        self.store = folder / "store"
        self.chance = random.Random(seed)
        self.years = years
        self.options = options | {"confirm": True}
        self.numbers = count()
        self.forgotten = set()
        self.files = {"base.jsonl": [self.long_document(year) for year in years]}
        self._written = {}
        # How many the frequencies have after each refresh.
        self.layers = []
        compact_often(monkeypatch)
        self.refresh()
        # If the first part were merged with the others, every later edit would rebuild all.
        monkeypatch.setattr(revising, "_SMALL_PART_BYTES", self.newest().table("sentences").files[0].size)
        for _ in range(6):
            self.add()

    def newest(self):
        return Snapshot.newest(Folder.at(self.store))

    def sentence(self):
        weights = [1 / rank for rank in range(1, len(WORDS) + 1)]
        return f"Then {' '.join(self.chance.choices(WORDS, weights, k=5))}."

    def date(self, year):
        day = f"{year}-0{self.chance.randint(1, 9)}-1{self.chance.randint(0, 9)}"
        return self.chance.choice([day, day, day, str(year)])

    def document(self, year=None, sentences=12):
        return {
            "id": f"d{next(self.numbers)}",
            "date": self.date(year or self.chance.choice(self.years)),
            "text": " ".join(self.sentence() for _ in range(sentences)),
            "genre": "a" if sentences > 12 else self.chance.choice("aab"),
            "author": self.chance.choice(["", "Ann", "Bo", "Cy", "Di"]),
        }

    def long_document(self, year):
        """Its words are spread thinly, so that a sample is refilled from some blocks and not from others."""
        row = self.document(year, 24)
        padding = 5 * BLOCK_ROWS // len(self.years) // 24
        sentences = [f"{text}." + " Next item." * padding for text in row["text"][:-1].split(". ")]
        return row | {"text": " ".join(sentences)}

    def file(self, *rows):
        self.files[f"f{next(self.numbers)}.jsonl"] = list(rows)

    def some_file(self):
        while len(self.files) < 3:
            self.add()
        return self.chance.choice([name for name in self.files if name != "base.jsonl"])

    def some_row(self):
        return self.chance.choice(self.files[self.some_file()])

    def add(self):
        self.file(self.document(), self.document(), self.document() | {"date": "1795-1912"})

    def edit(self):
        row = self.some_row()
        row["text"] = row["text"].partition(". ")[2] + " " + self.sentence()

    def redate(self):
        self.some_row()["date"] = self.date(self.chance.choice(self.years))

    def delete(self):
        rows = self.files[self.some_file()]
        rows.remove(self.chance.choice(rows))
        self.files = {name: rows for name, rows in self.files.items() if rows}

    def delete_file(self):
        del self.files[self.some_file()]

    def move(self):
        self.file(*self.files.pop(self.some_file()))

    def reprint(self):
        """Print most of a document again, earlier and later in its year, and once exactly."""
        source = self.chance.choice([self.some_row(), self.chance.choice(self.files["base.jsonl"])])
        sentences = list(dict.fromkeys(source["text"].split(". ")))
        for day in ("01-01", "12-31"):
            text = ". ".join(self.chance.sample(sentences, len(sentences) * 2 // 3 + 1)) + "."
            self.file(self.document() | {"date": f"{source['date'][:4]}-{day}", "text": text})
        if self.chance.random() < 0.3:
            self.file(dict(self.some_row()))

    def open_period(self):
        year = self.chance.choice([min(self.years) - 25, max(self.years) + 25])
        self.file(self.document(year), self.document(year))

    def close_period(self):
        inner = range(min(self.years) - 5, max(self.years) + 1)
        self.files = {name: rows for name, rows in self.files.items() if int(rows[0]["date"][:4]) in inner}

    def burst(self):
        """Make a rare word common, until its file goes."""
        word = self.chance.choice([*WORDS[-20:], "zeppelin"])
        rows = [self.document(year, 30) for year in self.chance.sample(self.years, 2)]
        self.file(*(row | {"text": row["text"].replace("Then", f"Then {word} {word}")} for row in rows))

    def forget(self):
        stored = self.newest().table("documents").read(["id"])["id"].to_pylist()
        id = self.chance.choice(sorted(set(stored) - {"", *(row["id"] for row in self.files["base.jsonl"])}))
        forget(self.store, id, confirm=True)
        self.forgotten.add(id)

    def vacuum(self):
        before = state_of(self.store)
        vacuum(self.store, self.chance.choice([1, 3]), compact=self.chance.random() < 0.5)
        assert state_of(self.store) == about(before)

    def repair(self):
        """Damage any one file of the newest snapshot, and have it made again."""
        # File names are random, so the seed chooses among tables and sizes.
        paths = [self.store / path for path in self.newest().data_files()]
        table = self.chance.choice(sorted({path.parent.name for path in paths}))
        victim = max(
            (path for path in paths if path.parent.name == table), key=lambda path: path.stat().st_size
        )
        put(victim, victim.read_bytes()[:40])
        mended = repair(self.store)
        assert mended["repaired"] and not mended["lost"]

    def nights(self, rounds):
        """Yield after each refresh. Every round has each edit, a repair, a clean-up and a takedown."""
        self.refresh()
        for _ in range(rounds):
            edits = self.chance.sample(EDITS, len(EDITS))
            for night in range(6):
                for edit in edits[night::6]:
                    getattr(self, edit)()
                self.refresh()
                if night == 2:
                    self.repair()
                yield edits[night::6]
            self.vacuum()
            self.burst()
            self.refresh()
            self.forget()
            self.refresh()
            self.delete_file()
            self.refresh()
            yield ["vacuum", "forget"]
        assert self.layers.count(1) < len(self.layers) / 2, f"most refreshes were rebuilds: {self.layers}"

    def refresh(self):
        archive = self.folder / "archive"
        for name in self._written.keys() - self.files.keys():
            (archive / name).unlink()
        for name, rows in self.files.items():
            if self._written.get(name) != repr(rows):
                put(archive / name, rows)
        self._written = {name: repr(rows) for name, rows in self.files.items()}
        xllexeme.run(archive, self.store, **self.options)
        self.layers.append(len(self.newest().table("frequencies").layers))

    def rebuilt(self):
        """Build a new store. It takes up the same vectors, as if from a killed run."""
        folder = self.folder / "rebuilt"
        shutil.rmtree(folder, ignore_errors=True)
        for name, rows in self.files.items():
            if kept := [row for row in rows if row["id"] not in self.forgotten]:
                put(folder / "archive" / name, kept)
        Folder.at(folder / "store").create()
        for path in self.newest().data_files():
            if path.startswith("vectors-"):
                put(folder / "store" / path.replace("/", "/after0-"), (self.store / path).read_bytes())
        xllexeme.run(folder / "archive", folder / "store", **self.options)
        return folder / "store"

    def check(self, edits):
        found = state_of(self.store)
        expected = about(state_of(self.rebuilt()))
        for name in expected:
            assert found[name] == expected[name], f"{name} after {edits}"
        return found
