"""Any history of runs, feeds, edits, takedowns, clean-ups and damage leaves what a dictionary would hold."""

import random
import shutil
import subprocess
import time
from itertools import count

import pytest

from tests import corpus
from tests.store.upkeep.chronicle import Chronicle, compact_often
from tests.store.upkeep.keeper import everything_in, put, row, text


class History:
    """Each document is known by the word that only it holds.

    `files` is the archive as its owner means it, and `stored` says where the store got each document:
    from a file of the archive, or for good from a feed.
    """

    def __init__(self, keeper, seed, kills):
        self.keeper = keeper
        self.chance = random.Random(seed)
        self.kills = kills
        self.numbers = count()
        self.files = {}
        self.stored = {}
        self.forgotten = set()
        self.deleted = set()
        self.gone = set()

    def fresh(self):
        return "qz" + "".join(chr(97 + int(digit)) for digit in f"{next(self.numbers):04}") + "x"

    def new_rows(self, amount=3):
        has_ids = self.chance.random() < 0.5
        words = [self.fresh() for _ in range(amount)]
        return {word: row(word, **({"id": f"id{self.fresh()}"} if has_ids else {})) for word in words}

    def save(self, name):
        rows = list(self.files[name].values())
        put(self.keeper.archive / name, rows[0]["text"] if name.endswith(".txt") else rows)

    def some_file(self, ending=""):
        names = [name for name in self.files if name.endswith(ending) and name != "today.jsonl"]
        return self.chance.choice(names) if names else None

    def run(self):
        # Most steps leave out the later stages, which take most of the time.
        self.keeper.do(self.chance.choice(["run", "extract"]), self.keeper.archive)
        listed = {
            word: name for name, rows in self.files.items() for word in rows if word not in self.forgotten
        }
        kept = {word: source for word, source in self.stored.items() if source == "feed"}
        self.deleted |= self.stored.keys() - listed.keys() - kept.keys()
        self.stored = kept | listed

    def add(self):
        is_text = self.chance.random() < 0.3
        name = f"1990/file{next(self.numbers)}.txt" if is_text else f"file{next(self.numbers)}.jsonl"
        self.files[name] = self.new_rows(1 if is_text else 3)
        self.save(name)
        self.run()

    def edit(self):
        if name := self.some_file():
            old = self.chance.choice(list(self.files[name]))
            if old not in self.forgotten:
                new = self.fresh()
                self.files[name][new] = self.files[name].pop(old) | {"text": text(new)}
                self.save(name)
        self.run()

    def move(self):
        if name := self.some_file():
            rows = list(self.files.pop(name).items())
            self.chance.shuffle(rows)
            (self.keeper.archive / name).unlink()
            name = name.replace("file", "filemoved")
            self.files[name] = dict(rows)
            self.save(name)
        self.run()

    def delete(self):
        if name := self.some_file():
            self.files[name].pop(self.chance.choice(list(self.files[name])))
            if self.files[name]:
                self.save(name)
            else:
                del self.files[name]
                (self.keeper.archive / name).unlink()
        self.run()

    def append(self):
        rows = self.new_rows()
        is_inside = self.chance.random() < 0.5
        feed = self.keeper.folder / ("archive" if is_inside else "feed") / "today.jsonl"
        self.keeper.do(self.chance.choice(["run", "extract"]), put(feed, list(rows.values())), "--append")
        if is_inside:
            self.stored |= {word: "feed" for word, source in self.stored.items() if source == "today.jsonl"}
            self.files["today.jsonl"] = rows
        self.stored |= dict.fromkeys(rows, "today.jsonl" if is_inside else "feed")

    def spoil_a_file(self):
        if name := self.some_file():
            file = self.keeper.archive / name
            put(file, file.read_bytes()[: self.chance.choice([0, 45])])
            self.run()
            self.save(name)

    def forget(self):
        if not self.stored:
            return
        word = self.chance.choice(sorted(self.stored))
        usage = next(usage for usage in self.keeper.planes() if word in usage["text"])
        others = [other for other in self.keeper.planes() if other["document"] == usage["document"]]
        if len(others) > 1:
            assert "--confirm" in self.keeper.refuse("forget", usage["document"])
        self.interrupt("forget", usage["document"], "--confirm")
        self.keeper.do("forget", usage["document"], "--confirm")
        for word in (other["text"].split()[5] for other in others):
            del self.stored[word]
            self.forgotten.add(word)
            self.gone.add(word)

    def vacuum(self):
        self.keeper.do("run", self.keeper.archive)
        keep = self.chance.choice([1, 1, 3])
        flags = ["--keep", keep, *self.chance.choice([[], [], ["--compact"]])]
        self.interrupt("vacuum", *flags)
        self.keeper.do("vacuum", *flags)
        if keep == 1:
            self.gone |= self.deleted

    def damage_the_store(self):
        newest = max(self.keeper.store.glob("snapshots/*.json"))
        log = max(self.keeper.store.glob("documents/_delta_log/*.json"))
        victim = self.chance.choice([newest, log, newest.parent])
        if victim.is_dir():
            shutil.rmtree(victim)
        else:
            put(victim, victim.read_bytes()[:40])
        self.keeper.attempt("vacuum", "--keep", 100)
        if self.keeper.attempt("verify")[0]:
            self.keeper.do("verify", "--repair")

    def interrupt(self, *arguments):
        """Kill the command soon after it has begun to change the store."""
        if not self.kills:
            return
        store = self.keeper.store
        before = {path: path.stat().st_mtime_ns for path in (store, store / "snapshots")}
        command = [corpus.program("xllexeme"), *map(str, arguments), "--store", str(store)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None and all(
            path.stat().st_mtime_ns == then for path, then in before.items()
        ):
            time.sleep(0.001)
        time.sleep(self.chance.choice([0.002, 0.02, 0.3]) * self.chance.random())
        process.kill()
        process.wait()
        assert self.keeper.do("verify")["ok"]

    def check(self):
        assert self.keeper.words() == sorted(self.stored)
        held = everything_in(self.keeper.store)
        assert [word for word in self.gone if word in held] == []
        assert all(word in held for word in self.stored)


STEPS = ["add", "edit", "move", "delete", "append", "append", "spoil_a_file", "forget", "forget", "vacuum"]
STEPS += ["damage_the_store"]


@pytest.mark.parametrize(
    ("seed", "rounds", "kills"),
    [(0, 2, False), *(pytest.param(seed, 5, True, marks=pytest.mark.soak) for seed in range(1, 5))],
)
def test_the_store_holds_what_a_dictionary_would(keeper, monkeypatch, seed, rounds, kills):
    compact_often(monkeypatch)
    history = History(keeper, seed, kills)
    steps = ["add", "add"] + [
        step for _ in range(rounds) for step in history.chance.sample(STEPS, len(STEPS))
    ]
    for step in [*steps, "vacuum"]:
        getattr(history, step)()
        history.check()
    assert history.forgotten and history.deleted
    assert keeper.do("verify")["ok"]
    assert keeper.do("status")["documents"] == 24 + len(history.stored)


KINDS_OF_RUN = {
    "twelve periods": {"years": [*range(1805, 1925, 10)], "periods": "10y", "min_count": 4, "max_words": 16},
    "three periods": {"years": [1805, 1855, 1905], "periods": "50y", "min_count": 3},
}


@pytest.mark.parametrize(
    ("kind", "seed", "rounds"),
    [
        ("three periods", 0, 1),
        *(pytest.param(kind, seed, 2, marks=pytest.mark.soak) for kind in KINDS_OF_RUN for seed in (1, 2)),
    ],
)
def test_a_refresh_scores_and_flags_as_a_rebuild_does(
    spark, one_pass_model, tmp_path, monkeypatch, kind, seed, rounds
):
    chronicle = Chronicle(tmp_path, monkeypatch, seed, model=one_pass_model, sample=8, **KINDS_OF_RUN[kind])
    states = [chronicle.check(edits) for edits in chronicle.nights(rounds)]
    scores = [row for state in states for row in state["scores"]]
    assert all(state["means"] for state in states)
    assert any(row["q"] is not None for row in scores) and any(row["flag"] for row in scores)
