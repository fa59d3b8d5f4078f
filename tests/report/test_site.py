"""The report, opened from disk in Chromium."""

import re
import shutil
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.queries.stores import FORMULA, PERIODS, SCRIPT
from tests.senses.lexicon import write_wordnet
from xllexeme.report.quotes import quoted
from xllexeme.senses import Tagger


@pytest.fixture(scope="module")
def site(store, tmp_path_factory):
    return "file://" + store.report(tmp_path_factory.mktemp("a site #1"), glosses=0)["report"].replace(
        "#", "%23"
    )


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(params=[1280, 360], ids=["wide", "narrow"])
def page(browser, request):
    """Fails on any error, any request that leaves the disk, and a page wider than the screen."""
    page, faults = browser.new_page(viewport={"width": request.param, "height": 800}, offline=True), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent.url))
    yield page
    assert (faults, page.evaluate("document.documentElement.scrollWidth")) == ([], request.param)
    page.close()


def test_the_ranking_is_searched_and_sorted(page, site, store):
    page.goto(site)
    words = page.locator(".ranking .word a")
    expect(words).to_have_text(store.top(None)["word"].to_pylist())
    page.get_by_role("button", name="q", exact=True).click()
    expect(words.first).to_have_text(store.top(None).sort_by("q")["word"][0].as_py())
    page.get_by_role("button", name="rank").click()
    page.get_by_label("Compare").select_option(label="each word's strongest pair")
    expect(words).to_have_text(store.top(None, "any")["word"].to_pylist())
    page.get_by_label("Find a word").fill("PLÁN")
    expect(words).to_have_text(["plane"])
    words.click()
    expect(page.locator("h1")).to_have_text("plane")
    page.go_back()
    expect(words).to_have_text(["plane"])
    page.get_by_label("Compare").select_option(label=f"{PERIODS[0]} to {PERIODS[2]}")
    expect(page.locator(".omissions")).to_contain_text("5 words are left out")
    page.get_by_label("Find a word").fill("coach")
    expect(page.locator(".elsewhere a")).to_have_text(["coach"])


def test_a_words_page_shows_its_profile(page, site, store):
    page.goto(site + "#word=plane")
    profile = store.profile("plane")
    expect(page.locator(".verdict")).to_contain_text(f"It turned in {PERIODS[2]}.")
    page.get_by_label("Score").select_option(label="apd")
    expect(page.locator(".heat td").nth(2)).to_have_text(f"{profile['scores']['apd']:.3f}")
    expect(page.locator(".card")).to_have_count(len(profile["senses"]))
    expect(page.locator(".map circle")).to_have_count(len(store.usages("plane")))
    page.locator("circle.example").last.click()
    expect(page.locator(".picked mark")).to_have_text("plane")
    expect(page.locator("blockquote").last).to_have_text("Two planes of old wood.1650-03-04, first")


def test_new_senses_are_listed_and_lead_to_their_words(page, site, store):
    rows = store.emerging(None).to_pylist()
    page.goto(site + "#emerging")
    expect(page.locator(".emerging .word a")).to_have_text([row["word"] for row in rows])
    expect(page.locator(".emerging mark")).to_have_text(
        [row["text"][row["start"] : row["end"]] for row in rows]
    )
    for row in rows[:3]:
        page.goto(f"{site}#word={row['word']}")
        expect(page.locator(".card h3", has_text=re.compile(f"Sense {row['sense']} "))).to_be_visible()


def test_senses_get_glosses_from_a_lexicon(page, store, one_pass_model, tmp_path, monkeypatch):
    monkeypatch.setenv("XLLEXEME_CACHE", str(tmp_path))
    monkeypatch.setattr(Tagger, "load", partial(Tagger.load, model=one_pass_model))
    index = store.report(tmp_path / "report", wordnet=write_wordnet(tmp_path / "wordnet"))["report"]
    for word, gloss in (
        ("plane", "a machine with wings|a tool that smooths"),
        ("indeed", "not in the dictionary"),
    ):
        page.goto(f"file://{index}#word={word}")
        expect(page.locator(".gloss").first).to_have_text(re.compile(gloss))


def test_an_archives_text_stays_text(page, site):
    page.goto(site + "#word=indeed")
    expect(page.locator(".card blockquote p").first).to_contain_text(f"horse {SCRIPT} indeed")
    expect(page.locator(".card cite").first).to_contain_text(FORMULA)
    expect(page.locator("mark").first).to_have_text("indeed")
    expect(page.locator("main script, main img")).to_have_count(0)
    page.goto(site + "#word=<img src=x>%")
    expect(page.locator("h1")).to_have_text("<img src=x>%")


def test_it_lists_new_words_and_names_its_making_but_no_path(page, site, store, built):
    page.goto(site + "#turnover")
    expect(page.locator("details[open] .word", has_text="radio")).to_be_visible()
    page.get_by_role("link", name="About").click()
    for fact in (store.snapshot.manifest.models[0].fingerprint, "sample60", "snapshot1,"):
        expect(page.locator("main")).to_contain_text(fact)
    expect(page.locator("body")).not_to_contain_text(str(built.parent))


def test_a_second_report_without_quotations_leaves_none_on_disk(store, tmp_path):
    def on_disk():
        return "".join(file.read_text() for file in tmp_path.rglob("*") if file.is_file())

    (tmp_path / "notes.txt").write_text("my notes")
    store.report(tmp_path, glosses=0)
    assert "of old wood" in on_disk()
    assert store.report(tmp_path, glosses=0, quote_words=0, pages=30)["pages"] == 30
    assert [text in on_disk() for text in ("of old wood", "songs.", "my notes")] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "word", "quote"),
    [
        ("One two, three 🐎 plane's four five six.", "plane", ["… two, three 🐎 ", "plane", "'s four …"]),
        ("A plane.", "plane", ["A ", "plane", "."]),
        ("今天早上飞机已经降落了。", "飞机", ["… 早上", "飞机", "已经 …"]),
    ],
)
def test_a_quotation_keeps_so_many_words_on_each_side(text, word, quote):
    assert quoted({"text": text, "start": text.index(word), "end": text.index(word) + len(word)}, 2) == {
        "quote": quote
    }
