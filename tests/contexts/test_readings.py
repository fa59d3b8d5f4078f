import json
import random

import pytest

import xllexeme
from tests.contexts.layouts import LAYOUTS, PARAGRAPHS, plain
from xllexeme.similarity.search import PassageSearch

OLD = {"public": "publick", "show": "shew", "complete": "compleat", "country": "countrey"}
PRINTS = ["204 tab", "CRLF", "curly", "pages", "long s", "bold"]


def in_old_spelling(text):
    for new, old in OLD.items():
        text = text.replace(new, old)
    return text


def run_on_two_prints(folder, model):
    """The same six documents in both periods: plain in 1950, and in old spelling and six layouts in 1850."""
    rows = []
    for number, name in enumerate(PRINTS):
        endings = random.Random(number).sample(
            ["as we know", "it is said", "they think", "we hope", "no doubt", "at last", "for now"], 6
        )
        paragraphs = [
            text.replace(". ", f", {ending}. ", 1) for text, ending in zip(PARAGRAPHS, endings, strict=True)
        ]
        rows.append({"id": f"new{number}", "date": 1950, "text": plain(paragraphs)})
        rows.append(
            {
                "id": f"old{number}",
                "date": 1850,
                "text": LAYOUTS[name](list(map(in_old_spelling, paragraphs))),
            }
        )
    (folder / "texts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "spellings.tsv").write_text("".join(f"{old}\t{new}\n" for new, old in OLD.items()))
    settings = {"periods": ["1850", "1950"], "min_count": 3, "spellings": str(folder / "spellings.tsv")}
    xllexeme.run(folder / "texts.jsonl", folder / "store", model=model, **settings)
    return xllexeme.Store.open(folder / "store")


@pytest.fixture(scope="module")
def store(tmp_path_factory, one_pass_model, spark):
    return run_on_two_prints(tmp_path_factory.mktemp("prints"), one_pass_model)


def assert_no_change(store):
    rows = store.top(100).to_pylist()
    assert {"show", "public", "sovereignty"} <= {row["word"] for row in rows}
    for row in rows:
        assert row["n_a"] == row["n_b"]
        assert row["prt"] == pytest.approx(0, abs=1e-5)


def test_one_text_in_two_layouts_and_spellings_shows_no_change(store):
    assert_no_change(store)


@pytest.mark.soak
def test_nor_does_it_with_the_small_model(tmp_path, spark):
    assert_no_change(run_on_two_prints(tmp_path, "small"))


def test_quotations_keep_their_spelling(store):
    quoted = {row["text"][row["start"] : row["end"]] for row in store.usages("show", 1850).to_pylist()}
    assert "shew" in quoted and "show" not in quoted


def test_a_query_is_read_as_the_archive_was(store):
    row = store.usages("show", 1950).to_pylist()[0]
    text, start, end = row["text"], row["start"], row["end"]
    marked = f"{text[:start]}<t>{text[start:end]}</t>{text[end:]}"
    for query in (marked, "204.\t" + in_old_spelling(marked).replace(" ", "\n")):
        (nearest,) = store.similar(query, 1, 1850).to_pylist()
        assert nearest["word"] == "show"
        assert nearest["similarity"] == pytest.approx(1, abs=2e-3)


def test_a_passage_search_reads_both_prints_alike(store, one_pass_model):
    search = PassageSearch(store.snapshot.folder.location, one_pass_model)
    found = search.find("• Every village should there-\nfore have a school, and every school a library.", 12)
    assert found["score"].to_pylist() == pytest.approx([1] * 12, abs=2e-3)
