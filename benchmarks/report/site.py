"""How long a report of 50,000 words takes to write, and to open, search and sort in Chromium."""

import random
import shutil
import time
from argparse import ArgumentParser
from itertools import islice, product

from playwright.sync_api import sync_playwright

from benchmarks.common import WORK, fresh, report, write_rows, xllexeme
from tests.models import save_tiny_model

WORDS = 50_000
DOCUMENTS = 12
GOAL_SECONDS = 2


def made_up_documents():
    """Yield documents that each have every word once."""
    chance = random.Random(0)
    words = ["".join(letters) for letters in islice(product("abegiklmnoprstuv", repeat=4), WORDS)]
    for number in range(DOCUMENTS):
        order = chance.sample(words, WORDS)
        sentences = (" ".join(order[start : start + 10]) for start in range(0, WORDS, 10))
        yield {"id": number, "date": 1850 + number % 2 * 100, "text": ".\n\n".join(sentences)}


def made_up_store():
    """Return a store of those documents. Its model has random weights, since only the sizes matter."""
    store = WORK / "many-words"
    if not store.exists():
        archive = write_rows(fresh("many-words-archive"), made_up_documents())
        model = save_tiny_model(fresh("words-model"))
        settings = ["--periods", "100y", "--match", "form", "--min-count", 3, "--model", model]
        xllexeme("run", archive, "--store", store, *settings)
    return store


def in_browser(index):
    """Yield the time from each action until its result is on the page."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        steps = {
            "open": (lambda: page.goto(f"file://{index}"), f"text={WORDS:,} of {WORDS:,} words"),
            "sort": (lambda: page.get_by_role("button", name="word").click(), ".word >> text=aaaa"),
            "search": (lambda: page.get_by_label("Find a word").fill("goat"), f"text=1 of {WORDS:,} words"),
        }
        for name, (act, done) in steps.items():
            began = time.perf_counter()
            act()
            page.wait_for_selector(done)
            yield {"step": name, "seconds": time.perf_counter() - began}


def main():
    """Write the report, and use it in the browser."""
    ArgumentParser(description=__doc__).parse_args()
    out = fresh("many-words-report")
    written = xllexeme("report", "--store", made_up_store(), "--out", out, "--glosses", 0)
    rows = [{"step": f"write {written.result['pages']:,} pages", "seconds": written.seconds}]
    rows += in_browser(written.result["report"])
    report(f"{WORDS:,} words (target: open in {GOAL_SECONDS} s)", rows)


if __name__ == "__main__":
    main()
