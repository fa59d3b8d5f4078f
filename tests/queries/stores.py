"""Two real stores, built once for all the tests that only read them."""

from functools import cache
from html import escape

import pytest

import xllexeme
from tests import corpus
from xllexeme import Store
from xllexeme.pipeline.spark.session import spark_context

PERIODS = ["1700-1799", "1800-1899", "1900-1999"]
SCRIPT = "<script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"
FORMULA = "=SUM(A1)"


def rows():
    """`plane` turns in the last period. `radio` appears there, `coach` leaves, and some text is hostile."""
    made = []
    for number in range(48):
        year = 1710 + 100 * (number % 3) + number
        row = corpus.document(f"{FORMULA}{number}{SCRIPT}", year, language="en")
        row["text"] += f" Our {'radio' if year >= 1900 else 'coach'} had {number} songs."
        # Reading takes tags out of a text, but keeps those that an author has escaped.
        row["text"] += f"<p>{FORMULA} 🐎 {number} is a\thorse {escape(SCRIPT)} indeed.</p>"
        made.append(row)
        if number < 24:
            made.append(
                {"id": f"de{number}", "date": year, "language": "de", "text": f"Das Pferd frisst {number}."}
            )
    return [*made, {"id": "first", "date": "1650-03-04", "language": "en", "text": "Two planes of old wood."}]


@cache
def _build(model, folder):
    folder.mkdir()
    archive = corpus.write(folder / "archive", rows(), files=2)
    settings = {"model": model, "min_count": 5, "sample": 60, "language_field": "language"}
    with spark_context("local[2]", {}, verbose=False):
        xllexeme.run(archive, folder / "store", periods=PERIODS, **settings)
        listed = {"words": ["planes", "old wood", "radio"], "min_count": 2}
        xllexeme.run(archive, folder / "listed", periods="10y", **settings | listed)
    return folder


@pytest.fixture(scope="session")
def built(one_pass_model, tmp_path_factory):
    """Each folder that imports this fixture gets a copy of it, so the building is cached apart."""
    return _build(one_pass_model, tmp_path_factory.getbasetemp() / "queried")


@pytest.fixture(scope="session")
def store(built):
    return Store.open(built / "store")
