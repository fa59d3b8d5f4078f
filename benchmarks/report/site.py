"""How long a report of 50,000 words takes to write, and to open, search and sort in Chromium."""

import random
import shutil
import time
from itertools import islice, product

from playwright.sync_api import sync_playwright

from benchmarks.common import WORK, fresh, report, write_rows, xllexeme
from tests.models import save_tiny_model

WORDS, DOCUMENTS, TARGET_SECONDS = 50_000, 12, 2


def made_up_store():
    """Every document has every word once. The model has random weights: only the sizes matter."""
    store = WORK / "many-words"
    if not store.exists():
        chance, words = (
            random.Random(0),
            ["".join(own) for own in islice(product("abegiklmnoprstuv", repeat=4), WORDS)],
        )
        orders = (chance.sample(words, WORDS) for _ in range(DOCUMENTS))
        texts = (
            ".\n\n".join(" ".join(order[at : at + 10]) for at in range(0, WORDS, 10)) for order in orders
        )
        rows = [
            {"id": number, "date": 1850 + number % 2 * 100, "text": text} for number, text in enumerate(texts)
        ]
        settings = [
            "--periods",
            "100y",
            "--match",
            "form",
            "--min-count",
            3,
            "--model",
            save_tiny_model(fresh("words-model")),
        ]
        xllexeme("run", write_rows(fresh("many-words-archive"), rows), "--store", store, *settings)
    return store


def in_browser(index):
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


if __name__ == "__main__":
    written = xllexeme(
        "report", "--store", made_up_store(), "--out", fresh("many-words-report"), "--glosses", 0
    )
    rows = [{"step": f"write {written.result['pages']:,} pages", "seconds": written.seconds}]
    report(
        f"{WORDS:,} words (target: open in {TARGET_SECONDS} s)",
        [*rows, *in_browser(written.result["report"])],
    )
