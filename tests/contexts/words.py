"""What the tests of words share."""

import json
from pathlib import Path

from xllexeme.archive.documents import Date, Document
from xllexeme.contexts.analysis import Analysis, analyse

CASES = Path(__file__).parents[1] / "cases"


def document(text, **fields):
    return Document("d", Date("1850", 1850, 1850), text, **fields)


def rows_of(text, language="en", **settings):
    return analyse([document(text)], language, Analysis(language, **settings))[1].to_pylist()


def words(text, language="en", **settings):
    return [word for row in rows_of(text, language, **settings) for word in row["words"]]


def forms(text, language="en"):
    return [form for row in rows_of(text, language) for form in row["forms"]]


def readings(text, language="en"):
    return [row["reading"] or row["text"] for row in rows_of(text, language)]


def case_records(name):
    (file,) = (CASES / name).iterdir()
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def case_texts(name):
    (file,) = (CASES / name).iterdir()
    if file.suffix == ".txt":
        return [file.read_text(encoding="utf-8")]
    return [record["text"] for record in case_records(name)]
