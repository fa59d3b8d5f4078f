"""Flags that need the rest of the vocabulary, through a whole run."""

import random
from itertools import product

import xllexeme
from tests import corpus
from xllexeme import Store

WORDS = ["".join(letters) for letters in product("gkptv", "ai", "gkptv", "aiy")]


def document(number):
    """Later sentences have an opening that moves every word alike. Earlier, `same` is often `fame`."""
    chance, late = random.Random(number), number % 2
    lines = ["sky cloud pilot " * 3 * late + " ".join(chance.sample(WORDS, 5)) for _ in range(40)]
    misread = "of great fame" if late else "the fame time"
    phrases = [misread, "the same time", f"{'Apple' if late else 'apple'} {chance.choice(WORDS)}"]
    lines += [f"{' '.join(chance.sample(WORDS, 1 + 6 * late))} {phrase}" for phrase in phrases]
    return {"id": str(number), "date": 1850 + 100 * late, "text": ".\n\n".join(lines)}


def flags(store):
    return {row["word"]: row["flag"] for row in Store.open(store).top(all=True).to_pylist()}


def test_a_run_flags_style_misreadings_and_names_and_a_refresh_keeps_up(spark, one_pass_model, tmp_path):
    rows = [document(number) for number in range(60)]
    settings = {"model": one_pass_model, "match": "form", "periods": corpus.PERIODS, "sample": 20}
    xllexeme.run(corpus.write(tmp_path / "archive", rows[:50]), tmp_path / "refreshed", **settings)
    archive = corpus.write(tmp_path / "archive", rows[50:], prefix="more")
    for store in ("refreshed", "rebuilt"):
        xllexeme.run(archive, tmp_path / store, **settings)
    found = flags(tmp_path / "rebuilt")
    assert (found["fame"], found["apple"]) == ("ocr", "name")
    assert [found[word] for word in WORDS].count("style") > len(WORDS) / 2
    assert flags(tmp_path / "refreshed") == found
